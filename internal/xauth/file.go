// Package xauth reads and writes X cookie files, and opens connections to X servers.
package xauth

import (
	"encoding/binary"
	"io"
	"net/netip"
	"os"
	"strconv"
)

// The address families of a cookie file.
const (
	FamilyInternet  = 0
	FamilyInternet6 = 6
	FamilyLocal     = 256
	FamilyWild      = 65535
)

// MagicCookie names the only authorization protocol that this package speaks.
const MagicCookie = "MIT-MAGIC-COOKIE-1"

const maxFileSize = 1 << 20

// Entry is one record of a cookie file. No field may be longer than 65,535 bytes.
type Entry struct {
	Family uint16
	// Address is a host name for FamilyLocal, and raw bytes for the internet families.
	Address string
	// Number is the display number in decimal, or empty for every display.
	Number   string
	Protocol string
	Secret   string
}

func (e *Entry) fields() []*string { return []*string{&e.Address, &e.Number, &e.Protocol, &e.Secret} }

// Parse returns the entries of a cookie file. Like libXau, it stops at the first incomplete one.
func Parse(data []byte) []Entry {
	var entries []Entry
	for len(data) >= 2 {
		entry := Entry{Family: binary.BigEndian.Uint16(data)}
		data = data[2:]
		for _, field := range entry.fields() {
			if len(data) < 2 {
				return entries
			}
			end := 2 + int(binary.BigEndian.Uint16(data))
			if len(data) < end {
				return entries
			}
			*field, data = string(data[2:end]), data[end:]
		}
		entries = append(entries, entry)
	}
	return entries
}

// Marshal returns the contents of a cookie file that holds the entries.
func Marshal(entries ...Entry) []byte {
	var data []byte
	for _, entry := range entries {
		data = binary.BigEndian.AppendUint16(data, entry.Family)
		for _, field := range entry.fields() {
			data = binary.BigEndian.AppendUint16(data, uint16(len(*field)))
			data = append(data, *field...)
		}
	}
	return data
}

// HasCookie reports whether a file holds a cookie for a display of this machine.
func HasCookie(file string, number int) bool {
	return chooseCookie(readFile(file), number, netip.Addr{}) != ""
}

// readFile treats a file that cannot be read as empty: the server may not want a cookie.
func readFile(path string) []Entry {
	// Opening a named pipe would block.
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	data, _ := io.ReadAll(io.LimitReader(file, maxFileSize))
	return Parse(data)
}

// chooseCookie returns the secret for a display at the given address, which is zero for a Unix socket.
func chooseCookie(entries []Entry, number int, server netip.Addr) string {
	thisMachine := !server.IsValid() || server.IsLoopback()
	hostname, _ := os.Hostname()
	var underOldHostname string
	for _, entry := range entries {
		if entry.Protocol != MagicCookie || (entry.Number != "" && entry.Number != strconv.Itoa(number)) {
			continue
		}
		switch entry.Family {
		case FamilyWild:
			return entry.Secret
		case FamilyInternet, FamilyInternet6:
			if server.IsValid() && entry.Address == string(server.AsSlice()) {
				return entry.Secret
			}
		case FamilyLocal:
			if thisMachine && entry.Address == hostname {
				return entry.Secret
			}
			if thisMachine {
				// New entries are appended, so the last is the likeliest.
				underOldHostname = entry.Secret
			}
		}
	}
	return underOldHostname
}
