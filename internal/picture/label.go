package picture

import (
	"image"
	"math"
	"sync"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gomedium"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
)

// labelStyle holds a label's measures, in pixels.
type labelStyle struct{ fontSize, height, baseline, padding, radius int }

var (
	largeLabel = labelStyle{fontSize: 15, height: 24, baseline: 17, padding: 8, radius: 6}
	smallLabel = labelStyle{fontSize: 10, height: 12, baseline: 10, padding: 2, radius: 2}
)

// A label's shades of grey. The rim sets it off from a dark background.
const (
	labelPlate = 0x20
	labelRim   = 0x70
	labelInk   = 0xff
)

var labelFont = sync.OnceValues(func() (*opentype.Font, error) { return opentype.Parse(gomedium.TTF) })

// Label draws one line of light text on a dark plate, 24 pixels high, with its
// top-left corner at the given point. What falls outside f is left out.
func Label(f *Frame, at image.Point, text string) {
	if text == "" {
		return
	}
	face := largeLabel.newFace()
	defer face.Close()
	largeLabel.draw(f, face, largeLabel.plate(face, text).Add(at), text)
}

func (s labelStyle) plate(face font.Face, text string) image.Rectangle {
	return image.Rect(0, 0, font.MeasureString(face, text).Ceil()+2*s.padding, s.height)
}

func (s labelStyle) draw(f *Frame, face font.Face, plate image.Rectangle, text string) {
	ink := image.NewAlpha(plate.Intersect(f.Rect))
	drawer := font.Drawer{Dst: ink, Src: image.Opaque, Face: face, Dot: fixed.P(plate.Min.X+s.padding, plate.Min.Y+s.baseline)}
	drawer.DrawString(text)

	for y := ink.Rect.Min.Y; y < ink.Rect.Max.Y; y++ {
		for x := ink.Rect.Min.X; x < ink.Rect.Max.X; x++ {
			depth := s.depthInPlate(plate, x, y)
			shade := mix(labelRim, labelPlate, depth-0.5)
			shade = mix(shade, labelInk, float64(ink.AlphaAt(x, y).A)/0xff)
			pixel := f.Pix[f.offset(image.Pt(x, y)):][:3]
			for i, under := range pixel {
				pixel[i] = mix(under, shade, depth+0.5)
			}
		}
	}
}

// newFace returns a face for one caller: faces cannot be shared.
func (s labelStyle) newFace() font.Face {
	var face font.Face
	parsed, err := labelFont()
	if err == nil {
		face, err = opentype.NewFace(parsed, &opentype.FaceOptions{Size: float64(s.fontSize), DPI: 72, Hinting: font.HintingFull})
	}
	if err != nil {
		panic("picture: the built-in font is broken: " + err.Error())
	}
	return face
}

// depthInPlate returns how far the centre of a pixel lies inside the rounded
// outline of plate, up to the corners' radius.
func (s labelStyle) depthInPlate(plate image.Rectangle, x, y int) float64 {
	core := plate.Inset(s.radius)
	beyond := func(v, lo, hi int) float64 { return max(float64(lo-v)-0.5, float64(v-hi)+0.5, 0) }
	return float64(s.radius) - math.Hypot(beyond(x, core.Min.X, core.Max.X), beyond(y, core.Min.Y, core.Max.Y))
}

// mix returns a where amount is 0 or less, and b where it is 1 or more.
func mix(a, b byte, amount float64) byte {
	return byte(math.Round(float64(a) + (float64(b)-float64(a))*min(max(amount, 0), 1)))
}
