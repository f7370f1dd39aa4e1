// Package policy holds what the engine's checks go by: tiers, the record of grants, and the
// apps and shortcuts that need care.
package policy

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dextra-mcp/dextra/internal/platform"
)

// Tier is how much a client may do in an app. Each includes those below it.
type Tier int

// The tiers. In a rule or a grant, None stands for the app's usual tier.
const (
	None Tier = iota
	Read
	Click
	Full
)

var tierNames = []string{None: "", Read: "read", Click: "click", Full: "full"}

func (t Tier) String() string { return tierNames[min(max(t, None), Full)] }

// Meaning words what the tier allows.
func (t Tier) Meaning() string {
	return map[Tier]string{None: "nothing", Read: "look only", Click: "look, click and scroll", Full: "full control"}[t]
}

// MarshalText gives the tier's name.
func (t Tier) MarshalText() ([]byte, error) { return []byte(t.String()), nil }

// UnmarshalText reads a tier's name, in any case.
func (t *Tier) UnmarshalText(text []byte) error {
	i := slices.Index(tierNames, strings.ToLower(strings.TrimSpace(string(text))))
	if i < 0 {
		return fmt.Errorf("the tier %.20q is not read, click or full", text)
	}
	*t = Tier(i)
	return nil
}

// Usual returns the tier that an app gets unless the user says otherwise. A browser acts with the user's
// accounts, and what is typed into a terminal or an IDE runs.
func Usual(app platform.App) Tier {
	switch KindOf(app) {
	case platform.Browser:
		return Read
	case platform.Terminal, platform.IDE:
		return Click
	}
	return Full
}

// Rule names an app, or a program by its path, and a tier for it.
type Rule struct {
	App  string `json:"app"`
	Tier Tier   `json:"tier,omitempty"`
}

// ParseRule reads APP or APP:TIER.
func ParseRule(text string) (Rule, error) {
	rule := Rule{App: text}
	// A colon that a path separator follows is a part of the path.
	if at := strings.LastIndexByte(text, ':'); at >= 0 && !strings.ContainsAny(text[at:], `/\`) {
		if err := rule.Tier.UnmarshalText([]byte(text[at+1:])); err != nil {
			return rule, err
		}
		rule.App = text[:at]
	}
	if rule.App = strings.TrimSpace(rule.App); rule.App == "" {
		return rule, fmt.Errorf("%.40q names no app", text)
	}
	return rule, nil
}

func (r Rule) String() string { return strings.TrimSuffix(r.App+":"+r.Tier.String(), ":") }
