package picture

import (
	"bytes"
	"encoding/binary"
	"image"
	"math/bits"
	"sync"
)

// A Change is a cluster of pixels that differ between two frames.
type Change struct {
	Rect   image.Rectangle // their bounding box
	Pixels int             // how many they are
	Inner  int             // exactly how many lie in Rect.Inset(5); none do in a focus ring
}

const (
	tileSide    = 8
	innerMargin = 5
)

// Diff compares two frames where they overlap, and returns the clusters of
// pixels whose colour differs, roughly from top to bottom. Pixels up to 8 apart
// along both axes are always in one cluster; pixels 16 or more apart along
// either are joined only through others.
func Diff(before, after *Frame) []Change {
	before, after = before.Sub(after.Rect), after.Sub(before.Rect)
	var grid *tileGrid
	for y := range before.Rect.Dy() {
		was, is := before.row(y), after.row(y)
		if bytes.Equal(was, is) {
			continue
		}
		if grid == nil {
			grid = tileGrids.Get().(*tileGrid)
			grid.reset(before.Rect)
		}
		grid.markRow(y, was, is)
	}
	if grid == nil {
		return nil
	}
	defer tileGrids.Put(grid)
	return grid.changes()
}

// A tile has bit 8*y+x set for each of its 8x8 pixels that differs.
type tile uint64

// A tileGrid is a bitmap of differences. It has a border of empty tiles, so that
// every tile in use has eight neighbours.
type tileGrid struct {
	origin  image.Point // of the first tile of the border
	stride  int
	tiles   []tile
	claimed []bool // by a cluster
	cluster []uint32
}

var tileGrids = sync.Pool{New: func() any { return new(tileGrid) }}

func (g *tileGrid) reset(r image.Rectangle) {
	g.origin = r.Min.Sub(image.Pt(tileSide, tileSide))
	g.stride = ceilDiv(r.Dx(), tileSide) + 2
	n := g.stride * (ceilDiv(r.Dy(), tileSide) + 2)
	g.tiles, g.claimed = resized(g.tiles, n), resized(g.claimed, n)
	clear(g.tiles)
	clear(g.claimed)
}

// markRow records where two versions of row y differ.
func (g *tileGrid) markRow(y int, was, is []byte) {
	const size = 4 * tileSide
	tiles, shift := g.tiles[(y/tileSide+1)*g.stride+1:], uint(y)%tileSide*tileSide
	whole := len(was) / size
	markTiles(tiles[:whole], was, is, shift)
	if rest := whole * size; rest < len(was) {
		var a, b [size]byte
		copy(a[:], was[rest:])
		copy(b[:], is[rest:])
		markTiles(tiles[whole:whole+1], a[:], b[:], shift)
	}
}

// markTiles sets one row of bits in each tile, comparing two pixels to a word.
func markTiles(tiles []tile, was, is []byte, shift uint) {
	const (
		colour = 0x00ffffff_00ffffff
		carry  = 0x01000000_01000000 // set by adding colour to anything but zero
	)
	for i := range tiles {
		p, q := (*[32]byte)(was[32*i:32*i+32]), (*[32]byte)(is[32*i:32*i+32])
		a := binary.LittleEndian.Uint64(p[0:]) ^ binary.LittleEndian.Uint64(q[0:])
		b := binary.LittleEndian.Uint64(p[8:]) ^ binary.LittleEndian.Uint64(q[8:])
		c := binary.LittleEndian.Uint64(p[16:]) ^ binary.LittleEndian.Uint64(q[16:])
		d := binary.LittleEndian.Uint64(p[24:]) ^ binary.LittleEndian.Uint64(q[24:])
		if a|b|c|d == 0 {
			continue
		}
		differ := (a&colour+colour)&carry>>24 | (b&colour+colour)&carry>>22 |
			(c&colour+colour)&carry>>20 | (d&colour+colour)&carry>>18
		tiles[i] |= tile(byte(differ|differ>>31)) << (shift % 64)
	}
}

func (g *tileGrid) changes() []Change {
	var changes []Change
	for i, t := range g.tiles {
		if t != 0 && !g.claimed[i] {
			changes = append(changes, g.measure(g.claimCluster(i)))
		}
	}
	return changes
}

// claimCluster returns the marked tiles that are connected to the one at start.
func (g *tileGrid) claimCluster(start int) []uint32 {
	tiles, claimed, cluster := g.tiles, g.claimed, g.cluster[:0]
	cluster = append(cluster, uint32(start))
	claimed[start] = true
	neighbours := [...]int{-g.stride - 1, -g.stride, -g.stride + 1, -1, 1, g.stride - 1, g.stride, g.stride + 1}
	for next := 0; next < len(cluster); next++ {
		at := int(cluster[next])
		for _, step := range &neighbours {
			if i := at + step; !claimed[i] && tiles[i] != 0 {
				claimed[i] = true
				cluster = append(cluster, uint32(i))
			}
		}
	}
	g.cluster = cluster
	return cluster
}

func (g *tileGrid) measure(cluster []uint32) Change {
	var c Change
	for _, i := range cluster {
		c.Rect = c.Rect.Union(g.tiles[i].bounds().Add(g.corner(i)))
		c.Pixels += bits.OnesCount64(uint64(g.tiles[i]))
	}
	if inner := c.Rect.Inset(innerMargin); !inner.Empty() {
		for _, i := range cluster {
			c.Inner += bits.OnesCount64(uint64(g.tiles[i].within(inner.Sub(g.corner(i)))))
		}
	}
	return c
}

// corner returns the top-left pixel of tile i.
func (g *tileGrid) corner(i uint32) image.Point {
	stride := uint32(g.stride)
	return image.Pt(int(i%stride), int(i/stride)).Mul(tileSide).Add(g.origin)
}

// bounds returns the bounding box of t's pixels, of which there must be some.
func (t tile) bounds() image.Rectangle {
	columns := t | t>>32
	columns |= columns >> 16
	columns |= columns >> 8
	return image.Rectangle{
		Min: image.Pt(bits.TrailingZeros8(uint8(columns)), bits.TrailingZeros64(uint64(t))/tileSide),
		Max: image.Pt(bits.Len8(uint8(columns)), ceilDiv(bits.Len64(uint64(t)), tileSide)),
	}
}

// within returns those of t's pixels that are in r.
func (t tile) within(r image.Rectangle) tile {
	const everyRow = 0x0101010101010101
	r = r.Intersect(image.Rect(0, 0, tileSide, tileSide))
	columns := tile(1)<<r.Max.X - tile(1)<<r.Min.X
	rows := tile(1)<<(tileSide*r.Max.Y) - tile(1)<<(tileSide*r.Min.Y)
	return t & rows & (columns * everyRow)
}
