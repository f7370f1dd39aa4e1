package picture

import (
	"bytes"
	"hash/adler32"
	"testing"
)

func TestAdlerMatchesTheStandardLibrary(t *testing.T) {
	r := seeded(4)
	inputs := [][]byte{nil, bytes.Repeat([]byte{0xff}, 3<<20+5)}
	for range 200 {
		data := make([]byte, r.IntN(3000))
		for range r.IntN(1 + len(data)) {
			data[r.IntN(len(data))] = byte(r.Uint32())
		}
		inputs = append(inputs, data)
	}
	for _, data := range inputs {
		cut := r.IntN(1 + len(data))
		if got, want := adlerOf(data[:cut]).then(adlerOf(data[cut:])).sum32(), adler32.Checksum(data); got != want {
			t.Fatalf("%d bytes cut at %d: got %08x, want %08x", len(data), cut, got, want)
		}
	}
}
