//go:build linux

package x11

import (
	"context"
	"fmt"

	"github.com/dextra-mcp/dextra/internal/fault"
	"github.com/dextra-mcp/dextra/internal/platform"
)

// Open connects to an X server, and undoes whatever a Dextra process that was killed left
// held or remapped there. It provides the screen, input, windows and the clipboard.
// accessibilityBus returns the address that the desktop announces for it, or "".
func Open(ctx context.Context, display, authority string) (p *platform.Platform, accessibilityBus func() string, err error) {
	c, err := dial(ctx, display, authority)
	if err != nil {
		return nil, nil, err
	}
	if p, err = assemble(c); err != nil {
		c.link.Close()
	}
	return p, func() string { return c.property(c.root, c.atom.AccessibilityBus).text() }, err
}

func assemble(c *conn) (*platform.Platform, error) {
	if c.has(extXwayland) {
		return nil, fault.New(fault.BackendMissing,
			"this is a Wayland desktop, where X11 sees only some windows, and this build has no Wayland back end. Use --desktop private, or log in to an X11 session.")
	}
	windows, err := newWindows(c)
	if err != nil {
		return nil, err
	}
	screen, err := newScreen(c, windows)
	if err != nil {
		return nil, err
	}
	input, err := newInput(c)
	if err != nil {
		return nil, err
	}
	overlay := newOverlay(screen)
	return &platform.Platform{
		Name:      "x11",
		Screen:    screen,
		Pointer:   pointer{input},
		Keyboard:  input.keyboard,
		Windows:   windows,
		Clipboard: newClipboard(c),
		Overlay:   overlay,
		Dialogs:   newDialogs(screen),
		StopKey:   input.stopKey,
		Choices:   choices(screen, input, windows, overlay != nil),
		Ended:     c.ended,
		Close: func() {
			input.close()
			c.link.Close()
			<-c.ended
			screen.memory.close()
		},
	}, nil
}

func choices(s *screen, in *input, w *windows, canShow bool) []platform.Choice {
	choose := func(ability platform.Ability, have bool, backend, extension, fallback string) platform.Choice {
		if have {
			return platform.Choice{Ability: ability, Backend: backend, Reason: "the X server offers it"}
		}
		return platform.Choice{
			Ability: ability, Backend: fallback, Reason: backend + " is not usable on this X server",
			Fix: fmt.Sprintf("Use a local X server with the %s extension turned on.", extension),
		}
	}
	manager := platform.Choice{Ability: platform.CanManageWindows, Backend: "EWMH", Reason: fmt.Sprintf("the window manager is %.40q", w.managerName())}
	if w.manager() == 0 {
		manager = platform.Choice{
			Ability: platform.CanManageWindows, Backend: "core X11", Reason: "no EWMH window manager is running",
			Fix: "Start a window manager, such as Openbox, for workspaces and always-on-top.",
		}
	}
	return []platform.Choice{
		choose(platform.CanCapture, s.memory.usable(), "MIT-SHM", extShm, "GetImage"),
		choose(platform.CanCaptureWindow, s.canRedirect, "Composite", extComposite, "uncovered parts only"),
		choose(platform.CanWatch, s.canWatch, "Damage", extDamage, "polling"),
		choose(platform.CanListDisplays, s.hasMonitors, "RandR 1.5", extRandR, "the whole screen"),
		choose(platform.CanPoint, in.has(extTest), "XTEST", extTest, ""),
		choose(platform.CanType, in.has(extTest) && in.hasXKB, "XTEST and XKB", extTest+" and "+extKeyboard, ""),
		choose(platform.CanStop, in.has(extRecord), "RECORD", extRecord, "a key grab, which fails while a menu is open"),
		choose(platform.CanShow, canShow, "Composite and Shape", extComposite+" and "+extShape, ""),
		manager,
		{Ability: platform.CanCopy, Backend: "CLIPBOARD selection", Reason: "it is part of X11"},
	}
}
