package config

import (
	"fmt"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/dextra-mcp/dextra/internal/desktops"
	"github.com/dextra-mcp/dextra/internal/overlay"
	"github.com/dextra-mcp/dextra/internal/policy"
)

// Setting is one flag, with its variable and its key in the file.
type Setting struct {
	Name, Help, Default string
	Switch              bool
	// List takes items separated by commas, and its flag can be repeated.
	List bool

	// adds says that a source of higher rank does not replace the others.
	adds bool
	set  func(c *Config, value string) error
}

// Variable returns the name of the setting's environment variable.
func (s Setting) Variable() string { return "DEXTRA_" + strings.ToUpper(s.Key()) }

// Key returns the setting's key in the config file.
func (s Setting) Key() string { return strings.ReplaceAll(s.Name, "-", "_") }

// MaxLabel is the most bytes in a client's label.
const MaxLabel = 80

// Settings returns every setting.
func Settings() []Setting {
	return []Setting{
		{Name: "tools", Default: "desktop", Help: "tool `sets`, separated by commas; this build has desktop", set: checkTools},
		{Name: "access", Default: "ask", Help: "`ask` the user about each app, or grant all", set: setAccess},
		{Name: "allow", List: true, Help: "grant `APP[:TIER]` without asking; also a program's path, shell or clipboard", set: setAllow},
		{Name: "never", List: true, adds: true, Help: "an `APP` that nothing can grant", set: setNever},
		{Name: "desktop", Default: desktops.Auto, Help: "`which` desktop: auto, user, private or private:NAME", set: setDesktop},
		{Name: "label", Help: "this client's `name`, which the user sees and grants belong to", set: func(c *Config, value string) error {
			if c.Label = value; len(value) > MaxLabel || strings.ContainsFunc(value, unicode.IsControl) {
				return mustBe(fmt.Sprintf("one line of at most %d bytes", MaxLabel))
			}
			return nil
		}},
		{Name: "picture", Default: "1366x768", Help: "the box that pictures fit, as `WxH`", set: func(c *Config, value string) (err error) {
			c.Picture, err = ParseSize(value)
			return err
		}},
		newSwitch("strict-background", "false", "never borrow the focus or the pointer", func(c *Config) *bool { return &c.StrictBackground }),
		newSwitch("read-only", "false", "offer only the tools that look", func(c *Config) *bool { return &c.ReadOnly }),
		{Name: "overlay", Default: "on", Help: "which `parts` show what this client does: on, off, or any of cursor, trail, ripple and pill", set: setOverlay},
		{Name: "cursor-image", Help: "a PNG `file` to show as this client's cursor", set: setCursorImage},
		newSwitch("glow", "false", "light the screen's edges while this client works", func(c *Config) *bool { return &c.Overlay.Glow }),
		{Name: "glow-color", Help: "the glow's colour as `#RRGGBB`, in place of the cursor's", set: func(c *Config, value string) (err error) {
			c.Overlay.GlowColor, err = parseColor(value)
			return err
		}},
		{Name: "glow-opacity", Default: "0.6", Help: "the glow's `opacity`, up to 1", set: func(c *Config, value string) (err error) {
			c.Overlay.GlowOpacity, err = parseShare(value)
			return err
		}},
		{Name: "glow-width", Default: "24", Help: "the glow's width in `pixels`", set: func(c *Config, value string) (err error) {
			c.Overlay.GlowWidth, err = parsePixels(value, overlay.MaxGlowWidth)
			return err
		}},
		newSwitch("log", "true", "keep the time and the error code of each call", func(c *Config) *bool { return &c.Log }),
	}
}

func newSwitch(name, byDefault, help string, field func(*Config) *bool) Setting {
	return Setting{Name: name, Default: byDefault, Switch: true, Help: help, set: func(c *Config, value string) (err error) {
		*field(c), err = parseSwitch(value)
		return err
	}}
}

func checkTools(_ *Config, value string) error {
	sets := words(value)
	for _, set := range sets {
		if set != "desktop" {
			return fmt.Errorf("this build has no set %.40q, only desktop", set)
		}
	}
	if len(sets) == 0 {
		return mustBe("desktop")
	}
	return nil
}

func setAccess(c *Config, value string) error {
	if c.Access.All = strings.EqualFold(value, "all"); !c.Access.All && !strings.EqualFold(value, "ask") {
		return mustBe("ask or all")
	}
	return nil
}

func setAllow(c *Config, value string) (err error) {
	c.Access.Allow, err = c.Source.parseRules(value)
	return err
}

func setNever(c *Config, value string) error {
	rules, err := c.Source.parseRules(value)
	for _, rule := range rules {
		// A window does not say by which path it was started.
		if c.Access.Never = append(c.Access.Never, filepath.Base(rule.App)); rule.Tier != policy.None {
			return mustBe("apps without tiers")
		}
	}
	return err
}

func setDesktop(c *Config, value string) error {
	kind, name, named := strings.Cut(value, ":")
	if c.Desktop = strings.ToLower(kind); named {
		c.Desktop += ":" + name
	}
	if desktops.Check(c.Desktop) != nil {
		return mustBe("auto, user, private or private:NAME")
	}
	return nil
}

func setOverlay(c *Config, value string) error {
	o := &c.Overlay
	hides := map[string]*bool{"cursor": &o.NoCursor, "trail": &o.NoTrail, "ripple": &o.NoRipple, "pill": &o.NoPill}
	on, notSwitch := parseSwitch(value)
	for _, hidden := range hides {
		*hidden = !on
	}
	if notSwitch == nil || strings.EqualFold(value, "none") {
		return nil
	}
	for _, part := range words(value) {
		if hides[part] == nil {
			return mustBe("on, off, or any of cursor, trail, ripple and pill")
		}
		*hides[part] = false
	}
	return nil
}

func setCursorImage(c *Config, value string) error {
	if value == "" {
		return nil
	}
	c.Overlay.Image = c.Source.resolve(value)
	if _, err := overlay.LoadImage(c.Overlay.Image); err != nil {
		return fmt.Errorf("must be a PNG file: %w", err)
	}
	return nil
}
