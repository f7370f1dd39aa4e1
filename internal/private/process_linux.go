package private

import (
	"bytes"
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"strings"
	"syscall"
)

// process is what /proc/PID/stat says of a process.
type process struct {
	pid, parent, session int
	// born is the start time in clock ticks. It tells apart processes that had the same pid.
	born uint64
	// dead is true for a zombie whose threads have all ended.
	dead bool
}

func readProcess(pid int) (process, bool) {
	stat, err := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat")
	if err != nil {
		return process{}, false
	}
	// The second field is the program's name, which may hold spaces and brackets.
	fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
	const state, parent, session, threads, startTime = 0, 1, 3, 17, 19
	if len(fields) <= startTime {
		return process{}, false
	}
	p := process{pid: pid, dead: fields[state] == "X" || (fields[state] == "Z" && fields[threads] == "1")}
	p.parent, _ = strconv.Atoi(fields[parent])
	p.session, _ = strconv.Atoi(fields[session])
	p.born, _ = strconv.ParseUint(fields[startTime], 10, 64)
	return p, true
}

func readProcesses() []process {
	var all []process
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		if pid, err := strconv.Atoi(entry.Name()); err == nil {
			if p, ok := readProcess(pid); ok {
				all = append(all, p)
			}
		}
	}
	return all
}

func (p process) running() bool {
	now, ok := readProcess(p.pid)
	return ok && now.born == p.born && !now.dead
}

// signal takes a pidfd before it checks who the process is, so a reused pid is never hit.
func (p process) signal(signal syscall.Signal) {
	handle, err := os.FindProcess(p.pid)
	if err != nil {
		return
	}
	if p.running() {
		_ = handle.Signal(signal)
	}
	_ = handle.Release()
}

// startBound starts a command that gets SIGTERM if this process dies. The channel
// closes when the command has ended and been waited for.
func startBound(cmd *exec.Cmd) (exited <-chan struct{}, err error) {
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = &syscall.SysProcAttr{}
	}
	cmd.SysProcAttr.Pdeathsig = syscall.SIGTERM
	started, done := make(chan error), make(chan struct{})
	go func() {
		// The kernel sends the signal when the starting thread ends, so keep that thread.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		defer close(done)
		err := cmd.Start()
		started <- err
		if err == nil {
			_ = cmd.Wait()
		}
	}()
	return done, <-started
}
