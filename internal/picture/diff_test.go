package picture

import (
	"image"
	"image/color"
	"slices"
	"testing"
)

// naiveDiff is the reference: pixels join when their 8x8 tiles touch.
func naiveDiff(before, after *Frame) []Change {
	area := before.Rect.Intersect(after.Rect)
	tiles := map[image.Point][]image.Point{}
	eachPixel(area, func(x, y int) {
		if colourAt(before, x, y) != colourAt(after, x, y) {
			at := image.Pt(x, y).Sub(area.Min).Div(8)
			tiles[at] = append(tiles[at], image.Pt(x, y))
		}
	})
	var cluster []image.Point
	var take func(x, y int)
	take = func(x, y int) {
		if pixels, ok := tiles[image.Pt(x, y)]; ok {
			delete(tiles, image.Pt(x, y))
			cluster = append(cluster, pixels...)
			eachPixel(image.Rect(x-1, y-1, x+2, y+2), take)
		}
	}
	var changes []Change
	eachPixel(image.Rect(0, 0, area.Dx()/8+1, area.Dy()/8+1), func(x, y int) {
		cluster = nil
		if take(x, y); cluster == nil {
			return
		}
		c := Change{Pixels: len(cluster)}
		for _, p := range cluster {
			c.Rect = c.Rect.Union(image.Rect(p.X, p.Y, p.X+1, p.Y+1))
		}
		for _, p := range cluster {
			if p.In(c.Rect.Inset(5)) {
				c.Inner++
			}
		}
		changes = append(changes, c)
	})
	return changes
}

func TestDiffMatchesTheReference(t *testing.T) {
	r := seeded(8)
	for range 300 {
		before := awkwardFrame(r, image.Pt(1+r.IntN(250), 1+r.IntN(150)))
		after := awkwardFrame(r, before.Rect.Size())
		after.Rect = before.Rect.Add(image.Pt(r.IntN(9)-4, r.IntN(9)-4))
		after.Draw(before)
		for range r.IntN(5) {
			after.Fill(randomRect(r, after.Rect, 50), randomColour(r))
		}
		for range r.IntN(40) {
			after.Pix[r.IntN(len(after.Pix))] ^= 1 << r.IntN(8)
		}
		if r.IntN(2) == 0 {
			scrambleUnused(r, after)
		}
		if got, want := Diff(before, after), naiveDiff(before, after); !slices.Equal(got, want) {
			t.Fatalf("%v against %v:\n got %v\nwant %v", before.Rect, after.Rect, got, want)
		}
	}
}

func TestDiffTellsARingFromItsContent(t *testing.T) {
	before := NewFrame(image.Rect(-50, -50, 200, 100))
	after, ring := before.Clone(), image.Rect(-13, 7, 107, 67)
	after.Fill(ring, color.RGBA{B: 1})
	after.Fill(ring.Inset(5), color.RGBA{})
	after.Fill(image.Rect(40, 36, 42, 38), color.RGBA{R: 1})
	want := []Change{{Rect: ring, Pixels: 120*60 - 110*50}, {Rect: image.Rect(40, 36, 42, 38), Pixels: 4}}
	if got := Diff(before, after); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestDiffOfFramesApart(t *testing.T) {
	if got := Diff(painted(9, 9, paintNoise), NewFrame(image.Rect(9, 0, 20, 9))); got != nil {
		t.Errorf("got %v, want nothing", got)
	}
}
