package picture

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"image"

	"github.com/klauspost/compress/flate"
)

var deflateLevel = 1

const (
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

// filterRows turns rows into PNG scanlines. Only repeated rows are filtered:
// text and flat colour compress best as they are.
func filterRows(rows rgbRows) {
	for y := rows.height - 1; y >= 0; y-- {
		filter := byte(filterNone)
		if y > 0 && bytes.Equal(rows.row(y), rows.row(y-1)) {
			filter = filterUp
			clear(rows.row(y))
		}
		rows.pix[y*rows.stride()] = filter
	}
}

// joinPNG returns the file that bands make up.
func joinPNG(bands []keptBand, size image.Point) []byte {
	const (
		signature  = "\x89PNG\r\n\x1a\n"
		rgb8       = "\x08\x02\x00\x00\x00" // 8 bits a channel, RGB, not interlaced
		zlibHeader = "\x78\x01"
		lastBlock  = "\x03\x00" // empty
		framing    = 80
	)
	file := append(make([]byte, 0, framing+joinedLength(bands)), signature...)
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
