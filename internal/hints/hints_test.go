package hints

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestAUsersFileReplacesTheBuiltInOne(t *testing.T) {
	dir := t.TempDir()
	if !strings.Contains(For(dir, "debian-xterm", "XTerm"), "ctrl+u") || For(dir, "../apps/xterm") != "" {
		t.Error("the built-in hints are not matched by name alone")
	}
	for saved, want := range map[string]string{"": "", "a\r\nb\r\n": "a\nb", "\ufeffé": "é", "\xff\xfe\xe9\x00": "é", strings.Repeat("é", MostBytes): "is cut here"} {
		if err := os.WriteFile(filepath.Join(dir, "Xterm.MD"), []byte(saved), 0o600); err != nil {
			t.Fatal(err)
		}
		if got := For(dir, "xterm"); got != want && (len(saved) <= MostBytes || !strings.Contains(got, want)) || !utf8.ValidString(got) {
			t.Errorf("%.20q gives %.60q", saved, got)
		}
	}
}

func TestBuiltInHintsAreShort(t *testing.T) {
	names, _ := fs.Glob(builtIn, "apps/*")
	for _, name := range names {
		if text := read(builtIn, name); text == "" || len(text) > 500 {
			t.Errorf("%s has %d bytes", name, len(text))
		}
	}
}
