//go:build linux

// Command bench times the built binary beside its peers, on a private desktop with real apps.
// It checks every answer against the fixture app. docs/performance.md describes the method.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"text/tabwriter"
	"time"
)

func main() {
	binary := flag.String("binary", "bin/dextra", "the binary to time")
	sizes := flag.String("sizes", "1920x1080,3840x2160", "the screen sizes")
	runs := flag.Int("runs", 15, "timed calls for each figure")
	withPeers := flag.Bool("peers", true, "install the peers from npm and time them too")
	only := flag.String("rows", "", "time only the rows whose names have this text")
	flag.Parse()
	log.SetFlags(0)

	path, err := filepath.Abs(*binary)
	if err != nil {
		log.Fatal(err)
	}
	var cuaServer string
	if *withPeers {
		if cuaServer, err = installCua(); err != nil {
			log.Printf("Running without cua: %v", err)
		}
	}
	for size := range strings.SplitSeq(*sizes, ",") {
		if err := measure(path, cuaServer, size, *only, *runs); err != nil {
			log.Fatal(err)
		}
	}
}

func measure(binary, cuaServer, size, only string, runs int) error {
	s, err := setStage(binary, size)
	if err != nil {
		return err
	}
	defer s.close()
	// The desktop would outlive an interrupt. Without it the next call fails, and the rest is cleaned up.
	interrupted, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	defer context.AfterFunc(interrupted, func() { _, _ = s.run("desktop", "stop", s.name) })()
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	defer table.Flush()
	fmt.Fprintf(table, "\n%s, median ms of %d\tMCP\tcommand\tlibrary\tcua\tratio\ttarget\n", size, runs)
	show := func(name string, figures []string, ours, theirs time.Duration, target float64) {
		ratio, verdict := "-", "-"
		if theirs > 0 {
			ratio = fmt.Sprintf("%.1fx", float64(theirs)/float64(ours))
			if verdict = fmt.Sprintf("%gx met", target); float64(theirs) < target*float64(ours) {
				verdict = fmt.Sprintf("%gx MISSED", target)
			}
			if target == 0 {
				verdict = "-"
			}
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", name, strings.Join(figures, "\t"), ratio, verdict)
	}

	servers := []server{dextraServer(s)}
	if cuaServer != "" {
		servers = append(servers, server{argv: []string{"node", cuaServer}, drive: newCua})
	}
	starts := make([]startUp, 2)
	for i, server := range servers {
		if starts[i], err = server.timeStart(s, runs); err != nil {
			return err
		}
	}
	show("Start to tools/list", []string{ms(starts[0].listed), "-", "-", ms(starts[1].listed)}, starts[0].listed, starts[1].listed, 15)
	show("Start to first screenshot", []string{ms(starts[0].pictured), "-", "-", ms(starts[1].pictured)}, starts[0].pictured, starts[1].pictured, 4)

	drivers, err := openDrivers(s, servers)
	if err != nil {
		return err
	}
	timeRows := func(rows []row) error {
		for _, row := range slices.DeleteFunc(rows, func(r row) bool { return !strings.Contains(r.name, only) }) {
			figures, medians := []string{"-", "-", "-", "-"}, make([]time.Duration, 4)
			for i, d := range drivers {
				f, err := row.time(d, runs)
				if err != nil {
					return fmt.Errorf("%s: %w", row.name, err)
				}
				// Only the MCP servers' texts are what a model would be sent.
				if medians[i], figures[i] = f.median, ms(f.median); f.bytes > 0 && (i == 0 || i == 3) {
					figures[i] += fmt.Sprintf(", %d B", f.bytes)
				}
				if f.wrong > 0 {
					figures[i] += fmt.Sprintf(" (%d wrong)", f.wrong)
				}
			}
			show(row.name, figures, medians[0], medians[3], row.target)
		}
		return nil
	}
	if err := timeRows(pixelRows(s)); err != nil {
		return err
	}
	rows, err := elementRows(s)
	if err == nil {
		err = timeRows(rows)
	}
	if err != nil {
		return err
	}

	time.Sleep(3 * time.Second) // memory is taken at rest
	memory, listed := []string{"-", "-", "-", "-"}, []string{"-", "-", "-", "-"}
	for i, d := range drivers {
		if pids := d.processes(); pids != nil {
			memory[i], listed[i] = fmt.Sprintf("%.1f", proportionalMB(pids)), fmt.Sprint(starts[min(i, 1)].listBytes)
		}
	}
	fmt.Fprintf(table, "Memory after the run, PSS in MB\t%s\t-\t40\ntools/list in bytes\t%s\t-\t20000\n", strings.Join(memory, "\t"), strings.Join(listed, "\t"))
	return nil
}

func ms(d time.Duration) string {
	if d == 0 {
		return "-"
	}
	return fmt.Sprintf("%.1f", d.Seconds()*1000)
}

func median(times []time.Duration) time.Duration {
	slices.Sort(times)
	return times[len(times)/2]
}

func proportionalMB(pids []int) float64 {
	var total float64
	for _, pid := range pids {
		rollup, _ := os.ReadFile(fmt.Sprintf("/proc/%d/smaps_rollup", pid))
		_, rest, _ := strings.Cut(string(rollup), "\nPss:")
		var kilobytes float64
		_, _ = fmt.Sscan(rest, &kilobytes)
		total += kilobytes / 1024
	}
	return total
}
