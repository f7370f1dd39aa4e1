package picture

import (
	"errors"
	"fmt"
	"image"
	"math/bits"

	"github.com/zeebo/xxh3"
)

// Format is an image file format.
type Format string

// The formats that Encode accepts.
const (
	Auto Format = "auto" // PNG for interfaces and text, JPEG for photographs
	PNG  Format = "png"
	JPEG Format = "jpeg"
)

// MIME returns the media type of PNG or JPEG, and "" for anything else.
func (f Format) MIME() string {
	if f != PNG && f != JPEG {
		return ""
	}
	return "image/" + string(f)
}

// ErrTooLarge means that a picture does not fit Options.MaxBytes, or its format.
var ErrTooLarge = errors.New("picture is too large")

// Options says how to encode a frame. The zero value is Auto at full size.
type Options struct {
	Size     image.Point // as for Scale
	Format   Format
	MaxBytes int // 0 is no limit
}

// Encoded is an image file.
type Encoded struct {
	Data   []byte // the caller's to keep
	Format Format // PNG or JPEG
	Size   image.Point
}

// An Encoder scales and compresses frames. It keeps the last picture's
// compressed bands and redoes only those whose pixels changed, so use one for
// each thing that is pictured repeatedly. The result never depends on what was
// encoded before. The zero value is ready; it is not safe for concurrent use.
type Encoder struct {
	scaler    scaler
	png, jpeg []keptBand
}

// A keptBand is a compressed band and what it was made from.
type keptBand struct {
	data     []byte
	source   uint64 // the hash of the source rows
	quality  int    // JPEG only
	checksum adler  // PNG only
	err      error
}

// Encode returns src as an image file. To meet o.MaxBytes, Auto falls back to
// JPEG and JPEG lowers its quality; the size never changes. If that is not
// enough, the error is ErrTooLarge.
func (e *Encoder) Encode(src *Frame, o Options) (Encoded, error) {
	if o.Format != "" && o.Format != Auto && o.Format.MIME() == "" {
		return Encoded{}, fmt.Errorf("unknown picture format %q", o.Format)
	}
	if src.Rect.Empty() {
		return Encoded{}, errors.New("picture is empty")
	}
	size := shrunkSize(src, o.Size)
	if from := src.Rect.Size(); e.scaler.from != from || e.scaler.to != size {
		e.scaler = newScaler(from, size)
		e.png, e.jpeg = make([]keptBand, e.scaler.bandCount()), make([]keptBand, e.scaler.bandCount())
	}
	fits := func(length int) bool { return o.MaxBytes <= 0 || length <= o.MaxBytes }

	canBeJPEG := o.Format != PNG && max(size.X, size.Y) <= jpegMaxSide
	if o.Format != JPEG && (!canBeJPEG || !isPhotographic(src)) {
		if err := e.refresh(e.png, src, 0, compressPNG); err != nil {
			return Encoded{}, err
		}
		if fits(pngLength(e.png)) {
			return Encoded{joinPNG(e.png, size), PNG, size}, nil
		}
	}
	if canBeJPEG {
		for _, quality := range [...]int{80, 65, 50, 35, 20, 10, 1} {
			if err := e.refresh(e.jpeg, src, quality, compressJPEG); err != nil {
				return Encoded{}, err
			}
			if data := joinJPEG(e.jpeg, size); fits(len(data)) {
				return Encoded{data, JPEG, size}, nil
			}
		}
	}
	return Encoded{}, ErrTooLarge
}

// refresh compresses the bands that were not made from src's pixels at quality.
func (e *Encoder) refresh(bands []keptBand, src *Frame, quality int, compress func(*keptBand, rgbRows, *workspace) error) error {
	eachBand(len(bands), func(i int, w *workspace) {
		band, source := &bands[i], e.hashSource(src, i)
		if len(band.data) > 0 && band.err == nil && band.source == source && band.quality == quality {
			return
		}
		band.source, band.quality = source, quality
		w.out = w.out[:0]
		band.err = compress(band, e.scaler.scaleBand(src, i, w), w)
		band.data = append(band.data[:0], w.out...)
	})
	for i := range bands {
		if err := bands[i].err; err != nil {
			return fmt.Errorf("compress picture: %w", err)
		}
	}
	return nil
}

// hashSource hashes the rows of src that a band is scaled from.
func (e *Encoder) hashSource(src *Frame, band int) uint64 {
	const mixer = 0x9e3779b97f4a7c15 // odd, so that no row's hash is lost
	top, bottom := e.scaler.bandRows(band)
	first, end := covered(e.scaler.from.Y, e.scaler.to.Y, top, bottom)
	var hash uint64
	for y := first; y < end; y++ {
		hash = bits.RotateLeft64(hash*mixer, 29) ^ xxh3.Hash(src.row(y))
	}
	return hash
}

// joinedLength returns the bytes that bands hold.
func joinedLength(bands []keptBand) int {
	n := 0
	for i := range bands {
		n += len(bands[i].data)
	}
	return n
}
