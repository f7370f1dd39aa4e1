package dextra

import (
	"cmp"
	"context"
	"encoding/json"
	"image"
	"os"
	"sync"
	"sync/atomic"

	"github.com/dextra-mcp/dextra/internal/fault"
)

// ClientOptions are the settings of one client.
type ClientOptions struct {
	// Picture is the box that pictures fit, turned for upright ones. The default is 1366x768.
	Picture image.Point `json:"picture"`
	// StrictBackground refuses to borrow the focus or the pointer, with NeedsForeground.
	StrictBackground bool `json:"strict_background"`
	// ReadOnly refuses everything but looking.
	ReadOnly bool `json:"read_only"`
	// Dir and Env are the folder and environment of programs started by path. The default is this process's.
	Dir string   `json:"dir"`
	Env []string `json:"env"`
	// Hints is a folder of APP-ID.md files, which replace the built-in hints.
	Hints string `json:"hints"`
}

// Client is one user of a desktop, with its own coordinate frame, target and held input.
type Client struct {
	desktop *Desktop

	mu      sync.Mutex
	options ClientOptions
	memory  memory
	last    *aftermath
	seen    lastSeen

	held    heldInput // guarded by the desktop's turn
	holding atomic.Bool
}

// memory is what gives a client's next call its meaning.
type memory struct {
	Frame  *frame `json:"frame,omitempty"`
	Target string `json:"target,omitempty"`
	// Hinted has the apps whose hints the client has had.
	Hinted      []string    `json:"hinted,omitempty"`
	Preferences Preferences `json:"preferences,omitzero"`
}

// NewClient returns a client. Close it to let go of what it holds.
func (d *Desktop) NewClient(options ClientOptions) *Client {
	c := &Client{desktop: d}
	c.Configure(options)
	return c
}

// Configure replaces the client's settings.
func (c *Client) Configure(options ClientOptions) {
	options.Picture = cmp.Or(options.Picture, image.Pt(1366, 768))
	if options.Env == nil {
		options.Env = os.Environ()
	}
	if options.Dir == "" {
		options.Dir, _ = os.Getwd()
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.options = options
}

func (c *Client) settings() ClientOptions {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.options
}

// Close releases the keys and buttons that the client holds, and hands back what it has borrowed.
func (c *Client) Close() {
	if c.Holding() {
		c.withTurn(c.letGo)
	}
}

// Holding reports whether the client is acting, holds keys or buttons down, or has borrowed the focus or the pointer.
func (c *Client) Holding() bool { return c.holding.Load() }

// MarshalBinary saves the client's coordinate frame, target and preferences.
func (c *Client) MarshalBinary() ([]byte, error) { return json.Marshal(c.recall()) }

// UnmarshalBinary restores what MarshalBinary saved, on the same desktop opened with the same StateFile.
func (c *Client) UnmarshalBinary(data []byte) error {
	var saved memory
	if err := json.Unmarshal(data, &saved); err != nil || saved.Frame != nil && saved.Frame.Area.Empty() {
		return invalid("the saved state of the client is damaged. Take a new screenshot.")
	}
	c.remember(func(m *memory) { *m = saved })
	return nil
}

func (c *Client) recall() memory {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.memory
}

func (c *Client) remember(change func(*memory)) {
	c.mu.Lock()
	defer c.mu.Unlock()
	change(&c.memory)
}

func (c *Client) setTarget(id string) { c.remember(func(m *memory) { m.Target = id }) }

// turnKey marks a context whose call already has the turn on a desktop.
type turnKey struct{ desktop *Desktop }

// batchKey holds the batchState of a call that is a step.
type batchKey struct{}

type batchState struct{ acted bool }

// Batch runs steps with no other client's input in between. Pass the context that steps
// gets to each call. A name may then be of an element that an earlier step brings up within 3 s.
// If steps fails, the client's held keys and buttons are released.
func (c *Client) Batch(ctx context.Context, steps func(ctx context.Context) error) error {
	return c.change(ctx, func(ctx context.Context) error {
		err := steps(context.WithValue(ctx, batchKey{}, &batchState{}))
		if err != nil {
			c.letGo(context.WithoutCancel(ctx))
		}
		return err
	})
}

// change is the one way in for everything that alters the desktop: it checks policy and takes the turn.
func (c *Client) change(ctx context.Context, do func(ctx context.Context) error) error {
	if c.settings().ReadOnly {
		return fault.New(AccessTier, "this client is read-only, so it can look but not act.")
	}
	d := c.desktop
	if ctx.Value(turnKey{d}) == nil {
		select {
		case d.turn <- struct{}{}:
			c.holding.Store(true)
			defer c.endTurn()
		case <-ctx.Done():
			return coded(ctx.Err())
		}
		ctx = context.WithValue(ctx, turnKey{d}, true)
	}
	if err := ctx.Err(); err != nil {
		return coded(err)
	}
	err := do(ctx)
	if ctx.Err() != nil {
		c.letGo(context.WithoutCancel(ctx))
	}
	return coded(err)
}

// withTurn runs clean-up that no call is waiting for.
func (c *Client) withTurn(do func(ctx context.Context)) {
	c.desktop.turn <- struct{}{}
	defer c.endTurn()
	do(context.Background())
}

func (c *Client) endTurn() {
	d := c.desktop
	c.holding.Store(c.held.any() || d.loan != nil && d.loan.client == c)
	<-d.turn
}

func (c *Client) letGo(ctx context.Context) {
	c.releaseHeld(ctx)
	if loan := c.desktop.loan; loan != nil && loan.client == c {
		c.desktop.handBack(ctx)
	}
}
