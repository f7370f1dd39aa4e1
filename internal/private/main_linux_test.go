package private

import (
	"context"
	"fmt"
	"image"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/dextra-mcp/dextra/internal/paths"
	"github.com/dextra-mcp/dextra/internal/xauth"
)

// TestMain lets the test binary play the other processes: BINARY ROLE ROOT ARGS...
func TestMain(m *testing.M) {
	if len(os.Args) > 2 && !strings.HasPrefix(os.Args[1], "-") {
		paths.Isolate(os.Args[2])
		if err := play(context.Background(), os.Args[1], os.Args[3:]); err != nil {
			fmt.Fprintln(os.Stderr, err)
			os.Exit(1)
		}
		return
	}
	root, err := os.MkdirTemp("/tmp", "private")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(root)
	paths.Isolate(root)
	m.Run()
}

func play(ctx context.Context, role string, args []string) error {
	switch role {
	case "run":
		code, err := Run(ctx, options(args[0]), as("serve"), exec.Command(args[1], args[2:]...))
		if err == nil {
			os.Exit(code)
		}
		return err
	case "own":
		_, err := Start(ctx, options(args[0]))
		if err == nil {
			time.Sleep(time.Hour)
		}
		return err
	}
	return Serve(ctx)
}

func as(role string, args ...string) []string {
	binary, _ := os.Executable()
	return append([]string{binary, role, paths.System("")}, args...)
}

func options(name string) Options {
	return Options{Name: name, Size: image.Pt(640, 480), Env: []string{
		"HOME=" + paths.System(""), "PATH=" + os.Getenv("PATH"), "API_KEY=secret", "WAYLAND_DISPLAY=wayland-0",
	}}
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func eventually(t *testing.T, what string, condition func() bool) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	for !condition() {
		if pause(ctx, pollInterval) != nil {
			t.Fatal("gave up waiting for ", what)
		}
	}
}

func startRole(t *testing.T, role string, args ...string) (*exec.Cmd, Info) {
	argv := as(role, args...)
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Stderr = os.Stderr
	check(t, cmd.Start())
	t.Cleanup(func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	})
	var info Info
	eventually(t, "the desktop", func() (ok bool) { info, ok = Lookup(args[0]); return ok })
	return cmd, info
}

func ensure(t *testing.T, name string) Info {
	info, _, err := Ensure(t.Context(), options(name), as("serve"))
	check(t, err)
	t.Cleanup(func() { _ = Stop(context.Background(), name) })
	return info
}

// stubbornScript leaves an orphan in a session of its own that ignores SIGTERM, and writes its pid to the file $0.
const stubbornScript = `(setsid sh -c 'trap "" TERM; echo $$ >"$0"; exec sleep 600' "$0" >/dev/null 2>&1 &)`

func awaitProcess(t *testing.T, pidFile string) (found process) {
	eventually(t, pidFile, func() (ok bool) {
		text, _ := os.ReadFile(pidFile)
		pid, _ := strconv.Atoi(strings.TrimSpace(string(text)))
		found, ok = readProcess(pid)
		return ok
	})
	return found
}

func descendants(ancestor int) (found []process) {
	all := readProcesses()
	for queue := []int{ancestor}; len(queue) > 0; queue = queue[1:] {
		for _, p := range all {
			if p.parent == queue[0] {
				found, queue = append(found, p), append(queue, p.pid)
			}
		}
	}
	return found
}

// remains names the first thing that is left of a desktop, if any.
func remains(info Info, processes []process) string {
	for _, p := range processes {
		if p.running() {
			return fmt.Sprint("process ", p.pid)
		}
	}
	display, _ := xauth.ParseDisplay(info.Session.Display)
	folder, _ := folderOf(info.Name)
	for _, path := range []string{display.Socket(), string(folder)} {
		if _, err := os.Lstat(path); err == nil {
			return path
		}
	}
	return ""
}

func checkGone(t *testing.T, info Info, processes []process) {
	t.Helper()
	if left := remains(info, processes); left != "" {
		t.Error(left, " outlived the desktop")
	}
}
