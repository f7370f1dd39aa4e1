package picture

import (
	"encoding/binary"
	"image"
	"image/jpeg"
)

const (
	jpegBlock   = 16    // the side of the unit that image/jpeg codes
	jpegMaxSide = 65500 // what libjpeg decodes

	markerFrame           = 0xc0
	markerRestart         = 0xd0 // the first of eight that are used in turn
	markerEnd             = 0xd9
	markerScan            = 0xda
	markerRestartInterval = 0xdd
)

// compressJPEG writes rows to w.out as a JPEG file of their own.
func compressJPEG(band *keptBand, rows rgbRows, w *workspace) error {
	return jpeg.Encode(&w.out, w.toYCbCr(rows), &jpeg.Options{Quality: band.quality})
}

// toYCbCr converts rows, with one colour sample for each 2x2 pixels.
func (w *workspace) toYCbCr(rows rgbRows) *image.YCbCr {
	across, down := ceilDiv(rows.width, 2), ceilDiv(rows.height, 2)
	n := across * down
	w.planes = resized(w.planes, 6*n)
	m := &image.YCbCr{
		Y: w.planes[:4*n], Cb: w.planes[4*n : 5*n], Cr: w.planes[5*n:],
		YStride: 2 * across, CStride: across,
		SubsampleRatio: image.YCbCrSubsampleRatio420,
		Rect:           image.Rect(0, 0, rows.width, rows.height),
	}
	for y := range rows.height {
		rgb, luma := rows.row(y), m.Y[y*m.YStride:][:rows.width]
		for x := range luma {
			p := rgb[3*x : 3*x+3]
			luma[x] = byte((19595*int(p[0]) + 38470*int(p[1]) + 7471*int(p[2]) + 1<<15) >> 16)
		}
	}
	for y := range down {
		upper, lower := rows.row(2*y), rows.row(min(2*y+1, rows.height-1))
		cb, cr := m.Cb[y*across:][:across], m.Cr[y*across:][:across]
		for x := range cb {
			left, right := 6*x, min(6*x+3, len(upper)-3)
			p, q, s, t := upper[left:left+3], upper[right:right+3], lower[left:left+3], lower[right:right+3]
			r := int(p[0]) + int(q[0]) + int(s[0]) + int(t[0])
			g := int(p[1]) + int(q[1]) + int(s[1]) + int(t[1])
			b := int(p[2]) + int(q[2]) + int(s[2]) + int(t[2])
			const centre = 128<<18 + 1<<17 - 1 // rounds halves down, so that 255 is the most
			cb[x] = byte((centre - 11056*r - 21712*g + 32768*b) >> 18)
			cr[x] = byte((centre + 32768*r - 27440*g - 5328*b) >> 18)
		}
	}
	return m
}

// joinJPEG returns the file that bands make up. They all have the same tables,
// and a restart marker puts a decoder in the state that each began in.
func joinJPEG(bands []keptBand, size image.Point) []byte {
	first := bands[0].data
	frame, _ := findSegment(first, markerFrame)
	scan, headerLength := findSegment(first, markerScan)

	const intervalLength = 6
	file := make([]byte, 0, intervalLength+joinedLength(bands)-(len(bands)-1)*headerLength)
	file = append(file, first[:scan]...)
	binary.BigEndian.PutUint16(file[frame+5:], uint16(size.Y))
	file = append(file, 0xff, markerRestartInterval, 0, 4)
	file = binary.BigEndian.AppendUint16(file, uint16(ceilDiv(size.X, jpegBlock)*(bandHeight/jpegBlock)))
	file = append(file, first[scan:headerLength]...)
	for i := range bands {
		file = append(file, bands[i].data[headerLength:]...)
		file[len(file)-1] = markerRestart + byte(i%8) // in place of the band's end marker
	}
	file[len(file)-1] = markerEnd
	return file
}

// findSegment locates a header segment in a file that image/jpeg wrote.
func findSegment(file []byte, marker byte) (start, end int) {
	for start = 2; ; start = end {
		end = start + 2 + int(binary.BigEndian.Uint16(file[start+2:]))
		if file[start+1] == marker {
			return start, end
		}
	}
}
