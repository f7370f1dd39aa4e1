//go:build unix

package paths

import (
	"os"
	"strconv"
	"syscall"

	"github.com/dextra-mcp/dextra/internal/fault"
)

func runtimeBase() (string, error) {
	uid := strconv.Itoa(os.Getuid())
	dir := System("/tmp/dextra-" + uid)
	if login := System("/run/user/" + uid); ownerOnly(login) {
		dir = login + "/dextra"
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", fault.New(fault.PermissionMissing, "cannot create Dextra's runtime folder: %v.", err)
	}
	// Anyone can create a name in /tmp, so finding it there proves nothing.
	if !ownerOnly(dir) {
		return "", fault.New(fault.PermissionMissing, "%s is not a folder that only you can use. Remove it.", dir)
	}
	return dir, nil
}

func ownerOnly(dir string) bool {
	info, err := os.Lstat(dir)
	return err == nil && info.IsDir() && info.Mode().Perm()&0o077 == 0 && Owned(info)
}

// Owned reports whether a file belongs to the current user.
func Owned(info os.FileInfo) bool {
	stat, ok := info.Sys().(*syscall.Stat_t)
	return ok && int(stat.Uid) == os.Getuid()
}
