package private

import (
	"cmp"
	"context"
	"os"
	"os/exec"
	"os/signal"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"github.com/dextra-mcp/dextra/internal/fault"
)

// Run runs cmd in the foreground on a fresh desktop, then stops the desktop and whatever cmd left
// behind. Streams and an environment that cmd does not set are those of this process. The exit code
// is that of a shell: 128 plus the number of a fatal signal.
//
// Run passes signals on and lets cmd decide what they mean, so the context bounds only the start.
// It makes this process a subreaper, and ends every child that the process starts meanwhile.
func Run(ctx context.Context, options Options, self []string, cmd *exec.Cmd) (exitCode int, err error) {
	if options, err = options.normalized(); err != nil {
		return 0, err
	}
	if cmd.Err != nil {
		return 0, cannotRun(cmd.Err)
	}
	family, err := newAdoptingFamily()
	if err != nil {
		return 0, err
	}
	supervisor, err := startSupervisor(ctx, assignment{Options: options, Tethered: true}, self)
	if err != nil {
		return 0, cmp.Or(family.end(), err)
	}
	signals := make(chan os.Signal, 8)
	for _, passed := range []os.Signal{syscall.SIGINT, syscall.SIGQUIT, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGUSR1, syscall.SIGUSR2} {
		// What nohup ignores, cmd must inherit as ignored.
		if !signal.Ignored(passed) {
			signal.Notify(signals, passed)
		}
	}
	defer signal.Stop(signals)

	cmd.Env = supervisor.info.Session.Apply(cmd.Environ())
	exitCode, err = runInForeground(cmd, family, signals)
	supervisor.end()
	leftovers := family.end()
	folder, _ := folderOf(options.Name)
	return exitCode, cmp.Or(err, leftovers, folder.sweep())
}

func runInForeground(cmd *exec.Cmd, family *family, signals <-chan os.Signal) (exitCode int, err error) {
	if cmd.Stdin == nil {
		cmd.Stdin = os.Stdin
	}
	if cmd.Stdout == nil {
		cmd.Stdout = os.Stdout
	}
	if cmd.Stderr == nil {
		cmd.Stderr = os.Stderr
	}
	// What cmd leaves behind may hold its pipes open.
	cmd.WaitDelay = cmp.Or(cmd.WaitDelay, time.Second)
	exited, err := startBound(cmd)
	if err != nil {
		return 0, cannotRun(err)
	}
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	go family.reapOrphans(ctx, cmd.Process.Pid)
	for {
		select {
		case received := <-signals:
			if !terminalDelivers(received) {
				_ = cmd.Process.Signal(received)
			}
		case <-exited:
			if cmd.ProcessState == nil {
				return 0, fault.New(fault.Internal, "the exit status of %s was lost. Run it again.", cmd.Path)
			}
			if status, ok := cmd.ProcessState.Sys().(syscall.WaitStatus); ok && status.Signaled() {
				return 128 + int(status.Signal()), nil
			}
			return cmd.ProcessState.ExitCode(), nil
		}
	}
}

// terminalDelivers reports whether a signal is taken to come from a key, in which case the whole
// foreground job has had it. Many programs skip their clean-up on a second Ctrl+C.
func terminalDelivers(received os.Signal) bool {
	if received != syscall.SIGINT && received != syscall.SIGQUIT {
		return false
	}
	terminal, err := os.Open("/dev/tty")
	if err != nil {
		return false
	}
	defer terminal.Close()
	foreground, err := unix.IoctlGetUint32(int(terminal.Fd()), unix.TIOCGPGRP)
	return err == nil && int(foreground) == unix.Getpgrp()
}

func cannotRun(err error) error {
	return fault.New(fault.LaunchFailed, "cannot run the command: %v. Check its name.", err)
}
