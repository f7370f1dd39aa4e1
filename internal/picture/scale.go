package picture

import (
	"bytes"
	"encoding/binary"
	"image"
)

// Fit returns the largest size with the aspect of size that fits box. It never
// enlarges, and is at least 1x1.
func Fit(size, box image.Point) image.Point {
	size, box = atLeastOnePixel(size), atLeastOnePixel(box)
	box = image.Pt(min(box.X, size.X), min(box.Y, size.Y))
	// Either side can set the scale if the other then rounds to within the box.
	// Trying the longer first lets 16:9 fill 1366x768.
	byWidth := image.Pt(box.X, roundedDiv(size.Y*box.X, size.X))
	byHeight := image.Pt(roundedDiv(size.X*box.Y, size.Y), box.Y)
	if byWidth.Y <= box.Y && (size.X >= size.Y || byHeight.X > box.X) {
		return atLeastOnePixel(byWidth)
	}
	return atLeastOnePixel(byHeight)
}

// Scale returns src shrunk to size, with its top-left at the origin. Each pixel
// is the average of the area that it covers. A side of size that is not
// positive, or is larger than src's, stays as in src.
func Scale(src *Frame, size image.Point) *Frame {
	if src.Rect.Empty() {
		return &Frame{}
	}
	s := newScaler(src.Rect.Size(), shrunkSize(src, size))
	dst := NewFrame(image.Rectangle{Max: s.to})
	eachBand(s.bandCount(), func(band int, w *workspace) {
		rows := s.scaleBand(src, band, w)
		for y := range rows.height {
			rgb, out := rows.row(y), dst.row(band*bandHeight+y)
			for x := range rows.width {
				out[4*x], out[4*x+1], out[4*x+2] = rgb[3*x+2], rgb[3*x+1], rgb[3*x]
			}
		}
	})
	return dst
}

func atLeastOnePixel(p image.Point) image.Point { return image.Pt(max(p.X, 1), max(p.Y, 1)) }

func roundedDiv(a, b int) int { return (a + b/2) / b }

func ceilDiv(a, b int) int { return (a + b - 1) / b }

// shrunkSize replaces the sides of want that would not shrink src by src's own.
func shrunkSize(src *Frame, want image.Point) image.Point {
	size := src.Rect.Size()
	if want.X > 0 {
		size.X = min(size.X, want.X)
	}
	if want.Y > 0 {
		size.Y = min(size.Y, want.Y)
	}
	return size
}

// A scaler shrinks frames of one size to another, a band at a time.
type scaler struct {
	from, to image.Point
	strips   []strip // nil if the sizes are equal or the ratio is above maxPackedRatio
}

func newScaler(from, to image.Point) scaler {
	s := scaler{from: from, to: to}
	if from != to && from.X <= maxPackedRatio*to.X && from.Y <= maxPackedRatio*to.Y {
		s.strips = planStrips(from.X, to.X)
	}
	return s
}

func (s *scaler) bandCount() int { return ceilDiv(s.to.Y, bandHeight) }

// bandRows returns the output rows of a band.
func (s *scaler) bandRows(band int) (top, bottom int) {
	return band * bandHeight, min((band+1)*bandHeight, s.to.Y)
}

// scaleBand returns one band of the output, in w's memory.
func (s *scaler) scaleBand(src *Frame, band int, w *workspace) rgbRows {
	top, bottom := s.bandRows(band)
	dst := w.rgbRows(s.to.X, bottom-top)
	switch {
	case s.from == s.to:
		for y := range dst.height {
			if y > 0 && bytes.Equal(src.row(top+y), src.row(top+y-1)) {
				copy(dst.row(y), dst.row(y-1))
			} else {
				convertToRGB(dst.row(y), src.row(top+y))
			}
		}
	case s.strips != nil:
		w.shares = planShares(w.shares[:0], s.from.Y, s.to.Y, top, bottom)
		for i := range s.strips {
			s.strips[i].scale(dst, src, w.shares, &w.sums)
		}
	default:
		for y := range dst.height {
			s.averageRow(dst.row(y), src, top+y)
		}
	}
	return dst
}

// covered returns the source pixels that output pixels [lo, hi) touch, along an
// axis that shrinks from one length to another.
func covered(from, to, lo, hi int) (first, end int) {
	return lo * from / to, ceilDiv(hi*from, to)
}

// overlap returns how much of output pixel out lies in source pixel in. The
// overlaps of one output pixel add up to from.
func overlap(from, to, out, in int) int {
	return min((out+1)*from, (in+1)*to) - max(out*from, in*to)
}

// averageRow computes output row y exactly, at any ratio.
func (s *scaler) averageRow(dst []byte, src *Frame, y int) {
	top, bottom := covered(s.from.Y, s.to.Y, y, y+1)
	area := s.from.X * s.from.Y
	for x := range s.to.X {
		left, right := covered(s.from.X, s.to.X, x, x+1)
		var r, g, b int
		for sy := top; sy < bottom; sy++ {
			row, height := src.row(sy), overlap(s.from.Y, s.to.Y, y, sy)
			for sx := left; sx < right; sx++ {
				p, weight := row[4*sx:4*sx+3], height*overlap(s.from.X, s.to.X, x, sx)
				b += weight * int(p[0])
				g += weight * int(p[1])
				r += weight * int(p[2])
			}
		}
		dst[3*x], dst[3*x+1], dst[3*x+2] = byte(roundedDiv(r, area)), byte(roundedDiv(g, area)), byte(roundedDiv(b, area))
	}
}

// convertToRGB rewrites a row of a frame as three bytes a pixel.
func convertToRGB(dst, src []byte) {
	for len(src) >= 16 && len(dst) >= 12 {
		// Read backwards, two pixels are: unused, r, g, b of the second, then of the first.
		a, b := binary.BigEndian.Uint64(src), binary.BigEndian.Uint64(src[8:])
		binary.LittleEndian.PutUint64(dst, a>>40|a>>8&0xffffff<<24|b>>40<<48)
		binary.LittleEndian.PutUint32(dst[8:], uint32(b>>56)|uint32(b)&^0xff)
		src, dst = src[16:], dst[12:]
	}
	for ; len(src) >= 4; src, dst = src[4:], dst[3:] {
		dst[0], dst[1], dst[2] = src[2], src[1], src[0]
	}
}
