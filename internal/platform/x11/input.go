//go:build linux

package x11

import (
	"image"
	"sync"

	"github.com/jezek/xgb/xproto"
	"github.com/jezek/xgb/xtest"

	"github.com/dextra-mcp/dextra/internal/fault"
)

// input is what the pointer and the keyboard share: XTEST, and the journal of what they must undo.
type input struct {
	*conn
	hasXKB   bool
	keyboard *keyboard
	stopKey  *stopKey

	mu      sync.Mutex
	journal xproto.Atom
	noted   string // what the journal holds; empty when there is none
	buttons map[byte]bool
}

func newInput(c *conn) (*input, error) {
	in := &input{conn: c, stopKey: newStopKey(c), buttons: map[byte]bool{}}
	in.keyboard = newKeyboard(in)
	if !c.has(extTest) {
		return in, nil
	}
	in.hasXKB = c.has(extKeyboard) && c.useXKB()
	return in, in.openJournal()
}

func (in *input) needTest() error {
	if !in.has(extTest) {
		return fault.New(fault.BackendMissing, "the X server has no XTEST extension, so it takes no input from programs. Start it with XTEST turned on.")
	}
	return nil
}

func (in *input) fake(event, detail byte, at image.Point) {
	xtest.FakeInput(in.Conn, event, detail, 0, in.root, int16(at.X), int16(at.Y), 0)
}

func (in *input) fakeKey(code xproto.Keycode, down bool) {
	event := byte(xproto.KeyRelease)
	if down {
		event = xproto.KeyPress
	}
	in.fake(event, byte(code), image.Point{})
}

func (in *input) close() {
	in.mu.Lock()
	defer in.mu.Unlock()
	if in.noted != "" {
		_ = in.undo(in.journal)
	}
}
