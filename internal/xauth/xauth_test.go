package xauth

import (
	"bytes"
	"io"
	"net"
	"net/netip"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/dextra-mcp/dextra/internal/fault"
)

func FuzzParse(f *testing.F) {
	whole := Marshal(Entry{FamilyLocal, "host", "0", MagicCookie, "0123456789abcdef"}, Entry{Family: FamilyWild})
	for _, seed := range [][]byte{nil, whole, whole[:20], {1, 0, 255, 255}} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if again := Marshal(Parse(data)...); !bytes.HasPrefix(data, again) {
			t.Errorf("%x came back as %x", data, again)
		}
	})
}

func TestParseKeepsEntriesBeforeACut(t *testing.T) {
	entries := Parse([]byte("\x01\x00\x00\x02pc\x00\x017\x00\x01p\x00\x03key" + "\x01\x00\x00\x09cut"))
	if want := (Entry{FamilyLocal, "pc", "7", "p", "key"}); len(entries) != 1 || entries[0] != want {
		t.Errorf("got %+v", entries)
	}
}

func TestParseDisplay(t *testing.T) {
	for name, want := range map[string]Display{
		":0": {}, ":3.1": {"", 3, 1}, "unix:2": {"", 2, 0}, "pc/unix:2": {"", 2, 0},
		"localhost:10.0": {"localhost", 10, 0}, "tcp/pc:1": {"pc", 1, 0}, "[::1]:4": {"::1", 4, 0},
	} {
		if got, err := ParseDisplay(name); err != nil || got != want {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
	for _, name := range []string{"", "0", ":", ":x", ":-1", ":0.", ":0.1.2", "wayland-0"} {
		if _, err := ParseDisplay(name); !fault.Is(err, fault.NoDesktop) {
			t.Errorf("%q: got %v", name, err)
		}
	}
}

func TestChooseCookie(t *testing.T) {
	hostname, _ := os.Hostname()
	here := Entry{FamilyLocal, hostname, "1", MagicCookie, "here"}
	renamed := Entry{FamilyLocal, "old-" + hostname, "1", MagicCookie, "renamed"}
	remote := Entry{FamilyInternet, "\xc0\x00\x02\x01", "1", MagicCookie, "remote"}
	remoteAddress := netip.MustParseAddr("192.0.2.1")
	for name, test := range map[string]struct {
		entries []Entry
		server  netip.Addr
		want    string
	}{
		"this host first":       {entries: []Entry{renamed, remote, here}, want: "here"},
		"changed host name":     {entries: []Entry{remote, renamed}, want: "renamed"},
		"any host and display":  {entries: []Entry{{FamilyWild, "", "", MagicCookie, "wild"}}, want: "wild"},
		"other display":         {entries: []Entry{{FamilyWild, "", "11", MagicCookie, "no"}}},
		"other protocol":        {entries: []Entry{{FamilyWild, "", "1", "XDM-AUTHORIZATION-1", "no"}}},
		"forwarded by ssh":      {[]Entry{here}, netip.MustParseAddr("127.0.0.1"), "here"},
		"remote":                {[]Entry{here, remote}, remoteAddress, "remote"},
		"local ones stay local": {[]Entry{here, renamed}, remoteAddress, ""},
	} {
		if got := chooseCookie(test.entries, 1, test.server); got != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

func TestProbeSendsTheCookieAndReportsARefusal(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	const want = "l\x00\x0b\x00\x00\x00\x12\x00\x10\x00\x00\x00" + MagicCookie + "\x00\x000123456789abcdef"
	hello := make(chan string, 1)
	go func() {
		if conn, err := listener.Accept(); err == nil {
			defer conn.Close()
			got, _ := io.ReadAll(io.LimitReader(conn, int64(len(want))))
			hello <- string(got)
			_, _ = io.WriteString(conn, "\x00\x07\x0b\x00\x00\x00\x02\x00go away?")
		}
	}()
	file := filepath.Join(t.TempDir(), "cookies")
	if err := os.WriteFile(file, Marshal(Entry{FamilyWild, "", "", MagicCookie, "0123456789abcdef"}), 0o600); err != nil {
		t.Fatal(err)
	}
	err = Probe(t.Context(), "127.0.0.1:"+strconv.Itoa(listener.Addr().(*net.TCPAddr).Port-firstTCPPort), file)
	if !fault.Is(err, fault.NoDesktop) || !strings.Contains(err.Error(), `"go away"`) {
		t.Fatalf("got %v", err)
	}
	if got := <-hello; got != want {
		t.Errorf("sent %q", got)
	}
}
