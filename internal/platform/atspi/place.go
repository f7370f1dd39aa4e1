//go:build linux

package atspi

import (
	"context"
	"image"
	"math"
	"slices"

	"github.com/dextra-mcp/dextra/internal/platform"
	"github.com/dextra-mcp/dextra/internal/tree"
)

// mapping takes a toolkit's coordinates to the desktop's.
type mapping struct {
	from, to image.Point
	scale    float64
}

func scalePoint(p image.Point, scale float64) image.Point {
	return image.Pt(int(math.Round(float64(p.X)*scale)), int(math.Round(float64(p.Y)*scale)))
}

func (m mapping) toDesktop(r image.Rectangle) image.Rectangle {
	r = r.Sub(m.from)
	return image.Rectangle{scalePoint(r.Min, m.scale), scalePoint(r.Max, m.scale)}.Add(m.to)
}

// calibrate finds the mapping that lays an object over its window. Toolkits count in scaled units or in pixels,
// from the screen or the window, with or without frames and shadows, so only a fit of the size is trusted.
func calibrate(o *object, w platform.Window) (mapping, bool) {
	const mostScale, widestBorder = 4, 14
	size := o.extents.Size()
	if o.extents.Empty() {
		return mapping{}, false
	}
	var best mapping
	least := math.Inf(1)
	for _, area := range []image.Rectangle{w.Content, w.Bounds, w.Surface} {
		// Scale factors are set in steps of a twentieth or coarser; others come from a screen's DPI.
		exact := float64(area.Dx()) / float64(size.X)
		for _, scale := range []float64{1, math.Round(exact*20) / 20, exact} {
			rest := area.Size().Sub(scalePoint(size, scale))
			miss := float64(max(rest.X, -rest.X, rest.Y, -rest.Y))
			if scale == exact && scale != 1 {
				miss++
			}
			if scale >= 1 && scale <= mostScale && (scale == 1 || scale > 1.04) && miss <= scale+1 && miss < least {
				best, least = mapping{o.extents.Min, area.Min, scale}, miss
			}
		}
	}
	// GTK 4 leaves out a border that it draws evenly round the window.
	for scale := 1; scale <= mostScale && o.kit.gtk4; scale++ {
		if rest := w.Content.Size().Sub(size.Mul(scale)); rest.X == rest.Y && rest.X >= 0 && rest.X <= 2*widestBorder*scale {
			return mapping{o.extents.Min, w.Content.Min.Add(rest.Div(2)), float64(scale)}, true
		}
	}
	return best, best.scale != 0
}

// popupSizes returns the sizes of the popups among some windows, in the units of the toolkit that drew w.
func popupSizes(top *object, w platform.Window, windows []platform.Window) []image.Point {
	var sizes []image.Point
	if m, ok := calibrate(top, w); ok {
		for _, popup := range windows {
			if isPopup(popup) {
				sizes = append(sizes, scalePoint(popup.Surface.Size(), 1/m.scale))
			}
		}
	}
	return sizes
}

func isPopup(w platform.Window) bool { return w.Kind == platform.Menu || w.Kind == platform.Popup }

// anchor returns the object that fills the window in which o is placed.
func (o *object) anchor() *object {
	return o.closest(func(above *object) bool { return above.parent == nil || above.kit.gtk4 && above.floats() })
}

// rootPane returns the pane under which LibreOffice counts as if its window had no menu bar, or nil.
func (o *object) rootPane() *object {
	return o.closest(func(above *object) bool {
		return above.role == roleRootPane && above.parent != nil && above.parent.parent != nil
	})
}

// Place implements platform.Elements.
func (e *Elements) Place(ctx context.Context, windows []platform.Window, nodes []*tree.Node) error {
	measured, native := map[*object]bool{}, map[*object]bool{}
	_, err := run(ctx, func(c *calls) {
		for _, n := range nodes {
			o := n.Native.(*object)
			needed := []*object{o, o.anchor()}
			if pane := o.rootPane(); pane != nil {
				needed = append(needed, pane, pane.parent)
				ask(c, o, accessible+"GetAttributes", func(attributes map[string]string) { native[o] = attributes["toolkit"] == "gtk" })
			}
			for _, each := range needed {
				if !measured[each] {
					measured[each] = true
					c.measure(each, func() {})
				}
			}
		}
	})
	for _, n := range nodes {
		o := n.Native.(*object)
		extents := o.extents
		if pane := o.rootPane(); pane != nil && !native[o] && pane.extents.Size() == pane.parent.extents.Size() {
			extents = extents.Add(pane.parent.extents.Min.Sub(pane.extents.Min))
		}
		n.Bounds = image.Rectangle{}
		if m, ok := mappingOf(o.anchor(), windows); ok && !extents.Empty() {
			n.Bounds = m.toDesktop(extents)
		}
	}
	return err
}

func mappingOf(anchor *object, windows []platform.Window) (mapping, bool) {
	for _, w := range slices.Backward(windows) {
		if anchor.parent == nil && w.Handle == anchor.window || anchor.parent != nil && isPopup(w) {
			if m, ok := calibrate(anchor, w); ok {
				return m, true
			}
		}
	}
	return mapping{}, false
}
