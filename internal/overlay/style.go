package overlay

import (
	"fmt"
	"image"
	"image/color"
	"image/png"
	"io"
	"os"

	"golang.org/x/image/draw"
)

// Style is how a client is shown. The zero Style is a cursor with its trail, ripple and pill, and no glow.
type Style struct {
	NoCursor bool `json:"no_cursor,omitempty"`
	NoTrail  bool `json:"no_trail,omitempty"`
	NoRipple bool `json:"no_ripple,omitempty"`
	NoPill   bool `json:"no_pill,omitempty"`
	// Image is the path of a PNG that takes the arrow's place. It points with its top left corner.
	Image string `json:"image,omitempty"`

	// Glow lights the edges of the displays.
	Glow bool `json:"glow,omitempty"`
	// GlowColor is the cursor's by default.
	GlowColor color.RGBA `json:"glow_color,omitzero"`
	// GlowOpacity is from 0 to 1, and 0.6 by default.
	GlowOpacity float64 `json:"glow_opacity,omitempty"`
	// GlowWidth is in pixels up to MaxGlowWidth, and 24 by default.
	GlowWidth int `json:"glow_width,omitempty"`
}

// MaxGlowWidth is the widest glow.
const MaxGlowWidth = 100

// Shows reports whether anything is drawn.
func (s Style) Shows() bool { return !s.NoCursor || !s.NoTrail || !s.NoRipple || !s.NoPill || s.Glow }

// palette has the clients' colours. White text can be read on each.
var palette = []color.RGBA{rgb(0x6d4aff), rgb(0xe2570f), rgb(0x0b8f8a), rgb(0xd9307f), rgb(0x1f6feb), rgb(0x1a8f3c), rgb(0xa86a00), rgb(0x9333b8)}

const (
	largestImage = 2048
	shownImage   = 64
)

// LoadImage reads a cursor's picture, and shrinks a large one.
func LoadImage(path string) (*image.RGBA, error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not a file", path)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	header, err := png.DecodeConfig(file)
	if err != nil {
		return nil, err
	}
	side := max(header.Width, header.Height)
	if side > largestImage {
		return nil, fmt.Errorf("it is larger than %d pixels a side", largestImage)
	}
	if _, err := file.Seek(0, io.SeekStart); err != nil {
		return nil, err
	}
	source, err := png.Decode(file)
	if err != nil {
		return nil, err
	}
	size := source.Bounds().Size().Mul(min(side, shownImage)).Div(side)
	picture := image.NewRGBA(image.Rect(0, 0, max(1, size.X), max(1, size.Y)))
	draw.BiLinear.Scale(picture, picture.Rect, source, source.Bounds(), draw.Src, nil)
	return picture, nil
}
