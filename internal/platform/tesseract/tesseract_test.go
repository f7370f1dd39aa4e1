package tesseract

import (
	"context"
	"fmt"
	"image"
	"image/draw"
	"testing"

	"github.com/dextra-mcp/dextra/internal/fault"
	"github.com/dextra-mcp/dextra/internal/picture"
)

const sample = "level\tpage_num\tblock_num\tpar_num\tline_num\tword_num\tleft\ttop\twidth\theight\tconf\ttext\n" +
	"4\t1\t1\t1\t1\t0\t54\t54\t90\t30\t-1\t\n" +
	"5\t1\t1\t1\t1\t1\t54\t54\t60\t30\t96.1\tone\r\n" +
	"5\t1\t1\t1\t1\t2\t120\t54\t9\t30\t3\t|\n" +
	"5\t1\t1\t1\t2\t1\t54\t114\t60\t30\t90\ttwo\n"

func TestWordsComeByLineInThePicturesPixels(t *testing.T) {
	if got := fmt.Sprint(parse(sample, 3, image.Rect(100, 0, 400, 300))); got != "[[{one (110,10)-(130,20)}] [{two (110,30)-(130,40)}]]" {
		t.Error(got)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(sample)
	f.Fuzz(func(t *testing.T, table string) {
		area := image.Rect(10, 10, 200, 200)
		for _, line := range parse(table, 2, area) {
			for _, word := range line {
				if word.Text == "" || word.Bounds.Empty() || !word.Bounds.In(area) {
					t.Errorf("got %v", word)
				}
			}
		}
	})
}

func TestCursorsAreErasedAndLettersAreNot(t *testing.T) {
	for name, c := range map[string]struct {
		ink, hole image.Rectangle
		erased    bool
	}{
		"block":       {ink: image.Rect(2, 2, 8, 15), erased: true},
		"hollow":      {image.Rect(2, 2, 8, 15), image.Rect(3, 3, 7, 14), true},
		"capital I":   {ink: image.Rect(2, 2, 8, 32)},
		"capital L":   {image.Rect(2, 2, 22, 20), image.Rect(8, 2, 22, 15), false},
		"a check box": {image.Rect(2, 2, 16, 16), image.Rect(3, 3, 15, 15), false},
	} {
		page := image.NewGray(image.Rect(0, 0, 40, 40))
		draw.Draw(page, page.Rect, image.White, image.Point{}, draw.Src)
		draw.Draw(page, c.ink, image.Black, image.Point{}, draw.Src)
		draw.Draw(page, c.hole, image.White, image.Point{}, draw.Src)
		want := countDark(page, page.Rect)
		if eraseCursors(page); c.erased {
			want = 0
		}
		if got := countDark(page, page.Rect); got != want {
			t.Errorf("%s has %d dark pixels, want %d", name, got, want)
		}
	}
}

func TestAMissingProgramIsNamed(t *testing.T) {
	_, err := New(func() string { return "" }).Recognise(context.Background(), picture.NewFrame(image.Rect(0, 0, 9, 9)))
	if !fault.Is(err, fault.BackendMissing) {
		t.Error(err)
	}
}
