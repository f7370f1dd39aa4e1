//go:build linux

package e2e

import (
	"image"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/dextra-mcp/dextra/internal/testbed"
)

// form opens the form in a toolkit: gtk3, gtk4 or qt.
func (d *desk) form(toolkit string, flags ...string) script {
	d.Helper()
	if toolkit == "qt" {
		f := d.script(testbed.QtForm)
		f.becomes("window.isActiveWindow()", true)
		return f
	}
	f := d.script(testbed.Form, append(flags, "--gtk", toolkit[3:])...)
	f.becomes("window.is_active()", true)
	return f
}

func eachToolkit(t *testing.T, test func(d *desk, toolkit string)) {
	t.Parallel()
	for _, toolkit := range []string{"gtk3", "gtk4", "qt"} {
		t.Run(toolkit, func(t *testing.T) {
			t.Parallel()
			test(newDesk(t), toolkit)
		})
	}
}

// line returns the line of a reply that holds a text.
func (d *desk) line(reply, part string) string {
	d.Helper()
	d.contains(reply, part)
	for line := range strings.Lines(reply) {
		if strings.Contains(line, part) {
			return line
		}
	}
	return ""
}

func (d *desk) ref(reply, part string) string {
	d.Helper()
	return regexp.MustCompile(`\be\d+`).FindString(d.line(reply, part))
}

func (d *desk) bounds(reply, part string) image.Rectangle {
	d.Helper()
	match := regexp.MustCompile(`@(\d+),(\d+),(\d+),(\d+)`).FindStringSubmatch(d.line(reply, part))
	if match == nil {
		d.Fatalf("%s has no bounds in:\n%s", part, reply)
	}
	var n [4]int
	for i := range n {
		n[i], _ = strconv.Atoi(match[i+1])
	}
	return image.Rect(n[0], n[1], n[0]+n[2], n[1]+n[3])
}

func (d *desk) lacks(text string, parts ...string) {
	d.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			d.Fatalf("want no %q in:\n%s", part, text)
		}
	}
}

func TestTheSameFormReadsAndRespondsInEveryToolkit(t *testing.T) {
	eachToolkit(t, func(d *desk, toolkit string) {
		f, a := d.form(toolkit), d.agent()
		seen := a.text("observe", args{"target": "form"})
		d.contains(seen, `textbox "Name"`, `textbox "Code"`, `textbox "Secret word" password`, `checkbox "Agree"`,
			`slider "Volume" value=0 range=0..10`, `text "Ready"`, `button "OK"`, `button "Locked" disabled`, `button "Item 0"`)
		d.lacks(seen, "Item 30", "Gtk")

		a.effect("confirmed", "type", args{"element": "Name", "text": "Zoë 😀"})
		a.effect("confirmed", "type", args{"element": "Name", "text": " Ångström", "submit": true})
		f.is("[value('name'), log]", []any{"Zoë 😀 Ångström", []string{"submit Zoë 😀 Ångström"}})
		d.contains(a.effect("changed", "click", args{"element": "OK"}).Text(), "~ "+d.ref(seen, `"Ready"`)+` text "Sent 1"`)
		a.effect("confirmed", "act", args{"element": "Agree", "action": "toggle"})
		a.effect("confirmed", "act", args{"element": "Volume", "action": "set_value", "value": 7})
		a.effect("confirmed", "act", args{"element": "Volume", "action": "decrement"})
		f.is("[value('agree'), int(value('volume')), log.count('OK')]", []any{true, 6, 1})
		d.contains(a.text("read", args{"element": "Agree", "attribute": "checked"}), "\ntrue")

		a.fails("disabled", "click", args{"element": "Locked"})
		d.contains(a.fails("not_delivered", "type", args{"element": "Code", "text": "123456"}), `holds "1234"`)
		f.is("[value('code'), 'Locked' in log]", []any{"1234", false})
	})
}

func TestACoveredWindowIsWorkedWithoutDisturbingTheUser(t *testing.T) {
	eachToolkit(t, func(d *desk, toolkit string) {
		f, x := d.form(toolkit), d.probe()
		decoy := d.fixture("--name", "decoy")
		decoy.do("window.maximize()")
		decoy.becomes("window.is_maximized()", true)
		x.do("move(1200, 650)")
		decoy.do("window.connect('focus-out-event', lambda *_: log.append('lost the focus'))")
		stacking := func() string { return d.exec("xprop", "-root", "_NET_CLIENT_LIST_STACKING", "_NET_ACTIVE_WINDOW") }
		before, a := stacking(), d.agent("--strict-background")

		a.effect("confirmed", "type", args{"target": "form", "element": "Name", "text": "unseen"})
		a.effect("changed", "click", args{"element": "OK"})
		if toolkit == "gtk4" { // its check boxes may have no action
			f.do("widgets['agree'].set_active(True)")
		} else {
			a.effect("changed", "click", args{"element": "Agree"})
		}
		a.effect("changed", "click", args{"element": "OK"})
		a.fails("needs_foreground", "click", args{"element": "OK", "button": "right"})
		a.fails("needs_foreground", "key", args{"element": "Name", "keys": "a"})
		f.is("[value('name'), value('agree'), log]", []any{"unseen", true, []string{"OK", "OK"}})
		decoy.is("[log, keys, entry.get_text()]", []any{[]string{}, []string{}, ""})
		x.is("pointer()", []int{1200, 650, 0})
		if after := stacking(); after != before {
			d.Fatalf("the windows were %s and are %s", before, after)
		}
	})
}

func TestAModalDialogDoesNotBlockTheClickThatOpensIt(t *testing.T) {
	eachToolkit(t, func(d *desk, toolkit string) {
		f := d.form(toolkit)
		decoy, a := d.fixture("--name", "decoy"), d.agent()
		ok := d.ref(a.text("observe", args{"target": "form"}), `"OK"`)
		for round := range 2 {
			d.contains(a.effect("changed", "click", args{"element": "Ask"}).Text(), `dialog "Question"`, `button "Yes"`)
			decoy.becomes("window.is_active()", true)
			a.fails("covered", "click", args{"element": ok})
			a.effect("changed", "click", args{"element": "Yes"})
			f.becomes("[log.count('Yes'), 'OK' in log]", []any{round + 1, false})
		}
	})
}

func TestADialogThatWasOpenedInTheBackgroundTakesKeys(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	f, a := d.form("gtk3"), d.agent()
	for round, meanwhile := range []func(){
		func() { a.call("wait", args{"ms": 2000}) },
		func() {
			for range 6 {
				a.call("act", args{"element": "Yes", "action": "click"})
				a.call("click", args{"element": "Ask"})
			}
			f.do("[log.remove('Yes') for _ in range(6)]")
		},
		func() { d.run("daemon", "restart") },
		func() {
			a.call("observe", nil)
			d.must(syscall.Kill(d.daemonPID(), syscall.SIGKILL))
			eventually(d, "the daemon's status", func() int { _, _, status := d.try(binary, "daemon", "status"); return status }, 3)
		},
	} {
		a.call("click", args{"element": "Ask", "target": "form", "after": "none"})
		f.becomes("any(w.is_active() and w.get_modal() for w in Gtk.Window.list_toplevels())", true)
		meanwhile()
		a.call("key", args{"keys": "Return", "target": "Question"})
		f.becomes("log.count('Yes')", round+1)
	}
}

func TestBoundsAreTruePixelsAtAnyScale(t *testing.T) {
	t.Parallel()
	for _, c := range [][2]string{{"gtk3", "GDK_SCALE=1"}, {"gtk3", "GDK_SCALE=2"}, {"gtk4", "GDK_SCALE=1"}, {"gtk4", "GDK_SCALE=2"}, {"qt", "QT_SCALE_FACTOR=1"}, {"qt", "QT_SCALE_FACTOR=1.5"}} {
		t.Run(c[0]+c[1], func(t *testing.T) {
			t.Parallel()
			d := newDesk(t, "--size", "2200x1500")
			d.env = append(d.env, c[1])
			f, a := d.form(c[0]), d.agent()
			a.call("window", args{"op": "move", "target": "form", "x": 600, "y": 200})
			for _, scope := range []args{{}, {"target": "form"}} {
				a.call("screenshot", scope)
				seen := a.text("observe", args{"target": "form", "bounds": true})
				// Near a corner, so that an offset or a wrong scale would miss.
				box := d.bounds(seen, `"Cancel"`)
				a.call("click", point(box.Min.Add(image.Pt(3, 3)), args{"after": "none"}))
				a.call("click", point(d.bounds(seen, `"Item 1"`).Max.Sub(image.Pt(14, 4)), args{"after": "none"}))
			}
			f.becomes("log", []string{"Cancel", "Item 1", "Cancel", "Item 1"})
		})
	}
}

func TestRealInputScrollsAnElementIntoView(t *testing.T) {
	eachToolkit(t, func(d *desk, toolkit string) {
		f, a := d.form(toolkit), d.agent()
		d.contains(a.text("find", args{"name": "Item 33"}), `button "Item 33" offscreen`)
		a.call("click", args{"element": "Item 33", "foreground": true})
		a.call("click", args{"element": "Item 2", "hold_ms": 30})
		f.becomes("log", []string{"Item 33", "Item 2"})
		a.effect("confirmed", "act", args{"element": "Item 20", "action": "scroll_into_view"})
		d.contains(a.text("observe", nil), `"Item 20"`)
	})
}

func TestAPasswordIsNeverRead(t *testing.T) {
	const marker = "hunter-marker"
	eachToolkit(t, func(d *desk, toolkit string) {
		f, a := d.form(toolkit), d.agent()
		replies := []string{
			a.effect("confirmed", "type", args{"element": "Secret word", "text": marker}).Text(),
			a.text("observe", nil), a.text("read", nil), a.text("read", args{"element": "Secret word"}),
			a.text("read", args{"element": "Secret word", "attribute": "value"}), a.text("find", args{"name": "hunter"}),
			a.text("act", args{"element": "Secret word", "action": "set_value", "value": marker + "2"}),
			a.text("key", args{"element": "Secret word", "keys": "ctrl+a", "after": "elements"}),
			a.text("read", args{"element": "Secret word", "attribute": "selection"}), d.run("observe", "form", "--json"),
		}
		f.is("value('password')", marker+"2")
		d.contains(replies[1], `"Secret word" password filled`)
		d.lacks(strings.Join(replies, "\n"), marker)
	})
}

func TestAnUnmarkedPasswordIsNeverRead(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	f, a := d.form("gtk4"), d.agent()
	f.do("widgets['name'].set_visibility(False), widgets['code'].set_text('*a*')")
	replies := a.effect("confirmed", "type", args{"element": "Name", "text": "hunter"}).Text() +
		a.effect("confirmed", "type", args{"element": "Name", "text": "-marker"}).Text() +
		a.text("observe", nil) + a.text("read", nil) + a.text("read", args{"element": "Name"})
	f.is("value('name')", "hunter-marker")
	d.contains(replies, `"Name" password filled`, `value="*a*"`)
	d.lacks(replies, "hunter", "marker")
}

func TestTypingGoesToTheCaretOnEveryRoute(t *testing.T) {
	eachToolkit(t, func(d *desk, toolkit string) {
		f, a := d.form(toolkit), d.agent()
		selectMiddle := "widgets['name'].set_text('one two three'), widgets['name'].select_region(4, 7)"
		if toolkit == "qt" {
			selectMiddle = "widgets['name'].setText('one two three'), widgets['name'].setSelection(4, 3)"
		}
		for _, foreground := range []bool{false, true} {
			f.do(selectMiddle)
			a.effect("confirmed", "type", args{"element": "Name", "text": "2", "foreground": foreground})
			// The focus is elsewhere now, and coming back must not select all.
			a.effect("confirmed", "type", args{"element": "Code", "text": "x", "foreground": foreground, "clear": true})
			a.effect("confirmed", "type", args{"element": "Name", "text": "½", "foreground": foreground})
			f.is("[value('name'), value('code')]", []string{"one 2½ three", "x"})
		}
	})
}

func TestItemsAreChosenByName(t *testing.T) {
	t.Parallel()
	for _, toolkit := range []string{"gtk3", "qt"} {
		t.Run(toolkit, func(t *testing.T) {
			t.Parallel()
			d := newDesk(t)
			f, a := d.form(toolkit, "--rows", "500"), d.agent()
			a.effect("confirmed", "act", args{"element": "combobox", "action": "select", "value": "Blue"})
			d.contains(a.fails("not_found", "act", args{"element": "combobox", "action": "select", "value": "Mauve"}), `"Green"`)
			a.effect("confirmed", "act", args{"element": "Row 3", "action": "select"})
			f.is("[value('colour'), selected()]", []any{"Blue", []int{3}})
			a.effect("confirmed", "act", args{"element": "Row 400", "action": "select"})
			f.is("selected()", []int{400})
		})
	}
}
