package dextra

import (
	"cmp"
	"context"
	"encoding/json"
	"image"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
)

// ClientOptions are the settings of one client.
type ClientOptions struct {
	// Label names the client to the user and to other clients, and is what grants belong to. The default is the program's name.
	Label  string `json:"label"`
	Access Access `json:"access"`
	// Ask puts a question to the user where no dialog can be shown.
	Ask func(context.Context, Question) Answer `json:"-"`
	// PID is a process of the agent. The window that it runs in takes no input. The default is this process.
	PID     int     `json:"pid"`
	Overlay Overlay `json:"overlay"`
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
	worksIn string // the window of its last action

	ancestry ancestry
	presence presence

	held    heldInput // guarded by the desktop's turn
	holding atomic.Bool
	inShell atomic.Bool
}

// memory is what gives a client's next call its meaning.
type memory struct {
	Frame  *frame `json:"frame,omitempty"`
	Target string `json:"target,omitempty"`
	// Opened has the windows that came when the client started an app.
	Opened []string `json:"opened,omitempty"`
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
	options.Label, options.PID = cmp.Or(options.Label, filepath.Base(os.Args[0])), cmp.Or(options.PID, os.Getpid())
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

// Close releases the client's keys, buttons and lease, hands back what it has borrowed, and takes its cursor and its dialog away.
func (c *Client) Close() {
	if c.holding.Load() {
		c.withTurn(c.letGo)
	}
	c.withdraw()
}

func (c *Client) withdraw() {
	c.Release()
	c.withdrawQuestion()
	c.hideCursor()
}

// Holding reports whether the client is acting, holds keys, buttons or the lease, or has borrowed the focus or the pointer.
func (c *Client) Holding() bool {
	l := c.desktop.floor.currentLease()
	return c.holding.Load() || l != nil && l.client == c
}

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
