package dextra

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/dextra-mcp/dextra/internal/fault"
	"github.com/dextra-mcp/dextra/internal/keys"
)

const (
	// A run is the characters sent before the app and the focus are checked again. An app
	// that takes longer than slowRun over one gets short ones, so that a cancel acts soon.
	longRun, shortRun = 256, 32
	slowRun           = 400 * time.Millisecond
	// defaultTypeTimeout ends a call before MCP clients give up on it.
	defaultTypeTimeout = 50 * time.Second
)

// Type asks for text to be typed at the caret.
type Type struct {
	Action
	// Text may be any Unicode. A line end, in any convention, presses Return once.
	Text string
	// Clear first selects all and deletes it.
	Clear bool
	// Submit presses Return afterwards.
	Submit bool
	// Timeout stops the typing, and the error says how far it got. The default is 50 s.
	Timeout time.Duration
}

// Validate checks the arguments without looking at the desktop.
func (r Type) Validate() error {
	if count := utf8.RuneCountInString(r.Text); count > MaxTypedCharacters {
		return fault.New(TooLarge, "the text has %d characters, and the limit is %d. Write it to the clipboard and paste it.", count, MaxTypedCharacters)
	}
	if !utf8.ValidString(r.Text) {
		return invalid("the text is not valid UTF-8.")
	}
	if i := strings.IndexFunc(r.Text, func(c rune) bool { return unicode.IsControl(c) && c != '\n' && c != '\r' && c != '\t' }); i >= 0 {
		control, _ := utf8.DecodeRuneInString(r.Text[i:])
		return invalid("the text holds the control character %U, which no key types. Use key for Escape, BackSpace and shortcuts.", control)
	}
	if r.Text == "" && !r.Clear && !r.Submit {
		return invalid("the text is empty. Give some, or pass clear=true to empty the field.")
	}
	return cmp.Or(r.validate(), within("timeout_ms", r.Timeout, MaxWait))
}

// Type sends text as real keys, exactly, whatever the layout and the locks, at the pace that the app reads it.
// It stops if the focus leaves the window.
func (c *Client) Type(ctx context.Context, r Type) (*Result, error) {
	return c.act(ctx, r.Action, r.Validate(), func(_ context.Context, s *scene) (*step, error) {
		st, err := c.aimKeys(s, r.Target)
		if err != nil {
			return nil, err
		}
		// A launcher may take the keyboard without having the focus.
		if st.aim == nil && s.find((*Window).isPopup) == nil {
			return nil, fault.New(NoWindow, "no window has the focus, so the text would go nowhere. Name a target. %s", s.offer())
		}
		text := []rune(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(r.Text))
		st.describe(fmt.Sprintf("type %d characters", len(text)))
		st.activates = r.Submit || len(text) > 0 && text[len(text)-1] == '\n'
		st.send = func(ctx context.Context) error {
			limit := cmp.Or(r.Timeout, defaultTypeTimeout)
			ctx, cancel := context.WithTimeout(ctx, limit)
			defer cancel()
			sent := 0
			err := c.withKeyboard(ctx, s, st, func(t *typist) (err error) {
				sent, err = t.typeAll(ctx, text, r)
				return err
			})
			if err != nil {
				return fault.Append(err, "%d of %d characters were sent.", sent, len(text))
			}
			return nil
		}
		return st, nil
	})
}

func (t *typist) typeAll(ctx context.Context, text []rune, r Type) (sent int, err error) {
	if r.Clear {
		selectAll, _ := keys.Parse("cmd+a")
		if err := t.pressAll(ctx, append(selectAll, keys.Chord{keys.BackSpace}), KeyPress, 0); err != nil {
			return 0, err
		}
	}
	length := len(text)
	if r.Submit {
		text = append(text, '\n')
	}
	defer t.client.released()
	for runLength := longRun; sent < len(text) && err == nil; {
		start := time.Now()
		if err = t.checkFocus(ctx, false); err != nil {
			break
		}
		if time.Since(start) > slowRun {
			runLength = shortRun
		}
		// Return and Tab may move the focus, so a run ends with them.
		run := text[sent:min(len(text), sent+runLength)]
		if i := slices.IndexFunc(run, unicode.IsControl); i >= 0 {
			run = run[:i+1]
		}
		var n int
		n, err = t.client.desktop.platform.Keyboard.Type(ctx, run, t.caughtUp)
		sent += n
	}
	// What the last Return sets off is for settling to wait for.
	if err == nil && sent > 0 && text[sent-1] != '\n' && r.After != AfterNone {
		_, err = t.drain(ctx)
	}
	t.client.desktop.backlog = r.After == AfterNone
	return min(sent, length), err
}
