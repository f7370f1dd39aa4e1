package picture

import "image"

// Region is an area, as rectangles that do not overlap.
type Region []image.Rectangle

// Within returns the part of the region that lies in a rectangle.
func (g Region) Within(r image.Rectangle) Region {
	var parts Region
	for _, own := range g {
		if part := own.Intersect(r); !part.Empty() {
			parts = append(parts, part)
		}
	}
	return parts
}

// Without returns what is left of the region when some rectangles are cut out.
func (g Region) Without(cuts ...image.Rectangle) Region {
	for _, cut := range cuts {
		var left Region
		for _, own := range g {
			hole := own.Intersect(cut)
			if hole.Empty() {
				left = append(left, own)
				continue
			}
			for _, part := range [...]image.Rectangle{
				image.Rect(own.Min.X, own.Min.Y, own.Max.X, hole.Min.Y), image.Rect(own.Min.X, hole.Max.Y, own.Max.X, own.Max.Y),
				image.Rect(own.Min.X, hole.Min.Y, hole.Min.X, hole.Max.Y), image.Rect(hole.Max.X, hole.Min.Y, own.Max.X, hole.Max.Y),
			} {
				if !part.Empty() {
					left = append(left, part)
				}
			}
		}
		g = left
	}
	return g
}

// With returns the region and a rectangle.
func (g Region) With(r image.Rectangle) Region {
	if r.Empty() {
		return g
	}
	return append(g.Without(r), r)
}

// Bounds returns the smallest rectangle that holds the region.
func (g Region) Bounds() image.Rectangle {
	var bounds image.Rectangle
	for _, own := range g {
		bounds = bounds.Union(own)
	}
	return bounds
}
