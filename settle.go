package dextra

import (
	"context"
	"image"
	"slices"
	"time"

	"github.com/dextra-mcp/dextra/internal/fault"
	"github.com/dextra-mcp/dextra/internal/motion"
)

const (
	// answerWait is how long an app gets to answer before it is said not to have.
	answerWait = 400 * time.Millisecond
	// busyLimit is how long an app may go on changing before the reply says so.
	busyLimit = 3 * time.Second
	// paintGap is the rest that counts after a window has come or gone: apps paint it some frames later.
	paintGap = 80 * time.Millisecond
	// calmGap and calmLimit are how long the app must rest, and may take to, before input is sent.
	calmGap   = 35 * time.Millisecond
	calmLimit = 300 * time.Millisecond
)

// settler follows the desktop from before an action until the app has answered it and come to rest.
type settler struct {
	*sampler
	aim   *Window
	scene *scene
	area  image.Rectangle // of the screen that is followed
	judge motion.Judge
	moved time.Time // when a restless place was last seen to change
	// patient waits out answerWait unless a window comes or goes: GTK shows a button pressed for 250 ms before it acts.
	patient bool
}

func (d *Desktop) startSettling(ctx context.Context, s *scene, st *step) (*settler, error) {
	t := &settler{scene: s, patient: st.activates}
	// Windows are arranged across displays, and uncover other apps.
	if st.aim != nil && st.aim.App != shellApp && st.confirm == nil {
		t.aim = s.byID(st.aim.ID)
	}
	t.area = s.displaysUnder(t.aim)
	h := d.takeHistory(t.area)
	if h == nil {
		t.sampler = d.newSampler()
	} else {
		t.sampler = d.samplerOn(h.wake)
		t.screen = h.screen
	}
	if err := t.start(ctx, st, h); err != nil {
		t.close()
		return nil, err
	}
	return t, nil
}

func (t *settler) start(ctx context.Context, st *step, h *history) error {
	d := t.desktop
	if h == nil {
		if err := t.observeScreen(ctx, t.area); err != nil {
			return err
		}
	}
	if st.confirm != nil {
		return nil
	}
	if t.aim != nil && t.aim.native.Showing && t.scene.partlyHidden(t.aim) {
		if err := t.observeWindow(ctx, t.aim, t.aim.native.Content); err != nil && !windowChanged(err) {
			return err
		}
	}
	if h != nil && time.Since(d.released) < fadeTime {
		t.judge.Fading = h.looks
	}
	// The control that the pointer leaves changes its look too.
	if len(st.points) > 0 {
		at, _, err := d.platform.Pointer.State(ctx)
		if err != nil {
			return err
		}
		t.judge.Pointer = []image.Point{st.points[0], at}
	}
	return t.learnRestless(ctx, h)
}

func (t *settler) mine(area image.Rectangle) bool {
	return t.aim == nil || t.scene.shows(t.aim.App, area)
}

// wait sets the result's effect, unless it has been read back.
func (t *settler) wait(ctx context.Context, r *Result) error {
	if r.Effect != Sent {
		_, err := t.awaitRest(ctx, paintGap, busyLimit/3, isLarge)
		return err
	}
	start := time.Now()
	busy, err := t.drain(ctx, t.aim)
	// An app's time to answer starts when it has read the input.
	t.judge.Read = time.Now()
	giveUp := t.judge.Read.Add(answerWait)
	var windowsRest time.Time // zero until the windows have changed
	for deadline := start; err == nil && !busy; {
		if windowsRest, err = t.sample(ctx, deadline, windowsRest); err != nil {
			break
		}
		now := time.Now()
		if len(t.judge.Answer) == 0 && windowsRest.IsZero() {
			if deadline = giveUp; now.After(giveUp) {
				t.explainSilence(r, now)
				return nil
			}
			continue
		}
		r.Effect = Changed
		if deadline = latest(t.judge.RestsAt(), windowsRest); t.patient {
			deadline = latest(deadline, giveUp)
		}
		if now.Sub(start) > busyLimit {
			busy = true
		} else if !now.Before(deadline) {
			// An app that drew and then set to work has not finished.
			if busy, err = t.drain(ctx, t.aim); time.Since(now) < motion.PollInterval {
				break
			}
			windowsRest = time.Now().Add(calmGap)
			deadline = windowsRest
		}
	}
	if busy {
		r.note("still changing: the app was busy for " + busyLimit.String() + ". Use wait until=still.")
	}
	return err
}

func latest(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}

// drain waits for a window's app to read its input, and reports whether it is too busy to.
func (t *settler) drain(ctx context.Context, w *Window) (busy bool, err error) {
	if w == nil {
		return false, nil
	}
	if _, err = t.desktop.platform.Windows.Drain(ctx, w.native.Handle, busyLimit); fault.Is(err, NotResponding) {
		return true, nil
	}
	return false, err
}

// sample takes in what has happened by the next event, and returns when the windows will count as at rest.
func (t *settler) sample(ctx context.Context, deadline, windowsRest time.Time) (time.Time, error) {
	onScreen, inWindow, err := t.next(ctx, deadline)
	if err != nil {
		return windowsRest, err
	}
	s, err := t.desktop.lookAgain(ctx, t.scene)
	if err != nil {
		return windowsRest, err
	}
	for _, change := range compareScenes(t.scene, s) {
		w := &change.Window
		was := t.scene.byID(w.ID)
		activated := w.Active && (was == nil || !was.Active)
		switch {
		case t.aim != nil && w.App != t.aim.App && !activated:
		case t.aim == nil && change.Kind == Altered && !activated: // some other app's title
		case change.Kind == Altered && !activated && was.native.State == w.native.State:
			windowsRest = latest(windowsRest, time.Now().Add(pollGap))
		default:
			if change.Kind == Appeared {
				if _, err := t.drain(ctx, w); err != nil {
					return windowsRest, err
				}
			}
			windowsRest, t.patient = time.Now().Add(paintGap), false
		}
	}
	t.scene = s
	now := time.Now()
	t.judge.Add(onScreen, t.mine, now)
	t.judge.Add(inWindow, func(image.Rectangle) bool { return true }, now)
	return windowsRest, nil
}

// explainSilence gives the effect of an action that got no clear answer.
func (t *settler) explainSilence(r *Result, now time.Time) {
	j := &t.judge
	switch stirred := j.Conclude(now); {
	case len(j.Answer) > 0:
		r.Effect = Changed
	case stirred:
		r.note("Only the focus or the control at the pointer looks different, which may be no more than a highlight. Look before you repeat this.")
	case slices.ContainsFunc(j.Moving, t.mine):
		r.note("Only what was already moving has changed. Look before you repeat this.")
	default:
		if r.Effect = Unchanged; !motion.IsSmall(j.Elsewhere.Bounds()) {
			r.note("Something changed outside the target.")
		}
	}
}
