//go:build linux

package e2e

import (
	"fmt"
	"image"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/dextra-mcp/dextra/internal/testbed"
)

func TestNothingStaysHeldWhenADragIsCutShort(t *testing.T) {
	for name, cut := range map[string]func(d *desk, a agent, f script, id int){
		"cancelled":     func(_ *desk, a agent, _ script, id int) { a.Notify("notifications/cancelled", args{"requestId": id}) },
		"input closed":  func(_ *desk, a agent, _ script, _ int) { a.In.Close() },
		"server killed": func(d *desk, a agent, _ script, _ int) { d.must(a.Process.Process.Kill()) },
		"daemon killed": func(d *desk, a agent, _ script, _ int) {
			d.must(syscall.Kill(d.daemonPID(), syscall.SIGKILL))
			d.contains(a.finish().Text(), "interrupted: ")
		},
		"daemon stopped": func(d *desk, _ agent, _ script, _ int) { d.run("daemon", "stop") },
		"window closed": func(d *desk, a agent, f script, _ int) {
			f.Stop()
			d.contains(a.finish().Text(), "not_found: ")
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			d := newDesk(t)
			f, user, a := d.fixture(), d.probe(), d.agent()
			from := testbed.Middle(f.where("canvas"))
			id := a.begin("drag", args{"from": xy(from), "to": xy(from.Add(image.Pt(200, 0))), "modifiers": "shift", "duration_ms": 29000})
			user.becomes("held()", 2)
			cut(d, a, f, id)
			user.becomes("held()", 0)
		})
	}
}

func TestAKilledCommandOrDaemonLeavesTheKeyboardAsItWas(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	f, user := d.fixture(), d.probe()
	user.do(fmt.Sprintf("key(%[1]d, True), key(%[1]d, False)", keyCapsLock))
	keymap := d.keymap()
	f.do("key_delay.insert(0, 0.005)")
	for _, victim := range []func(*testbed.Process) int{
		func(command *testbed.Process) int { return command.Process.Pid },
		func(*testbed.Process) int { return d.daemonPID() },
	} {
		f.do("keys.clear()")
		command := d.start(binary, "type", han(2500))
		user.becomes("locks()[1]", 0)
		d.must(syscall.Kill(victim(command), syscall.SIGKILL))
		user.becomes("[held(), locks()[1]]", []int{0, lockMask})
		eventually(d, "the keymap is as before", func() bool { return d.keymap() == keymap }, true)
		f.is("len(keys) < 2500", true)
	}
}

func TestHeldInputEndsWithItsClientItsDaemonOrThirtySeconds(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	user := d.probe()
	hold := func(a agent) {
		a.call("key", args{"keys": "shift", "op": "down", "after": "none"})
		a.call("pointer", args{"op": "down", "x": 5, "y": 5, "after": "none"})
		user.is("held()", 2)
	}
	a := d.agent()
	hold(a)
	d.must(syscall.Kill(d.daemonPID(), syscall.SIGKILL))
	user.becomes("held()", 0)
	hold(a)
	a.In.Close()
	user.becomes("held()", 0)

	d.run("key", "ctrl", "--op", "down", "--after", "none")
	time.Sleep(20 * time.Second)
	user.is("held()", 1)
	time.Sleep(8 * time.Second)
	user.becomes("held()", 0)
}

func TestBadInputGetsACodeAndSendsNothing(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	f, user, a := d.fixture(), d.probe(), d.agent()
	at := ask[[]int](user, "pointer()")
	canvas := xy(testbed.Middle(f.where("canvas")))
	for _, bad := range []struct {
		code, tool string
		arguments  args
		names      string
	}{
		{"out_of_bounds", "click", args{"x": 1280, "y": 5}, "1280x720"},
		{"out_of_bounds", "click", args{"x": -1, "y": 5}, "-1,5"},
		{"out_of_bounds", "click", args{"x": 1200, "y": 700, "target": "fixture"}, "not inside"},
		{"out_of_bounds", "drag", args{"from": canvas, "to": "9000,1"}, "9000,1"},
		{"out_of_bounds", "zoom", args{"x": 2000, "y": 0, "width": 5, "height": 5}, "2000,0"},
		{"invalid_argument", "drag", args{"from": canvas, "to": "1,1", "text": "ctrl"}, `"text"`},
		{"invalid_argument", "key", args{"keys": "a ctrl+banana"}, "banana"},
		{"invalid_argument", "click", f.at("flip", args{"modifiers": "q"}), `"q"`},
		{"invalid_argument", "type", args{"text": "a\x1bb"}, "U+001B"},
		{"invalid_argument", "window", args{"op": "minimize", "x": 4}, "x"},
		{"too_large", "type", args{"text": strings.Repeat("a", 100_001)}, "100000"},
		{"too_large", "click", f.at("flip", args{"hold_ms": 1e9}), "hold_ms"},
		{"too_large", "wait", args{"ms": 1e300}, "ms"},
		{"too_large", "key", args{"keys": "a", "repeat": 1e6}, "repeat"},
		{"not_found", "type", args{"text": "a", "target": "w999"}, "w999"},
	} {
		d.contains(a.fails(bad.code, bad.tool, bad.arguments), bad.names)
	}
	f.is("log + keys + pointer", []string{})
	user.is("pointer() + [held()]", append(at, 0))
}

func TestTextForAClosedTargetDoesNotFallThroughToTheUsersWindow(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	mine, f, a := d.fixture("--name", "mine"), d.fixture(), d.agent()
	a.call("type", args{"text": "a", "after": "none"})
	f.Stop()
	mine.becomes("window.is_active()", true)
	a.fails("not_found", "type", args{"text": "secret"})
	mine.is("keys", []string{})
}
