// Package picture scales, compares, draws on and encodes captured pixels.
package picture

import "image"

// Frame is an image as every desktop captures it: four bytes a pixel, in the
// order blue, green, red, unused. The unused byte may hold anything.
type Frame struct {
	Pix    []byte // Pix[0] is the pixel at Rect.Min
	Stride int
	Rect   image.Rectangle // may start anywhere, also left of or above the origin
}

// NewFrame returns a black frame.
func NewFrame(r image.Rectangle) *Frame {
	return &Frame{Pix: make([]byte, 4*r.Dx()*r.Dy()), Stride: 4 * r.Dx(), Rect: r}
}
