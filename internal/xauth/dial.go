package xauth

import (
	"context"
	"encoding/binary"
	"io"
	"net"
	"net/netip"
	"runtime"
	"strconv"
	"strings"
	"time"

	"github.com/dextra-mcp/dextra/internal/fault"
)

const (
	firstTCPPort = 6000
	timeout      = 3 * time.Second

	setupFailed  = 0
	setupSuccess = 1
)

// Link is a connection to an X server on which nothing has been sent yet.
type Link struct {
	net.Conn
	// Screen is the screen that the display's name asks for.
	Screen int
	// Hello is the little-endian connection setup request, with the cookie if there is one.
	Hello []byte
	// Local is true for a Unix socket.
	Local bool

	display string
}

// Dial connects to a display. The cookie file may be empty or missing.
func Dial(ctx context.Context, display, authorityFile string) (*Link, error) {
	parsed, err := ParseDisplay(display)
	if err != nil {
		return nil, err
	}
	conn, err := connect(ctx, parsed)
	if err != nil {
		return nil, fault.New(fault.NoDesktop,
			"no X server answers at %s (%v). Check DISPLAY, or use `--desktop private`.", display, err)
	}
	var server netip.Addr
	if tcp, ok := conn.RemoteAddr().(*net.TCPAddr); ok {
		server = tcp.AddrPort().Addr().Unmap()
	}
	cookie := chooseCookie(readFile(authorityFile), parsed.Number, server)
	return &Link{Conn: conn, Screen: parsed.Screen, Hello: setupRequest(cookie), Local: parsed.Host == "", display: display}, nil
}

// Probe checks that a display accepts us. A server that was started without
// -noreset resets afterwards if it has no other client.
func Probe(ctx context.Context, display, authorityFile string) error {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	link, err := Dial(ctx, display, authorityFile)
	if err != nil {
		return err
	}
	defer link.Close()
	defer context.AfterFunc(ctx, func() { link.Close() })()

	_, err = link.Handshake()
	return err
}

// Handshake sends Hello and returns the server's whole setup reply. The caller sets the deadline.
func (l *Link) Handshake() ([]byte, error) {
	const headerSize = 8
	reply := make([]byte, headerSize)
	_, err := l.Write(l.Hello)
	if err == nil {
		_, err = io.ReadFull(l, reply)
	}
	if err == nil {
		reply = append(reply, make([]byte, 4*int(binary.LittleEndian.Uint16(reply[6:])))...)
		_, err = io.ReadFull(l, reply[headerSize:])
	}
	if err != nil {
		return nil, fault.New(fault.NoDesktop, "the X server at %s did not answer. Check that the desktop is running.", l.display)
	}
	if reply[0] == setupSuccess {
		return reply, nil
	}
	reason := reply[headerSize:]
	if reply[0] == setupFailed {
		reason = reason[:min(len(reason), int(reply[1]))]
	}
	return nil, fault.New(fault.NoDesktop, "the X server at %s refused the connection: %q. Set XAUTHORITY to its cookie file.",
		l.display, strings.Trim(string(reason), "\x00\n "))
}

func connect(ctx context.Context, display Display) (net.Conn, error) {
	dialer := net.Dialer{Timeout: timeout}
	if display.Host != "" {
		return dialer.DialContext(ctx, "tcp", net.JoinHostPort(display.Host, strconv.Itoa(firstTCPPort+display.Number)))
	}
	conn, err := dialer.DialContext(ctx, "unix", display.Socket())
	if err != nil && runtime.GOOS == "linux" {
		if abstract, abstractErr := dialer.DialContext(ctx, "unix", "@"+display.Socket()); abstractErr == nil {
			return abstract, nil
		}
	}
	return conn, err
}

func setupRequest(cookie string) []byte {
	protocol := MagicCookie
	if cookie == "" {
		protocol = ""
	}
	const majorVersion, minorVersion = 11, 0
	request := []byte{'l', 0}
	for _, field := range []int{majorVersion, minorVersion, len(protocol), len(cookie), 0} {
		request = binary.LittleEndian.AppendUint16(request, uint16(field))
	}
	for _, text := range []string{protocol, cookie} {
		request = append(request, text...)
		request = append(request, make([]byte, -len(text)&3)...)
	}
	return request
}
