// Package config merges flags, DEXTRA_* variables and the config file, in that order of rank.
package config

import (
	"fmt"
	"image"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"github.com/dextra-mcp/dextra"
	"github.com/dextra-mcp/dextra/internal/desktops"
	"github.com/dextra-mcp/dextra/internal/fault"
)

// Config is the settings of one client.
type Config struct {
	Access           string
	Desktop          string
	Label            string
	Picture          image.Point
	StrictBackground bool
	ReadOnly         bool
}

// Setting is one flag, with its variable and its key in the file.
type Setting struct {
	Name, Help, Default string
	Switch              bool

	set func(c *Config, value string) error
}

// Variable returns the name of the setting's environment variable.
func (s Setting) Variable() string { return "DEXTRA_" + strings.ToUpper(s.Key()) }

// Key returns the setting's key in the config file.
func (s Setting) Key() string { return strings.ReplaceAll(s.Name, "-", "_") }

// Settings returns every setting.
func Settings() []Setting {
	return []Setting{
		{Name: "tools", Default: "desktop", Help: "tool `sets`, separated by commas; this build has desktop", set: checkTools},
		{Name: "access", Default: "ask", Help: "`ask` or all; this build has no grants, so both allow every app", set: func(c *Config, value string) error {
			if c.Access = strings.ToLower(value); c.Access != "ask" && c.Access != "all" {
				return mustBe("ask or all")
			}
			return nil
		}},
		{Name: "desktop", Default: desktops.Auto, Help: "`which` desktop: auto, user, private or private:NAME", set: func(c *Config, value string) error {
			kind, name, named := strings.Cut(value, ":")
			if c.Desktop = strings.ToLower(kind); named {
				c.Desktop += ":" + name
			}
			if desktops.Check(c.Desktop) != nil {
				return mustBe("auto, user, private or private:NAME")
			}
			return nil
		}},
		{Name: "label", Help: "this client's `name`, as dextra daemon status shows it", set: func(c *Config, value string) error {
			if c.Label = value; len(value) > 80 || strings.ContainsFunc(value, unicode.IsControl) {
				return mustBe("one line of at most 80 bytes")
			}
			return nil
		}},
		{Name: "picture", Default: "1366x768", Help: "the box that pictures fit, as `WxH`", set: func(c *Config, value string) (err error) {
			c.Picture, err = ParseSize(value)
			return err
		}},
		{Name: "strict-background", Default: "false", Switch: true, Help: "never borrow the focus or the pointer", set: func(c *Config, value string) (err error) {
			c.StrictBackground, err = parseSwitch(value)
			return err
		}},
		{Name: "read-only", Default: "false", Switch: true, Help: "offer only the tools that look", set: func(c *Config, value string) (err error) {
			c.ReadOnly, err = parseSwitch(value)
			return err
		}},
	}
}

// Load returns the settings. flag returns a flag's value if it was given, and getenv a variable's.
// A file that is named must exist; left empty, it is the user's own, which need not.
func Load(file string, flag func(name string) (string, bool), getenv func(string) string) (Config, error) {
	var c Config
	file, saved, err := readFile(file)
	if err != nil {
		return c, err
	}
	for _, s := range Settings() {
		value, origin := s.Default, "the default of "+s.Name
		if given, ok := flag(s.Name); ok {
			value, origin = given, "--"+s.Name
		} else if given := getenv(s.Variable()); given != "" {
			value, origin = given, s.Variable()
		} else if given, ok := saved[s.Key()]; ok {
			value, origin = given, s.Key()+" in "+file
		}
		if err := s.set(&c, strings.TrimSpace(value)); err != nil {
			return c, fault.New(fault.InvalidArgument, "%s is %.60q, and %v.", origin, value, err)
		}
	}
	return c, nil
}

func mustBe(what string) error { return fmt.Errorf("must be %s", what) }

func checkTools(_ *Config, value string) error {
	sets := strings.FieldsFunc(strings.ToLower(value), func(r rune) bool { return r == ',' || unicode.IsSpace(r) })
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

func parseSwitch(value string) (bool, error) {
	switch strings.ToLower(value) {
	case "true", "1", "yes", "on":
		return true, nil
	case "false", "0", "no", "off":
		return false, nil
	}
	return false, mustBe("true or false")
}

// ParseSize reads a size such as 1366x768.
func ParseSize(value string) (image.Point, error) {
	const least = 64
	var size image.Point
	if match := regexp.MustCompile(`^\s*(\d+)\s*[xX×*]\s*(\d+)\s*$`).FindStringSubmatch(value); match != nil {
		size.X, _ = strconv.Atoi(match[1])
		size.Y, _ = strconv.Atoi(match[2])
	}
	if min(size.X, size.Y) < least || max(size.X, size.Y) > dextra.MaxPictureSide {
		return size, mustBe(fmt.Sprintf("a size such as 1366x768, with sides from %d to %d", least, dextra.MaxPictureSide))
	}
	return size, nil
}
