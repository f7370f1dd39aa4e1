package tesseract

import (
	"image"
	"image/color"
	"image/draw"
)

// eraseCursors paints over a terminal's block cursor, filled or hollow, in dark text on light.
// Where it touches a letter of the line above, that whole word is lost.
func eraseCursors(page *image.Gray) {
	const narrowest, widest = 5, 32
	for y := page.Rect.Min.Y; y < page.Rect.Max.Y; y++ {
		for x := page.Rect.Min.X; x < page.Rect.Max.X; x++ {
			start := x
			for isDark(page, x, y) {
				x++
			}
			if width := x - start; width >= narrowest && width <= widest {
				if box, ok := cursorUnder(page, image.Rect(start, y, x, y+1)); ok {
					paper := color.Gray{Y: max(page.GrayAt(x, y).Y, page.GrayAt(start-1, y).Y)}
					draw.Draw(page, box, image.NewUniform(paper), image.Point{}, draw.Src)
				}
			}
		}
	}
}

// cursorUnder follows the two sides down from a top edge, and reports whether they make a bare box of a character's shape.
func cursorUnder(page *image.Gray, top image.Rectangle) (image.Rectangle, bool) {
	box, width := top, top.Dx()
	for box.Dy() <= 3*width && isDark(page, box.Min.X, box.Max.Y) && isDark(page, box.Max.X-1, box.Max.Y) {
		box.Max.Y++
	}
	if 2*box.Dy() < 3*width || box.Dy() > 3*width {
		return box, false
	}
	area := func(r image.Rectangle) int { return r.Dx() * r.Dy() }
	dark, around := countDark(page, box), countDark(page, box.Inset(-1))
	bare := dark == area(box) || dark == area(box)-area(box.Inset(1)) && countDark(page, box.Inset(1)) == 0
	// The stem of a large letter is joined to the rest of it.
	return box, bare && around-dark < width/2+1
}

func isDark(page *image.Gray, x, y int) bool {
	return image.Pt(x, y).In(page.Rect) && page.Pix[page.PixOffset(x, y)] < 128
}

func countDark(page *image.Gray, area image.Rectangle) (count int) {
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			if isDark(page, x, y) {
				count++
			}
		}
	}
	return count
}
