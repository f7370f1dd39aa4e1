//go:build !linux

package daemon

import (
	"net"
	"syscall"
)

// isOwnUser refuses every peer: no daemon runs on a system that has no back end.
func isOwnUser(net.Conn) bool { return false }

func detached() *syscall.SysProcAttr { return nil }
