//go:build linux

package x11

import (
	"context"
	"image"
	"image/color"
	"time"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/composite"
	"github.com/jezek/xgb/xproto"

	"github.com/dextra-mcp/dextra/internal/fault"
	"github.com/dextra-mcp/dextra/internal/picture"
	"github.com/dextra-mcp/dextra/internal/platform"
)

const (
	// redirectLinger keeps a window's own buffer between calls. It costs the window a copy for each frame.
	redirectLinger = 2 * time.Minute
	repaintLimit   = time.Second
	repaintQuiet   = 30 * time.Millisecond
)

// redirection is a window that draws into a buffer of its own, so that covered parts exist.
type redirection struct {
	users  int
	expiry *time.Timer
	// The server fills a new buffer from the screen, other windows' pixels included,
	// and makes a new one whenever the window is shown or resized.
	size    image.Point
	remade  bool
	pending bool // the app has yet to repaint what was covered
}

func (s *screen) CaptureWindow(ctx context.Context, w platform.Window, area image.Rectangle) (*platform.Shot, error) {
	place, err := s.windows.placeOf(ctx, w.Handle)
	if err != nil {
		return nil, err
	}
	moved := place.Content.Min.Sub(w.Content.Min)
	if !place.Showing || !area.Add(moved).In(place.frameRect) {
		return nil, fault.New(fault.StalePicture, "the window was hidden or resized during the capture. Try again.")
	}
	var shot *platform.Shot
	stale := true
	if s.canRedirect {
		var release func()
		if stale, release, err = s.redirect(ctx, place); err != nil {
			return nil, err
		}
		defer release()
		var l layer
		if l, err = s.readBuffer(place, area.Add(moved)); err == nil {
			// Outside its shape, a window's buffer keeps what was on the screen there.
			for _, hole := range (picture.Region{l.Rect}).Without(l.shape...) {
				l.Fill(hole, color.RGBA{A: 255})
			}
		}
		shot = l.Shot
	} else {
		shot, err = s.readOnScreen(area.Add(moved))
	}
	if err != nil {
		return nil, aboutWindow(err)
	}
	shot.Rect = area
	if stale {
		for _, hidden := range place.hidden {
			if hidden = hidden.Sub(moved); hidden.Overlaps(area) {
				shot.Fill(hidden, color.RGBA{A: 255})
				shot.Stale = true
			}
		}
	}
	return shot, nil
}

// readOnScreen reads an area that may reach past the screen's edge, where it is black.
func (s *screen) readOnScreen(area image.Rectangle) (*platform.Shot, error) {
	root, err := await(s.conn, xproto.GetGeometry(s.Conn, xproto.Drawable(s.root)).Reply)
	if err != nil {
		return nil, err
	}
	whole := platform.NewShot(area, 1)
	if visible := area.Intersect(rect(int16(0), 0, root.Width, root.Height)); !visible.Empty() {
		part, err := s.read(xproto.Drawable(s.root), visible.Min, visible)
		if err != nil {
			return nil, err
		}
		defer part.Release()
		whole.Draw(part.Frame)
	}
	return whole, nil
}

// redirect gives a window its own buffer until some time after release, and waits for the
// app to paint what was covered. stale says that the app has not done so.
func (s *screen) redirect(ctx context.Context, place placement) (stale bool, release func(), err error) {
	r, fresh, pending := s.use(place)
	release = func() {
		s.redirectMu.Lock()
		defer s.redirectMu.Unlock()
		if r.users--; r.users == 0 {
			r.expiry.Reset(redirectLinger)
		}
	}
	if pending {
		if pending, err = s.awaitRepaint(ctx, place, fresh); err != nil {
			release()
			return false, nil, aboutWindow(err)
		}
		s.redirectMu.Lock()
		r.pending = pending
		s.redirectMu.Unlock()
	}
	return pending, release, nil
}

// use counts a user of a window's redirection, and starts it if need be.
func (s *screen) use(place placement) (r *redirection, fresh, pending bool) {
	s.redirectMu.Lock()
	defer s.redirectMu.Unlock()
	if r = s.redirected[place.frame]; r == nil {
		r = &redirection{}
		r.expiry = time.AfterFunc(redirectLinger, func() {
			s.redirectMu.Lock()
			defer s.redirectMu.Unlock()
			if r.users == 0 && s.redirected[place.frame] == r {
				delete(s.redirected, place.frame)
				composite.UnredirectWindow(s.Conn, place.frame, composite.RedirectAutomatic)
			}
		})
		s.redirected[place.frame] = r
		composite.RedirectWindow(s.Conn, place.frame, composite.RedirectAutomatic)
	}
	r.users++
	if fresh = r.remade || r.size != place.frameRect.Size(); fresh {
		r.remade, r.size, r.pending = false, place.frameRect.Size(), len(place.hidden) > 0
	}
	return r, fresh, r.pending
}

// awaitRepaint waits for an app to handle its exposure and stop drawing, and reports whether that is still to come.
func (s *screen) awaitRepaint(ctx context.Context, place placement, fresh bool) (pending bool, err error) {
	drawn := make(chan struct{}, 1)
	drawing, err := s.watch(place.client, image.Point{}, drawn)
	if err != nil {
		return true, err
	}
	defer drawing.Close()
	limit := repaintLimit
	if !fresh {
		limit = repaintQuiet // it has had its second already
	}
	_, err = s.windows.Drain(ctx, place.Handle, limit)
	if fault.Is(err, fault.NotResponding) {
		return true, nil
	} else if err != nil {
		return true, err
	}
	// Toolkits paint on their next frame, not when they read the event. A window that never rests has painted long since.
	wait := 3 * repaintQuiet
	for end := time.Now().Add(8 * repaintQuiet); time.Now().Before(end); {
		select {
		case <-drawn:
			areas, err := drawing.Take(ctx)
			if err != nil {
				return true, err
			}
			if len(areas) > 0 {
				wait = repaintQuiet
			}
		case <-time.After(wait):
			return false, nil
		case <-ctx.Done():
			return true, ctx.Err()
		}
	}
	return false, nil
}

func (s *screen) forgetRedirection(event xgb.Event) {
	switch e := event.(type) {
	case xproto.MapNotifyEvent:
		s.redirectMu.Lock()
		if r := s.redirected[e.Window]; r != nil {
			r.remade = true
		}
		s.redirectMu.Unlock()
	case xproto.DestroyNotifyEvent:
		s.redirectMu.Lock()
		delete(s.redirected, e.Window)
		s.redirectMu.Unlock()
	}
}
