package dextra

import (
	"context"
	"image"
	"slices"
	"time"

	"github.com/dextra-mcp/dextra/internal/motion"
)

const (
	// historyLife is how long the last action's pixels are kept. Keeping them takes memory, but no processor time.
	historyLife = 2 * time.Minute
	// tickTime is the longest that a restless place rests: a clock's second.
	tickTime = 1100 * time.Millisecond
	// fadeTime is how long toolkits take over a change of look.
	fadeTime = 300 * time.Millisecond
)

// history is the screen as the last action left it. What differs from it has changed by itself,
// and must not pass for the next action's answer.
type history struct {
	screen *motion.Observer
	area   image.Rectangle
	wake   chan struct{}
	expiry *time.Timer

	looks    motion.Places // still fading when the action ended
	restless motion.Places
	moved    time.Time // when a restless place was last seen to change
}

// keepHistory takes over a settler's view of the screen.
func (c *Client) keepHistory(ctx context.Context, t *settler) {
	d := c.desktop
	if _, err := t.screen.Sample(ctx); err != nil {
		return
	}
	h := &history{screen: t.screen, area: t.area, wake: t.wake, looks: t.judge.Looks, restless: t.judge.Restless, moved: t.moved}
	for _, area := range t.judge.Moving {
		h.restless, h.moved = h.restless.With(area), time.Now()
	}
	h.expiry = time.AfterFunc(historyLife, func() {
		c.withTurn(func(context.Context) {
			if d.history == h {
				d.takeHistory(image.Rectangle{})
			}
		})
	})
	d.history, t.screen = h, nil
}

// takeHistory returns the history if it is of an area, and else drops it.
func (d *Desktop) takeHistory(area image.Rectangle) *history {
	h := d.history
	if h == nil {
		return nil
	}
	h.expiry.Stop()
	if d.history = nil; h.area != area {
		h.screen.Close()
		return nil
	}
	return h
}

// learnRestless finds what changes by itself. On a still screen that takes no time; else it
// watches for a moment, which also lets the app come to rest.
func (t *settler) learnRestless(ctx context.Context, h *history) error {
	stirring := h == nil
	if h != nil {
		changes, err := t.screen.Sample(ctx)
		if err != nil {
			return err
		}
		// Too little time may have passed for them to show it.
		if t.moved = h.moved; time.Since(h.moved) < tickTime {
			t.judge.Restless = slices.Clone(h.restless)
		}
		for _, change := range changes {
			switch area := change.Area; {
			case change.Shape != motion.Solid || h.looks.Covers(area):
			case h.restless.Covers(area):
				t.judge.Restless, t.moved = t.judge.Restless.With(h.restless.Covering(area)), time.Now()
			case t.mine(area):
				if stirring = true; motion.IsSmall(area) {
					t.judge.Doubtful = t.judge.Doubtful.With(area)
				}
			}
		}
	}
	if !stirring {
		return nil
	}
	var small motion.Places
	moving, err := t.awaitRest(ctx, calmGap, calmLimit, func(change motion.Change) bool {
		if change.Shape == motion.Solid && motion.IsSmall(change.Area) {
			small = small.With(change.Area)
		}
		return isLarge(change) && t.mine(change.Area) && !t.judge.Restless.Covers(change.Area)
	})
	if len(small)+len(moving) > 0 {
		t.judge.Restless, t.moved = slices.Concat(t.judge.Restless, small, moving), time.Now()
	}
	return err
}
