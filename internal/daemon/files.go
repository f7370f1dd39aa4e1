package daemon

import (
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/dextra-mcp/dextra/internal/paths"
)

// files is the folder of one desktop's daemon.
type files string

func filesOf(key string) (files, error) {
	dir, err := paths.Desktop(key)
	if err == nil {
		err = os.MkdirAll(dir, 0o700)
	}
	return files(dir), err
}

func (f files) path(name string) string { return filepath.Join(string(f), name) }

func (f files) socket() string { return f.path("socket") }

// log takes what a daemon prints, which is nothing unless it crashes.
func (f files) log() string { return f.path("log") }

// lifeLock is held by the daemon for as long as it runs.
func (f files) lifeLock() *flock.Flock { return flock.New(f.path("life.lock")) }

// startLock is held by the front that is starting a daemon.
func (f files) startLock() *flock.Flock { return flock.New(f.path("start.lock")) }

// sweepSiblings removes the folders of desktops that ended long ago with no daemon to see it.
func (f files) sweepSiblings() {
	const abandoned = 30 * 24 * time.Hour
	parent := filepath.Dir(string(f))
	entries, _ := os.ReadDir(parent)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > abandoned {
			sibling := files(filepath.Join(parent, entry.Name()))
			lock := sibling.lifeLock()
			if free, _ := lock.TryLock(); free {
				_ = os.RemoveAll(string(sibling))
				_ = lock.Unlock()
			}
		}
	}
}
