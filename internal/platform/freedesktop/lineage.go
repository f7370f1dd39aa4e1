//go:build linux

package freedesktop

import (
	"slices"
	"strings"
)

// multiplexers run their panes under a server that no terminal is an ancestor of.
var multiplexers = []string{"tmux", "screen", "zellij", "abduco", "dtach"}

// Lineages implements platform.Apps.
func (a *Apps) Lineages(pid int) [][]int {
	lineages := [][]int{lineage(pid)}
	for _, ancestor := range lineages[0] {
		name := multiplexerOf(ancestor)
		if name == "" {
			continue
		}
		for _, other := range numberedFiles("/proc") {
			if other != ancestor && multiplexerOf(other) == name {
				lineages = append(lineages, lineage(other))
			}
		}
	}
	return lineages
}

func lineage(pid int) []int {
	var pids []int
	for ancestor := range ancestry(pid) {
		pids = append(pids, ancestor)
	}
	return pids
}

// multiplexerOf knows tmux by both of the names that it takes: "tmux: server" and "tmux: client".
func multiplexerOf(pid int) string {
	name, _, _ := strings.Cut(strings.ToLower(strings.TrimSpace(readProc(pid, "comm"))), ":")
	if slices.Contains(multiplexers, name) {
		return name
	}
	return ""
}
