//go:build linux

package atspi

import (
	"context"
	"errors"
	"time"

	"github.com/godbus/dbus/v5"
)

// begin makes a call that may open a modal dialog, and returns once the app has taken it. Apps answer such
// a call only when the dialog closes, or, with the ATK bridge, answer nothing more on that connection
// until then. So it goes over a spare connection, and an answer to any later call serves in its place.
func (o *object) begin(ctx context.Context, method string, args ...any) (accepted bool, err error) {
	const patience = 50 * time.Millisecond
	conn, release := o.app.takeSpare(ctx)
	pending, cancel := context.WithTimeout(context.Background(), silenceLimit)
	own := conn.Object(o.app.name, o.path).GoWithContext(pending, method, dbus.FlagNoAutoStart, nil, args...)
	later := conn.Object(o.app.name, rootPath).GoWithContext(pending, accessible+"GetState", dbus.FlagNoAutoStart, nil)
	free := make(chan struct{})
	go func() {
		release(!errors.Is((<-later.Done).Err, context.DeadlineExceeded))
		close(free)
	}()
	// The answer may still be on its way, and a frozen app must not keep the call tracked.
	time.AfterFunc(silenceLimit, cancel)

	select {
	case <-own.Done:
	case <-ctx.Done():
		return false, ctx.Err()
	case <-time.After(patience):
		if _, err := run(ctx, func(c *calls) { c.readState(o.app.root(), func(bool) {}) }); err != nil {
			return false, err
		}
		select {
		case <-own.Done:
		case <-time.After(patience / 10):
			return true, nil
		}
	}
	select {
	case <-free: // the next call can have the same connection
	case <-time.After(patience / 25):
	}
	// An app that quits on the action sends no answer.
	refusal, refused := errors.AsType[dbus.Error](own.Err)
	done, says := first[bool](own.Body)
	return (done || !says) && (!refused || refusal.Name == "org.freedesktop.DBus.Error.NoReply"), nil
}

// takeSpare returns a connection that no read depends on, if the app has a socket of its own.
// release says whether the app still answers on it.
func (a *app) takeSpare(ctx context.Context) (conn *dbus.Conn, release func(answers bool)) {
	var address string
	a.locked(func() { conn, address, a.spare = a.spare, a.address, nil })
	if conn == nil && address != "" {
		conn, _ = dial(ctx, address) // the call then reports what is wrong
	}
	if conn == nil {
		return a.bus.conn, func(bool) {}
	}
	return conn, func(answers bool) {
		a.locked(func() {
			if answers && a.spare == nil && a.direct.Connected() {
				a.spare, conn = conn, nil
			}
		})
		if conn != nil {
			conn.Close()
		}
	}
}
