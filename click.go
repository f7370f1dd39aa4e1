package dextra

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/dextra-mcp/dextra/internal/keys"
	"github.com/dextra-mcp/dextra/internal/platform"
)

// Button is a pointer button. The zero value is ButtonLeft.
type Button = platform.Button

// The buttons.
const (
	ButtonLeft    = platform.Left
	ButtonRight   = platform.Right
	ButtonMiddle  = platform.Middle
	ButtonBack    = platform.Back
	ButtonForward = platform.Forward
)

func validateButton(button Button) error {
	if !slices.Contains([]Button{"", ButtonLeft, ButtonRight, ButtonMiddle, ButtonBack, ButtonForward}, button) {
		return invalid("the button %s is unknown. Use left, right, middle, back or forward.", quote(string(button)))
	}
	return nil
}

// Click asks for a click.
type Click struct {
	Action
	At     Spot
	Button Button
	// Count is 2 for a double click. The default is 1.
	Count int
	// Modifiers are held during the click: "ctrl+shift".
	Modifiers string
	// Hold keeps the button down for longer than a click.
	Hold time.Duration
}

// Validate checks the arguments without looking at the desktop.
func (r Click) Validate() error {
	_, err := keys.ParseModifiers(r.Modifiers)
	return cmp.Or(r.validate(), err, validateButton(r.Button), within("count", r.Count, MaxClicks),
		within("hold_ms", r.Hold, MaxHold/time.Duration(max(1, r.Count))))
}

// Click presses and releases a button, for long enough that an app which polls at 60 Hz sees it.
func (c *Client) Click(ctx context.Context, r Click) (*Result, error) {
	return c.act(ctx, r.Action, r.Validate(), func(ctx context.Context, s *scene) (*step, error) {
		st, err := c.aimPointer(ctx, s, r.Target, r.At)
		if err != nil {
			return nil, err
		}
		modifiers, _ := keys.ParseModifiers(r.Modifiers)
		button := cmp.Or(r.Button, ButtonLeft)
		st.describe("click" + flag(len(modifiers) > 0, modifiers.String()) + flag(button != ButtonLeft, string(button)) +
			flag(r.Count > 1, fmt.Sprintf("x%d", r.Count)) + " " + r.At.String())
		st.send = func(ctx context.Context) error {
			if err := c.desktop.movePointer(ctx, st.points[0]); err != nil {
				return err
			}
			return c.withModifiers(ctx, modifiers, func() error {
				for range max(1, r.Count) {
					if err := c.withButton(ctx, button, func() error { return c.desktop.pause(ctx, max(r.Hold, pollGap)) }); err != nil {
						return err
					}
				}
				return nil
			})
		}
		return st, nil
	})
}

// withButton holds a button while do runs.
func (c *Client) withButton(ctx context.Context, button Button, do func() error) (err error) {
	defer func() { err = cmp.Or(err, c.button(ctx, button, false)) }()
	if err := c.button(ctx, button, true); err != nil {
		return err
	}
	return do()
}
