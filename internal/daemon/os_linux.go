package daemon

import (
	"net"
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

// isOwnUser reports whether the other end of a socket runs as this user.
func isOwnUser(conn net.Conn) bool {
	raw, err := conn.(*net.UnixConn).SyscallConn()
	if err != nil {
		return false
	}
	own := false
	_ = raw.Control(func(fd uintptr) {
		peer, err := unix.GetsockoptUcred(int(fd), unix.SOL_SOCKET, unix.SO_PEERCRED)
		own = err == nil && int(peer.Uid) == os.Getuid()
	})
	return own
}

// detached keeps a daemon out of reach of the signals that end its first client.
func detached() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }
