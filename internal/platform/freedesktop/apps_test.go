//go:build linux

package freedesktop

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/dextra-mcp/dextra/internal/fault"
	"github.com/dextra-mcp/dextra/internal/session"
)

const (
	userApps   = ".local/share/applications/"
	systemApps = "system/applications/"
)

func TestMain(m *testing.M) {
	exportDirs = nil
	os.Exit(m.Run())
}

// desktop is a temporary home that holds every folder the apps are read from.
type desktop struct {
	*Apps
	t    *testing.T
	home string
}

func newDesktop(t *testing.T, vars ...string) desktop {
	home := t.TempDir()
	base := environment{"HOME=" + home, "PATH=" + home + "/bin:/usr/bin:/bin", "XDG_DATA_DIRS=" + home + "/system", "XDG_CONFIG_DIRS=" + home + "/etc"}
	return desktop{New(session.Session{Base: base.with(vars...), Vars: []string{"DESK=ours"}}, nil), t, home}
}

func (d desktop) write(name, text string) string {
	path := filepath.Join(d.home, name)
	must(d.t, os.MkdirAll(filepath.Dir(path), 0o700))
	must(d.t, os.WriteFile(path, []byte(text), 0o700))
	return path
}

func (d desktop) install(name string, lines ...string) string {
	return d.write(name+".desktop", "[Desktop Entry]\nType=Application\nExec=true\n"+strings.Join(lines, "\n"))
}

func (d desktop) wantInstalled(want ...string) {
	d.t.Helper()
	apps, err := d.Installed(d.t.Context())
	must(d.t, err)
	var got []string
	for _, app := range apps {
		got = append(got, app.ID+"="+app.Name)
	}
	if !slices.Equal(got, want) {
		d.t.Errorf("installed %q, want %q", got, want)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantFault(t *testing.T, err error, code fault.Code, text string) {
	t.Helper()
	if !fault.Is(err, code) || !strings.Contains(err.Error(), text) {
		t.Errorf("got %v, want %s with %q", err, code, text)
	}
}

func TestInstalledFollowsPrecedenceAndVisibility(t *testing.T) {
	d := newDesktop(t, "XDG_CURRENT_DESKTOP=ubuntu:GNOME")
	d.install(systemApps+"both", "Name=System")
	d.install(userApps+"both", "Name=User")
	d.install(systemApps + "deleted")
	d.write(userApps+"deleted.desktop", "[Desktop Entry]\nHidden=true")
	d.install(systemApps+"kde/sub folder", "Name=Sub")
	d.install(systemApps+"link", "Type=Link")
	d.install(systemApps+"quiet", "NoDisplay=true")
	d.install(systemApps+"absent", "TryExec=no-such-program")
	d.install(systemApps+"present", "TryExec=sh", "OnlyShowIn=XFCE;GNOME;")
	d.install(systemApps+"only", "OnlyShowIn=KDE;")
	d.install(systemApps+"not", "NotShowIn=GNOME;")
	d.install(".local/share/flatpak/exports/share/applications/org.x.Flat", `Name=A\sB\nC`, "[Desktop Action new]", "Name=New")
	d.wantInstalled("both=User", "kde-sub-folder=Sub", "org.x.Flat=A B C", "present=present")
}

func TestInstalledSurvivesOddFiles(t *testing.T) {
	d := newDesktop(t)
	d.write(userApps+"bom.desktop", "\ufeff[Desktop Entry] \r\n# Name=No\r\n Name = Café \r\nnonsense\r\nExec = x")
	d.write(userApps+"broken.desktop", "\x00\xff[")
	d.install(systemApps+"broken", "Name=Good")
	must(t, os.Truncate(d.install(userApps+"huge"), 1<<32))
	for _, name := range []string{"fifo.desktop", "fifo"} {
		must(t, syscall.Mkfifo(filepath.Join(d.home, userApps, name), 0o600))
	}
	for name, target := range map[string]string{"loop": ".", "zero.desktop": "/dev/zero", "gone.desktop": "nowhere"} {
		must(t, os.Symlink(target, filepath.Join(d.home, userApps, name)))
	}
	d.wantInstalled("bom=Café", "broken=Good")
}

func TestInstalledIsNeverStale(t *testing.T) {
	d := newDesktop(t)
	d.wantInstalled()
	for _, name := range []string{"A", "B", "C"} {
		d.install(userApps+"app", "Name="+name)
		d.wantInstalled("app=" + name)
	}
	must(t, os.Remove(d.install(userApps+"app")))
	d.wantInstalled()
}

func TestNameIsTranslated(t *testing.T) {
	for vars, want := range map[string]string{
		"LANG=C.UTF-8": "Plain", "LANG=sr_RS.UTF-8@latin": "Latin", "LANG=sr_RS": "Serbian", "LANG=pt_BR.UTF-8": "Brazil",
		"LANG=sr LC_ALL=pt_BR": "Brazil", "LANG=pt_BR LANGUAGE=fr:sr": "Serbian", "LANG=sr LANGUAGE=en_GB:sr": "Plain",
	} {
		d := newDesktop(t, strings.Fields(vars)...)
		d.install(userApps+"app", "Name=Plain", "Name[sr]=Serbian", "Name[sr@latin]=Latin", "Name[pt_BR]=Brazil")
		d.wantInstalled("app=" + want)
	}
}

func FuzzParseEntry(f *testing.F) {
	f.Add("[Desktop Entry]\nName=A\\n\nExec=env A=1 \"a b\" --x=%u %i %c\nIcon=i", "/a b")
	f.Add("[Desktop Entry]\nExec=a %d %F", "-x")
	f.Fuzz(func(t *testing.T, text, arg string) {
		e := parseEntry("id", "/id.desktop", text, nil)
		if e == nil || e.deleted {
			return
		}
		newIndex([]*entry{e})
		if e.name == "" || strings.ContainsAny(e.name, "\n\r\x00") {
			t.Errorf("name %q", e.name)
		}
		if command, err := e.command([]string{arg}); err == nil && len(command) == 0 {
			t.Error("an empty command")
		}
	})
}
