//go:build linux

package freedesktop

import (
	"cmp"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/dextra-mcp/dextra/internal/fault"
)

var (
	mozillaName = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)(^|\.)(firefox|thunderbird|librewolf|waterfox)(-(esr|bin|beta|nightly|developer-edition))?$`)
	})
	officeName = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)(^|\.)(libreoffice[\d.]*|soffice|lo(calc|writer|impress|draw|base|math))$`)
	})
)

// What a fresh profile starts with, so that no welcome stands in the way each time.
const (
	mozillaSeed = `user_pref("browser.shell.checkDefaultBrowser", false);
user_pref("browser.aboutwelcome.enabled", false);
user_pref("browser.startup.homepage_override.mstone", "ignore");
`
	officeSeed = `<oor:items xmlns:oor="http://openoffice.org/2001/registry">
<item oor:path="/org.openoffice.Office.Common/Misc"><prop oor:name="ShowTipOfTheDay"><value>false</value></prop></item>
<item oor:path="/org.openoffice.Setup/Product"><prop oor:name="ooSetupLastVersion"><value>99.0</value></prop></item>
</oor:items>
`
)

// profile is how an app is given one.
type profile struct {
	options []string
	rivals  []string // the options by which a command names its own
	// seed is written to a file in it.
	seedFile, seed string
}

func profileOf(word, path, dir string) *profile {
	name := filepath.Base(word)
	own := filepath.Join(dir, name)
	switch {
	case isChromium(word, path):
		return &profile{[]string{"--user-data-dir=" + own}, []string{"--user-data-dir"}, filepath.Join(own, "First Run"), ""}
	case mozillaName().MatchString(name):
		return &profile{[]string{"--profile", own}, []string{"--profile", "-profile", "-P", "--P"}, filepath.Join(own, "user.js"), mozillaSeed}
	case officeName().MatchString(name):
		// All of LibreOffice's programs are one instance.
		shared := url.URL{Scheme: "file", Path: filepath.Join(dir, "libreoffice")}
		return &profile{[]string{"-env:UserInstallation=" + shared.String()}, []string{"-env:UserInstallation"}, filepath.Join(shared.Path, "user", "registrymodifications.xcu"), officeSeed}
	}
	return nil
}

// useFreshProfile gives an app that finds its running twin through its profile a profile under dir, unless the command
// names one. The app would else show the user's own data, or open its window on the user's desktop.
func useFreshProfile(cmd *exec.Cmd, dir string) error {
	at := programIndex(cmd.Args)
	p := profileOf(cmd.Args[at], environment(cmd.Env).lookPath(cmd.Args[at], cmd.Dir), dir)
	if p == nil || slices.ContainsFunc(cmd.Args[at+1:], func(arg string) bool {
		option, _, _ := strings.Cut(arg, "=")
		return slices.Contains(p.rivals, option)
	}) {
		return nil
	}
	if _, err := os.Stat(p.seedFile); err != nil {
		if err := cmp.Or(os.MkdirAll(filepath.Dir(p.seedFile), 0o700), os.WriteFile(p.seedFile, []byte(p.seed), 0o600)); err != nil {
			return fault.New(fault.LaunchFailed, "a fresh profile could not be made: %v.", err)
		}
	}
	cmd.Args = slices.Insert(cmd.Args, at+1, p.options...)
	return nil
}
