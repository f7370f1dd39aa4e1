package picture

import (
	"image"
	"image/color"
	"math"
	"testing"
)

func TestFit(t *testing.T) {
	for _, c := range [][3]image.Point{
		{{1920, 1080}, {1366, 768}, {1366, 768}},
		{{3840, 2160}, {1366, 768}, {1366, 768}},
		{{1080, 1920}, {768, 1366}, {768, 1366}},
		{{1920, 1200}, {1366, 768}, {1229, 768}},
		{{3840, 1080}, {1366, 768}, {1366, 384}},
		{{1367, 100}, {1366, 768}, {1366, 100}},
		{{800, 600}, {1366, 768}, {800, 600}},
		{{3, 20000}, {1366, 768}, {1, 768}},
		{{1920, 1080}, {math.MaxInt, 540}, {960, 540}},
		{{1920, 1080}, {0, 0}, {1, 1}},
		{{0, 0}, {10, 10}, {1, 1}},
	} {
		if got := Fit(c[0], c[1]); got != c[2] {
			t.Errorf("Fit(%v, %v) = %v, want %v", c[0], c[1], got, c[2])
		}
	}
}

// areaAverage is the reference for output pixel x, y.
func areaAverage(src *Frame, size image.Point, x, y int) (rgb [3]float64) {
	width, height := float64(src.Rect.Dx())/float64(size.X), float64(src.Rect.Dy())/float64(size.Y)
	left, top := float64(x)*width, float64(y)*height
	box := image.Rect(int(left), int(top), int(left+width)+1, int(top+height)+1)
	eachPixel(box.Intersect(src.Rect.Sub(src.Rect.Min)), func(sx, sy int) {
		across := min(float64(sx+1), left+width) - max(float64(sx), left)
		down := min(float64(sy+1), top+height) - max(float64(sy), top)
		c := colourAt(src, src.Rect.Min.X+sx, src.Rect.Min.Y+sy)
		for i, v := range [3]byte{c.R, c.G, c.B} {
			rgb[i] += float64(v) * across * down / (width * height)
		}
	})
	return rgb
}

func TestScaleIsAnAreaAverage(t *testing.T) {
	r := seeded(2)
	cases := [][2]image.Point{
		{{1, 1}, {1, 1}}, {{7, 20000}, {3, 1}}, {{9, 20000}, {9, 768}}, {{5, 20000}, {4, 19999}},
		{{20000, 3}, {7, 2}}, {{20000, 2}, {2501, 1}}, {{512, 512}, {64, 64}}, {{511, 511}, {64, 64}},
		{{1920, 90}, {1366, 64}}, {{131, 70}, {131, 70}}, {{131, 70}, {131, 33}}, {{131, 70}, {65, 70}},
	}
	for range 200 {
		from := image.Pt(1+r.IntN(300), 1+r.IntN(150))
		cases = append(cases, [2]image.Point{from, {1 + r.IntN(from.X), 1 + r.IntN(from.Y)}})
	}
	for _, c := range cases {
		src := mixedFrame(r, c[0])
		got := Scale(src, c[1])
		if got.Rect != (image.Rectangle{Max: c[1]}) {
			t.Fatalf("%v: result is at %v", c, got.Rect)
		}
		eachPixel(got.Rect, func(x, y int) {
			p, want := colourAt(got, x, y), areaAverage(src, c[1], x, y)
			for i, v := range [3]byte{p.R, p.G, p.B} {
				if math.Abs(float64(v)-math.Round(want[i])) > 1 {
					t.Fatalf("%v: pixel %d,%d is %v, want %.2f", c, x, y, p, want)
				}
			}
		})
	}
}

func TestScaleKeepsFlatColourExact(t *testing.T) {
	r := seeded(3)
	for range 100 {
		src, colour := awkwardFrame(r, image.Pt(1+r.IntN(200), 1+r.IntN(100))), randomColour(r)
		src.Fill(src.Rect, colour)
		scrambleUnused(r, src)
		got := Scale(src, image.Pt(1+r.IntN(200), 1+r.IntN(100)))
		want := NewFrame(got.Rect)
		want.Fill(want.Rect, colour)
		requireSameColours(t, got, want)
	}
}

func TestScaleNeverEnlarges(t *testing.T) {
	src := NewFrame(image.Rect(0, 0, 40, 30))
	src.Fill(image.Rect(3, 3, 9, 9), color.RGBA{R: 0xff})
	for _, size := range []image.Point{{}, {-1, 30}, {41, 300}} {
		requireSameColours(t, Scale(src, size), src)
	}
	if got := Scale(&Frame{}, image.Pt(5, 5)); !got.Rect.Empty() {
		t.Errorf("an empty frame became %v", got.Rect)
	}
}
