//go:build linux

package atspi

import (
	"bufio"
	"context"
	"fmt"
	"net"
	"strings"
	"sync"
	"time"

	"github.com/godbus/dbus/v5"
)

// socket buffers both ways, which saves most system calls of a pipeline. Writing never
// blocks, so that a frozen app cannot hold a caller past its deadline.
type socket struct {
	net.Conn
	reader *bufio.Reader

	mu       sync.Mutex
	unsent   []byte
	flushing bool
}

func (s *socket) Read(p []byte) (int, error) { return s.reader.Read(p) }

func (s *socket) Write(p []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.unsent = append(s.unsent, p...); !s.flushing {
		s.flushing = true
		go s.flush()
	}
	return len(p), nil
}

func (s *socket) flush() {
	for {
		s.mu.Lock()
		data := s.unsent
		s.unsent, s.flushing = nil, len(data) > 0
		if s.mu.Unlock(); len(data) == 0 {
			return
		}
		if _, err := s.Conn.Write(data); err != nil {
			s.Close() // the reader reports it
		}
	}
}

// dial connects to a D-Bus address on this machine, and authenticates. It takes no other
// transport, because an app chooses its own address.
func dial(ctx context.Context, addresses string, options ...dbus.ConnOption) (*dbus.Conn, *net.UnixConn, error) {
	path, err := socketPath(addresses)
	if err != nil {
		return nil, nil, err
	}
	raw, err := (&net.Dialer{Timeout: silenceLimit}).DialContext(ctx, "unix", path)
	if err != nil {
		return nil, nil, err
	}
	conn, err := dbus.NewConn(&socket{Conn: raw, reader: bufio.NewReaderSize(raw, 16<<10)}, options...)
	if err == nil {
		_ = raw.SetReadDeadline(time.Now().Add(silenceLimit))
		err = conn.Auth(nil)
		_ = raw.SetReadDeadline(time.Time{})
	}
	if err != nil {
		raw.Close()
		return nil, nil, err
	}
	return conn, raw.(*net.UnixConn), nil
}

// socketPath returns the first Unix socket in a list of addresses.
func socketPath(addresses string) (string, error) {
	for address := range strings.SplitSeq(addresses, ";") {
		pairs, ok := strings.CutPrefix(address, "unix:")
		if !ok {
			continue
		}
		for pair := range strings.SplitSeq(pairs, ",") {
			key, escaped, _ := strings.Cut(pair, "=")
			if prefix, ok := map[string]string{"path": "", "abstract": "@"}[key]; ok {
				path, err := dbus.UnescapeBusAddressValue(escaped)
				return prefix + path, err
			}
		}
	}
	return "", fmt.Errorf("%.80q names no local socket", addresses)
}

// dialBus is dial for a message bus.
func dialBus(ctx context.Context, address string, options ...dbus.ConnOption) (*dbus.Conn, error) {
	conn, _, err := dial(ctx, address, options...)
	if err != nil {
		return nil, err
	}
	defer time.AfterFunc(silenceLimit, func() { conn.Close() }).Stop()
	if err := conn.Hello(); err != nil {
		conn.Close()
		return nil, err
	}
	return conn, nil
}
