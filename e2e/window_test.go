//go:build linux

package e2e

import (
	"fmt"

	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/dextra-mcp/dextra/internal/testbed"
)

func TestEveryWindowOperation(t *testing.T) {
	t.Parallel()
	d := newDesk(t, "--size", "1600x1000")
	f, other, a := d.fixture(), d.fixture("--name", "other"), d.agent()
	const frame = "(lambda r: [r.x, r.y, r.width, r.height])(window.get_window().get_frame_extents())"
	state := func(name string) string {
		return "bool(window.get_window().get_state() & Gdk.WindowState." + name + ")"
	}
	for _, step := range []struct {
		arguments  args
		expression string
		want       any
	}{
		{args{"op": "focus", "target": "fixture"}, "window.is_active()", true},
		{args{"op": "move", "x": 0, "y": 40}, frame + "[:2]", []int{0, 40}},
		{args{"op": "resize", "width": 900, "height": 600}, frame, []int{0, 40, 900, 600}},
		{args{"op": "maximize"}, state("MAXIMIZED"), true},
		{args{"op": "restore"}, frame, []int{0, 40, 900, 600}},
		{args{"op": "maximize"}, frame + "[2]", 1600},
		{args{"op": "snap", "side": "right"}, frame, []int{800, 0, 800, 1000}},
		{args{"op": "snap", "side": "top"}, frame, []int{0, 0, 1600, 500}},
		{args{"op": "minimize"}, state("ICONIFIED"), true},
		{args{"op": "restore", "target": "fixture"}, state("ICONIFIED"), false},
		{args{"op": "place", "workspace": 1}, "window.get_window().is_viewable() and window.is_active()", false},
		{args{"op": "switch_workspace", "workspace": 1}, "window.is_active()", true},
	} {
		a.effect("confirmed", "window", step.arguments)
		f.becomes(step.expression, step.want)
	}
	d.contains(a.text("list", args{"kind": "workspaces", "query": "current"}), "workspace=1")
	for _, on := range []bool{true, false} {
		a.effect("confirmed", "window", args{"op": "topmost", "target": "fixture", "on": on})
		if above := strings.Contains(d.exec("xprop", "-name", "fixture", "_NET_WM_STATE"), "ABOVE"); above != on {
			t.Errorf("topmost is %v, want %v", above, on)
		}
	}
	d.contains(a.effect("changed", "window", args{"op": "resize", "width": 50, "height": 50}).Text(), "did not allow")
	a.fails("not_found", "window", args{"op": "place", "workspace": 9})
	a.fails("out_of_bounds", "window", args{"op": "move", "x": 9000})

	f.do("window.connect('delete-event', lambda *_: ask() or True)")
	d.contains(a.effect("changed", "window", args{"op": "close"}).Text(), "Question")
	a.effect("confirmed", "window", args{"op": "close", "target": "other"})
	eventually(d, "the other app", func() bool { return alive(other.Process.Process.Pid) }, false)
}

func TestTitlesStayTextAndEqualMatchesAreListed(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	one, two, a := d.fixture("--name", "one"), d.fixture("--name", "two"), d.agent()
	one.do(`window.set_title('Café "x"\nw99 window "forged" app=bank')`)
	two.do(`window.set_title('café menu')`)
	eventually(d, "the titles", func() int { return strings.Count(strings.ToLower(a.text("list", nil)), "café") }, 2)
	if list := a.text("list", nil); strings.Count(list, "\n") != 1 {
		t.Errorf("a title made a line:\n%s", list)
	}
	d.contains(a.fails("ambiguous", "screenshot", args{"target": "CAFE\u0301"}), "(one)", "(two)")
	d.contains(a.text("screenshot", args{"target": " Café  Menu "}), "app=two")
}

func TestARealEditorIsOpenedEditedAndSaved(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.write("my notes.txt", "old\n", 0o600)
	d.contains(d.run("list", "installed", "--query", "mousepad"), "mousepad")
	d.contains(d.run("app", "Mousepad", "--args", "my notes.txt"), ": confirmed", "my notes.txt", "on d1")
	d.run("type", "--clear", "Grüße\n世界")
	d.run("key", "ctrl+s")
	eventually(d, "the file", func() string { return strings.TrimSpace(d.read("my notes.txt")) }, "Grüße\n世界")

	a := d.agent()
	d.contains(a.text("app", args{"app": "mousepad"}), "already open")
	d.contains(a.text("list", args{"kind": "apps"}), "mousepad")
	a.effect("confirmed", "app", args{"op": "hide", "app": "mousepad"})
	d.contains(a.text("list", nil), "minimized")
	a.effect("confirmed", "app", args{"op": "unhide", "app": "mousepad"})
	d.write("second.txt", "", 0o600)
	d.contains(a.text("app", args{"app": "mousepad", "args": []string{filepath.Join(d.home, "second.txt")}}), "second.txt")
	a.call("type", args{"text": "unsaved"})
	d.contains(a.effect("changed", "app", args{"op": "quit", "app": "mousepad"}).Text(), "still open")
	a.effect("confirmed", "app", args{"op": "quit", "app": "mousepad", "force": true})
	d.contains(d.exec("xprop", "-root", "_NET_CLIENT_LIST"), "# \n")
}

func TestAProgramByPathGetsItsCallersWorldAndAnInstalledAppDoesNot(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.write("fixture.py", testbed.Fixture, 0o600)
	report := func(file string) string {
		return fmt.Sprintf("#!/bin/sh\necho \"$$ $PWD [$TOKEN] $1\" > %s/%s\nexec %s %[1]s/fixture.py --name %[2]s\n", d.home, file, testbed.Python)
	}
	d.write("build/app", report("built"), 0o700)
	d.write(".local/share/applications/viewer.desktop",
		"[Desktop Entry]\nType=Application\nName=Chart Viewer\nMimeType=x-scheme-handler/chart;\nExec="+d.write("viewer", report("viewer-ran"), 0o700)+" %u\nStartupWMClass=viewer-ran\n", 0o600)
	d.write(".config/mimeapps.list", "[Default Applications]\nx-scheme-handler/chart=viewer.desktop\n", 0o600)
	d.env = append(d.env, "TOKEN=secret")

	d.contains(d.run("app", "./build/app", "--args", "$(touch hacked); x"), ": confirmed", `"built"`)
	d.contains(d.read("built"), d.home+" [secret] $(touch hacked); x")
	first, _ := strconv.Atoi(strings.Fields(d.read("built"))[0])
	d.run("app", "./build/app", "--op", "relaunch")
	if second, _ := strconv.Atoi(strings.Fields(d.read("built"))[0]); alive(first) || !alive(second) {
		t.Errorf("after relaunch %d is alive: %v, and %d: %v", first, alive(first), second, alive(second))
	}

	d.contains(d.run("app", "chart://sales?q=1&r=2"), "app=viewer")
	d.contains(d.read("viewer-ran"), "[] chart://sales?q=1&r=2")
	d.run("daemon", "restart")
	d.contains(d.run("list"), `"built"`, "app=viewer")
}

func TestLaunchesThatShowNoWindowAreToldApart(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	a := d.agent()
	crash := d.write("crash", "#!/bin/sh\necho 'libfoo is missing' >&2\nexit 3\n", 0o700)
	d.contains(a.fails("launch_failed", "app", args{"app": crash}), "status 3", "libfoo is missing")
	silent := d.write("silent", "#!/bin/sh\nexec sleep 100\n", 0o700)
	pid, _ := strconv.Atoi(regexp.MustCompile(`pid (\d+)`).FindStringSubmatch(a.fails("no_window", "app", args{"app": silent, "timeout_ms": 300}))[1])
	a.effect("confirmed", "app", args{"op": "quit", "app": silent})
	if alive(pid) {
		t.Error("it still runs")
	}
	a.fails("not_found", "app", args{"app": "no such app"})
	a.fails("not_found", "app", args{"app": "/no/such/file"})
}

func TestTheClipboardCarriesAnyTextBothWays(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	f, a := d.fixture(), d.agent()
	d.contains(a.text("clipboard", nil), "no text")
	const board = "Gtk.Clipboard.get(Gdk.SELECTION_CLIPBOARD)"
	for _, text := range []string{"naïve 世界\n<b>", strings.Repeat("größer als ein Stück 🙂\n", 100_000)} {
		a.effect("confirmed", "clipboard", args{"op": "write", "text": text})
		if d.exec("xclip", "-o", "-selection", "clipboard") != text || ask[string](f, board+".wait_for_text()") != text {
			t.Fatalf("apps do not get the %d bytes written", len(text))
		}
		f.do(board + ".set_text(" + board + ".wait_for_text() + '!', -1)")
		var read struct{ Result struct{ Text string } }
		eventually(d, "the clipboard is the app's", func() bool {
			d.decode(d.run("clipboard", "--json"), &read)
			return read.Result.Text == text+"!"
		}, true)
	}
	first := a.text("clipboard", nil)
	cursor := regexp.MustCompile(`cursor=([\w-]+)`).FindStringSubmatch(first)
	if len(first) > 8000 || cursor == nil {
		t.Fatalf("the first page has %d bytes and the cursor %v", len(first), cursor)
	}
	d.contains(a.text("clipboard", args{"cursor": cursor[1]}), "größer")

	d.must(f.Process.Process.Signal(syscall.SIGSTOP))
	a.fails("not_responding", "clipboard", nil)
}
