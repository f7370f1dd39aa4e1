package dextra

import (
	"context"
	"image"

	"github.com/dextra-mcp/dextra/internal/fault"
	"github.com/dextra-mcp/dextra/internal/overlay"
	"github.com/dextra-mcp/dextra/internal/policy"
)

func errPaused() error {
	return fault.New(Paused, "the user has paused all agents with %s. You can still look. Wait for them to press it again.", policy.StopKey)
}

// Paused reports whether the user has stopped all agents on this desktop.
func (d *Desktop) Paused() bool {
	d.floor.mu.Lock()
	defer d.floor.mu.Unlock()
	return d.floor.paused
}

// setPaused follows the stop key. The platform calls it from one goroutine at a time.
func (d *Desktop) setPaused(paused bool) {
	if paused == d.Paused() {
		return
	}
	f := &d.floor
	f.update(func() {
		if f.paused = paused; paused && f.interrupt != nil {
			f.interrupt(errPaused())
		}
	})
	if !paused {
		d.stage.Announce(nil)
		return
	}
	d.stage.Clear()
	d.stage.Announce(&overlay.Notice{Title: "Agents paused", Advice: "Press " + policy.StopKey + " to resume", Display: d.noticeDisplay})
	go func() {
		d.turn <- struct{}{}
		defer func() { <-d.turn }()
		d.letAllGo(context.Background())
	}()
}

// noticeDisplay keeps the notice from fighting a lock screen for the top.
func (d *Desktop) noticeDisplay() (image.Rectangle, bool) {
	s, err := d.look(context.Background(), nil)
	if err != nil || s.find(s.isLockScreen) != nil {
		return image.Rectangle{}, false
	}
	return s.activeDisplay().workArea, true
}
