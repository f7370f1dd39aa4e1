//go:build linux

package x11

import (
	"bytes"
	"context"
	"image"

	"github.com/jezek/xgb/xproto"

	"github.com/dextra-mcp/dextra/internal/fault"
	"github.com/dextra-mcp/dextra/internal/platform"
)

// The buttons as apps see them.
const (
	buttonLeft byte = iota + 1
	buttonMiddle
	buttonRight
	wheelUp
	wheelDown
	wheelLeft
	wheelRight
	buttonBack
	buttonForward
)

// buttonNames is indexed by button.
var buttonNames = [...]platform.Button{
	buttonLeft: platform.Left, buttonMiddle: platform.Middle, buttonRight: platform.Right,
	buttonBack: platform.Back, buttonForward: platform.Forward,
}

type pointer struct{ *input }

func (p pointer) State(context.Context) (image.Point, []platform.Button, error) {
	reply, err := await(p.conn, xproto.QueryPointer(p.Conn, p.root).Reply)
	if err != nil {
		return image.Point{}, nil, err
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	var down []platform.Button
	for button, name := range buttonNames {
		// The core protocol has no state for back and forward.
		if name != "" && (button <= int(buttonRight) && reply.Mask&(xproto.ButtonMask1<<(button-1)) != 0 || button > int(buttonRight) && p.buttons[byte(button)]) {
			down = append(down, name)
		}
	}
	return image.Pt(int(reply.RootX), int(reply.RootY)), down, nil
}

func (p pointer) Move(_ context.Context, to image.Point) error { return p.motion(0, to) }

func (p pointer) MoveBy(_ context.Context, by image.Point) error { return p.motion(1, by) }

func (p pointer) motion(relative byte, point image.Point) error {
	if err := p.needTest(); err != nil {
		return err
	}
	p.fake(xproto.MotionNotify, relative, point)
	return p.sync()
}

func (p pointer) Button(_ context.Context, name platform.Button, down bool) error {
	var button byte
	for i, known := range buttonNames {
		if known == name {
			button = byte(i)
		}
	}
	physical, err := p.physical(button)
	if err != nil {
		return err
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if down {
		p.buttons[button] = true
		p.note()
		p.fake(xproto.ButtonPress, physical, image.Point{})
	} else {
		p.fake(xproto.ButtonRelease, physical, image.Point{})
		delete(p.buttons, button)
		p.note()
	}
	return p.sync()
}

func (p pointer) Scroll(_ context.Context, notches image.Point) error {
	for wheel, count := range [...]int{wheelUp: -notches.Y, wheelDown: notches.Y, wheelLeft: -notches.X, wheelRight: notches.X} {
		if count <= 0 {
			continue
		}
		physical, err := p.physical(byte(wheel))
		if err != nil {
			return err
		}
		for range count {
			p.fake(xproto.ButtonPress, physical, image.Point{})
			p.fake(xproto.ButtonRelease, physical, image.Point{})
		}
	}
	return p.sync()
}

// physical returns the button to fake so that apps see the given one: left-handed users swap them.
func (p pointer) physical(button byte) (byte, error) {
	if err := p.needTest(); err != nil {
		return 0, err
	}
	mapping, err := await(p.conn, xproto.GetPointerMapping(p.Conn).Reply)
	if err != nil {
		return 0, err
	}
	i := bytes.IndexByte(mapping.Map, button)
	if i < 0 {
		return 0, fault.New(fault.Unsupported, "the X server's pointer mapping has no button %d. Check it with `xmodmap -pp`.", button)
	}
	return byte(i + 1), nil
}
