package dextra

import (
	"context"
	"image"
	"time"

	"github.com/dextra-mcp/dextra/internal/motion"
)

// sampler follows the windows, and the pixels of the screen, of one window, or of both.
type sampler struct {
	desktop        *Desktop
	screen, window *motion.Observer
	wake           chan struct{}
	unsubscribe    func()
}

func (d *Desktop) newSampler() *sampler { return d.samplerOn(make(chan struct{}, 1)) }

func (d *Desktop) samplerOn(wake chan struct{}) *sampler {
	return &sampler{desktop: d, wake: wake, unsubscribe: d.platform.Windows.Subscribe(wake)}
}

func (p *sampler) observeScreen(ctx context.Context, area image.Rectangle) (err error) {
	p.screen, err = motion.Observe(ctx, p.desktop.platform.Screen, nil, area, p.wake)
	return err
}

func (p *sampler) observeWindow(ctx context.Context, w *Window, area image.Rectangle) (err error) {
	p.window, err = motion.Observe(ctx, p.desktop.platform.Screen, &w.native, area, p.wake)
	return err
}

// next waits for an event or a deadline, and returns the changes on the screen and in the window.
// A window that has closed or changed size is followed no further; the scene tells of that.
func (p *sampler) next(ctx context.Context, deadline time.Time) (onScreen, inWindow []motion.Change, err error) {
	wait := time.Until(deadline)
	if p.screen != nil && p.screen.Polls() || p.window != nil && p.window.Polls() {
		wait = min(wait, motion.PollInterval)
	}
	if _, err = p.desktop.sleep(ctx, wait, p.wake); err != nil {
		return nil, nil, err
	}
	if p.window != nil {
		if inWindow, err = p.window.Sample(ctx); windowChanged(err) {
			p.window.Close()
			p.window, err = nil, nil
		}
	}
	if p.screen != nil && err == nil {
		onScreen, err = p.screen.Sample(ctx)
	}
	return onScreen, inWindow, err
}

func (p *sampler) close() {
	p.unsubscribe()
	for _, o := range []*motion.Observer{p.screen, p.window} {
		if o != nil {
			o.Close()
		}
	}
}

// awaitRest waits until nothing that matters has changed for gap, or the limit passes.
// It returns the places that changed lately, if they never came to rest.
func (p *sampler) awaitRest(ctx context.Context, gap, limit time.Duration, matters func(motion.Change) bool) (motion.Places, error) {
	var moving motion.Places
	end := time.Now().Add(limit)
	for rest := time.Now().Add(gap); time.Now().Before(rest); {
		if time.Now().After(end) {
			return moving, nil
		}
		onScreen, inWindow, err := p.next(ctx, rest)
		if err != nil {
			return nil, err
		}
		for _, change := range append(onScreen, inWindow...) {
			if matters(change) {
				moving, rest = moving.With(change.Area), time.Now().Add(gap)
			}
		}
	}
	return nil, nil
}

func isLarge(change motion.Change) bool {
	return change.Shape == motion.Solid && !motion.IsSmall(change.Area)
}

// awaitRepaint waits for the windows to repaint after they have been rearranged.
func (d *Desktop) awaitRepaint(ctx context.Context, s *scene) error {
	p := d.newSampler()
	defer p.close()
	if err := p.observeScreen(ctx, s.displaysUnder(nil)); err != nil {
		return err
	}
	_, err := p.awaitRest(ctx, calmGap, calmLimit, isLarge)
	return err
}
