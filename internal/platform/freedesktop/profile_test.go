//go:build linux

package freedesktop

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/dextra-mcp/dextra/internal/platform"
)

func TestSingleInstanceAppsGetAProfileUnlessOneIsNamed(t *testing.T) {
	dir := t.TempDir()
	for command, want := range map[string]string{
		"/usr/bin/chromium page":                      "/usr/bin/chromium --user-data-dir=DIR/chromium page",
		"env A=1 firefox-esr page":                    "env A=1 firefox-esr --profile DIR/firefox-esr page",
		"flatpak run --x org.mozilla.Thunderbird":     "flatpak run --x org.mozilla.Thunderbird --profile DIR/org.mozilla.Thunderbird",
		"localc sums.ods":                             "localc -env:UserInstallation=file://DIR/libreoffice sums.ods",
		"/usr/bin/chromium --user-data-dir=mine page": "/usr/bin/chromium --user-data-dir=mine page",
		"firefox -P work":                             "firefox -P work",
		"mousepad notes":                              "mousepad notes",
	} {
		cmd := &exec.Cmd{Args: strings.Fields(command)}
		if err := useFreshProfile(cmd, dir); err != nil || strings.ReplaceAll(strings.Join(cmd.Args, " "), dir, "DIR") != want {
			t.Errorf("%s became %q, %v", command, cmd.Args, err)
		}
	}
}

func TestEntriesThatRunCommandsCountAsTerminals(t *testing.T) {
	for lines, want := range map[string]platform.AppKind{
		"Exec=foo\nCategories=System;TerminalEmulator;": platform.Terminal,
		"Exec=vim %F\nTerminal=true":                    platform.Terminal,
		"Exec=/usr/bin/java -jar %f":                    platform.Terminal,
		"Exec=java -jar /opt/paint.jar %f":              platform.OtherApp,
		"Exec=flatpak run org.example.Paint %U":         platform.OtherApp,
		"Exec=foo %u\nCategories=Network;WebBrowser":    platform.Browser,
		"Exec=foo\nCategories=Development;IDE;":         platform.IDE,
	} {
		if got := parseEntry("foo", "", "[Desktop Entry]\n"+lines, nil).app().Kind; got != want {
			t.Errorf("%q is %q, want %q", lines, got, want)
		}
	}
}
