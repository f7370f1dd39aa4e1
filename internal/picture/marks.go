package picture

import (
	"image"
	"image/color"
	"slices"
)

// Mark is an area to outline, and its tag.
type Mark struct {
	Area image.Rectangle
	Text string
}

// DrawMarks outlines areas, and tags each where that hides least.
func DrawMarks(f *Frame, marks []Mark) {
	face := smallLabel.newFace()
	defer face.Close()
	outline := color.RGBA{R: 0xff, G: 0x20, B: 0x90}
	// taken has what a tag should not hide: other tags, and the middle of each area, where its text is.
	var taken []image.Rectangle
	for _, mark := range marks {
		r := mark.Area.Inset(-1)
		for _, edge := range []image.Rectangle{
			{r.Min, image.Pt(r.Max.X, r.Min.Y+1)}, {r.Min, image.Pt(r.Min.X+1, r.Max.Y)}, {image.Pt(r.Min.X, r.Max.Y-1), r.Max}, {image.Pt(r.Max.X-1, r.Min.Y), r.Max},
		} {
			f.Fill(edge, outline)
		}
		margin := max(0, r.Dy()-smallLabel.height) / 2
		taken = append(taken, image.Rect(r.Min.X, r.Min.Y+margin, r.Max.X, r.Max.Y-margin))
	}
	for _, mark := range marks {
		plate := placeTag(smallLabel.plate(face, mark.Text), mark.Area, f.Rect, taken)
		taken = append(taken, plate, plate) // twice, since a hidden tag is worse than hidden text
		smallLabel.draw(f, face, plate, mark.Text)
	}
}

func placeTag(plate, area, within image.Rectangle, taken []image.Rectangle) image.Rectangle {
	size, level := plate.Size(), area.Min.Y+(area.Dy()-plate.Dy())/2
	var places []image.Rectangle
	for _, at := range []image.Point{
		area.Min, {area.Min.X, area.Min.Y - size.Y/2}, {area.Min.X, area.Min.Y - size.Y}, {area.Max.X, level},
		{area.Min.X, area.Max.Y - size.Y/2}, {area.Min.X - size.X, level}, {area.Max.X - size.X, area.Max.Y - size.Y/2},
	} {
		if place := plate.Add(at); place.In(within) || len(places) == 0 {
			places = append(places, place)
		}
	}
	hides := func(place image.Rectangle) (pixels int) {
		for _, other := range taken {
			common := place.Intersect(other).Size()
			pixels += common.X * common.Y
		}
		return pixels
	}
	return slices.MinFunc(places, func(a, b image.Rectangle) int { return hides(a) - hides(b) })
}
