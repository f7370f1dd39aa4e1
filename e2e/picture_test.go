//go:build linux

package e2e

import (
	"fmt"
	"image"
	"os"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/dextra-mcp/dextra/internal/testbed"
)

func TestPicturesOfA4KDisplayFitAndClicksLand(t *testing.T) {
	t.Parallel()
	d := newDesk(t, "--size", "3840x2160")
	f, a := d.fixture("--at", "3000,1500"), d.agent()
	reply := a.call("screenshot", nil)
	picture := d.image(reply)
	if d.contains(reply.Text(), "1366x768"); picture.Bounds().Size() != image.Pt(1366, 768) {
		t.Fatalf("the picture is %v", picture.Bounds())
	}
	for _, color := range []int{magenta, cyan, yellow} {
		a.call("click", point(d.find(picture, color), args{"after": "none"}))
	}
	f.becomes("log", []string{"key0", "key1", "key2"})

	lamp := testbed.Find(picture, red).Inset(-10)
	zoomed := d.image(a.call("zoom", point(lamp.Min, args{"width": lamp.Dx(), "height": lamp.Dy()})))
	if got, want := testbed.Find(zoomed, red).Size(), f.where("lamp").Size(); got != want {
		t.Errorf("the zoomed lamp is %v, and the real one %v", got, want)
	}
	a.call("click", point(d.find(picture, cyan), args{"after": "none"}))
	f.becomes("log[3:]", []string{"key1"})
}

func TestClicksInAWindowsPictureLandWhoeverDrawsItsFrame(t *testing.T) {
	for _, flags := range [][]string{nil, {"--own-frame"}} {
		t.Run(fmt.Sprint(flags), func(t *testing.T) {
			t.Parallel()
			d := newDesk(t)
			f, a := d.fixture(flags...), d.agent()
			picture := a.see(args{"target": "fixture"})
			key := testbed.Find(picture, cyan)
			for _, p := range []image.Point{{key.Min.X + 4, key.Min.Y + 1}, {key.Max.X - 4, key.Max.Y - 2}} {
				a.call("click", point(p, args{"after": "none"}))
			}
			f.becomes("log", []string{"key1", "key1"})

			a.call("window", args{"op": "move", "x": 400, "y": 150})
			a.call("click", point(d.find(picture, yellow), args{"after": "none"}))
			f.becomes("log[2:]", []string{"key2"})

			a.call("window", args{"op": "resize", "width": 800})
			a.fails("stale_picture", "click", point(d.find(picture, yellow)))
			f.is("len(log)", 3)
		})
	}
}

func TestACoveredWindowIsPicturedAsItDrawsItself(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	below := d.fixture("--name", "below")
	cover := d.fixture("--name", "cover", "--at", "120,90")
	cover.do("[paint(w, '#804000') for w in (window, lamp, canvas)]")
	a := d.agent()
	eventually(d, "the cover", func() bool { return testbed.Find(a.see(nil), red).Empty() }, true)

	picture := a.see(args{"target": "below"})
	if got := testbed.Find(picture, red).Size(); got != below.where("lamp").Size() || !testbed.Find(picture, 0x804000).Empty() {
		t.Errorf("the lamp is %v in the picture, or the cover shows", got)
	}
	below.do("later(200, flip)")
	a.effect("changed", "wait", args{"until": "changed", "target": "below"})
	d.find(a.see(args{"target": "below"}), green)
	cover.is("window.is_active()", true)
	a.fails("stale_picture", "click", args{"x": 5, "y": 5, "target": "cover"})
}

func TestAFrozenCoveredWindowIsSaidToBeOutOfDate(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	below := d.fixture("--name", "below")
	d.fixture("--name", "cover", "--at", "120,90").do("paint(window, '#804000')")
	d.must(below.Process.Process.Signal(syscall.SIGSTOP))
	a := d.agent()
	reply := a.call("screenshot", args{"target": "below"})
	if d.contains(reply.Text(), "out of date"); !testbed.Find(d.image(reply), 0x804000).Empty() {
		t.Error("the cover's pixels are in the picture")
	}
	a.fails("not_responding", "type", args{"text": "lost"})
	d.must(below.Process.Process.Signal(syscall.SIGCONT))
	below.is("keys", []string{})
	eventually(d, "the note", func() bool { return strings.Contains(a.text("screenshot", args{"target": "below"}), "out of date") }, false)
	d.find(a.see(args{"target": "below"}), red)
}

func TestEachClientHasItsOwnCoordinates(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	f := d.fixture()
	small, windowed := d.agent("--picture", "640x360"), d.agent()
	ofDisplay, ofWindow := small.see(nil), windowed.see(args{"target": "fixture"})
	small.call("click", point(d.find(ofDisplay, magenta), args{"after": "none"}))
	windowed.call("click", point(d.find(ofWindow, yellow), args{"after": "none"}))
	f.becomes("log", []string{"key0", "key2"})
	small.fails("out_of_bounds", "click", args{"x": 640, "y": 10})
}

func TestSeveralMonitors(t *testing.T) {
	t.Parallel()
	d := newDesk(t, "--size", "2000x1000")
	d.exec("xrandr", "--setmonitor", "wide", "1280/300x720/200+0+0", "screen", "--setmonitor", "tall", "720/200x1000/300+1280+0", "none")
	f, a := d.fixture(), d.agent()
	d.contains(a.text("list", args{"kind": "displays"}), `d1 display "wide"`, `d2 display "tall" x=1280`)
	a.effect("confirmed", "window", args{"op": "place", "target": "fixture", "display": "d2"})
	f.becomes("window.get_position()[0] >= 1280", true)

	reply := a.call("screenshot", nil)
	d.contains(reply.Text(), "Picture of d2, 720x1000", "d1 display")
	overview := a.see(args{"target": "all"})
	if at := d.find(overview, red); at.X < overview.Bounds().Dx()*1280/2000 {
		t.Errorf("the overview has the lamp at %v", at)
	}
	a.call("click", point(d.find(d.image(reply), cyan), args{"after": "none"}))
	f.becomes("log", []string{"key1"})
	if !testbed.Find(a.see(args{"target": "d1"}), red).Empty() {
		t.Error("d1 shows the window")
	}
	a.fails("not_found", "screenshot", args{"target": "d3"})
}

func TestFramesFormatsAndSaving(t *testing.T) {
	t.Parallel()
	d := newDesk(t, "--size", "1920x1080")
	f, a := d.fixture(), d.agent()
	a.call("screenshot", nil)
	f.do("later(400, flip)")
	series := a.call("screenshot", args{"target": "fixture", "frames": 3, "interval_ms": 700})
	if d.find(d.image(series), green); len(series.Content) != 4 {
		t.Errorf("the series has %d blocks", len(series.Content))
	}
	d.contains(a.text("list", args{"kind": "status"}), "picture d1")

	reply := a.call("screenshot", args{"format": "jpeg", "max_width": 800, "save": true})
	if size := d.image(reply).Bounds().Size(); reply.Content[1].MIMEType != "image/jpeg" || size != image.Pt(800, 450) {
		t.Errorf("got %s of %v", reply.Content[1].MIMEType, size)
	}
	file, err := os.Open(regexp.MustCompile(`/\S+\.png`).FindString(reply.Text()))
	d.must(err)
	defer file.Close()
	saved, _, err := image.Decode(file)
	d.must(err)
	if info, _ := file.Stat(); testbed.Find(saved, green) != f.where("lamp") || info.Mode().Perm() != 0o600 || !strings.HasPrefix(file.Name(), d.home) {
		t.Errorf("%s has the lamp at %v, and the mode %v", file.Name(), testbed.Find(saved, green), info.Mode())
	}
}

func TestRepliesStayUnderOneMegabyteForNoise(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	f, a := d.fixture(), d.agent()
	f.do(`board.put(Gtk.Image(visible=True, pixbuf=__import__("gi.repository.GdkPixbuf").repository.GdkPixbuf.Pixbuf.new_from_bytes(` +
		`GLib.Bytes(__import__("random").Random(1).randbytes(3 * 1200 * 700)), 0, False, 8, 1200, 700, 3600)), 0, 0)`)
	f.becomes("window.get_size()[0]", 1200)
	a.call("wait", args{"until": "still", "ms": 200})
	if kind := a.call("screenshot", nil).Content[1].MIMEType; kind != "image/jpeg" {
		t.Errorf("noise came as %s", kind)
	}
	look := args{"tool": "screenshot", "args": args{"format": "png"}}
	for _, reply := range []*testbed.Reply{
		a.call("screenshot", args{"format": "png"}),
		a.call("screenshot", args{"frames": 8, "interval_ms": 1}),
		a.call("batch", args{"steps": []args{look, look, look}}),
	} {
		if size := d.image(reply).Bounds().Size(); reply.Bytes >= 1e6 || !strings.Contains(reply.Text(), fmt.Sprintf("%dx%d", size.X, size.Y)) {
			t.Errorf("%d bytes and %v for: %s", reply.Bytes, size, reply.Text())
		}
	}
}
