//go:build linux

package atspi

import (
	"bytes"
	"fmt"
	"os"
	"slices"
)

// mayJoinSoon reports whether a process has loaded a toolkit that speaks AT-SPI. Those join the
// bus in their own time, which may be after their first window is on the screen.
func mayJoinSoon(pid int) bool {
	loaded, _ := os.ReadFile(fmt.Sprintf("/proc/%d/maps", pid)) // another user's cannot be read, nor join our bus
	return slices.ContainsFunc([]string{"/libgtk-3.", "/libgtk-4.", "/libQt5Gui.", "/libQt6Gui.", "/libatk-wrapper."}, func(library string) bool {
		return bytes.Contains(loaded, []byte(library))
	})
}
