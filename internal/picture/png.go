package picture

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"image"

	"github.com/klauspost/compress/flate"
)

const (
	// Higher levels take up to half as long again, to save about 3%.
	deflateLevel = 1

	filterNone = 0
	filterUp   = 2
)

// compressPNG writes rows to w.out as deflate blocks that refer to nothing
// outside the band and end on a byte, so that bands can be joined.
func compressPNG(band *keptBand, rows rgbRows, w *workspace) error {
	filterRows(rows)
	band.checksum = adlerOf(rows.pix)
	if w.deflate == nil {
		var err error
		if w.deflate, err = flate.NewWriter(nil, deflateLevel); err != nil {
			return err
		}
	}
	w.deflate.Reset(&w.out)
	if _, err := w.deflate.Write(rows.pix); err != nil {
		return err
	}
	return w.deflate.Flush()
}

// filterRows turns rows into PNG scanlines. Text and flat colour compress best
// as they are; repeated and shaded rows, as differences from the row above.
func filterRows(rows rgbRows) {
	for y := rows.height - 1; y > 0; y-- {
		row, above, filter := rows.row(y), rows.row(y-1), byte(filterUp)
		switch {
		case bytes.Equal(row, above):
			clear(row)
		case isShaded(row, above):
			subtract(row, above)
		default:
			filter = filterNone
		}
		rows.pix[y*rows.stride()] = filter
	}
	rows.pix[0] = filterNone // the row above belongs to another band
}

// isShaded reports whether a sample of row's pixels shows more of photographs
// and gradients than of sharp edges.
func isShaded(row, above []byte) bool {
	const step = 3 * 17
	balance := 0
	for i := 3; i+3 <= len(row); i += step {
		switch p := [3]byte(row[i:]); {
		case distance(p, [3]byte(above[i:])) > gentleStep:
			balance -= 2
		case p != [3]byte(row[i-3:]):
			balance++
		}
	}
	return balance > 2
}

// subtract takes above from row byte by byte, eight at a time.
func subtract(row, above []byte) {
	const tops = 0x8080808080808080 // kept apart, so that no byte borrows from the next
	i := 0
	for ; i+8 <= len(row); i += 8 {
		a, b := binary.LittleEndian.Uint64(row[i:i+8]), binary.LittleEndian.Uint64(above[i:i+8])
		binary.LittleEndian.PutUint64(row[i:i+8], ((a|tops)-b&^tops)^(a^^b)&tops)
	}
	for ; i < len(row); i++ {
		row[i] -= above[i]
	}
}

// pngLength returns the length of the file that bands make up.
func pngLength(bands []keptBand) int {
	const framing = 65
	return framing + joinedLength(bands)
}

// joinPNG returns the file that bands make up.
func joinPNG(bands []keptBand, size image.Point) []byte {
	const (
		signature  = "\x89PNG\r\n\x1a\n"
		rgb8       = "\x08\x02\x00\x00\x00" // 8 bits a channel, RGB, not interlaced
		zlibHeader = "\x78\x01"
		lastBlock  = "\x03\x00" // empty
	)
	file := append(make([]byte, 0, pngLength(bands)), signature...)
	file = appendChunk(file, "IHDR", func(b []byte) []byte {
		b = binary.BigEndian.AppendUint32(b, uint32(size.X))
		b = binary.BigEndian.AppendUint32(b, uint32(size.Y))
		return append(b, rgb8...)
	})
	file = appendChunk(file, "IDAT", func(b []byte) []byte {
		b = append(b, zlibHeader...)
		var checksum adler
		for i := range bands {
			b = append(b, bands[i].data...)
			checksum = checksum.then(bands[i].checksum)
		}
		return binary.BigEndian.AppendUint32(append(b, lastBlock...), checksum.sum32())
	})
	return appendChunk(file, "IEND", func(b []byte) []byte { return b })
}

// appendChunk frames whatever appendBody appends as a PNG chunk.
func appendChunk(file []byte, kind string, appendBody func([]byte) []byte) []byte {
	start := len(file)
	file = appendBody(append(append(file, 0, 0, 0, 0), kind...))
	binary.BigEndian.PutUint32(file[start:], uint32(len(file)-start-8))
	return binary.BigEndian.AppendUint32(file, crc32.ChecksumIEEE(file[start+4:]))
}
