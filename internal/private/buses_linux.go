package private

import (
	"context"

	"github.com/godbus/dbus/v5"

	"github.com/dextra-mcp/dextra/internal/fault"
)

const accessibilityService = "org.a11y.Bus"

func (f folder) busAddress() string {
	return "unix:path=" + dbus.EscapeBusAddressValue(f.runtimeDir()+"/bus")
}

// checkLength makes sure that the longest socket path fits libdbus's limit, which is below the kernel's.
func (f folder) checkLength() error {
	const limit = 99
	if excess := len(f.runtimeDir()+"/at-spi/bus_9999") - limit; excess > 0 {
		return fault.New(fault.InvalidArgument, "the path %s is %d bytes too long to hold sockets. Choose a shorter name.", f, excess)
	}
	return nil
}

func (d *Desktop) startBuses(ctx context.Context, programs programs) error {
	bus := d.command(programs.bus, "--session", "--nofork", "--nopidfile", "--address="+d.folder.busAddress(), "--print-address=3")
	if err := d.startVitalServer(ctx, bus); err != nil {
		return err
	}
	// Bus activation would give the launcher the user's real settings: it would read
	// their screen reader switch, and save ours. dbus-broker would need systemd.
	launcher := d.command(programs.accessibility, "--launch-immediately")
	launcher.Env = append(launcher.Env, "GSETTINGS_BACKEND=memory", "ATSPI_DBUS_IMPLEMENTATION=dbus-daemon")
	_, err := d.startServer(ctx, launcher, d.enableAccessibility)
	return err
}

func (d *Desktop) enableAccessibility(ctx context.Context) error {
	bus, err := dbus.Connect(d.folder.busAddress(), dbus.WithContext(ctx))
	if err != nil {
		return err
	}
	defer bus.Close()
	if err := awaitName(ctx, bus, accessibilityService); err != nil {
		return err
	}
	launcher := bus.Object(accessibilityService, "/org/a11y/bus")
	if err := launcher.CallWithContext(ctx, accessibilityService+".GetAddress", dbus.FlagNoAutoStart).Err; err != nil {
		return err
	}
	return launcher.CallWithContext(ctx, "org.freedesktop.DBus.Properties.Set", dbus.FlagNoAutoStart,
		"org.a11y.Status", "IsEnabled", dbus.MakeVariant(true)).Err
}

func awaitName(ctx context.Context, bus *dbus.Conn, name string) error {
	changes := make(chan *dbus.Signal, 4)
	bus.Signal(changes)
	err := bus.AddMatchSignalContext(ctx, dbus.WithMatchMember("NameOwnerChanged"), dbus.WithMatchArg(0, name))
	for err == nil {
		var owned bool
		if err = bus.BusObject().CallWithContext(ctx, "org.freedesktop.DBus.NameHasOwner", 0, name).Store(&owned); owned {
			break
		}
		// The channel closes with the connection, which ends with the context.
		if err == nil {
			<-changes
		}
	}
	return err
}
