package dextra

import (
	"context"
	"image"
	"slices"

	"github.com/dextra-mcp/dextra/internal/fault"
)

// aimPointer plans pointer input at spots. The first decides which window gets it.
func (c *Client) aimPointer(ctx context.Context, s *scene, target string, spots ...Spot) (*step, error) {
	st := &step{focus: true}
	var (
		v     view
		named *Window
		err   error
	)
	if slices.ContainsFunc(spots, func(spot Spot) bool { return !spot.isPointer() }) {
		if v, err = c.view(s); err != nil {
			return nil, err
		}
	}
	if isID(target, 'd') {
		if fold(target) != v.source && v.source != "" {
			return nil, fault.New(StalePicture, "your last picture showed %s, not %s. Take a screenshot of %[2]s first.", v.source, fold(target))
		}
	} else if fold(target) != "" {
		if named, err = c.target(s, target); err != nil {
			return nil, err
		}
		if named = s.root(named); v.window != nil && s.root(v.window) != named {
			return nil, fault.New(StalePicture, "your last picture showed %s, not %s. Take a screenshot of the target first.", v.window.name(), named.name())
		}
	}
	for _, spot := range spots {
		var p image.Point
		if spot.isPointer() {
			p, _, err = c.desktop.platform.Pointer.State(ctx)
		} else {
			p, err = v.toDesktop(*spot.point)
		}
		if err != nil {
			return nil, err
		}
		st.points = append(st.points, p)
	}

	first := st.points[0]
	if v.window != nil && !spots[0].isPointer() {
		named = v.window
	}
	if named == nil {
		top, err := c.desktop.platform.Windows.At(ctx, first)
		st.direct, st.aim = true, s.byHandle(top)
		st.unasked = st.aim != nil && !first.In(st.aim.native.Content)
		return st, err
	}
	st.aim = s.find(func(part *Window) bool {
		return first.In(part.native.Bounds) && (part == named || part.native.Showing && s.belongsTo(part, named) && part.Role != "tooltip")
	})
	if st.aim == nil {
		return nil, fault.New(OutOfBounds, "%v is not inside %s. Take a screenshot of the target, and use its pixels.", spots[0], named.name())
	}
	if dialog := s.blocker(st.aim); dialog != nil {
		return nil, errBlocked(st.aim, dialog)
	}
	return st, nil
}

// aimKeys plans keyboard input. Keys for the active window are direct.
func (c *Client) aimKeys(s *scene, target string) (*step, error) {
	w, err := c.target(s, target)
	if err != nil {
		return nil, err
	}
	if w == nil {
		return &step{direct: true}, nil
	}
	if dialog := s.blocker(w); dialog != nil {
		return nil, errBlocked(w, dialog)
	}
	return &step{aim: w, focus: true, direct: w.Active && fold(target) == ""}, nil
}

func errBlocked(w, dialog *Window) error {
	return fault.New(Covered, "%s blocks %s, so nothing was sent. Answer it first, with target=%s.", dialog.name(), w.name(), dialog.ID)
}

// describe words a step for the first line of its reply.
func (st *step) describe(what string) {
	if st.summary = what; st.aim != nil {
		st.summary += " in " + st.aim.name()
	}
}
