//go:build linux

package freedesktop

import (
	"testing"

	"github.com/dextra-mcp/dextra/internal/fault"
)

func (d desktop) wantHandler(fileOrURL, want string) {
	d.t.Helper()
	if got, err := d.Handler(d.t.Context(), fileOrURL); err != nil || got.ID != want {
		d.t.Errorf("%s: got %q, %v; want %q", fileOrURL, got.ID, err, want)
	}
}

func TestHandlerFollowsTheChain(t *testing.T) {
	d := newDesktop(t, "XDG_CURRENT_DESKTOP=XFCE")
	for _, id := range []string{"a", "b", "c", "d", "e"} {
		d.install(systemApps+id, "NoDisplay=true", "MimeType=x-scheme-handler/web;")
	}
	d.wantHandler("WEB://x", "a")
	for _, step := range []struct{ file, group, ids, want string }{
		{userApps + "mimeapps.list", "Removed Associations", "a.desktop", "b"},
		{".config/mimeapps.list", "Added Associations", "c.desktop", "c"},
		{"etc/mimeapps.list", "Default Applications", "gone.desktop; d.desktop;", "d"},
		{".config/xfce-mimeapps.list", "Default Applications", "e.desktop", "e"},
	} {
		d.write(step.file, "["+step.group+"]\nx-scheme-handler/web="+step.ids)
		d.wantHandler("web:x", step.want)
	}
}

func TestHandlerOfFiles(t *testing.T) {
	d := newDesktop(t)
	// This gio says that a file's type is what the file holds.
	d.write("bin/gio", "#!/bin/sh\nprintf 'uri: %s\\nattributes:\\n  standard::content-type: %s\\n' \"$3\" \"$(cat \"$3\")\"")
	d.write("system/mime/subclasses", "a/child a/parent\na/parent a/child\na/parent text/x-code\n")
	d.write("system/mime/aliases", "a/old a/new\n")
	d.install(systemApps+"console", "MimeType=text/plain;", "Terminal=true")
	d.install(systemApps+"editor", "MimeType=text/plain;")
	d.install(systemApps+"files", "MimeType=inode/directory;a/old;")
	d.wantHandler(d.home, "files")
	d.wantHandler(d.write("child", "a/child"), "editor")
	d.wantHandler("file://"+d.write("new", "a/new"), "files")
	for target, text := range map[string]string{d.write("odd", "a/odd"): "a/odd", "zz:x": "x-scheme-handler/zz", d.home + "/gone": "no such file"} {
		_, err := d.Handler(t.Context(), target)
		wantFault(t, err, fault.NotFound, text)
	}
}

func TestHandlerAsksGio(t *testing.T) {
	d := newDesktop(t)
	d.install(systemApps+"editor", "MimeType=text/plain;")
	d.wantHandler(d.write("my notes #1", "Hello.\n"), "editor")
	d.wantHandler(d.write("empty", ""), "editor")

	d = newDesktop(t, "PATH=/nowhere")
	_, err := d.Handler(t.Context(), d.write("notes", ""))
	wantFault(t, err, fault.BackendMissing, "gio")
}
