//go:build linux

package x11

import (
	"context"
	"image"
	"image/color"
	"slices"
	"time"

	"github.com/jezek/xgb/composite"
	"github.com/jezek/xgb/shape"
	"github.com/jezek/xgb/xproto"

	"github.com/dextra-mcp/dextra/internal/picture"
	"github.com/dextra-mcp/dextra/internal/platform"
)

// askComposited asks whether a compositor runs, which by EWMH owns a selection.
func (s *screen) askComposited() func() bool {
	cookie := xproto.GetSelectionOwner(s.Conn, s.compositor)
	return func() bool {
		reply, err := await(s.conn, cookie.Reply)
		return err == nil && reply.Owner != xproto.WindowNone
	}
}

// eraseSprites paints what lies under the sprites into a capture of the screen that began at start.
func (s *screen) eraseSprites(shot *platform.Shot, start time.Time) error {
	if s.windows.sprites.empty() {
		return nil
	}
	// This also brings the log up to the moment of the capture.
	stack, _, err := s.windows.current()
	if shot.Composited {
		start = start.Add(-compositorLag)
	}
	for _, area := range s.windows.sprites.since(start, shot.Rect) {
		if err == nil {
			err = s.paint(shot.Sub(area), stack, shot.Composited)
		}
		if shot.Composited {
			shot.Patched = append(shot.Patched, area)
		}
	}
	return err
}

func (s *screen) Compose(_ context.Context, area image.Rectangle) (*platform.Shot, error) {
	stack, _, err := s.windows.current()
	if err != nil {
		return nil, err
	}
	shot := platform.NewShot(area, 1)
	return shot, s.paint(shot.Frame, stack, true)
}

// layer is a part of a window's own buffer, and the pixels of it that are in the window's shape.
type layer struct {
	*platform.Shot
	shape  picture.Region
	blends bool
}

// paint fills a frame from the windows' own buffers, and the background.
func (s *screen) paint(frame *picture.Frame, stack []placement, composited bool) error {
	var layers []layer
	open := picture.Region{frame.Rect}
	for _, place := range slices.Backward(stack) {
		shown := place.frameRect
		if composited && !place.hasAlpha {
			shown = shown.Intersect(place.Bounds) // the rest is a border to resize by, which is not drawn
		}
		part := open.Within(shown).Bounds()
		if !place.Showing || part.Empty() {
			continue
		}
		l, err := s.readBuffer(place, part)
		// Without sprites the window need not have a buffer, and the screen shows it as it is.
		if refused(err) && !s.windows.sprites.exist() {
			l.Shot, err = s.read(xproto.Drawable(s.root), part.Min, part)
		}
		if refused(err) {
			continue // it has just closed or shrunk
		} else if err != nil {
			return err
		}
		defer l.Release()
		if l.blends = composited && place.hasAlpha; !l.blends {
			open = open.Without(l.shape...)
		}
		layers = append(layers, l)
	}
	if len(open) > 0 {
		s.paintBackground(frame.Sub(open.Bounds()), stack)
	}
	for _, l := range slices.Backward(layers) {
		for _, part := range l.shape {
			if l.blends {
				frame.Blend(l.Sub(part))
			} else {
				frame.Draw(l.Sub(part))
			}
		}
	}
	return nil
}

// readBuffer reads an area of the desktop from a window that is redirected.
func (s *screen) readBuffer(place placement, area image.Rectangle) (l layer, err error) {
	var outline shape.GetRectanglesCookie
	if s.has(extShape) {
		outline = shape.GetRectangles(s.Conn, place.frame, shape.SkBounding)
	}
	pixmap := xproto.Pixmap(s.newID())
	composite.NameWindowPixmap(s.Conn, place.frame, pixmap)
	l.Shot, err = s.read(xproto.Drawable(pixmap), area.Min.Sub(place.frameRect.Min), area)
	xproto.FreePixmap(s.Conn, pixmap)
	s.freeID(uint32(pixmap))
	if l.shape = (picture.Region{area}); err != nil || outline.Cookie == nil {
		return l, err
	}
	if reply, err := await(s.conn, outline.Reply); err == nil {
		// For a window with a border and no shape, the server counts the border on two sides only.
		if r := reply.Rectangles; len(r) == 1 && place.border > 0 && int(r[0].X) == -place.border && int(r[0].Y) == -place.border {
			return l, nil
		}
		l.shape = nil
		for _, r := range reply.Rectangles {
			l.shape = append(l.shape, rect(r.X, r.Y, r.Width, r.Height).Add(place.frameRect.Min).Add(image.Pt(place.border, place.border)))
		}
		l.shape = l.shape.Within(area)
	}
	return l, nil
}

// paintBackground takes the wallpaper from where setters announce it. Else it takes the colour of a place that nothing covers.
func (s *screen) paintBackground(frame *picture.Frame, stack []placement) {
	if wallpaper := s.property(s.root, s.atom.Wallpaper).word(); wallpaper != 0 {
		if shot, err := s.read(xproto.Drawable(wallpaper), frame.Rect.Min, frame.Rect); err == nil {
			frame.Draw(shot.Frame)
			shot.Release()
			return
		}
	}
	whole := rect(int16(0), 0, s.screen.WidthInPixels, s.screen.HeightInPixels)
	bare := picture.Region{whole}.Without(s.windows.sprites.since(time.Now().Add(-compositorLag), whole)...)
	for _, place := range stack {
		if place.Showing {
			bare = bare.Without(place.frameRect)
		}
	}
	var shade color.RGBA
	if len(bare) > 0 {
		largest := slices.MaxFunc(bare, func(a, b image.Rectangle) int { return a.Dx()*a.Dy() - b.Dx()*b.Dy() })
		at := largest.Min.Add(largest.Size().Div(2))
		if shot, err := s.read(xproto.Drawable(s.root), at, image.Rect(0, 0, 1, 1)); err == nil {
			shade = color.RGBA{B: shot.Pix[0], G: shot.Pix[1], R: shot.Pix[2]}
			shot.Release()
		}
	}
	frame.Fill(frame.Rect, shade)
}
