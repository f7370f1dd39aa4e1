// Package hints gives short advice on working an app: built in, or the user's own.
package hints

import (
	"embed"
	"io"
	"io/fs"
	"os"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MostBytes is how much of a file is shown.
const MostBytes = 2000

//go:embed apps/*.md
var builtIn embed.FS

// For returns the hints for the first of an app's names that has a file, NAME.md in any case.
// A file in the user's folder replaces the built-in one, so an empty file turns it off.
func For(userDir string, names ...string) string {
	apps, _ := fs.Sub(builtIn, "apps")
	folders := []fs.FS{apps}
	if userDir != "" {
		folders = []fs.FS{os.DirFS(userDir), apps}
	}
	for _, folder := range folders {
		files, _ := fs.ReadDir(folder, ".") // most users have no such folder
		for _, name := range names {
			for _, file := range files {
				if strings.EqualFold(file.Name(), name+".md") {
					return read(folder, file.Name())
				}
			}
		}
	}
	return ""
}

func read(folder fs.FS, name string) string {
	var data []byte
	file, err := folder.Open(name)
	if err == nil {
		defer file.Close()
		data, err = io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(unicode.UTF8.NewDecoder())), MostBytes+1))
	}
	if err != nil {
		return "(The hints cannot be read: " + err.Error() + ".)"
	}
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(data))
	if len(data) > MostBytes {
		text = strings.ToValidUTF8(text[:len(text)-1], "") + "\n(" + name + " is cut here: it is too long.)"
	}
	return strings.TrimSpace(text)
}
