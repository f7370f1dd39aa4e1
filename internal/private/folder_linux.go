package private

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
	"golang.org/x/sys/unix"

	"github.com/dextra-mcp/dextra/internal/fault"
	"github.com/dextra-mcp/dextra/internal/paths"
	"github.com/dextra-mcp/dextra/internal/xauth"
)

const lockTimeout = 10 * time.Second

var errTaken = fault.New(fault.InvalidArgument, "a desktop of that name is running. Stop it, or choose another name.")

// folder holds one desktop's files. Its owner keeps it locked, so an unlocked one is stale.
// Folders are made and removed only under a lock on their parent.
type folder string

func folderOf(name string) (folder, error) {
	if err := checkName(name); err != nil {
		return "", err
	}
	parent, err := paths.Runtime("desktops")
	return folder(filepath.Join(parent, name)), err
}

func (f folder) file(name string) string { return filepath.Join(string(f), name) }
func (f folder) infoFile() string        { return f.file("info.json") }
func (f folder) controlSocket() string   { return f.file("control") }
func (f folder) logFile() string         { return f.file("log") }
func (f folder) runtimeDir() string      { return f.file("run") }

// socketLink points to the X server's socket, the only file of a desktop outside its folder.
func (f folder) socketLink() string { return f.file("x-socket") }

func directoryLock(dir string) *flock.Flock { return flock.New(dir, flock.SetFlag(os.O_RDONLY)) }

// owned reports whether a process holds the folder: its desktop is starting, running or stopping.
func (f folder) owned() bool {
	lock := directoryLock(string(f))
	defer lock.Close()
	free, err := lock.TryRLock()
	return err == nil && !free
}

func (f folder) withParentLocked(action func() error) error {
	parent := directoryLock(filepath.Dir(string(f)))
	if err := acquire(parent); err != nil {
		return err
	}
	defer parent.Close()
	return action()
}

func acquire(lock *flock.Flock) error {
	ctx, cancel := context.WithTimeout(context.Background(), lockTimeout)
	defer cancel()
	_, err := lock.TryLockContext(ctx, time.Millisecond)
	return err
}

// claim makes the folder afresh and locks it, or returns errTaken.
func (f folder) claim() (*flock.Flock, error) {
	lock := directoryLock(string(f))
	return lock, f.withParentLocked(func() error {
		if f.owned() {
			return errTaken
		}
		if err := f.remove(); err != nil {
			return err
		}
		if err := os.MkdirAll(f.runtimeDir(), 0o700); err != nil {
			return err
		}
		return acquire(lock)
	})
}

func (f folder) release(lock *flock.Flock) error {
	return f.withParentLocked(func() error {
		defer lock.Close()
		return f.remove()
	})
}

// sweep removes the folder if it is stale.
func (f folder) sweep() error {
	return f.withParentLocked(func() error {
		if f.owned() {
			return nil
		}
		return f.remove()
	})
}

func (f folder) remove() error {
	// A killed X server leaves its socket. One that answers belongs to a server that still runs.
	if socket, err := os.Readlink(f.socketLink()); err == nil && refusesConnections(socket) {
		os.Remove(socket)
	}
	var top unix.Stat_t
	if err := unix.Lstat(string(f), &top); err != nil {
		return ignoreMissing(err)
	}
	return removeWithin(string(f), top.Dev)
}

// removeWithin is os.RemoveAll, but enters no other file system: portals and
// GVfs mount the user's real documents in a desktop's runtime folder.
func removeWithin(path string, device uint64) error {
	var stat unix.Stat_t
	if unix.Lstat(path, &stat) == nil && stat.Mode&unix.S_IFMT == unix.S_IFDIR && stat.Dev == device {
		_ = os.Chmod(path, 0o700)
		entries, _ := os.ReadDir(path)
		for _, entry := range entries {
			// What stays behind makes the removal of its folder fail below.
			_ = removeWithin(filepath.Join(path, entry.Name()), device)
		}
	}
	return ignoreMissing(os.Remove(path))
}

func ignoreMissing(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

func (f folder) publish(info Info) error {
	data, err := json.Marshal(info)
	if err != nil {
		return err
	}
	return paths.WriteFile(f.infoFile(), data)
}

// Lookup returns the running desktop of that name.
func Lookup(name string) (Info, bool) {
	folder, err := folderOf(name)
	if err != nil || !folder.owned() {
		return Info{}, false
	}
	var info Info
	data, err := os.ReadFile(folder.infoFile())
	if err != nil || json.Unmarshal(data, &info) != nil {
		return Info{}, false
	}
	return info, true
}

// List returns the running desktops, in the order of their names. It removes the files of dead ones.
func List() ([]Info, error) {
	parent, err := paths.Runtime("desktops")
	if err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(parent)
	var desktops []Info
	for _, entry := range entries {
		if info, ok := Lookup(entry.Name()); ok {
			desktops = append(desktops, info)
		} else if folder, err := folderOf(entry.Name()); err == nil {
			_ = folder.sweep()
		}
	}
	return desktops, err
}

// ByDisplay returns the running desktop that has that display.
func ByDisplay(display string) (Info, bool) {
	parsed, err := xauth.ParseDisplay(display)
	if err != nil || parsed.Number < firstDisplay {
		return Info{}, false
	}
	desktops, _ := List()
	for _, info := range desktops {
		if info.Session.Display == parsed.String() {
			return info, true
		}
	}
	return Info{}, false
}
