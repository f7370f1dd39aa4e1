package overlay

import (
	"image"
	"image/color"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/gofont/gomedium"
	"golang.org/x/image/font/gofont/gomono"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
)

type typeface func() (*opentype.Font, error)

func load(file []byte) typeface {
	return sync.OnceValues(func() (*opentype.Font, error) { return opentype.Parse(file) })
}

var regular, medium, bold, mono = load(goregular.TTF), load(gomedium.TTF), load(gobold.TTF), load(gomono.TTF)

// pen writes in one typeface, size and colour. It is for one goroutine.
type pen struct {
	font.Face
	size float64
	ink  color.RGBA
}

func (t typeface) pen(size float64, ink color.RGBA) pen {
	var face font.Face
	parsed, err := t()
	if err == nil {
		face, err = opentype.NewFace(parsed, &opentype.FaceOptions{Size: size, DPI: 72})
	}
	if err != nil {
		panic("overlay: a built-in font is broken: " + err.Error())
	}
	return pen{face, size, ink}
}

func (p pen) width(text string) int { return font.MeasureString(p, text).Ceil() }

func (p pen) lineHeight() int { return round(1.42 * p.size) }

// write draws one line that starts at x, with its capitals centred on middle.
func (p pen) write(c canvas, x, middle int, text string) {
	const capitalHeight = 0.72
	drawer := font.Drawer{Dst: c.RGBA, Src: image.NewUniform(p.ink), Face: p, Dot: fixed.P(x, middle+round(capitalHeight*p.size/2))}
	drawer.DrawString(text)
}

func (p pen) has(r rune) bool {
	_, ok := p.GlyphAdvance(r)
	return ok
}

// spell writes out the characters that the font lacks, so that no two texts look the same.
func (p pen) spell(text string) string {
	var spelt strings.Builder
	for _, r := range text {
		if p.has(r) {
			spelt.WriteRune(r)
		} else {
			spelt.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		}
	}
	return spelt.String()
}

// wrap breaks text into lines, after a space where there is one. No character is dropped.
func (p pen) wrap(text string, width int) []string {
	var lines []string
	for rest := []rune(text); len(rest) > 0; {
		fits, afterSpace := 0, 0
		for used := fixed.I(0); fits < len(rest); fits++ {
			advance, _ := p.GlyphAdvance(rest[fits])
			if used += advance; used.Ceil() > width && fits > 0 {
				break
			}
			if rest[fits] == ' ' {
				afterSpace = fits + 1
			}
		}
		if fits < len(rest) && afterSpace > 0 {
			fits = afterSpace
		}
		lines, rest = append(lines, string(rest[:fits])), rest[fits:]
	}
	return lines
}

// clip shortens text to a width.
func (p pen) clip(text string, width int) string {
	if p.width(text) <= width {
		return text
	}
	runes := []rune(text)
	for len(runes) > 0 && p.width(string(runes)+"…") > width {
		runes = runes[:len(runes)-1]
	}
	return string(runes) + "…"
}
