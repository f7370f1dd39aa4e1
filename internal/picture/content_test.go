package picture

import (
	"image"
	"image/color"
	"math"
	"math/rand/v2"
	"testing"

	"golang.org/x/image/font"
	"golang.org/x/image/math/fixed"
)

func seeded(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 0)) }

func randomColour(r *rand.Rand) color.RGBA {
	return color.RGBA{byte(r.Uint32()), byte(r.Uint32()), byte(r.Uint32()), 0xff}
}

// randomRect returns a rectangle that starts in within and may stick out of it.
func randomRect(r *rand.Rand, within image.Rectangle, maxSide int) image.Rectangle {
	at := within.Min.Add(image.Pt(r.IntN(within.Dx()), r.IntN(within.Dy())))
	return image.Rect(0, 0, 1+r.IntN(maxSide), 1+r.IntN(maxSide)).Add(at)
}

func colourAt(f *Frame, x, y int) color.RGBA {
	p := f.Pix[(y-f.Rect.Min.Y)*f.Stride+4*(x-f.Rect.Min.X):]
	return color.RGBA{p[2], p[1], p[0], 0xff}
}

func eachPixel(r image.Rectangle, visit func(x, y int)) {
	for y := r.Min.Y; y < r.Max.Y; y++ {
		for x := r.Min.X; x < r.Max.X; x++ {
			visit(x, y)
		}
	}
}

// awkwardFrame returns noise with an odd stride, any origin, and no bytes to
// spare after the last pixel.
func awkwardFrame(r *rand.Rand, size image.Point) *Frame {
	stride := 4*size.X + r.IntN(14)
	f := &Frame{
		Pix:    make([]byte, (size.Y-1)*stride+4*size.X),
		Stride: stride,
		Rect:   image.Rectangle{Max: size}.Add(image.Pt(r.IntN(200)-150, r.IntN(200)-150)),
	}
	paintNoise(r, f)
	return f
}

// mixedFrame returns an awkward frame of noise, hard edges and flat areas.
func mixedFrame(r *rand.Rand, size image.Point) *Frame {
	f := awkwardFrame(r, size)
	if r.IntN(2) == 0 {
		for i := range f.Pix {
			f.Pix[i] = -(f.Pix[i] & 1) // extremes show rounding errors most
		}
	}
	for range r.IntN(12) {
		f.Fill(randomRect(r, f.Rect, max(size.X, size.Y)).Sub(size.Div(4)), randomColour(r))
	}
	return f
}

func paintNoise(r *rand.Rand, f *Frame) {
	for y := range f.Rect.Dy() {
		for i, row := 0, f.row(y); i < len(row); i++ {
			row[i] = byte(r.Uint32())
		}
	}
}

func scrambleUnused(r *rand.Rand, f *Frame) {
	eachPixel(f.Rect, func(x, y int) { f.Pix[f.offset(image.Pt(x, y))+3] = byte(r.Uint32()) })
}

// paintPhoto paints smooth shapes with some grain.
func paintPhoto(r *rand.Rand, f *Frame) {
	eachPixel(f.Rect, func(x, y int) {
		pixel, grain := f.Pix[f.offset(image.Pt(x, y)):], r.Float64()*8
		for c := range 3 {
			pixel[c] = byte(120 + grain + 100*math.Sin(float64(x)/float64(40+31*c)+float64(y)/float64(90-23*c)))
		}
	})
}

// paintInterface paints panels and lines of smooth text.
func paintInterface(r *rand.Rand, f *Frame) {
	f.Fill(f.Rect, color.RGBA{0xf6, 0xf5, 0xf4, 0xff})
	for range 30 {
		panel := randomRect(r, f.Rect, 500)
		f.Fill(panel, color.RGBA{0xcd, 0xc7, 0xc2, 0xff})
		f.Fill(panel.Inset(1), color.RGBA{0xff, 0xff, 0xff, 0xff})
	}
	words := []string{"File ", "Save as ", "window ", "the ", "Preferences ", "42 ", "quickly ", "of "}
	// Grey text is the same whichever way round red and blue are.
	drawer := font.Drawer{Dst: &image.RGBA{Pix: f.Pix, Stride: f.Stride, Rect: f.Rect}, Src: image.Black, Face: largeLabel.newFace()}
	for y := f.Rect.Min.Y + 20; y < f.Rect.Max.Y; y += 20 {
		drawer.Dot = fixed.P(f.Rect.Min.X+r.IntN(f.Rect.Dx()/2), y)
		for range r.IntN(f.Rect.Dx() / 60) {
			drawer.DrawString(words[r.IntN(len(words))])
		}
	}
}

func painted(width, height int, paint func(*rand.Rand, *Frame)) *Frame {
	f := NewFrame(image.Rect(0, 0, width, height))
	paint(seeded(1), f)
	return f
}

func requireSameColours(t *testing.T, got, want *Frame) {
	t.Helper()
	if got.Rect != want.Rect {
		t.Fatalf("frame is at %v, want %v", got.Rect, want.Rect)
	}
	eachPixel(want.Rect, func(x, y int) {
		if g, w := colourAt(got, x, y), colourAt(want, x, y); g != w {
			t.Fatalf("pixel %d,%d of %v is %v, want %v", x, y, want.Rect, g, w)
		}
	})
}
