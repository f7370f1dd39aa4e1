package session

import (
	"context"
	"os"
	"strings"
	"time"

	"github.com/godbus/dbus/v5"

	"github.com/dextra-mcp/dextra/internal/paths"
)

const busTimeout = time.Second

// login is one of the user's graphical logind sessions.
type login struct {
	wayland bool
	// display may be empty even for X11: not every display manager reports it.
	display string
}

// graphicalLogins asks logind, and returns nothing where there is none.
func graphicalLogins(ctx context.Context) []login {
	ctx, cancel := context.WithTimeout(ctx, busTimeout)
	defer cancel()
	bus, err := dbus.Connect(busAddress(paths.System("/run/dbus/system_bus_socket")), dbus.WithContext(ctx))
	if err != nil {
		return nil
	}
	defer bus.Close()

	const logind = "org.freedesktop.login1"
	var sessions []struct {
		ID         string
		UID        uint32
		User, Seat string
		Path       dbus.ObjectPath
	}
	manager := bus.Object(logind, "/org/freedesktop/login1")
	if manager.CallWithContext(ctx, logind+".Manager.ListSessions", dbus.FlagNoAutoStart).Store(&sessions) != nil {
		return nil
	}
	var logins []login
	for _, session := range sessions {
		if int(session.UID) != os.Getuid() {
			continue
		}
		var properties map[string]any
		err := bus.Object(logind, session.Path).
			CallWithContext(ctx, "org.freedesktop.DBus.Properties.GetAll", dbus.FlagNoAutoStart, logind+".Session").
			Store(&properties)
		text := func(name string) string { value, _ := properties[name].(string); return value }
		if err != nil || text("State") == "closing" || !strings.HasPrefix(text("Class"), "user") {
			continue
		}
		if kind := text("Type"); kind == "x11" || kind == "wayland" {
			logins = append(logins, login{wayland: kind == "wayland", display: text("Display")})
		}
	}
	return logins
}

// managerEnv returns the environment that the systemd user manager gives its services, or nothing.
func managerEnv(ctx context.Context, address string) []string {
	// Other transports could block while connecting.
	address, _, _ = strings.Cut(address, ";")
	if !strings.HasPrefix(address, "unix:") {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, busTimeout)
	defer cancel()
	bus, err := dbus.Connect(address, dbus.WithContext(ctx))
	if err != nil {
		return nil
	}
	defer bus.Close()

	const systemd = "org.freedesktop.systemd1"
	var env []string
	err = bus.Object(systemd, "/org/freedesktop/systemd1").
		CallWithContext(ctx, "org.freedesktop.DBus.Properties.Get", dbus.FlagNoAutoStart, systemd+".Manager", "Environment").
		Store(&env)
	if err != nil {
		return nil
	}
	return env
}
