package picture

import (
	"image"
	"testing"
)

func TestFillAndDrawChangeOnlyTheOverlap(t *testing.T) {
	r := seeded(1)
	for range 200 {
		f, src := awkwardFrame(r, image.Pt(90, 70)), awkwardFrame(r, image.Pt(60, 110))
		original := f.Clone()
		requireSameColours(t, original, f)
		window := randomRect(r, f.Rect.Inset(-20), 120)
		filled, colour := randomRect(r, f.Rect.Inset(-20), 60), randomColour(r)

		sub := f.Sub(window)
		sub.Draw(src)
		sub.Fill(filled, colour)

		if want := window.Intersect(f.Rect); sub.Rect != want {
			t.Fatalf("Sub(%v) is at %v, want %v", window, sub.Rect, want)
		}
		eachPixel(f.Rect, func(x, y int) {
			want := colourAt(original, x, y)
			if p := image.Pt(x, y); p.In(window) && p.In(filled) {
				want = colour
			} else if p.In(window) && p.In(src.Rect) {
				want = colourAt(src, x, y)
			}
			if got := colourAt(f, x, y); got != want {
				t.Fatalf("pixel %d,%d is %v, want %v", x, y, got, want)
			}
		})
	}
}
