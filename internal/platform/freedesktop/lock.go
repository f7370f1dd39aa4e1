//go:build linux

package freedesktop

import (
	"context"
	"strings"
	"time"

	"github.com/godbus/dbus/v5"
)

const lockLimit = 300 * time.Millisecond

// screenSavers each serve an interface of their own name, at the path that spells it.
var screenSavers = []string{"org.freedesktop.ScreenSaver", "org.gnome.ScreenSaver", "org.cinnamon.ScreenSaver", "org.mate.ScreenSaver", "org.xfce.ScreenSaver"}

// Lock is platform.Lock over the session bus at this address.
type Lock string

// Locked implements platform.Lock.
func (l Lock) Locked(ctx context.Context) bool {
	// The context's end closes the connection, which ends any wait on it.
	ctx, cancel := context.WithTimeout(ctx, lockLimit)
	defer cancel()
	bus, err := dbus.Connect(string(l), dbus.WithContext(ctx))
	if err != nil {
		return false
	}
	for _, name := range screenSavers {
		var active bool
		saver := bus.Object(name, dbus.ObjectPath("/"+strings.ReplaceAll(name, ".", "/")))
		if saver.CallWithContext(ctx, name+".GetActive", dbus.FlagNoAutoStart).Store(&active) == nil && active {
			return true
		}
	}
	return false
}
