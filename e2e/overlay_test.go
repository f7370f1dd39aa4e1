//go:build linux

package e2e

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"testing"
	"time"

	"github.com/dextra-mcp/dextra/internal/testbed"
)

func TestTheCursorShowsToTheUserAlone(t *testing.T) {
	t.Parallel()
	const pink = 0xff40c0
	for _, composited := range []bool{false, true} {
		s := newSeat(t)
		s.exec("xsetroot", "-solid", "#406040")
		if composited {
			// Translucent windows differ from their own pixels everywhere.
			s.startCompositor("--fading", "--active-opacity", "0.97")
		}
		f := s.fixture()
		f.do("Gtk.Settings.get_default().set_property('gtk-cursor-blink', False)")
		a := s.agent("--access", "all", "--glow", "--glow-color", "#ff40c0", "--glow-opacity", "1", "--glow-width", "100")
		// Another process must leave the cursor out as well.
		library := waysIn["library"](s.fixture("--name", "host", "--at", "900,600"), map[string]string{"access": "all"})
		a.call("window", args{"op": "focus", "target": "fixture"})
		a.call("click", f.at("canvas"))
		before := a.see(args{"format": "png"})
		a.call("click", args{"element": "dead", "target": "fixture", "after": "none"})
		for range 8 {
			now := a.see(args{"format": "png"})
			s.lacksColor(now, violet)
			s.lacksColor(now, pink)
		}
		eventually(s.desk, "the cursor on the button", func() bool {
			return testbed.Find(a.landed(f, "click", args{"element": "dead", "target": "fixture"}), violet).Inset(-10).Overlaps(f.where("dead"))
		}, true)
		f.sees(pink, true)
		s.lacks(a.text("list", nil)+library("list", nil), "overlay")
		for _, widget := range []string{"canvas", "lamp", "canvas"} {
			a.effect("unchanged", "click", f.at(widget))
			s.contains(library("click", f.at(widget)), ": unchanged")
		}
		// An answer that lies wholly under the pill, which has come to rest, is still seen.
		a.call("pointer", point(f.where("canvas").Min.Add(image.Pt(5, 5))))
		f.do("paint(place('dot', Gtk.EventBox(), 60, 292, 12, 12), 'white'), widgets['dot'].show()")
		time.Sleep(700 * time.Millisecond)
		blinker := ask[int](f, "GLib.timeout_add(100, lambda: paint(widgets['dot'], f'rgb({int(time.time() * 900) % 256},0,0)') or True)")
		a.effect("changed", "wait", args{"until": "changed", "target": "d1", "timeout_ms": 600})
		f.do(fmt.Sprintf("GLib.source_remove(%d), widgets['dot'].destroy()", blinker))
		if !composited {
			band := image.Rect(0, f.where("canvas").Min.Y, 1280, 720)
			eventually(s.desk, "a picture with no mark of the cursor", func() bool {
				return bytes.Equal(crop(before, band).Pix, crop(a.see(args{"format": "png"}), band).Pix)
			}, true)
		}
		library("session", args{"op": "end"})

		// The user's click goes through the pill, which the cursor leaves on the canvas.
		var pill image.Point
		eventually(s.desk, "the pill on the canvas", func() bool {
			pill = testbed.Middle(testbed.Find(a.landed(f, "pointer", f.at("canvas")), violet))
			return pill.In(f.where("canvas"))
		}, true)
		a.call("pointer", f.at("canvas", args{"after": "none"}))
		time.Sleep(500 * time.Millisecond)
		f.do("pointer.clear()")
		s.click(pill)
		f.becomes("[e['type'] for e in pointer if e['button']]", []string{"button-press", "button-release"})
		eventually(s.desk, "the cursor parked", func() bool { return testbed.Find(f.photograph(), violet).Max.Y < f.where("bar").Min.Y }, true)
		a.Stop()
		f.sees(violet, false)
		f.sees(pink, false)
	}
}

// landed acts, and returns the screen once the cursor should have arrived. On a slow machine it may have parked already.
func (a agent) landed(f script, tool string, arguments args) image.Image {
	a.d.Helper()
	arguments["after"] = "none"
	a.call(tool, arguments)
	time.Sleep(500 * time.Millisecond)
	return f.photograph()
}

func crop(picture image.Image, area image.Rectangle) *image.RGBA {
	part := image.NewRGBA(area)
	draw.Draw(part, area, picture, area.Min, draw.Src)
	return part
}

func TestTheCursorCanBeAnImageOrOff(t *testing.T) {
	t.Parallel()
	const orange = 0xff8000
	d := newDesk(t)
	f := d.fixture()
	var file bytes.Buffer
	d.must(png.Encode(&file, crop(image.NewUniform(color.RGBA{0xff, 0x80, 0, 0xff}), image.Rect(0, 0, 200, 200))))
	d.agent("--overlay", "off").call("click", f.at("dead"))
	d.lacksColor(f.photograph(), violet)
	a := d.agent("--overlay", "cursor", "--cursor-image", d.write("cursor.png", file.String(), 0o600))
	eventually(d, "the image", func() image.Rectangle { return testbed.Find(a.landed(f, "click", f.at("flip")), orange) }, image.Rect(0, 0, 64, 64).Add(testbed.Middle(f.where("flip"))))
	d.lacksColor(f.photograph(), violet)
	a.call("session", args{"op": "end"})
	f.sees(orange, false)
}
