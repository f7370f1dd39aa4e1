package private

import (
	"fmt"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/dextra-mcp/dextra/internal/fault"
)

func TestRacingStartersShareOneDesktop(t *testing.T) {
	var starts atomic.Int32
	var keys [4]string
	var racers sync.WaitGroup
	for i := range keys {
		racers.Go(func() {
			info, started, err := Ensure(t.Context(), options("shared"), as("serve"))
			if err != nil {
				t.Error(err)
			}
			if keys[i] = info.Session.Key; started {
				starts.Add(1)
			}
		})
	}
	racers.Wait()
	info := ensure(t, "shared")
	if key := info.Session.Key; starts.Load() != 1 || keys != [4]string{key, key, key, key} || !info.Detached {
		t.Errorf("%d starts gave %q and %+v", starts.Load(), keys, info)
	}
}

func TestNothingOutlivesStop(t *testing.T) {
	info, dir := ensure(t, "busy"), t.TempDir()
	check(t, Spawn(t.Context(), "busy", []string{"sh", "-c", `echo "$PWD $DISPLAY $API_KEY."; ` + stubbornScript, dir + "/pid"}, dir+"/log"))
	stubborn := awaitProcess(t, dir+"/pid")
	if log, _ := os.ReadFile(dir + "/log"); string(log) != "/ "+info.Session.Display+" .\n" {
		t.Errorf("the log holds %q", log)
	}
	if err := Spawn(t.Context(), "busy", []string{dir + "/missing"}, dir+"/log"); !fault.Is(err, fault.LaunchFailed) {
		t.Errorf("spawning a missing program: %v", err)
	}
	supervisor, _ := readProcess(info.PID)
	processes := append(descendants(info.PID), stubborn, supervisor)
	check(t, Stop(t.Context(), "busy"))
	checkGone(t, info, processes)
	if err := Stop(t.Context(), "busy"); !fault.Is(err, fault.NotFound) {
		t.Errorf("a second Stop: %v", err)
	}
}

func TestSupervisorCleansUpUnasked(t *testing.T) {
	for _, victim := range []string{"Xvfb", "supervisor"} {
		info := ensure(t, victim)
		supervisor, _ := readProcess(info.PID)
		processes := append(descendants(info.PID), supervisor)
		for _, p := range processes {
			if name, _ := os.ReadFile(fmt.Sprintf("/proc/%d/comm", p.pid)); strings.TrimSpace(string(name)) == victim {
				p.signal(syscall.SIGKILL)
			}
		}
		if victim == "supervisor" {
			supervisor.signal(syscall.SIGTERM)
		}
		eventually(t, "the end of "+victim, func() bool { return remains(info, processes) == "" })
	}
}

func TestServersDieWithTheirOwner(t *testing.T) {
	_, inProcess := startRole(t, "own", "library")
	for _, info := range []Info{inProcess, ensure(t, "killed")} {
		owner, _ := readProcess(info.PID)
		processes := descendants(info.PID)
		owner.signal(syscall.SIGKILL)
		eventually(t, "the end of "+info.Name, func() bool {
			_, err := List()
			return err == nil && remains(info, processes) == ""
		})
	}
}

func TestEnsureReplacesAStaleFolder(t *testing.T) {
	folder, _ := folderOf("stale")
	check(t, os.Mkdir(string(folder), 0o700))
	check(t, folder.publish(Info{Name: "stale", PID: os.Getpid()}))
	if info := ensure(t, "stale"); info.PID == os.Getpid() {
		t.Errorf("got %+v", info)
	}
}

func TestRunPassesOnSignalsAndEndsLeftovers(t *testing.T) {
	pidFile := t.TempDir() + "/pid"
	runner, info := startRole(t, "run", "job", "sh", "-c",
		`trap "exit 7" TERM; xprop -root >/dev/null || exit; `+stubbornScript+`; sleep 600 & wait`, pidFile)
	stubborn := awaitProcess(t, pidFile)
	check(t, Spawn(t.Context(), "job", []string{"sleep", "600"}, os.DevNull))
	processes := append(descendants(runner.Process.Pid), stubborn)
	check(t, runner.Process.Signal(syscall.SIGTERM))
	if _ = runner.Wait(); runner.ProcessState.ExitCode() != 7 {
		t.Errorf("ended with %v", runner.ProcessState)
	}
	checkGone(t, info, processes)
}

func TestRunsDesktopEndsWhenItIsKilled(t *testing.T) {
	pidFile := t.TempDir() + "/pid"
	runner, info := startRole(t, "run", "doomed", "sh", "-c", `echo $$ >"$0"; exec sleep 600`, pidFile)
	processes := append(descendants(runner.Process.Pid), awaitProcess(t, pidFile))
	check(t, runner.Process.Kill())
	eventually(t, "the end of the desktop", func() bool { return remains(info, processes) == "" })
}
