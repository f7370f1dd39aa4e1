//go:build linux

package freedesktop

import (
	"fmt"
	"iter"
	"os"
	"strconv"
	"strings"
)

// maxAncestors ends a walk up the process tree even if reused ids make it a circle.
const maxAncestors = 256

// procStat is the part of /proc/PID/stat that says whose a process is.
type procStat struct {
	parent, session int
	zombie          bool
}

func readStat(pid int) (procStat, bool) { return parseStat(readProc(pid, "stat")) }

func parseStat(text string) (stat procStat, ok bool) {
	// The fields follow the program's name, which is in brackets and may hold any character.
	var state string
	var processGroup int
	_, err := fmt.Sscan(text[strings.LastIndexByte(text, ')')+1:], &state, &stat.parent, &processGroup, &stat.session)
	stat.zombie = state == "Z" || state == "X"
	return stat, err == nil
}

// ancestry yields a process and then its ancestors, nearest first.
func ancestry(pid int) iter.Seq2[int, procStat] {
	return func(yield func(int, procStat) bool) {
		next := pid
		for range maxAncestors {
			stat, ok := readStat(next)
			if !ok || !yield(next, stat) {
				return
			}
			next = stat.parent
		}
	}
}

// descendsFromSession reports whether a process or one of its ancestors is in a session.
func descendsFromSession(pid, session int) bool {
	for _, stat := range ancestry(pid) {
		if stat.session == session {
			return true
		}
	}
	return false
}

func commandLine(pid int) []string {
	words := strings.Split(strings.TrimRight(readProc(pid, "cmdline"), "\x00"), "\x00")
	// Chromium and Electron rewrite their command line as a single word.
	if len(words) == 1 {
		words[0], _, _ = strings.Cut(words[0], " -")
	}
	return words
}

// readProc returns "" for a process that is gone.
func readProc(pid int, name string) string {
	data, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/" + name)
	return string(data)
}

// numberedFiles returns the names in dir that are numbers: processes or descriptors.
func numberedFiles(dir string) []int {
	files, _ := os.ReadDir(dir)
	var numbers []int
	for _, file := range files {
		if number, err := strconv.Atoi(file.Name()); err == nil {
			numbers = append(numbers, number)
		}
	}
	return numbers
}
