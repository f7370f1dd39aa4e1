package picture

import (
	"image"
	"image/color"
	"testing"
)

func BenchmarkEncode(b *testing.B) {
	box := image.Pt(1366, 768)
	for _, c := range []struct {
		name string
		src  *Frame
	}{
		{"1080p", painted(1920, 1080, paintInterface)},
		{"2160p", painted(3840, 2160, paintInterface)},
		{"window", painted(1000, 700, paintInterface)},
		{"photo", painted(1920, 1080, paintPhoto)},
	} {
		for _, changed := range []struct {
			name string
			area image.Rectangle
		}{{"every band", image.Rect(0, 0, 1, c.src.Rect.Dy())}, {"small change", image.Rect(300, 300, 400, 320)}} {
			b.Run(c.name+"/"+changed.name, func(b *testing.B) {
				var (
					e     Encoder
					o     = Options{Size: Fit(c.src.Rect.Size(), box)}
					got   = mustEncode(b, &e, c.src, o)
					shade byte
				)
				b.ReportAllocs()
				for b.Loop() {
					shade++
					c.src.Fill(changed.area, color.RGBA{R: shade})
					got = mustEncode(b, &e, c.src, o)
				}
				b.ReportMetric(float64(len(got.Data)), "file-bytes")
			})
		}
	}
}

func BenchmarkDiff(b *testing.B) {
	before := painted(1920, 1080, paintInterface)
	small, dots := before.Clone(), before.Clone()
	small.Fill(image.Rect(300, 300, 400, 320), color.RGBA{R: 1})
	eachPixel(image.Rect(0, 0, 120, 68), func(x, y int) { dots.Fill(image.Rect(16*x, 16*y, 16*x+1, 16*y+1), color.RGBA{R: 1}) })
	for _, c := range []struct {
		name  string
		after *Frame
	}{{"equal", before.Clone()}, {"small change", small}, {"dots", dots}, {"everything", painted(1920, 1080, paintNoise)}} {
		b.Run(c.name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				Diff(before, c.after)
			}
		})
	}
}
