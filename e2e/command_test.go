//go:build linux

package e2e

import (
	"debug/elf"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"
)

func (d *desk) pictureOf(output string) image.Image {
	d.Helper()
	lines := strings.Split(strings.TrimSpace(output), "\n")
	file, err := os.Open(lines[len(lines)-1])
	d.must(err)
	defer file.Close()
	picture, _, err := image.Decode(file)
	d.must(err)
	return picture
}

func TestCommandsKeepTheirPictureFromCallToCall(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	f := d.fixture()
	click := func(p image.Point, more ...string) {
		d.run(append([]string{"click", "--x", strconv.Itoa(p.X), "--y", strconv.Itoa(p.Y), "--after", "none"}, more...)...)
	}
	ofWindow := d.pictureOf(d.run("screenshot", "--target", "fixture"))
	ofDisplay := d.pictureOf(d.run("screenshot", "--client", "other", "--max_width", "640"))
	click(d.find(ofWindow, magenta))
	click(d.find(ofDisplay, cyan), "--client", "other")
	d.run("daemon", "stop")
	click(d.find(ofWindow, yellow))
	f.becomes("log", []string{"key0", "key1", "key2"})

	var listed struct{ Result []struct{ ID, App string } }
	if d.decode(d.run("list", "--json"), &listed); len(listed.Result) != 1 || listed.Result[0].App != "fixture" {
		t.Errorf("list gave %+v", listed)
	}
	for want, words := range map[string][]string{
		"1 out_of_bounds":    {"click", "--x", "9000", "--y", "1"},
		"1 access_tier":      {"click", "--x", "9", "--y", "1", "--read-only"},
		"2 invalid_argument": {"click", "--colour", "red"},
	} {
		stdout, stderr, status := d.try(append([]string{binary}, words...)...)
		if got := fmt.Sprint(status, " ", stdout, stderr); !strings.HasPrefix(got, want+": ") {
			t.Errorf("%v gave %s", words, got)
		}
	}
}

func TestAFlagOutranksAVariableWhichOutranksTheFile(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.write(".config/dextra/config.toml", "picture = \"320x180\"\n", 0o600)
	d.contains(d.run("screenshot"), "320x180")
	d.env = append(d.env, "DEXTRA_PICTURE=640x360")
	d.contains(d.run("screenshot"), "640x360")
	d.contains(d.agent("--picture", "800x450").text("screenshot", nil), "800x450")
}

func TestAClientCarriesOnAfterTheDaemonRestartsOrDies(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	gone, a := d.fixture("--name", "gone"), d.agent("--label", "my agent")
	goneID := strings.Fields(a.text("list", nil))[0]
	gone.Stop()
	f := d.fixture()
	picture := a.see(args{"target": "fixture"})
	a.call("clipboard", args{"op": "write", "text": "kept"})
	d.contains(d.run("daemon", "status"), "my agent", "clipboard: true")
	listed, first := a.text("list", nil), d.daemonPID()

	d.run("daemon", "restart")
	a.call("click", point(d.find(picture, magenta), args{"after": "none"}))
	if alive(first) || d.exec("xclip", "-o", "-selection", "clipboard") != "kept" {
		t.Error("the old daemon runs, or the clipboard is lost")
	}
	second := d.daemonPID()
	d.must(syscall.Kill(second, syscall.SIGKILL))
	eventually(d, "the daemon", func() bool { return alive(second) }, false)
	d.contains(a.text("list", nil), listed)
	a.call("click", point(d.find(picture, cyan), args{"after": "none"}))
	f.becomes("log", []string{"key0", "key1"})
	d.fixture("--name", "new")
	a.fails("not_found", "screenshot", args{"target": goneID})

	d.run("daemon", "stop")
	if _, _, status := d.try(binary, "daemon", "status"); status != 3 {
		t.Errorf("status exited with %d", status)
	}
}

func TestAnotherBuildReplacesOnlyAnIdleDaemon(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	other := filepath.Join(d.home, "dextra")
	d.exec("cp", binary, other)
	a := d.agent()
	a.call("list", nil)
	first := d.daemonPID()
	if d.exec(other, "list"); d.daemonPID() != first {
		t.Error("a daemon in use was replaced")
	}
	a.In.Close()
	d.must(a.Wait())
	if d.exec(other, "list"); alive(first) && d.daemonPID() == first {
		t.Error("an idle daemon was kept")
	}
}

func TestTheDaemonIsOwnerOnlyAndKeepsNoneOfItsFirstClientsVariables(t *testing.T) {
	t.Parallel()
	d, _ := usersDesk(t, true)
	d.env = append(d.env, "API_TOKEN=secret")
	d.run("app", "xterm", "--args", `["-e", "env > variables; sleep 100"]`)
	eventually(d, "the app's variables", func() bool { return strings.Contains(d.read("variables"), "DISPLAY=") }, true)
	var status struct{ Socket string }
	d.decode(d.run("daemon", "status", "--json"), &status)
	info, err := os.Stat(status.Socket)
	if d.must(err); info.Mode().Perm() != 0o600 || strings.Contains(d.read("variables"), "secret") {
		t.Errorf("the socket's mode is %v, and the app got:\n%s", info.Mode(), d.read("variables"))
	}
}

func TestNothingOutlivesAPrivateDesktop(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	stubborn := d.write("stubborn", "#!/bin/sh\nsetsid -f sh -c 'trap \"\" TERM HUP; echo $$ > escaped; exec sleep 1000'\nexec xterm\n", 0o700)
	d.run("app", stubborn)
	if _, _, status := d.stripped("HOME", "PATH", "DISPLAY").try("xprop", "-root"); status == 0 {
		t.Error("the desktop admits a client with no cookie")
	}
	escaped, _ := strconv.Atoi(strings.TrimSpace(d.read("escaped")))
	daemon := d.daemonPID()
	if !alive(escaped) {
		t.Fatal("the child never ran")
	}
	d.run("desktop", "stop", d.name)
	if _, err := os.Stat(d.variable("XAUTHORITY")); alive(escaped) || alive(daemon) || err == nil {
		t.Errorf("left behind: child %v, daemon %v, cookie %v", alive(escaped), alive(daemon), err == nil)
	}
}

func TestDesktopRunGivesACommandItsOwnDesktop(t *testing.T) {
	t.Parallel()
	d := nowhere(t)
	stdout, stderr, status := d.try(binary, "desktop", "run", "--size", "800x600", "--", "sh", "-c", `"$0" app xterm && "$0" screenshot && "$0" daemon status && exit 7`, binary)
	if d.contains(stdout+stderr, "app=", "xterm", "800x600"); status != 7 {
		t.Errorf("it exited with %d", status)
	}
	if daemon, _ := strconv.Atoi(regexp.MustCompile(`pid (\d+)`).FindStringSubmatch(stdout)[1]); alive(daemon) {
		t.Error("the daemon outlived it")
	}
}

func TestDoctorTriesEveryAbilityAndDisturbsNothing(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	f, user := d.fixture(), d.probe()
	before := ask[[]int](user, "pointer()")
	var report struct {
		OK     bool
		Checks []struct{ Ability, Backend, Reason string }
	}
	d.decode(d.run("doctor", "--json"), &report)
	if d.contains(fmt.Sprint(report), "{capture MIT-SHM the", "{pointer XTEST", "{windows EWMH", "Openbox", "{clipboard", "{daemon"); !report.OK {
		t.Errorf("%+v", report)
	}
	user.is("pointer() + [held()]", append(before, 0))
	f.is("log + keys", []string{})
}

func TestTheBinaryNeedsNoLibraryAndExplainsWhatIsMissing(t *testing.T) {
	d := nowhere(t)
	d.env = []string{"HOME=" + d.home, "PATH=/nowhere"}
	report, _, status := d.try(binary, "doctor")
	if d.contains(report, "FAIL  desktop", "Xvfb", "fix:"); status != 1 {
		t.Errorf("doctor exited with %d", status)
	}
	d.contains(d.agent().fails("backend_missing", "screenshot", nil), "Xvfb")
	program, err := elf.Open(binary)
	d.must(err)
	defer program.Close()
	if libraries, _ := program.ImportedLibraries(); len(libraries) > 0 && os.Getenv("DEXTRA_TEST_RACE") == "" {
		t.Errorf("it needs %v", libraries)
	}
}
