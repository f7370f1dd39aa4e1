package private

// hostVariables would lead an app back to the user's desktop, or hide it from the accessibility bus.
var hostVariables = []string{
	"WAYLAND_DISPLAY", "WAYLAND_SOCKET", "SWAYSOCK", "I3SOCK", "HYPRLAND_INSTANCE_SIGNATURE", "NIRI_SOCKET",
	"GDK_BACKEND", "QT_QPA_PLATFORM", "SDL_VIDEODRIVER", "SDL_VIDEO_DRIVER", "CLUTTER_BACKEND",
	"MOZ_ENABLE_WAYLAND", "ELECTRON_OZONE_PLATFORM_HINT", "NIXOS_OZONE_WL",
	"SESSION_MANAGER", "DESKTOP_SESSION", "XDG_CURRENT_DESKTOP", "XDG_SESSION_DESKTOP", "KDE_FULL_SESSION",
	"DESKTOP_STARTUP_ID", "XDG_ACTIVATION_TOKEN", "WINDOWID", "GNOME_TERMINAL_SERVICE", "GNOME_TERMINAL_SCREEN",
	"DBUS_STARTER_ADDRESS", "DBUS_STARTER_BUS_TYPE", "DBUS_SESSION_BUS_PID", "GTK_USE_PORTAL",
	"XMODIFIERS", "GTK_IM_MODULE", "QT_IM_MODULE", "IBUS_ADDRESS",
	"AT_SPI_BUS_ADDRESS", "NO_AT_BRIDGE", "GTK_A11Y",
}

func desktopVars(display, authority string, folder folder) []string {
	vars := []string{
		"DISPLAY=" + display,
		"XAUTHORITY=" + authority,
		"DBUS_SESSION_BUS_ADDRESS=" + folder.busAddress(),
		"XDG_RUNTIME_DIR=" + folder.runtimeDir(),
		"XDG_SESSION_TYPE=x11",
		// A Chrome that some app starts would else hand its page to the one on the user's desktop.
		"CHROME_CONFIG_HOME=" + folder.runtimeDir(),
		// Chromium, Firefox and Qt read these at start, to decide whether to publish their elements.
		"ACCESSIBILITY_ENABLED=1", "GNOME_ACCESSIBILITY=1", "QT_LINUX_ACCESSIBILITY_ALWAYS_ON=1",
		// A mount in the runtime folder could outlast the desktop.
		"GVFS_DISABLE_FUSE=1",
	}
	for _, name := range hostVariables {
		vars = append(vars, name+"=")
	}
	return vars
}
