//go:build linux

package atspi

import (
	"context"
	"errors"
	"time"

	"github.com/godbus/dbus/v5"
)

// begin makes a call that may open a modal dialog, and returns once the app has taken it. Some apps
// answer such a call only when the dialog closes, so an answer to a later one serves in its place.
func (o *object) begin(ctx context.Context, method string, args ...any) (accepted bool, err error) {
	const patience = 50 * time.Millisecond
	conn, err := o.app.actionConnection(ctx)
	if err != nil {
		return false, err
	}
	pending, cancel := context.WithCancel(context.Background())
	own := conn.Object(o.app.name, o.path).GoWithContext(pending, method, dbus.FlagNoAutoStart, nil, args...)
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
	// An app that quits on the action sends no answer.
	refusal, refused := errors.AsType[dbus.Error](own.Err)
	done, says := first[bool](own.Body)
	return (done || !says) && (!refused || refusal.Name == "org.freedesktop.DBus.Error.NoReply"), nil
}
