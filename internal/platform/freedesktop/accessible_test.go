//go:build linux

package freedesktop

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestOnlyChromiumsKinGetItsSwitch(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{"electron-app/app", "electron-app/v8_context_snapshot.bin", "own/code"} {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, nil, 0o700); err != nil {
			t.Fatal(err)
		}
	}
	for line, want := range map[string]string{
		"chromium a.html":                      "chromium ! a.html",
		"chromium !=basic":                     "chromium !=basic",
		"env A=1 google-chrome-stable":         "env A=1 google-chrome-stable !",
		"flatpak run --arch=x com.slack.Slack": "flatpak run --arch=x com.slack.Slack !",
		"DIR/electron-app/app -- file":         "DIR/electron-app/app ! -- file",
		"DIR/own/code":                         "DIR/own/code",
		"mousepad chromium":                    "mousepad chromium",
	} {
		words := func(line string) []string {
			return strings.Fields(strings.NewReplacer("DIR", dir, "!", chromiumSwitch).Replace(line))
		}
		cmd := &exec.Cmd{Args: words(line), Env: []string{"PATH=" + dir}}
		if makeAccessible(cmd); !slices.Equal(cmd.Args, words(want)) || !slices.Contains(cmd.Env, "QT_LINUX_ACCESSIBILITY_ALWAYS_ON=1") {
			t.Errorf("%s became %q with %q", line, cmd.Args, cmd.Env)
		}
	}
}
