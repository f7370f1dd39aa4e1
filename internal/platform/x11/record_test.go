//go:build linux

package x11

import (
	"bytes"
	"slices"
	"testing"

	"github.com/jezek/xgb"
)

func FuzzReadRecording(f *testing.F) {
	header := func(start ...byte) []byte { return append(start, make([]byte, 32-len(start))...) }
	const mappingNotify = 34
	f.Add(slices.Concat(header(mappingNotify), header(1, recordFromServer, 0, 0, 8), header(2, 38), header(1)))
	f.Add(header(1, recordStartOfData))
	f.Add(header(1, recordFromServer, 0, 0, 0xff, 0xff, 0xff, 0xff))
	f.Add(header(0))
	f.Fuzz(func(t *testing.T, input []byte) {
		stream := bytes.NewReader(input)
		category, data, err := readRecording(stream)
		if err != nil {
			return
		}
		reply := input[len(input)-stream.Len()-len(data)-32:]
		if reply[0] != 1 || reply[1] != category || 4*int(xgb.Get32(reply[4:])) != len(data) || !bytes.HasPrefix(reply[32:], data) {
			t.Errorf("read category %d and %x from %x", category, data, input)
		}
	})
}
