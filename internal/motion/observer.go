// Package motion follows how pixels change, and tells an app's answer from its fidgeting.
package motion

import (
	"context"
	"image"
	"math"
	"time"

	"github.com/dextra-mcp/dextra/internal/fault"
	"github.com/dextra-mcp/dextra/internal/picture"
	"github.com/dextra-mcp/dextra/internal/platform"
)

// PollInterval is how often to sample an Observer that gets no events.
const PollInterval = 15 * time.Millisecond

// Observer follows an area of the screen or of one window.
type Observer struct {
	screen platform.Screen
	window *platform.Window // nil for the screen
	area   image.Rectangle
	watch  platform.Watch // nil where the platform has no events
	seen   *platform.Shot
}

// Observe starts to follow an area, and signals drawn when Sample may have something.
func Observe(ctx context.Context, screen platform.Screen, window *platform.Window, area image.Rectangle, drawn chan<- struct{}) (*Observer, error) {
	o := &Observer{screen: screen, window: window, area: area}
	var err error
	if o.watch, err = screen.Watch(ctx, window, drawn); err != nil && !fault.Is(err, fault.Unsupported) {
		return nil, err
	}
	if o.seen, err = o.capture(ctx, area); err != nil {
		o.Close()
		return nil, err
	}
	return o, nil
}

func (o *Observer) capture(ctx context.Context, area image.Rectangle) (*platform.Shot, error) {
	if o.window != nil {
		return o.screen.CaptureWindow(ctx, *o.window, area)
	}
	return o.screen.Capture(ctx, area)
}

// Polls reports whether the observer gets no events, so that it must be sampled on a timer.
func (o *Observer) Polls() bool { return o.watch == nil }

// Sample returns what differs from the last sample. Drawing the same pixels again is no change.
func (o *Observer) Sample(ctx context.Context) ([]Change, error) {
	dirty := o.area
	if o.watch != nil {
		drawn, err := o.watch.Take(ctx)
		if err != nil {
			return nil, err
		}
		dirty = image.Rectangle{}
		for _, area := range drawn {
			dirty = dirty.Union(area.Intersect(o.area))
		}
		if dirty.Empty() {
			return nil, nil
		}
	}
	now, err := o.capture(ctx, dirty)
	if err != nil {
		return nil, err
	}
	defer now.Release()
	changes := Compare(o.seen.Frame, now)
	for _, change := range changes {
		o.seen.Draw(now.Sub(Pixels(change.Area, now.Scale)))
	}
	return changes, nil
}

// Copy returns the pixels of an area as of the last sample.
func (o *Observer) Copy(area image.Rectangle) *picture.Frame {
	return o.seen.Sub(Pixels(area, o.seen.Scale)).Clone()
}

// Close ends the observing.
func (o *Observer) Close() {
	if o.watch != nil {
		o.watch.Close()
	}
	if o.seen != nil {
		o.seen.Release()
	}
}

// Pixels converts an area in desktop units to the pixels that cover it.
func Pixels(area image.Rectangle, scale float64) image.Rectangle {
	low := func(v int) int { return int(math.Floor(float64(v) * scale)) }
	high := func(v int) int { return int(math.Ceil(float64(v) * scale)) }
	return image.Rect(low(area.Min.X), low(area.Min.Y), high(area.Max.X), high(area.Max.Y))
}
