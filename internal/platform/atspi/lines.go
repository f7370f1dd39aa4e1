//go:build linux

package atspi

import (
	"context"
	"net"
	"os/exec"
	"slices"
	"syscall"

	"github.com/godbus/dbus/v5"

	"github.com/dextra-mcp/dextra/internal/fault"
)

// idleLines is how many connections take turns, so that one rests for a while even if its call blocks without a window.
const idleLines = 4

// line is a connection to an app's own socket that carries only actions.
//
// The ATK bridge runs a modal dialog inside the call that opened it. If meanwhile another message
// arrives on that connection, or it closes, the next key press deadlocks the app. Nothing says when
// the call has ended, so a line counts as inside it while the app has a window that it lacked before.
type line struct {
	conn   *dbus.Conn
	socket *net.UnixConn
	before []dbus.ObjectPath // the app's windows at its last call
	// release closes the socket of a line that has been set aside.
	release func() error
}

// lines is guarded by its app's lock.
type lines struct {
	idle, kept []*line           // the last idle one carried the latest action
	listed     []dbus.ObjectPath // the app's windows
}

func (l *line) mayBeInside(windows []dbus.ObjectPath) bool {
	return slices.ContainsFunc(windows, func(w dbus.ObjectPath) bool { return !slices.Contains(l.before, w) })
}

// actionConnection returns a connection that no read depends on, or the bus if the app has no socket of its own.
func (a *app) actionConnection(ctx context.Context) (*dbus.Conn, error) {
	var address string
	if a.locked(func() { address = a.address }); address == "" {
		return a.bus.conn, nil
	}
	if err := a.listWindows(ctx); err != nil {
		return nil, err
	}
	l := &line{}
	a.locked(func() {
		if len(a.idle) >= idleLines {
			l, a.idle = a.idle[0], a.idle[1:]
		}
	})
	if l.conn == nil || !l.conn.Connected() {
		var err error
		if l.conn, l.socket, err = dial(ctx, address); err != nil {
			return nil, fault.New(fault.NotResponding, "the app takes no new connection, so nothing was sent: %v.", err)
		}
	}
	a.locked(func() { l.before, a.idle = a.listed, append(a.idle, l) })
	return l.conn, nil
}

func (a *app) listWindows(ctx context.Context) error {
	_, err := run(ctx, func(c *calls) { ask(c, a.root(), accessible+"GetChildren", a.noteWindows) })
	return err
}

// noteWindows takes the children of the app's root. It sets aside the latest line if its call may have opened one.
func (a *app) noteWindows(references [][]any) {
	windows := make([]dbus.ObjectPath, len(references))
	for i, fields := range references {
		_, windows[i], _ = reference(fields)
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	a.listed = windows
	a.kept = slices.DeleteFunc(a.kept, func(l *line) bool {
		ended := !l.mayBeInside(windows)
		if ended {
			_ = l.release()
		}
		return ended
	})
	if last := len(a.idle) - 1; last >= 0 && a.idle[last].mayBeInside(windows) {
		l := a.idle[last]
		a.idle, a.kept = a.idle[:last], append(a.kept, l)
		l.keepOpen()
		// The new windows are accounted for.
		for _, other := range a.idle {
			other.before = windows
		}
	}
}

// keepOpen hands the socket to a shell that only waits for the app to end, so that it outlives this process.
// If that fails, the socket stays open for as long as this process runs.
func (l *line) keepOpen() {
	file, err := l.socket.File()
	if l.release = l.conn.Close; err != nil {
		return
	}
	l.conn.Close()
	shell := exec.Command("/bin/sh", "-c", "while read -r _; do :; done")
	shell.Stdin, shell.Dir, shell.Env, shell.SysProcAttr = file, "/", []string{}, &syscall.SysProcAttr{Setsid: true}
	if syscall.SetNonblock(int(file.Fd()), false) != nil || shell.Start() != nil {
		l.release = file.Close
		return
	}
	file.Close()
	l.release = shell.Process.Kill
	go shell.Wait() //nolint:errcheck // it only reaps
}
