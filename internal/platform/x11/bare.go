//go:build linux

package x11

import (
	"image"

	"github.com/jezek/xgb/xproto"

	"github.com/dextra-mcp/dextra/internal/fault"
	"github.com/dextra-mcp/dextra/internal/platform"
)

// Without a window manager Dextra arranges windows itself. It notes what it
// did in properties of the window, where a later process finds it too.

func (w *windows) configure(window xproto.Window, mask uint16, values ...uint32) error {
	return w.check(xproto.ConfigureWindowChecked(w.Conn, window, mask, values).Check)
}

func (w *windows) focus(window xproto.Window) error {
	return w.check(xproto.SetInputFocusChecked(w.Conn, xproto.InputFocusPointerRoot, window, xproto.TimeCurrentTime).Check)
}

func (w *windows) activateBare(place placement) error {
	xproto.DeleteProperty(w.Conn, place.client, w.atom.Hidden)
	xproto.MapWindow(w.Conn, place.client)
	if err := w.configure(place.client, xproto.ConfigWindowStackMode, xproto.StackModeAbove); err != nil {
		return err
	}
	return w.focus(place.client)
}

func (w *windows) setBoundsBare(place placement, bounds image.Rectangle) error {
	x, y, width, height := place.clientRectFor(bounds)
	if place.client == place.frame {
		// A position names the corner of the window's border.
		border := place.clientRect.Min.Sub(place.frameRect.Min)
		x, y = x-uint32(border.X), y-uint32(border.Y)
	}
	return w.configure(place.client, xproto.ConfigWindowX|xproto.ConfigWindowY|xproto.ConfigWindowWidth|xproto.ConfigWindowHeight, x, y, width, height)
}

func (w *windows) setStateBare(place placement, state platform.State, on bool) error {
	switch {
	case on == (place.State&state != 0):
		return nil
	case state == platform.Minimized:
		w.setWords(place.client, w.atom.Hidden, xproto.AtomCardinal, 1)
		return w.check(xproto.UnmapWindowChecked(w.Conn, place.client).Check)
	case state == platform.Maximized && on:
		root, err := await(w.conn, xproto.GetGeometry(w.Conn, xproto.Drawable(w.root)).Reply)
		if err != nil {
			return err
		}
		b := place.Bounds
		w.setWords(place.client, w.atom.Restored, xproto.AtomInteger, uint32(b.Min.X), uint32(b.Min.Y), uint32(b.Dx()), uint32(b.Dy()))
		return w.setBoundsBare(place, rect(int16(0), 0, root.Width, root.Height))
	case state == platform.Maximized:
		saved := w.property(place.client, w.atom.Restored).words()
		if len(saved) != 4 {
			break
		}
		xproto.DeleteProperty(w.Conn, place.client, w.atom.Restored)
		return w.setBoundsBare(place, rect(int32(saved[0]), int32(saved[1]), saved[2], saved[3]))
	}
	return fault.New(fault.Unsupported, "that needs a window manager, and none is running. Use window op=focus to raise a window.")
}
