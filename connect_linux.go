package dextra

import (
	"context"

	"github.com/dextra-mcp/dextra/internal/platform"
	"github.com/dextra-mcp/dextra/internal/platform/freedesktop"
	"github.com/dextra-mcp/dextra/internal/platform/x11"
	"github.com/dextra-mcp/dextra/internal/session"
)

// connect picks the back ends for a desktop. started is told of each program that they launch.
func connect(ctx context.Context, s session.Session, started func(pid int)) (*platform.Platform, error) {
	p, err := x11.Open(ctx, s.Display, s.Authority)
	if err != nil {
		return nil, err
	}
	if s.Private == "" {
		s = s.Complete(ctx)
	}
	p.Apps = freedesktop.New(s, started)
	p.Choices = append(p.Choices, platform.Choice{Ability: platform.CanLaunch, Backend: "desktop entries", Reason: "every Linux desktop uses them"})
	return p, nil
}
