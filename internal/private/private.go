// Package private runs desktops of Dextra's own: a virtual X server, a window
// manager and buses that share nothing with the screen of the user.
package private

import (
	"crypto/rand"
	"image"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/dextra-mcp/dextra/internal/fault"
	"github.com/dextra-mcp/dextra/internal/session"
)

const minSide, maxSide = 64, 16384

var validName = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9._-]{0,31}$`)

// Options describe a desktop to start.
type Options struct {
	// Name is up to 32 letters, digits, dots, dashes and underscores. If it is empty, one is made up.
	Name string
	// Size is the screen's size in pixels, 1920x1080 if zero.
	Size            image.Point
	NoWindowManager bool
	// Implicit marks a desktop that Dextra started unasked. It is only recorded.
	Implicit bool
	// Env is the starter's environment, or nil for that of this process. Its PATH finds
	// the servers; the desktop keeps only what session.BaseFrom allows.
	Env []string
}

// Info describes a running desktop.
type Info struct {
	Name    string          `json:"name"`
	Session session.Session `json:"session"`
	Size    image.Point     `json:"size"`
	// PID is the process that owns the desktop.
	PID      int       `json:"pid"`
	Started  time.Time `json:"started"`
	Implicit bool      `json:"implicit"`
	// Detached is true if the owner is a supervisor, and false if it is a program that called Start.
	Detached bool `json:"detached"`
}

// normalized checks the options, fills in the defaults and drops the variables that are not needed.
func (o Options) normalized() (Options, error) {
	if o.Name == "" {
		o.Name = "desktop-" + strings.ToLower(rand.Text()[:8])
	}
	if err := checkName(o.Name); err != nil {
		return o, err
	}
	if o.Size == (image.Point{}) {
		o.Size = image.Pt(1920, 1080)
	}
	if min(o.Size.X, o.Size.Y) < minSide || max(o.Size.X, o.Size.Y) > maxSide {
		return o, fault.New(fault.InvalidArgument, "a desktop cannot be %dx%d. Give a width and a height from %d to %d.",
			o.Size.X, o.Size.Y, minSide, maxSide)
	}
	if o.Env == nil {
		o.Env = os.Environ()
	}
	paths := slices.DeleteFunc(slices.Clone(o.Env), func(pair string) bool { return !strings.HasPrefix(pair, "PATH=") })
	o.Env = append(session.BaseFrom(o.Env), paths...)
	return o, nil
}

func checkName(name string) error {
	if !validName.MatchString(name) {
		return fault.New(fault.InvalidArgument,
			"%q cannot name a desktop. Use up to 32 letters, digits, dots, dashes and underscores, and start with a letter or digit.", name)
	}
	return nil
}
