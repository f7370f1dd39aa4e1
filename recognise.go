package dextra

import (
	"context"
	"fmt"
	"image"
	"slices"
	"strings"
	"sync"

	"github.com/dextra-mcp/dextra/internal/motion"
	"github.com/dextra-mcp/dextra/internal/platform"
	"github.com/dextra-mcp/dextra/internal/tree"
)

// recognitions keeps the words of the last few pictures, by their pixels. A blinking caret makes two of each.
type recognitions struct {
	mu     sync.Mutex
	recent []recognition
}

type recognition struct {
	sum   uint64
	lines [][]platform.Word // counted from the picture's corner
}

func (r *recognitions) get(sum uint64) ([][]platform.Word, bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if i := slices.IndexFunc(r.recent, func(known recognition) bool { return known.sum == sum }); i >= 0 {
		return r.recent[i].lines, true
	}
	return nil, false
}

func (r *recognitions) put(sum uint64, lines [][]platform.Word) {
	const kept = 16
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.recent = append(r.recent, recognition{sum, lines}); len(r.recent) > kept {
		r.recent = slices.Delete(r.recent, 0, 1)
	}
}

// recognise reads the text in a window's pixels as elements, one for each run of words.
func (d *Desktop) recognise(ctx context.Context, s *scene, w *Window) (*windowTree, error) {
	shot, area, err := d.captureFamily(ctx, s, w, image.Rectangle{})
	if err != nil {
		return nil, err
	}
	// A copy lets go of the capture's memory while the program runs.
	pixels, scale := shot.Clone(), shot.Scale
	shot.Release()
	pixels.Rect = pixels.Rect.Sub(pixels.Rect.Min)
	sum := pixels.Sum()
	lines, known := d.recognised.get(sum)
	if !known {
		if lines, err = d.platform.OCR.Recognise(ctx, pixels); err != nil {
			return nil, err
		}
		d.recognised.put(sum, lines)
	}
	t := &windowTree{window: w}
	t.Root = &tree.Node{Role: tree.Generic}
	for _, line := range lines {
		for _, run := range splitAtGaps(line) {
			words := slices.Clone(run)
			for i := range words {
				words[i].Bounds = motion.Pixels(words[i].Bounds, 1/scale).Add(area.Min)
			}
			n := &tree.Node{Role: tree.Text, States: tree.Recognised, Native: words}
			n.Name, n.Bounds = joinWords(words)
			// Pixels have no identity, so the same words in the same place are the same element.
			const grid = 8
			at := middle(n.Bounds).Sub(w.native.Content.Min).Div(grid)
			n.Key = fmt.Sprintf("ocr/%s/%d,%d/%s", w.ID, at.X, at.Y, n.Name)
			t.Root.Add(n)
			t.lines = append(t.lines, tree.Line{Node: n, Depth: 1})
		}
	}
	return t, nil
}

// splitAtGaps parts the words of a line where they stand as far apart as columns and buttons do.
func splitAtGaps(line []platform.Word) [][]platform.Word {
	height := 0
	for _, word := range line {
		height = max(height, word.Bounds.Dy())
	}
	var runs [][]platform.Word
	for i, word := range line {
		if i == 0 || word.Bounds.Min.X-line[i-1].Bounds.Max.X > height*3/2 {
			runs = append(runs, nil)
		}
		runs[len(runs)-1] = append(runs[len(runs)-1], word)
	}
	return runs
}

func joinWords(words []platform.Word) (text string, bounds image.Rectangle) {
	texts := make([]string, len(words))
	for i, word := range words {
		texts[i], bounds = word.Text, bounds.Union(word.Bounds)
	}
	return strings.Join(texts, " "), bounds
}

// narrowTo shrinks the bounds of recognised text to the fewest words that hold a name.
func narrowTo(n *tree.Node, name string) {
	words := n.Native.([]platform.Word)
	holds := func(words []platform.Word) bool {
		text, _ := joinWords(words)
		_, fit := tree.Query{Name: name}.Best([]tree.Line{{Node: &tree.Node{Name: text}}})
		return fit != tree.NoFit
	}
	for len(words) > 1 && holds(words[:len(words)-1]) {
		words = words[:len(words)-1]
	}
	for len(words) > 1 && holds(words[1:]) {
		words = words[1:]
	}
	_, n.Bounds = joinWords(words)
}

func middle(r image.Rectangle) image.Point { return r.Min.Add(r.Size().Div(2)) }
