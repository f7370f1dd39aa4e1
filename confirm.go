package dextra

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/dextra-mcp/dextra/internal/fault"
)

// awaitWindow returns a window once done holds and it has stopped changing, or once it has changed some other way and rested.
func (d *Desktop) awaitWindow(ctx context.Context, s *scene, w *Window, done func(*scene, *Window) bool) (*Window, error) {
	const doneRest, otherRest = 15 * time.Millisecond, 250 * time.Millisecond
	end := time.Now().Add(2 * arrangeLimit)
	for last, wait := w, arrangeLimit; ; {
		if done(s, last) {
			wait = doneRest // state and geometry come in separate events
		}
		var (
			changed bool
			err     error
		)
		s, changed, err = d.awaitScene(ctx, s, wait, func(s *scene) bool {
			now := s.byID(w.ID)
			return now == nil || now.native != last.native || wait != doneRest && done(s, now)
		})
		if err != nil {
			return nil, err
		}
		if last, wait = s.byID(w.ID), otherRest; last == nil {
			return nil, fault.New(NotFound, "%s has closed. %s", w.name(), s.offer())
		}
		if !changed || time.Now().After(end) {
			return last, nil
		}
	}
}

func (d *Desktop) confirmWindow(w *Window, done func(*scene, *Window) bool) func(context.Context, *scene, *Result) (Effect, error) {
	return func(ctx context.Context, before *scene, r *Result) (Effect, error) {
		_, err := d.awaitWindow(ctx, before, w, done)
		if err != nil {
			return "", err
		}
		s, err := d.lookAgain(ctx, before)
		if err != nil {
			return "", err
		}
		now := cmp.Or(s.byID(w.ID), w)
		switch r.Window = now; {
		case done(s, now):
			return Confirmed, nil
		case now.native == w.native:
			r.note("The window manager or the app refused.")
			return Unchanged, nil
		}
		r.note("The window manager or the app did not allow exactly that: it is at " + now.Place() + ".")
		return Changed, nil
	}
}

// closeLimit is how long an app gets to close its windows or to ask a question about it.
const closeLimit = 5 * time.Second

func (d *Desktop) confirmClosed(windows []*Window) func(context.Context, *scene, *Result) (Effect, error) {
	return func(ctx context.Context, before *scene, r *Result) (Effect, error) {
		left := func(s *scene) bool {
			return slices.ContainsFunc(windows, func(w *Window) bool { return s.byID(w.ID) != nil })
		}
		s, _, err := d.awaitScene(ctx, before, closeLimit, func(s *scene) bool {
			r.Window = s.find(func(w *Window) bool { return w.isApp() && w.App == windows[0].App && before.byID(w.ID) == nil })
			return !left(s) || r.Window != nil
		})
		switch {
		case err != nil:
			return "", err
		case !left(s):
			return Confirmed, nil
		case r.Window != nil:
			r.note("It is still open, and asks something first.")
			return Changed, nil
		}
		r.note(fmt.Sprintf("It is still open after %v. Take a screenshot: it may be asking something inside the window.", closeLimit))
		return Sent, nil
	}
}
