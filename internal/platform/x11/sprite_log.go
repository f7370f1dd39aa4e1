//go:build linux

package x11

import (
	"cmp"
	"image"
	"slices"
	"sync"
	"time"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"
)

// compositorLag is how long a compositor may go on showing a window where it was.
const compositorLag = 250 * time.Millisecond

// spriteLog follows where the sprites of every Dextra process are, and have lately been.
type spriteLog struct {
	mu     sync.Mutex
	places map[xproto.Window]image.Rectangle
	left   []leftPlace
	// others are where other windows were last put. One may turn out to be a sprite, and have moved since it was read.
	others map[xproto.Window]image.Rectangle
}

type leftPlace struct {
	area image.Rectangle
	at   time.Time
}

func (l *spriteLog) add(window xproto.Window, area image.Rectangle) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if _, known := l.places[window]; !known {
		l.places[window] = cmp.Or(l.others[window], area)
		delete(l.others, window)
	}
}

func (l *spriteLog) has(window xproto.Window) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	_, known := l.places[window]
	return known
}

func (l *spriteLog) note(event xgb.Event) {
	switch e := event.(type) {
	case xproto.ConfigureNotifyEvent:
		l.move(e.Window, rect(e.X, e.Y, e.Width, e.Height))
	case xproto.DestroyNotifyEvent:
		l.move(e.Window, image.Rectangle{})
	}
}

// move forgets a sprite for an empty area.
func (l *spriteLog) move(window xproto.Window, to image.Rectangle) {
	l.mu.Lock()
	defer l.mu.Unlock()
	was, known := l.places[window]
	if !known {
		if l.others[window] = to; to.Empty() {
			delete(l.others, window)
		}
		return
	}
	l.expire()
	l.left = append(l.left, leftPlace{was, time.Now()})
	if l.places[window] = to; to.Empty() {
		delete(l.places, window)
	}
}

func (l *spriteLog) expire() {
	l.left = slices.DeleteFunc(l.left, func(p leftPlace) bool { return time.Since(p.at) > serverLimit })
}

func (l *spriteLog) exist() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return len(l.places) > 0
}

func (l *spriteLog) empty() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.expire()
	return len(l.places)+len(l.left) == 0
}

// since returns the parts of an area where a sprite has been since a time, as rectangles that do not overlap.
func (l *spriteLog) since(start time.Time, within image.Rectangle) []image.Rectangle {
	l.mu.Lock()
	defer l.mu.Unlock()
	var areas []image.Rectangle
	add := func(area image.Rectangle) {
		if area = area.Intersect(within); area.Empty() {
			return
		}
		for i := slices.IndexFunc(areas, area.Overlaps); i >= 0; i = slices.IndexFunc(areas, area.Overlaps) {
			area = area.Union(areas[i])
			areas = slices.Delete(areas, i, i+1)
		}
		areas = append(areas, area)
	}
	for _, area := range l.places {
		add(area)
	}
	for _, place := range slices.Backward(l.left) {
		if place.at.Before(start) {
			break
		}
		add(place.area)
	}
	return areas
}
