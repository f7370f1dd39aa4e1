package picture

import (
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/klauspost/compress/flate"
)

const (
	// bandHeight is how many output rows are scaled, compressed and kept
	// together. It must be a multiple of jpegBlock.
	bandHeight = 32

	// maxWorkers bounds memory: a workspace takes about a megabyte.
	maxWorkers = 4
)

// A workspace is the memory that one goroutine needs to work on a band.
type workspace struct {
	rgb     []byte
	shares  []share
	sums    stripSums
	planes  []byte
	out     sink
	deflate *flate.Writer
}

var workspaces = sync.Pool{New: func() any { return new(workspace) }}

// eachBand calls work for bands 0 to n-1, in parallel, and waits for them.
func eachBand(n int, work func(band int, w *workspace)) {
	var (
		next    atomic.Int64
		pending sync.WaitGroup
	)
	// Waiting for bands rather than for goroutines means that one that is slow
	// to get a core delays nothing.
	pending.Add(n)
	worker := func() {
		var w *workspace
		for band := int(next.Add(1)) - 1; band < n; band = int(next.Add(1)) - 1 {
			if w == nil {
				w = workspaces.Get().(*workspace)
			}
			work(band, w)
			pending.Done()
		}
		if w != nil {
			workspaces.Put(w)
		}
	}
	for range min(n, runtime.GOMAXPROCS(0), maxWorkers) - 1 {
		go worker()
	}
	worker()
	pending.Wait()
}

// rgbRows is a scaled band, three bytes a pixel. Each row follows a spare byte,
// which makes pix a run of PNG scanlines once those hold the filter types.
type rgbRows struct {
	pix           []byte
	width, height int
}

func (w *workspace) rgbRows(width, height int) rgbRows {
	rows := rgbRows{width: width, height: height}
	w.rgb = resized(w.rgb, height*rows.stride())
	rows.pix = w.rgb
	return rows
}

func (r rgbRows) stride() int { return 1 + 3*r.width }

func (r rgbRows) offset(x, y int) int { return y*r.stride() + 1 + 3*x }

func (r rgbRows) row(y int) []byte { return r.pix[r.offset(0, y):][:3*r.width] }

// resized returns n elements of any content, in s's memory if they fit.
func resized[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }

// A sink collects a compressor's output and never fails. WriteByte and Flush
// keep image/jpeg from allocating a buffer of its own.
type sink []byte

func (s *sink) Write(p []byte) (int, error) {
	*s = append(*s, p...)
	return len(p), nil
}

func (s *sink) WriteByte(b byte) error {
	*s = append(*s, b)
	return nil
}

func (*sink) Flush() error { return nil }
