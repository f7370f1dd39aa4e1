package dextra

import (
	"cmp"
	"context"
	"image"
	"slices"
	"time"

	"github.com/dextra-mcp/dextra/internal/fault"
)

// After says what an action waits for and reports.
type After string

// The kinds of report.
const (
	// AfterChanges, the default, waits until the app has settled and says what changed.
	AfterChanges After = "changes"
	// AfterNone returns as soon as the input is sent.
	AfterNone After = "none"
	// AfterPicture adds a picture with the scope of the client's last one.
	AfterPicture After = "picture"
)

// Effect is what is known of an action's outcome.
type Effect string

// The effects.
const (
	Confirmed Effect = "confirmed" // read back
	Changed   Effect = "changed"   // something in the target changed
	Unchanged Effect = "unchanged" // nothing did, for at least 400 ms
	Sent      Effect = "sent"      // it cannot be known
)

// Action holds the options that all actions share.
type Action struct {
	// Target is a window's id, an app's name or id, or part of a title. Left empty it is the
	// window that the client last used, else the active one.
	Target string
	After  After
	// Foreground leaves the window in front, where Dextra would hand the focus and the pointer back.
	Foreground bool
	// MaxBytes bounds the picture of AfterPicture. The default is MaxPictureBytes.
	MaxBytes int
}

func (a Action) validate() error {
	if !slices.Contains([]After{"", AfterChanges, AfterNone, AfterPicture}, a.After) {
		return invalid("after is %s. Use none, changes or picture.", quote(string(a.After)))
	}
	return nil
}

// Result is the outcome of an action.
type Result struct {
	// Action says what was done, and where.
	Action string `json:"action"`
	Effect Effect `json:"effect"`
	// Changes are the windows that appeared, changed and went.
	Changes []Change `json:"changes,omitempty"`
	// Region holds the pixels that changed, in the client's picture.
	Region *Rect `json:"region,omitempty"`
	// Earlier are the changes that came after the client's last result.
	Earlier []Change `json:"earlier,omitempty"`
	Notes   []string `json:"notes,omitempty"`
	// Window is the client's target from now on.
	Window  *Window  `json:"window,omitempty"`
	Picture *Picture `json:"picture,omitempty"`
}

func (r *Result) note(text string) { r.Notes = append(r.Notes, text) }

// step is an action that has been checked against the desktop, and has sent nothing yet.
type step struct {
	summary string
	aim     *Window // the window that is to get the input, if there is one
	notes   []string

	// direct input goes wherever the pointer or the focus is, like a person's. Other input
	// must reach aim, which may take borrowing the focus and the pointer.
	direct bool
	focus  bool          // aim must have the focus
	points []image.Point // where the pointer goes; aim must be on top at the first
	hover  bool          // the pointer must stay afterwards
	// activates says that the keys may press a control, whose pressed look could be anywhere.
	activates bool
	// unasked input is sent even to an app that does not respond: it may be for the window manager.
	unasked bool

	send func(ctx context.Context) error
	// confirm, for a step whose outcome can be read back, waits for it.
	confirm func(ctx context.Context, before *scene, r *Result) (Effect, error)
}

const (
	// readyLimit is how long an app may take to show that it reads input, before any is sent.
	readyLimit = 2 * time.Second
	// pollGap is a little over one frame at 60 Hz, so that an app which polls sees every state.
	pollGap = 22 * time.Millisecond
)

// act is the way of every action: check, reach the window, send, settle, hand back, report.
func (c *Client) act(ctx context.Context, a Action, invalid error, plan func(ctx context.Context, s *scene) (*step, error)) (*Result, error) {
	if err := cmp.Or(a.validate(), invalid); err != nil {
		return nil, err
	}
	var result *Result
	err := c.change(ctx, func(ctx context.Context) error {
		d := c.desktop
		if d.loan != nil && d.loan.client != c {
			d.handBack(ctx)
		}
		s, err := d.look(ctx)
		if err != nil {
			return err
		}
		earlier := c.catchUp(ctx, s)
		st, err := plan(ctx, s)
		if err != nil {
			return err
		}
		if result, err = c.carryOut(ctx, s, st, a); err != nil {
			c.review(context.WithoutCancel(ctx), nil, nil)
			return err
		}
		result.Earlier = earlier
		return nil
	})
	return result, err
}

func (c *Client) carryOut(ctx context.Context, s *scene, st *step, a Action) (*Result, error) {
	d := c.desktop
	r := &Result{Action: st.summary, Effect: Sent, Notes: st.notes}
	if st.aim != nil && !st.unasked {
		limit := readyLimit
		if d.backlog {
			limit, d.backlog = readLimit, false
		}
		if _, err := d.platform.Windows.Drain(ctx, st.aim.native.Handle, limit); fault.Is(err, NotResponding) {
			return nil, fault.Append(err, "Nothing was sent to %s. Wait, or end it with app op=quit force=true.", st.aim.name())
		} else if err != nil {
			return nil, err
		}
	}
	before, err := c.reach(ctx, s, st, a.Foreground)
	if err != nil {
		return nil, err
	}
	var settling *settler
	if a.After != AfterNone {
		if settling, err = d.startSettling(ctx, before, st); err != nil {
			return nil, err
		}
		defer settling.close()
	}
	if err := st.send(ctx); err != nil {
		return nil, err
	}
	if st.confirm != nil {
		if r.Effect, err = st.confirm(ctx, before, r); err != nil {
			return nil, err
		}
	}
	if settling != nil && (st.confirm == nil || a.After == AfterPicture) {
		if err := settling.wait(ctx, r); err != nil {
			return nil, fault.Append(err, "The input had been sent.")
		}
	}
	after, err := d.lookAgain(ctx, before)
	if err != nil {
		return nil, err
	}
	c.follow(before, after, st, r)
	if after, err = c.conclude(ctx, after, st, a, r); err != nil {
		return nil, fault.Append(err, "The input had been sent.")
	}
	if r.Window != nil {
		r.Window = cmp.Or(after.byID(r.Window.ID), r.Window)
	}
	if settling != nil {
		r.Changes = compareScenes(s, after)
		c.locate(after, settling.judge.Answer.Bounds(), r)
	}
	c.leave(ctx, s, after, st, settling, r)
	return r, nil
}

// follow moves the client's target to the window that an action opened or activated, else to the one it acted in.
func (c *Client) follow(before, after *scene, st *step, r *Result) {
	if r.Window == nil {
		r.Window = after.find(func(w *Window) bool {
			return w.isApp() && before.byID(w.ID) == nil && (w.Active || st.aim != nil && w.App == st.aim.App)
		})
	}
	var acted *Window
	if st.aim != nil {
		for _, w := range before.owners(before.byID(st.aim.ID)) {
			if acted = after.byID(w.ID); acted != nil && acted.isApp() {
				break
			}
			acted = nil
		}
	}
	// Where the focus falls when a window closes or hides is not the action's choice.
	stayed := st.aim == nil || !st.aim.isApp() || acted != nil && acted.ID == st.aim.ID && acted.native.Showing
	if was, is := before.active(), after.active(); r.Window == nil && stayed && is != nil && is.isApp() && (was == nil || was.ID != is.ID) {
		r.Window = is
	}
	if r.Window == nil {
		r.Window = acted
	}
	if r.Window == nil {
		c.setTarget("")
		return
	}
	if c.setTarget(r.Window.ID); st.aim == nil && st.confirm == nil || st.aim != nil && st.aim.ID != r.Window.ID {
		r.note("The target is now " + r.Window.name() + ".")
	}
}

// conclude hands back what was borrowed and takes the picture. A window is pictured as the action left
// it, and a display as it ends up, since later clicks will go by that.
func (c *Client) conclude(ctx context.Context, s *scene, st *step, a Action, r *Result) (*scene, error) {
	d := c.desktop
	source := ""
	if a.After == AfterPicture {
		source = c.scope(s, st, r)
	}
	if isID(source, 'w') {
		if err := c.picture(ctx, s, source, a, r); err != nil {
			return nil, err
		}
	}
	if d.loan != nil && a.After == AfterNone {
		// The app must see the input before the focus and the pointer leave.
		if err := d.pause(ctx, time.Until(d.released.Add(pollGap))); err != nil {
			return nil, err
		}
		_, _ = d.platform.Windows.Drain(ctx, d.loan.aim.native.Handle, readyLimit)
	}
	if refocused := c.review(ctx, st, r); refocused {
		var err error
		if isID(source, 'd') {
			err = d.awaitRepaint(ctx, s)
		}
		if err == nil {
			s, err = d.lookAgain(ctx, s)
		}
		if err != nil {
			return nil, err
		}
	}
	if isID(source, 'd') {
		return s, c.picture(ctx, s, source, a, r)
	}
	return s, nil
}

// scope returns the source of the client's last picture, or the nearest thing if that is gone.
func (c *Client) scope(s *scene, st *step, r *Result) string {
	last := c.recall().Frame
	if last != nil {
		if _, ok := s.display(last.Source); ok {
			return last.Source
		}
		if w := s.byID(last.Source); w != nil && w.native.Showing {
			return w.ID
		}
	}
	if r.Window != nil && r.Window.native.Showing && (last != nil || !st.direct) {
		return r.Window.ID
	}
	return s.activeDisplay().ID
}

func (c *Client) picture(ctx context.Context, s *scene, source string, a Action, r *Result) error {
	shot, f, err := c.desktop.capture(ctx, s, source)
	if windowChanged(err) {
		r.note("There is no picture: " + source + " closed.")
		return nil
	} else if err != nil {
		return err
	}
	defer shot.Release()
	p, err := c.desktop.encode(shot, source, encoding{box: c.settings().Picture, maxBytes: a.MaxBytes})
	if err != nil {
		return err
	}
	target := c.recall().Target
	c.adopt(f, p)
	// A borrowed window is not the active one, so forgetting it would send the next keys to the user's.
	if w := s.byID(target); w != nil && !w.Active {
		c.setTarget(target)
	}
	r.Picture = &p
	return nil
}

// locate says where in the client's picture an area that changed lies.
func (c *Client) locate(s *scene, area image.Rectangle, r *Result) {
	if v, err := c.view(s); err == nil && !v.toPicture(area).Empty() {
		region := toRect(v.toPicture(area))
		r.Region = &region
	}
}
