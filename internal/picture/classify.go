package picture

const (
	sampleRows    = 37
	sampleColumns = 16
	sampleLength  = 32 // pixels

	// photoPercent is how much of a picture must be photographic before the
	// bytes that JPEG saves are worth blurring the text around it.
	photoPercent = 18

	// gentleStep is the most that neighbours differ by, over all three channels,
	// in a smooth part of a photograph. The edges of text are steeper.
	gentleStep = 24
)

// isPhotographic reports whether f is better sent as JPEG, from short runs of
// pixels spread evenly over it.
func isPhotographic(f *Frame) bool {
	width, height := f.Rect.Dx(), f.Rect.Dy()
	if width < 2*sampleLength || height < sampleRows {
		return false // small in any format
	}
	photographic := 0
	for row := range sampleRows {
		y := 1 + (2*row+1)*(height-1)/(2*sampleRows)
		above, pixels := f.row(y-1), f.row(y)
		for column := range sampleColumns {
			// Staggered by about the golden ratio, so that no column of a layout
			// gets all the samples.
			x := (column*sampleRows + row*14%sampleRows) * (width - sampleLength) / (sampleColumns * sampleRows)
			if isPhotographicRun(pixels[4*x:][:4*(sampleLength+1)], above[4*x:]) {
				photographic++
			}
		}
	}
	return 100*photographic >= photoPercent*sampleRows*sampleColumns
}

// isPhotographicRun looks for pixels that repeat neither the one to the left
// nor the one above, which is what PNG pays for. A photograph has many that
// differ gently, or hardly anything else.
func isPhotographicRun(pixels, above []byte) bool {
	var novel, gentle int
	for i := 4; i < len(pixels); i += 4 {
		p := [3]byte(pixels[i:])
		if left := [3]byte(pixels[i-4:]); p != left && p != [3]byte(above[i:]) {
			novel++
			if distance(p, left) <= gentleStep {
				gentle++
			}
		}
	}
	return gentle >= sampleLength/6 || novel >= sampleLength-1
}

// distance adds up how much two pixels differ in each channel.
func distance(p, q [3]byte) int {
	return absolute(int(p[0])-int(q[0])) + absolute(int(p[1])-int(q[1])) + absolute(int(p[2])-int(q[2]))
}

func absolute(n int) int { return max(n, -n) }
