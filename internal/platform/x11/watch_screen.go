//go:build linux

package x11

import (
	"context"
	"image"
	"math"
	"slices"
	"time"

	"github.com/jezek/xgb/xproto"

	"github.com/dextra-mcp/dextra/internal/picture"
	"github.com/dextra-mcp/dextra/internal/platform"
)

var everywhere = image.Rect(0, 0, math.MaxInt16, math.MaxInt16)

// screenWatch follows the whole screen. What an app draws under a sprite never reaches that, so the windows there are followed too.
type screenWatch struct {
	*watch
	screen  *screen
	drawn   chan<- struct{}
	beneath map[xproto.Window]*watch
}

func (s *screen) watchScreen(drawn chan<- struct{}) (platform.Watch, error) {
	root, err := s.watch(s.root, image.Point{}, drawn)
	if err != nil {
		return nil, err
	}
	w := &screenWatch{watch: root, screen: s, drawn: drawn, beneath: map[xproto.Window]*watch{}}
	if _, err := w.takeHidden(context.Background()); err != nil {
		w.Close()
		return nil, err
	}
	return w, nil
}

func (w *screenWatch) Take(ctx context.Context) ([]image.Rectangle, error) {
	shown, err := w.watch.Take(ctx)
	if err != nil {
		return nil, err
	}
	hidden, err := w.takeHidden(ctx)
	return append(shown, hidden...), err
}

// takeHidden returns the areas under sprites that may have changed.
func (w *screenWatch) takeHidden(ctx context.Context) (areas []image.Rectangle, err error) {
	windows := w.screen.windows
	if !windows.sprites.exist() && len(w.beneath) == 0 {
		return nil, nil
	}
	stack, _, err := windows.current()
	if err != nil {
		return nil, err
	}
	sprites := windows.sprites.since(time.Now(), everywhere)
	kept, rearranged := map[xproto.Window]*watch{}, false
	for _, place := range stack {
		if !place.Showing || kept[place.frame] != nil || !slices.ContainsFunc(sprites, place.frameRect.Overlaps) {
			continue
		}
		origin := place.frameRect.Min.Add(image.Pt(place.border, place.border))
		own := w.beneath[place.frame]
		if own == nil {
			if own, _ = w.screen.watch(place.frame, origin, w.drawn); own == nil {
				continue // it has closed
			}
			rearranged = true
		}
		delete(w.beneath, place.frame)
		kept[place.frame], rearranged = own, rearranged || own.origin != origin
		if own.origin = origin; own.stirred.Swap(false) {
			drawn, _ := own.Take(ctx) // a lost connection shows in the capture
			for _, area := range drawn {
				areas = append(areas, picture.Region(sprites).Within(area)...)
			}
		}
	}
	for _, left := range w.beneath {
		left.Close()
		rearranged = true
	}
	if w.beneath = kept; rearranged {
		return sprites, nil
	}
	return areas, nil
}

func (w *screenWatch) Close() {
	w.watch.Close()
	for _, own := range w.beneath {
		own.Close()
	}
}
