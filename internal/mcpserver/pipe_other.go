//go:build !linux

package mcpserver

import "io"

func widenPipe(io.Writer) {}
