//go:build linux

package freedesktop

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"time"
)

// timestampGrain is the coarsest clock of a file system. A file that is read
// this soon after a change can change again and keep its timestamp.
const timestampGrain = 2 * time.Second

// catalog scans the applications folders, and parses only the files that changed since last time.
type catalog struct {
	env    environment
	latest atomic.Pointer[index]

	scanning sync.Mutex
	parsed   map[fileVersion]*entry
}

type fileVersion struct {
	id, path string
	inode    uint64
	size     int64
	changed  syscall.Timespec // unlike the modification time, no installer can set it back
}

// cached returns the last index, and scans only if there is none.
func (c *catalog) cached() *index {
	if latest := c.latest.Load(); latest != nil {
		return latest
	}
	return c.fresh()
}

// fresh returns an index of the folders as they are now.
func (c *catalog) fresh() *index {
	c.scanning.Lock()
	defer c.scanning.Unlock()
	settled := time.Now().Add(-timestampGrain)
	parsed := map[fileVersion]*entry{}
	taken := map[string]bool{}
	var entries []*entry
	for _, dir := range c.env.dataDirs() {
		for _, file := range desktopFiles(filepath.Join(dir, "applications"), "", nil) {
			if file.id == "" || taken[file.id] {
				continue
			}
			e, known := c.parsed[file]
			if !known {
				e = parseEntry(file.id, file.path, readText(file.path), c.env)
			}
			if time.Unix(file.changed.Unix()).Before(settled) {
				parsed[file] = e
			}
			taken[file.id] = e != nil
			if e != nil && !e.deleted && (e.tryExec == "" || c.env.lookPath(e.tryExec, c.env.home()) != "") {
				entries = append(entries, e)
			}
		}
	}
	c.parsed = parsed
	c.latest.Store(newIndex(entries))
	return c.latest.Load()
}

// desktopFiles lists the entries in root/folder and below. It follows links, but not back to a parent.
func desktopFiles(root, folder string, parents []fs.FileInfo) []fileVersion {
	dir := filepath.Join(root, folder)
	self, err := os.Stat(dir)
	if err != nil || !self.IsDir() || slices.ContainsFunc(parents, func(p fs.FileInfo) bool { return os.SameFile(p, self) }) {
		return nil
	}
	children, _ := os.ReadDir(dir) // an unreadable folder has no apps for this user
	var files []fileVersion
	for _, child := range children {
		name := filepath.Join(folder, child.Name())
		path := filepath.Join(root, name)
		var stat syscall.Stat_t
		if !strings.HasSuffix(name, ".desktop") {
			files = append(files, desktopFiles(root, name, append(parents, self))...)
		} else if syscall.Stat(path, &stat) == nil && stat.Mode&syscall.S_IFMT == syscall.S_IFREG {
			files = append(files, fileVersion{desktopID(name), path, stat.Ino, stat.Size, stat.Ctim})
		}
	}
	return files
}
