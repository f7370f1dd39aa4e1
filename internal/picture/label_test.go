package picture

import (
	"image"
	"image/color"
	"testing"
)

func TestLabelIsLightOnDarkAtItsPoint(t *testing.T) {
	blank := NewFrame(image.Rect(-40, -30, 200, 60))
	blank.Fill(blank.Rect, color.RGBA{R: 0x80, B: 0xc0})
	f, at := blank.Clone(), image.Pt(-20, -10)
	Label(f, at, "Display 2")

	changes := Diff(blank, f)
	if len(changes) != 1 || changes[0].Rect.Min != at || changes[0].Rect.Dy() != largeLabel.height {
		t.Fatalf("a label at %v changed %v", at, changes)
	}
	var light, dark int
	eachPixel(changes[0].Rect, func(x, y int) {
		if g := colourAt(f, x, y).G; g > 0xc0 {
			light++
		} else if g == labelPlate {
			dark++
		}
	})
	if light < 100 || dark < 2*light {
		t.Errorf("%d light pixels on %d dark ones", light, dark)
	}
}

func TestLabelIsClipped(t *testing.T) {
	r := seeded(9)
	blank := awkwardFrame(r, image.Pt(160, 60))
	at, text := blank.Rect.Min.Add(image.Pt(20, 20)), "Größe 日本 \xff"
	whole := blank.Clone()
	Label(whole, at, text)
	for range 50 {
		window := randomRect(r, blank.Rect, 80)
		got, want := blank.Clone(), blank.Clone()
		Label(got.Sub(window), at, text)
		want.Draw(whole.Sub(window))
		requireSameColours(t, got, want)
	}
}
