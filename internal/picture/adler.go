package picture

import "encoding/binary"

const adlerModulus = 65521

// adler is an Adler-32 checksum in parts that can be joined, which hash/adler32
// does not offer. The zero value is the checksum of nothing.
type adler struct {
	length   uint64
	sum      uint64 // of the bytes
	weighted uint64 // of each byte times its distance from the end, the last counting once
}

// then returns the checksum of a's bytes followed by b's.
func (a adler) then(b adler) adler {
	return adler{
		length:   (a.length + b.length) % adlerModulus,
		sum:      (a.sum + b.sum) % adlerModulus,
		weighted: (a.weighted + a.sum*b.length + b.weighted) % adlerModulus,
	}
}

func (a adler) sum32() uint32 {
	return uint32((a.weighted+a.length)%adlerModulus<<16 | (a.sum+1)%adlerModulus)
}

func adlerOf(data []byte) adler {
	const piece = 1 << 20 // short enough for the sums not to overflow
	var total adler
	for len(data) > 0 {
		n := min(len(data), piece)
		total, data = total.then(adlerOfPiece(data[:n])), data[n:]
	}
	return total
}

// adlerOfPiece sums 32 bytes a step, as four 16-bit lanes to a word. Multiplying
// by four 16-bit factors leaves the dot product in the top lane.
func adlerOfPiece(data []byte) adler {
	const (
		lanes = 0x00ff00ff00ff00ff
		plain = 0x0001000100010001
		slope = 0x0007000500030001
	)
	length := uint64(len(data))
	var sum, weighted uint64
	for ; len(data) >= 32; data = data[32:] {
		a, b := binary.LittleEndian.Uint64(data), binary.LittleEndian.Uint64(data[8:])
		c, d := binary.LittleEndian.Uint64(data[16:]), binary.LittleEndian.Uint64(data[24:])
		weighted += 32 * sum
		if a|b|c|d == 0 {
			continue
		}
		evenA, evenB, evenC, evenD := a&lanes, b&lanes, c&lanes, d&lanes
		one := evenA + a>>8&lanes
		two := one + evenB + b>>8&lanes
		three := two + evenC + c>>8&lanes
		all := three + evenD + d>>8&lanes
		weighted += (all*slope+(evenA+evenB+evenC+evenD)*plain)>>48 + 8*((one+two+three)*plain>>48)
		sum += all * plain >> 48
	}
	for _, b := range data {
		sum += uint64(b)
		weighted += sum
	}
	return adler{length, sum, weighted}
}
