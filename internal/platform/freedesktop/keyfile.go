//go:build linux

package freedesktop

import (
	"io"
	"os"
	"strings"
	"syscall"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// maxTextSize is many times the size of the best translated desktop entry.
const maxTextSize = 1 << 20

// readText returns a file as UTF-8, or "" for one that is missing, unreadable, huge or not a regular file.
func readText(path string) string {
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK|syscall.O_NOCTTY, 0) // opening a FIFO would wait
	if err != nil {
		return ""
	}
	defer file.Close()
	if info, err := file.Stat(); err != nil || !info.Mode().IsRegular() || info.Size() > maxTextSize {
		return ""
	}
	text, err := io.ReadAll(transform.NewReader(io.LimitReader(file, maxTextSize), unicode.BOMOverride(unicode.UTF8.NewDecoder())))
	if err != nil {
		return ""
	}
	return string(text)
}

// group is one [section] of a key file. Its values are still escaped.
type group map[string]string

// parseKeyFile reads the format of desktop entries and mimeapps.list, and skips lines that make no sense.
func parseKeyFile(text string) map[string]group {
	groups := map[string]group{}
	current := group{}
	for line := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '\n' || r == '\r' }) {
		line = strings.TrimSpace(line)
		if header, ok := strings.CutPrefix(line, "["); ok {
			name, _, _ := strings.Cut(header, "]")
			if groups[name] == nil {
				groups[name] = group{}
			}
			current = groups[name]
		} else if key, value, ok := strings.Cut(line, "="); ok && !strings.HasPrefix(key, "#") {
			current[strings.TrimSpace(key)] = strings.TrimSpace(value)
		}
	}
	return groups
}

var unescaper = strings.NewReplacer(`\s`, " ", `\n`, "\n", `\t`, "\t", `\r`, "\r", `\\`, `\`)

// text returns a copy, so that a cached value does not keep its whole file in memory.
func (g group) text(key string) string { return strings.Clone(unescaper.Replace(g[key])) }

func (g group) translated(key string, locales []string) string {
	for _, locale := range locales {
		if value := g.text(key + "[" + locale + "]"); value != "" {
			return value
		}
	}
	return g.text(key)
}

func (g group) flag(key string) bool { return strings.EqualFold(g[key], "true") || g[key] == "1" }

// list splits a list of ids, types or desktop names, none of which can hold a semicolon.
func (g group) list(key string) []string {
	var items []string
	for item := range strings.SplitSeq(g.text(key), ";") {
		if item = strings.TrimSpace(item); item != "" {
			items = append(items, item)
		}
	}
	return items
}
