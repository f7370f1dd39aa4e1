package xauth

import (
	"strconv"
	"strings"

	"github.com/dextra-mcp/dextra/internal/fault"
)

// SocketDir is where X servers keep their sockets.
const SocketDir = "/tmp/.X11-unix"

// Display is a parsed display name.
type Display struct {
	// Host is empty for a display that is reached through a Unix socket.
	Host   string
	Number int
	Screen int
}

// ParseDisplay parses a name such as ":0", ":0.1", "unix:0" or "localhost:10.0".
func ParseDisplay(name string) (Display, error) {
	colon := strings.LastIndexByte(name, ':')
	numberText, screenText, hasScreen := strings.Cut(name[colon+1:], ".")
	if !hasScreen {
		screenText = "0"
	}
	number, numberErr := strconv.ParseUint(numberText, 10, 31)
	screen, screenErr := strconv.ParseUint(screenText, 10, 8)
	if colon < 0 || numberErr != nil || screenErr != nil {
		return Display{}, fault.New(fault.NoDesktop, "%q is not an X display name. Set DISPLAY to one such as :0.", name)
	}
	host := name[:colon]
	if host == "unix" || strings.HasPrefix(host, "unix/") || strings.HasSuffix(host, "/unix") {
		host = ""
	}
	host = strings.Trim(strings.TrimPrefix(host, "tcp/"), "[]")
	return Display{Host: host, Number: int(number), Screen: int(screen)}, nil
}

// String returns the name of the display's server, without the screen.
func (d Display) String() string { return d.Host + ":" + strconv.Itoa(d.Number) }

// Socket returns the path of a local display's socket.
func (d Display) Socket() string { return SocketDir + "/X" + strconv.Itoa(d.Number) }
