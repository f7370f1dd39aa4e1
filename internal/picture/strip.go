package picture

import "bytes"

// The fast area average packs a pixel's three channels into one word, so that
// one multiplication weighs them all. Each 21-bit lane holds an 8-bit channel
// times a 13-bit weight across, or a 9-bit result of that times a 12-bit weight
// down. Weights add up to exactly one, so flat colour stays exact.
const (
	laneBits   = 21
	everyLane  = 1 | 1<<laneBits | 1<<(2*laneBits)
	acrossBits = 13
	downBits   = 12

	// Beyond this ratio the rounded weights could be off by a whole level.
	maxPackedRatio = 8

	stripWidth = 32
)

// A strip is a run of output columns that is scaled from top to bottom on its
// own. It is narrow because in an interface most short pieces of a row repeat
// the piece above, even where the whole row does not, and those cost nothing.
type strip struct {
	x, width    int    // in the output
	left, right int    // in the source
	whole       uint64 // the weight of a source pixel that lies wholly in a column
	columns     [stripWidth]column
}

// A column starts in the source pixel where the one before it ended.
type column struct {
	last                    uint16 // the source pixel it ends in, counted from the strip's left
	firstWeight, lastWeight uint16
}

func planStrips(from, to int) []strip {
	const one = 1 << acrossBits
	whole := one * to / from
	strips := make([]strip, ceilDiv(to, stripWidth))
	for i := range strips {
		s := &strips[i]
		s.x, s.whole = i*stripWidth, uint64(whole)
		s.width = min(stripWidth, to-s.x)
		s.left, s.right = covered(from, to, s.x, s.x+s.width)
		for c := range s.width {
			x := s.x + c
			first, last := x*from/to, (x+1)*from/to
			lastWeight := one * overlap(from, to, x, last) / from
			s.columns[c] = column{
				last:        uint16(last - s.left),
				firstWeight: uint16(one - lastWeight - whole*(last-first-1)),
				lastWeight:  uint16(lastWeight),
			}
		}
	}
	return strips
}

// A share is what one source row gives to one output row.
type share struct {
	row       int
	weight    uint64
	completes bool // it is the output row's last
}

// planShares appends the shares of output rows [top, bottom).
func planShares(shares []share, from, to, top, bottom int) []share {
	for y := top; y < bottom; y++ {
		first, end := covered(from, to, y, y+1)
		seen, given := 0, 0
		for row := first; row < end; row++ {
			seen += overlap(from, to, y, row)
			total := roundedDiv(seen<<downBits, from)
			shares = append(shares, share{row, uint64(total - given), row == end-1})
			given = total
		}
	}
	return shares
}

// stripSums is the working memory of strip.scale.
type stripSums struct {
	running [2 * stripWidth * maxPackedRatio]uint64 // running[i] is the sum of the source pixels before i
	across  [stripWidth]uint64                      // the current source row, scaled across
	down    [stripWidth]uint64                      // earlier source rows' part of the current output row
	rgb     [3 * stripWidth]byte                    // the last output row
}

// scale writes the strip's part of the output rows that shares describes.
func (s *strip) scale(dst rgbRows, src *Frame, shares []share, sums *stripSums) {
	const one = 1 << downBits
	var (
		current []byte // the pixels that sums.across was made from
		row     = -1
		weight  uint64 // what current has gathered towards this output row
		repeats bool   // the output row above came from current alone
	)
	pix, length := src.Pix[4*s.left:], 4*(s.right-s.left)
	at, stride := dst.offset(s.x, 0), dst.stride()
	for _, sh := range shares {
		if sh.row != row {
			row = sh.row
			if next := pix[row*src.Stride:][:length]; !bytes.Equal(next, current) {
				if weight != 0 {
					sums.addDown(weight)
				}
				s.scaleAcross(next, sums)
				current, weight, repeats = next, 0, false
			}
		}
		weight += sh.weight
		if !sh.completes {
			continue
		}
		if !repeats {
			sums.finish(weight)
		}
		copy(dst.pix[at:], sums.rgb[:3*s.width])
		at, weight, repeats = at+stride, 0, weight == one
	}
}

// scaleAcross sets sums.across from the strip's part of a source row.
func (s *strip) scaleAcross(pix []byte, sums *stripSums) {
	const (
		dropped = downBits
		half    = everyLane << (dropped - 1)
		kept    = everyLane * (1<<(laneBits-dropped) - 1)
	)
	if bytes.Equal(pix[4:], pix[:len(pix)-4]) {
		flat := pack(pix) << (acrossBits - dropped)
		for i := range sums.across {
			sums.across[i] = flat
		}
		return
	}
	running := &sums.running
	accumulate(running[1:], pix)
	// With running sums a column costs the same whatever the ratio. The last
	// one may read a stale sum past the row's end, but gives it no weight.
	afterFirst := running[1]
	first, whole := afterFirst, s.whole
	for i, c := range s.columns[:s.width] {
		at := uint(c.last) % uint(len(running))
		beforeLast, afterLast := running[at], running[(at+1)%uint(len(running))]
		last := afterLast - beforeLast
		total := first*uint64(c.firstWeight) + (beforeLast-afterFirst)*whole + last*uint64(c.lastWeight)
		sums.across[i] = (total + half) >> dropped & kept
		first, afterFirst = last, afterLast
	}
}

// accumulate writes the sum of the pixels so far, for each pixel of pix.
func accumulate(sums []uint64, pix []byte) {
	var sum uint64
	for ; len(pix) > 16 && len(sums) > 4; pix, sums = pix[16:], sums[4:] {
		sums[0] = sum + pack(pix)
		sums[1] = sums[0] + pack(pix[4:])
		sums[2] = sums[1] + pack(pix[8:])
		sum = sums[2] + pack(pix[12:])
		sums[3] = sum
	}
	for i := range len(pix) / 4 {
		sum += pack(pix[4*i:])
		sums[i] = sum
	}
}

// pack spreads the first pixel of pix over the lanes, red lowest.
func pack(pix []byte) uint64 {
	return uint64(pix[2]) | uint64(pix[1])<<laneBits | uint64(pix[0])<<(2*laneBits)
}

func (s *stripSums) addDown(weight uint64) {
	for i := range s.down {
		s.down[i] += s.across[i] * weight
	}
}

// finish adds the current source row, sets s.rgb and starts a new output row.
func (s *stripSums) finish(weight uint64) {
	const (
		fraction = laneBits - 8
		half     = everyLane << (fraction - 1)
	)
	for i, at := 0, 0; i < stripWidth && at < len(s.rgb)-2; i, at = i+1, at+3 {
		total := s.down[i] + s.across[i]*weight + half
		s.rgb[at] = byte(total >> fraction)
		s.rgb[at+1] = byte(total >> (fraction + laneBits))
		s.rgb[at+2] = byte(total >> (fraction + 2*laneBits))
	}
	clear(s.down[:])
}
