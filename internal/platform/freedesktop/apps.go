//go:build linux

package freedesktop

import (
	"context"

	"github.com/dextra-mcp/dextra/internal/platform"
	"github.com/dextra-mcp/dextra/internal/session"
)

// Apps implements platform.Apps for one desktop. It is safe for concurrent use.
type Apps struct {
	session session.Session
	env     environment
	catalog *catalog
	started func(pid int)
}

var _ platform.Apps = (*Apps)(nil)

// New returns the apps of a desktop, and reads nothing until they are used.
// started, which may be nil, is told the id of each process that Start begins.
func New(s session.Session, started func(pid int)) *Apps {
	env := environment(s.Environ())
	return &Apps{session: s, env: env, catalog: &catalog{env: env}, started: started}
}

// Installed lists the apps that a launcher would show, sorted by id.
func (a *Apps) Installed(context.Context) ([]platform.App, error) {
	var apps []platform.App
	for _, e := range a.catalog.fresh().entries {
		if e.shown {
			apps = append(apps, e.app())
		}
	}
	return apps, nil
}
