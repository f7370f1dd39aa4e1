package mcpserver

import (
	"io"
	"os"

	"golang.org/x/sys/unix"
)

// widenPipe lets a whole reply fit into the pipe or socket to the client, which saves a dozen switches between the two processes.
func widenPipe(out io.Writer) {
	const size = 1 << 20
	if file, ok := out.(*os.File); ok {
		_, _ = unix.FcntlInt(file.Fd(), unix.F_SETPIPE_SZ, size)
		_ = unix.SetsockoptInt(int(file.Fd()), unix.SOL_SOCKET, unix.SO_SNDBUF, size)
	}
}
