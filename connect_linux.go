package dextra

import (
	"context"

	"github.com/dextra-mcp/dextra/internal/platform"
	"github.com/dextra-mcp/dextra/internal/platform/atspi"
	"github.com/dextra-mcp/dextra/internal/platform/freedesktop"
	"github.com/dextra-mcp/dextra/internal/platform/tesseract"
	"github.com/dextra-mcp/dextra/internal/platform/x11"
	"github.com/dextra-mcp/dextra/internal/session"
)

// connect picks the back ends for a desktop. started is told of each program that they launch.
func connect(ctx context.Context, s session.Session, started func(pid int)) (*platform.Platform, error) {
	p, announcedBus, err := x11.Open(ctx, s.Display, s.Authority)
	if err != nil {
		return nil, err
	}
	if s.Private == "" {
		s = s.Complete(ctx)
	}
	p.Apps, p.Lock = freedesktop.New(s, started), freedesktop.Lock(s.Var("DBUS_SESSION_BUS_ADDRESS"))
	elements := atspi.New(atspi.Addresses{
		Announced: func() []string { return []string{s.Var("AT_SPI_BUS_ADDRESS"), announcedBus()} },
		Session:   s.Var("DBUS_SESSION_BUS_ADDRESS"),
	})
	closeScreen := p.Close
	p.Elements, p.Close = elements, func() {
		elements.Close()
		closeScreen()
	}
	ocr := tesseract.New(func() string { return p.Apps.Program("tesseract", platform.Caller{}) })
	p.OCR = ocr
	p.Choices = append(p.Choices,
		platform.Choice{Ability: platform.CanLaunch, Backend: "desktop entries", Reason: "every Linux desktop uses them"},
		platform.Choice{Ability: platform.CanReadElements, Backend: "AT-SPI", Reason: "every Linux toolkit uses it"},
		ocr.Choice())
	return p, nil
}
