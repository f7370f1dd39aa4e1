// Package overlay draws what the user sees of an agent: its cursor, the pause notice and the
// dialog that asks for access. Platforms only show the pixels.
package overlay

import (
	"image"
	"image/color"
	"math"
)

// vec is a place in pixels.
type vec struct{ x, y float64 }

func toVec(p image.Point) vec { return vec{float64(p.X), float64(p.Y)} }

func (a vec) plus(b vec) vec      { return vec{a.x + b.x, a.y + b.y} }
func (a vec) minus(b vec) vec     { return vec{a.x - b.x, a.y - b.y} }
func (a vec) times(n float64) vec { return vec{a.x * n, a.y * n} }
func (a vec) dot(b vec) float64   { return a.x*b.x + a.y*b.y }
func (a vec) length() float64     { return math.Sqrt(a.dot(a)) }
func (a vec) point() image.Point  { return image.Pt(round(a.x), round(a.y)) }

func (a vec) towards(b vec, share float64) vec { return a.plus(b.minus(a).times(share)) }

func round(n float64) int { return int(math.Round(n)) }

func unit(n float64) float64 { return min(max(n, 0), 1) }

// shape gives a place's distance from an outline, negative inside it.
type shape func(vec) float64

func (s shape) grown(by float64) shape { return func(p vec) float64 { return s(p) - by } }

func (s shape) moved(by vec) shape { return func(p vec) float64 { return s(p.minus(by)) } }

// outline is a line of some width along the shape's edge.
func (s shape) outline(width float64) shape {
	return func(p vec) float64 { return math.Abs(s(p)) - width/2 }
}

func circle(centre vec, radius float64) shape {
	return func(p vec) float64 { return p.minus(centre).length() - radius }
}

func roundRect(r image.Rectangle, radius float64) shape {
	half := toVec(r.Size()).times(0.5)
	centre := toVec(r.Min).plus(half)
	return func(p vec) float64 {
		x, y := math.Abs(p.x-centre.x)-half.x+radius, math.Abs(p.y-centre.y)-half.y+radius
		return vec{max(x, 0), max(y, 0)}.length() + min(max(x, y), 0) - radius
	}
}

// along returns how far from a to b, as a share, the point of that line nearest to p lies.
func along(p, a, b vec) float64 {
	line := b.minus(a)
	return unit(p.minus(a).dot(line) / max(line.dot(line), 1e-9))
}

func polygon(corners ...vec) shape {
	return func(p vec) float64 {
		nearest, sign := math.Inf(1), 1.0
		for i, a := range corners {
			b := corners[(i+1)%len(corners)]
			nearest = min(nearest, p.minus(a.towards(b, along(p, a, b))).length())
			if (a.y > p.y) != (b.y > p.y) && p.x < a.x+(p.y-a.y)*(b.x-a.x)/(b.y-a.y) {
				sign = -sign
			}
		}
		return sign * nearest
	}
}

// canvas is a picture that is being drawn.
type canvas struct{ *image.RGBA }

func newCanvas(size image.Point) canvas { return canvas{image.NewRGBA(image.Rectangle{Max: size})} }

// paint lays a colour over an area, at each pixel as strongly as cover says.
func (c canvas) paint(area image.Rectangle, ink color.RGBA, cover func(vec) float64) {
	area = area.Intersect(c.Rect)
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			amount := cover(vec{float64(x) + 0.5, float64(y) + 0.5})
			if amount <= 0 {
				continue
			}
			pixel := c.Pix[c.PixOffset(x, y):][:4]
			for i, channel := range [...]uint8{ink.R, ink.G, ink.B, 0xff} {
				pixel[i] = uint8(float64(pixel[i])*(1-amount) + float64(channel)*amount + 0.5)
			}
		}
	}
}

func (c canvas) fill(s shape, ink color.RGBA, opacity float64) {
	c.fillWithin(c.Rect, s, ink, opacity)
}

func (c canvas) fillWithin(area image.Rectangle, s shape, ink color.RGBA, opacity float64) {
	c.paint(area, ink, func(p vec) float64 { return opacity * unit(0.5-s(p)) })
}

func (c canvas) shadow(s shape, blur, opacity float64) {
	c.paint(c.Rect, black, func(p vec) float64 {
		depth := unit(0.5 - s(p)/(2*blur))
		return opacity * depth * depth * (3 - 2*depth)
	})
}

var (
	black = rgb(0x000000)
	white = rgb(0xffffff)
)

func rgb(hex int) color.RGBA { return color.RGBA{uint8(hex >> 16), uint8(hex >> 8), uint8(hex), 0xff} }

func mix(a, b color.RGBA, share float64) color.RGBA {
	channel := func(a, b uint8) uint8 { return uint8(float64(a) + (float64(b)-float64(a))*share) }
	return color.RGBA{channel(a.R, b.R), channel(a.G, b.G), channel(a.B, b.B), 0xff}
}
