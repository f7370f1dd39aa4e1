package private

import (
	"context"
	"os"
	"os/signal"
	"slices"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"github.com/dextra-mcp/dextra/internal/fault"
)

const (
	termGrace      = time.Second
	killTimeout    = 5 * time.Second
	pollInterval   = 10 * time.Millisecond
	censusInterval = 2 * time.Second
)

// family is the set of processes that end with a desktop: the tracked
// sessions, their descendants and, in a subreaper, all new children.
type family struct {
	mu       sync.Mutex
	sessions map[int]bool
	members  map[int]uint64 // pid to start time
	// reaper is our own pid once we adopt orphans. strangers are the descendants we had before.
	reaper    int
	strangers map[int]uint64
}

func newFamily() *family {
	return &family{sessions: map[int]bool{}, members: map[int]uint64{}, strangers: map[int]uint64{}}
}

// newAdoptingFamily makes this process a subreaper, so that no descendant can slip away by forking twice.
func newAdoptingFamily() (*family, error) {
	if err := unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0); err != nil {
		return nil, fault.New(fault.Unsupported, "cannot become a child subreaper: %v. Allow prctl in this sandbox.", err)
	}
	f := newFamily()
	f.reaper = os.Getpid()
	// A shell that execs us hands over its children, such as the tee of `> >(tee log)`.
	f.census()
	f.strangers, f.members, f.sessions = f.members, map[int]uint64{}, map[int]bool{}
	return f, nil
}

func (f *family) track(leader int) {
	if ownSession, _ := unix.Getsid(0); leader <= 1 || leader == ownSession || leader == os.Getpid() {
		return
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	f.sessions[leader] = true
	if p, ok := readProcess(leader); ok {
		f.members[leader] = p.born
	}
}

// census returns the present members, zombies included, and forgets those that are gone.
func (f *family) census() []process {
	f.mu.Lock()
	defer f.mu.Unlock()
	others := readProcesses()
	for _, p := range others {
		if f.sessions[p.pid] && !holds(f.members, p) {
			// The session emptied, and its number went to another process.
			delete(f.sessions, p.pid)
		}
	}
	var found []process
	members, sessions := map[int]uint64{}, map[int]bool{}
	for before := -1; before != len(found); {
		before = len(found)
		others = slices.DeleteFunc(others, func(p process) bool {
			_, parentIsMember := members[p.parent]
			adopted := f.reaper != 0 && p.parent == f.reaper && !holds(f.strangers, p)
			if !parentIsMember && !adopted && !f.sessions[p.session] && !holds(f.members, p) {
				return false
			}
			found, members[p.pid] = append(found, p), p.born
			if f.sessions[p.session] || p.session == p.pid {
				f.sessions[p.session], sessions[p.session] = true, true
			}
			return true
		})
	}
	f.members, f.sessions = members, sessions
	return found
}

func holds(set map[int]uint64, p process) bool {
	born, ok := set[p.pid]
	return ok && born == p.born
}

// watch keeps the census fresh in a process that adopts no orphans. It notes descendants
// before their parents end, and forgets an empty session before its number can be reused.
func (f *family) watch(ctx context.Context) {
	for pause(ctx, censusInterval) == nil {
		f.census()
	}
}

// reapOrphans waits for adopted children as they die, except one whose status is needed.
func (f *family) reapOrphans(ctx context.Context, except int) {
	died := make(chan os.Signal, 1)
	signal.Notify(died, syscall.SIGCHLD)
	defer signal.Stop(died)
	for {
		f.reap(f.census(), except)
		select {
		case <-died:
		case <-ctx.Done():
			return
		}
	}
}

func (f *family) reap(members []process, except int) {
	for _, p := range members {
		if f.reaper != 0 && p.dead && p.parent == f.reaper && p.pid != except {
			_, _ = unix.Wait4(p.pid, nil, unix.WNOHANG, nil)
		}
	}
}

// end terminates every member, kills those that outlast the grace period, and returns when none runs.
func (f *family) end() error {
	began := time.Now()
	asked := map[int]uint64{}
	// One pass over /proc can miss a process that forks and exits meanwhile.
	for emptyPasses := 0; emptyPasses < 2; {
		members := f.census()
		f.reap(members, 0)
		members = slices.DeleteFunc(members, func(p process) bool { return p.dead })
		if len(members) == 0 {
			emptyPasses++
			continue
		}
		emptyPasses = 0
		if time.Since(began) > termGrace+killTimeout {
			return fault.New(fault.NotResponding, "process %d of the desktop cannot be killed. End it yourself.", members[0].pid)
		}
		for _, p := range members {
			if time.Since(began) > termGrace {
				p.signal(syscall.SIGKILL)
			} else if !holds(asked, p) {
				asked[p.pid] = p.born
				p.signal(syscall.SIGTERM)
			}
		}
		time.Sleep(pollInterval)
	}
	return nil
}

func pause(ctx context.Context, duration time.Duration) error {
	select {
	case <-time.After(duration):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
