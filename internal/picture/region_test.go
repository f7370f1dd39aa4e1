package picture

import (
	"image"
	"math/rand/v2"
	"testing"
)

func TestARegionHoldsEachOfItsPixelsOnce(t *testing.T) {
	const side = 16
	random := rand.New(rand.NewPCG(4, 3))
	for range 300 {
		var region Region
		want := map[image.Point]bool{}
		for range 8 {
			r, op := image.Rect(random.IntN(side), random.IntN(side), random.IntN(side), random.IntN(side)), random.IntN(5)
			region = [...]Region{region.With(r), region.With(r), region.With(r), region.Without(r), region.Within(r)}[op]
			for i := range side * side {
				p, count := image.Pt(i%side, i/side), 0
				want[p] = [...]bool{want[p] || p.In(r), want[p] || p.In(r), want[p] || p.In(r), want[p] && !p.In(r), want[p] && p.In(r)}[op]
				for _, part := range region {
					if p.In(part) {
						count++
					}
				}
				if count > 1 || count == 1 != want[p] {
					t.Fatalf("%v is %d times in %v", p, count, region)
				}
			}
		}
	}
}
