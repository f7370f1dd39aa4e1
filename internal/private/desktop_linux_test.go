package private

import (
	"context"
	"image"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"github.com/dextra-mcp/dextra/internal/fault"
	"github.com/dextra-mcp/dextra/internal/session"
	"github.com/dextra-mcp/dextra/internal/xauth"
)

func TestStartGivesAWorkingDesktop(t *testing.T) {
	desktop, err := Start(t.Context(), options(""))
	check(t, err)
	defer func() { check(t, desktop.Stop()) }()
	s := desktop.Session()

	const status = "dbus-send --print-reply=literal --dest=org.a11y.Bus /org/a11y/bus org.freedesktop.DBus.Properties.Get string:org.a11y.Status string:"
	for script, want := range map[string]string{
		"xprop -root _NET_NUMBER_OF_DESKTOPS": "= 4",
		"xprop -root _NET_DESKTOP_GEOMETRY":   "640, 480",
		"xprop -root AT_SPI_BUS":              desktop.folder.runtimeDir(),
		status + "IsEnabled":                  "true",
		status + "ScreenReaderEnabled":        "false",
		`echo "<$API_KEY$WAYLAND_DISPLAY>"`:   "<>",
	} {
		cmd := exec.Command("sh", "-c", script)
		cmd.Env = s.Environ()
		if output, err := cmd.CombinedOutput(); err != nil || !strings.Contains(string(output), want) {
			t.Errorf("%s: got %q, %v", script, output, err)
		}
	}
	if xauth.Probe(t.Context(), s.Display, "") == nil {
		t.Error("the server let in a client without the cookie")
	}
	if found, err := session.Find(t.Context(), s.Environ(), nil); err != nil || found.Key != s.Key {
		t.Errorf("Find gave %+v, %v; want the key %s", found, err, s.Key)
	}
	if info, ok := ByDisplay("unix" + s.Display + ".0"); !ok || info.Name != s.Private || info.Detached {
		t.Errorf("ByDisplay gave %+v", info)
	}
	if _, err := Start(t.Context(), options(s.Private)); !fault.Is(err, fault.InvalidArgument) {
		t.Errorf("a second desktop of the same name: %v", err)
	}
}

func TestStopEndsTrackedSessionsOnly(t *testing.T) {
	desktop, err := Start(t.Context(), options("tracked"))
	check(t, err)
	defer func() { check(t, desktop.Stop()) }()
	servers := desktop.family.census()

	pidFile := t.TempDir() + "/pid"
	leader := exec.Command("sh", "-c", `sleep 600 & echo $! >"$0"`, pidFile)
	leader.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	check(t, leader.Start())
	desktop.Track(leader.Process.Pid)
	check(t, leader.Wait())
	orphan := awaitProcess(t, pidFile)

	bystander := exec.CommandContext(t.Context(), "sleep", "600")
	bystander.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	check(t, bystander.Start())
	spared, _ := readProcess(bystander.Process.Pid)
	// As if a tracked process had once had the bystander's pid.
	desktop.family.mu.Lock()
	desktop.family.sessions[spared.pid], desktop.family.members[spared.pid] = true, spared.born-1
	desktop.family.mu.Unlock()

	check(t, Stop(t.Context(), "tracked"))
	checkGone(t, desktop.info, append(servers, orphan))
	if !spared.running() {
		t.Error("a process with a reused pid was ended")
	}
}

func TestFailedStartsLeaveNothing(t *testing.T) {
	broken := t.TempDir()
	check(t, os.WriteFile(broken+"/openbox", []byte("#!/bin/sh\necho no theme; exit 1\n"), 0o700))
	withPath := func(path string) Options {
		o := options("failed")
		o.Env = append(o.Env, "PATH="+path)
		return o
	}
	for want, o := range map[string]Options{
		"invalid_argument: \"../up\"":             {Name: "../up"},
		"invalid_argument: a desktop cannot be 0": {Size: image.Pt(0, 600)},
		"apt install xvfb dbus openbox":           withPath("/nowhere"),
		"no theme":                                withPath(broken + ":" + os.Getenv("PATH")),
	} {
		_, err := Start(t.Context(), o)
		_, _, detachedErr := Ensure(t.Context(), o, as("serve"))
		for _, err := range []error{err, detachedErr} {
			if err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v, want %q", err, want)
			}
		}
	}
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Start(cancelled, options("failed")); !fault.Is(err, fault.Cancelled) {
		t.Errorf("a cancelled start: %v", err)
	}
	folder, _ := folderOf("failed")
	if _, err := os.Stat(string(folder)); err == nil {
		t.Error("the folder was left")
	}
}

func BenchmarkStart(b *testing.B) {
	fullSize := options("")
	fullSize.Size = image.Point{}
	for b.Loop() {
		desktop, err := Start(b.Context(), fullSize)
		check(b, err)
		b.StopTimer()
		check(b, desktop.Stop())
		b.StartTimer()
	}
}
