package dextra

import (
	"context"

	"github.com/dextra-mcp/dextra/internal/platform"
)

// Zoom asks for a closer look at a region of the client's last picture.
type Zoom struct {
	Region Rect
	// MaxBytes bounds the picture. The default is MaxPictureBytes.
	MaxBytes int
}

// Validate checks the arguments without looking at the desktop.
func (r Zoom) Validate() error { return r.Region.validate("the region") }

// Zoom captures a region afresh, at the display's full resolution as far as that fits the
// client's box. Coordinates go on referring to the earlier picture.
func (c *Client) Zoom(ctx context.Context, r Zoom) (*Sight, error) {
	sight, err := c.zoom(ctx, r)
	return sight, coded(err)
}

func (c *Client) zoom(ctx context.Context, r Zoom) (*Sight, error) {
	if err := r.Validate(); err != nil {
		return nil, err
	}
	d := c.desktop
	s, err := d.look(ctx)
	if err != nil {
		return nil, err
	}
	v, err := c.view(s)
	if err != nil {
		return nil, err
	}
	area, err := v.regionToDesktop(r.Region)
	if err != nil {
		return nil, err
	}
	var shot *platform.Shot
	if v.window != nil {
		shot, _, err = d.captureFamily(ctx, s, v.window, area)
	} else {
		shot, err = d.platform.Screen.Capture(ctx, area)
	}
	if err != nil {
		return nil, err
	}
	defer shot.Release()
	p, err := d.encode(shot, "zoom", encoding{box: c.settings().Picture, maxBytes: r.MaxBytes})
	p.Source = v.source
	return &Sight{Pictures: []Picture{p}, Window: v.window, Displays: s.displays, Area: toRect(area)}, err
}
