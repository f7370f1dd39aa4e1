package dextra

import (
	"cmp"
	"context"
	"fmt"
	"time"
)

// The defaults of Acquire. Every action waits for DefaultLeaseWait too.
const (
	DefaultLease     = 30 * time.Second
	DefaultLeaseWait = 8 * time.Second
)

// Acquire asks to keep the desktop between calls.
type Acquire struct {
	// Reason is shown to the clients that have to wait.
	Reason string
	// TTL is how long the lease lasts, unless it is acquired again.
	TTL time.Duration
	// Wait is how long to wait for another client. Nil is DefaultLeaseWait.
	Wait *time.Duration
}

// Validate checks the arguments without looking at the desktop.
func (r Acquire) Validate() error {
	return cmp.Or(validateReason(r.Reason), within("ttl_s", r.TTL, MaxLease), within("wait_s", r.wait(), MaxWait))
}

func (r Acquire) wait() time.Duration { return *cmp.Or(r.Wait, new(DefaultLeaseWait)) }

// Lease is a client's hold on the desktop.
type Lease struct {
	Client string    `json:"client"`
	Reason string    `json:"reason,omitempty"`
	Until  time.Time `json:"until"`
}

func (l Lease) String() string {
	return fmt.Sprintf("%s holds the desktop for up to %v more%s", quote(l.Client), time.Until(l.Until).Round(time.Second), flag(l.Reason != "", "(reason: "+quote(l.Reason)+")"))
}

type lease struct {
	client *Client
	reason string
	until  time.Time
}

func (l *lease) describe() *Lease { return &Lease{l.client.settings().Label, l.reason, l.until} }

// Acquire keeps other clients from acting until Release, Close or the end of the lease. They can still look.
func (c *Client) Acquire(ctx context.Context, r Acquire) (*Lease, error) {
	if err := r.Validate(); err != nil {
		return nil, err
	}
	if c.settings().ReadOnly {
		return nil, errReadOnly()
	}
	var taken *Lease
	err := c.inTurn(ctx, patience{r.wait(), r.wait()}, func(context.Context) error {
		f, ttl := &c.desktop.floor, cmp.Or(r.TTL, DefaultLease)
		l := &lease{c, r.Reason, time.Now().Add(ttl)}
		f.update(func() { f.lease = l })
		time.AfterFunc(ttl, func() { f.endLease(func(current *lease) bool { return current == l }) })
		taken = l.describe()
		return nil
	})
	return taken, err
}

// Release ends the client's lease, and reports whether it had one.
func (c *Client) Release() bool {
	return c.desktop.floor.endLease(func(current *lease) bool { return current.client == c })
}

func (f *floor) endLease(matches func(*lease) bool) (ended bool) {
	if l := f.currentLease(); l != nil && matches(l) {
		f.update(func() {
			if ended = f.lease == l; ended {
				f.lease = nil
			}
		})
	}
	return ended
}

func (f *floor) currentLease() *lease {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.lease
}
