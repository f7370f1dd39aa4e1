//go:build linux

package atspi

import (
	"context"
	"image"
	"time"

	"github.com/godbus/dbus/v5"

	"github.com/dextra-mcp/dextra/internal/tree"
)

const (
	// scrollAnywhere is the AtspiScrollType that moves as little as it can.
	scrollAnywhere = 6
	mostScrolls    = 400
	// layoutTime is a little over the frame in which GTK moves what it scrolls.
	layoutTime = 20 * time.Millisecond
)

// ScrollIntoView implements platform.Elements. Only browsers can be asked to; elsewhere it works the scroll bars.
func (e *Elements) ScrollIntoView(ctx context.Context, n *tree.Node) error {
	o := n.Native.(*object)
	if o.inSheet() {
		return e.Focus(ctx, n)
	}
	if o.kit.web() {
		done, err := o.begin(ctx, component+"ScrollTo", uint32(scrollAnywhere))
		return outcome(done, err, "scroll to it")
	}
	var panes []*object
	for above := o.parent; above != nil; above = above.parent {
		if above.role == roleScrollPane || above.kit.qt && (above.faces.has(hasTable) || above.role == roleFiller) {
			panes = append(panes, above)
		}
	}
	scrolled := false
	// An outer pane has only to show the inner one.
	for inner := o; len(panes) > 0; panes = panes[1:] {
		bars, err := findBars(ctx, panes[0])
		for _, bar := range bars {
			if err == nil {
				err = (&seeker{ctx: ctx, target: inner, pane: panes[0], bar: bar}).seek()
			}
		}
		if err != nil {
			return err
		}
		if len(bars) > 0 {
			inner, scrolled = panes[0], true
		}
	}
	return outcome(scrolled, nil, "scroll to it")
}

// scrollBar is the object that holds a pane's position on one axis.
type scrollBar struct {
	*object
	vertical bool
}

// findBars looks among a pane's children, and one level down, where Qt wraps them and GTK 4 keeps the value.
func findBars(ctx context.Context, pane *object) (bars []scrollBar, err error) {
	if pane.faces.has(hasTable) {
		return nil, nil // Qt lists only the cells
	}
	var look func(c *calls, o *object, depth int)
	look = func(c *calls, o *object, depth int) {
		ask(c, o, accessible+"GetChildren", func(references [][]any) {
			for _, fields := range references[:min(len(references), someColumns)] {
				child := o.child(fields)
				if child == nil {
					continue
				}
				c.readBasics(child, func() {
					switch isBar := child.role == roleScrollBar || o.role == roleScrollBar; {
					case isBar && child.faces.has(hasValue):
						c.readRange(child)
						c.together(func() {
							c.readState(child, func(bool) {})
							c.measure(child, func() {})
						}, func() {
							vertical := child.states.has(stateVertical) || child.kit.qt && child.extents.Dy() > child.extents.Dx()
							bars = append(bars, scrollBar{child, vertical})
						})
					case depth == 0 && (isBar || child.kit.qt && child.role == roleFiller && child.childCount == 1):
						look(c, child, 1)
					}
				})
			}
		})
	}
	_, err = run(ctx, func(c *calls) { look(c, pane, 0) })
	return bars, err
}

// seeker moves one scroll bar until a target lies within a pane on that axis.
type seeker struct {
	ctx          context.Context
	target, pane *object
	bar          scrollBar
}

func (s *seeker) seek() error {
	r := s.bar.bounds
	if r == nil || r.Max <= r.Min {
		return nil
	}
	miss, known, err := s.miss()
	if err != nil || known && miss == 0 {
		return err
	}
	at := r.Now
	// GTK 3 gives no place to what is out of view, so the pane is swept, from where a row should be.
	if !known {
		page := float64(max(1, s.along(s.pane.extents.Size())*3/4))
		for _, stop := range sweep(s.guess(), page, r.Min, r.Max) {
			if at = stop; err == nil && !known {
				miss, known, err = s.moveTo(stop)
			}
			if known {
				break
			}
		}
		if !known && err == nil {
			_, _, err = s.moveTo(r.Now)
		}
	}
	// A bar may count in other units than the toolkit, so each move corrects the last.
	for perUnit, tries := 1.0, 0; err == nil && known && miss != 0 && tries < 4; tries++ {
		from, missed := at, miss
		at = min(max(at+float64(miss)*perUnit, r.Min), r.Max)
		if miss, known, err = s.moveTo(at); at == from || miss == missed {
			break
		}
		perUnit = (at - from) / float64(missed-miss)
	}
	return err
}

// guess returns where to start a sweep.
func (s *seeker) guess() float64 {
	r := s.bar.bounds
	if cell := s.target.closest(func(o *object) bool { return o.cell != nil }); cell != nil && s.bar.vertical && cell.parent.rows.Total > 1 {
		return r.Min + (r.Max-r.Min)*float64(cell.cell.Y)/float64(cell.parent.rows.Total-1)
	}
	if item := s.target.closest(func(o *object) bool { return o.parent != nil && len(o.parent.children) > someColumns }); item != nil && s.bar.vertical {
		return r.Min + (r.Max-r.Min)*float64(item.index)/float64(len(item.parent.children)-1)
	}
	return r.Now
}

// sweep lists positions a page apart, outward from a start.
func sweep(start, page, low, high float64) []float64 {
	stops := []float64{start}
	for distance := page; len(stops) < mostScrolls && (start+distance-page < high || start-distance+page > low); distance += page {
		if start+distance-page < high {
			stops = append(stops, min(start+distance, high))
		}
		if start-distance+page > low {
			stops = append(stops, max(start-distance, low))
		}
	}
	return stops
}

func (s *seeker) along(p image.Point) int {
	if s.bar.vertical {
		return p.Y
	}
	return p.X
}

func (s *seeker) moveTo(position float64) (miss int, known bool, err error) {
	if _, err := s.bar.begin(s.ctx, properties+"Set", value[:len(value)-1], "CurrentValue", dbus.MakeVariant(position)); err != nil {
		return 0, false, err
	}
	time.Sleep(layoutTime)
	return s.miss()
}

// miss returns how far the target is from the pane's middle, or 0 if its own middle is well inside.
func (s *seeker) miss() (miss int, known bool, err error) {
	_, err = run(s.ctx, func(c *calls) {
		c.measure(s.target, func() {})
		c.measure(s.pane, func() {})
	})
	middle := func(r image.Rectangle) int { return s.along(r.Min.Add(r.Max)) / 2 }
	if miss = middle(s.target.extents) - middle(s.pane.extents); max(miss, -miss) <= s.along(s.pane.extents.Size())*2/5 {
		miss = 0
	}
	return miss, !s.target.extents.Empty(), err
}
