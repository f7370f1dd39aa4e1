//go:build linux

package x11

import (
	"context"
	"fmt"
	"image"
	"math/bits"
	"sync"
	"time"

	"github.com/jezek/xgb/composite"
	"github.com/jezek/xgb/damage"
	"github.com/jezek/xgb/randr"
	"github.com/jezek/xgb/shm"
	"github.com/jezek/xgb/xfixes"
	"github.com/jezek/xgb/xproto"

	"github.com/dextra-mcp/dextra/internal/fault"
	"github.com/dextra-mcp/dextra/internal/picture"
	"github.com/dextra-mcp/dextra/internal/platform"
)

const allPlanes = 0xffffffff

type screen struct {
	*conn
	windows     *windows
	memory      *sharedMemory
	colors      xproto.VisualInfo // of the root window
	compositor  xproto.Atom       // the selection that one owns
	hasMonitors bool
	canWatch    bool
	canRedirect bool

	redirectMu sync.Mutex
	redirected map[xproto.Window]*redirection
}

func newScreen(c *conn, w *windows) (*screen, error) {
	s := &screen{conn: c, windows: w, redirected: map[xproto.Window]*redirection{}}
	for _, depth := range c.screen.AllowedDepths {
		for _, visual := range depth.Visuals {
			if visual.VisualId == c.screen.RootVisual {
				s.colors = visual
			}
		}
	}
	// These extensions serve a client only after it has said which version it speaks.
	if c.has(extRandR) {
		version, err := await(c, randr.QueryVersion(c.Conn, 1, 5).Reply)
		s.hasMonitors = err == nil && version.MinorVersion >= 5
	}
	if c.has(extDamage) && c.has(extFixes) {
		xfixes.QueryVersion(c.Conn, 2, 0)
		_, err := await(c, damage.QueryVersion(c.Conn, 1, 1).Reply)
		s.canWatch = err == nil
	}
	if c.has(extComposite) {
		version, err := await(c, composite.QueryVersion(c.Conn, 0, 4).Reply)
		s.canRedirect = err == nil && version.MinorVersion >= 2 && s.canWatch
	}
	selection, err := c.intern([]string{fmt.Sprint("_NET_WM_CM_S", c.link.Screen)})
	if err != nil {
		return nil, err
	}
	s.compositor, s.memory = selection[0], newSharedMemory(c)
	s.listen(s.forgetRedirection)
	return s, c.sync()
}

func rect[P int16 | int32, S uint16 | uint32](x, y P, width, height S) image.Rectangle {
	return image.Rect(int(x), int(y), int(x)+int(width), int(y)+int(height))
}

func (s *screen) Displays(context.Context) ([]platform.Display, error) {
	size := xproto.GetGeometry(s.Conn, xproto.Drawable(s.root))
	workAreas, current := s.property(s.root, s.atom.WorkArea), s.property(s.root, s.atom.CurrentDesktop)
	displays, err := s.monitors()
	if err != nil {
		return nil, err
	}
	geometry, err := await(s.conn, size.Reply)
	if err != nil {
		return nil, err
	}
	whole := rect(int16(0), 0, geometry.Width, geometry.Height)
	work := whole
	if areas, at := workAreas.words(), 4*int(current.word()); at+4 <= len(areas) {
		work = rect(int32(areas[at]), int32(areas[at+1]), areas[at+2], areas[at+3])
	}
	var showing []platform.Display
	for _, d := range displays {
		if d.Bounds = d.Bounds.Intersect(whole); !d.Bounds.Empty() {
			showing = append(showing, d)
		}
	}
	if len(showing) == 0 {
		showing = []platform.Display{{Name: "screen", Bounds: whole, Primary: true}}
	}
	for i := range showing {
		d := &showing[i]
		if d.Scale, d.WorkArea = 1, d.Bounds.Intersect(work); d.WorkArea.Empty() {
			d.WorkArea = d.Bounds
		}
	}
	return showing, nil
}

func (s *screen) monitors() ([]platform.Display, error) {
	if !s.hasMonitors {
		return nil, nil
	}
	reply, err := await(s.conn, randr.GetMonitors(s.Conn, s.root, true).Reply)
	if err != nil {
		return nil, err
	}
	var displays []platform.Display
	for _, monitor := range reply.Monitors {
		name, err := await(s.conn, xproto.GetAtomName(s.Conn, monitor.Name).Reply)
		if err != nil {
			return nil, err
		}
		displays = append(displays, platform.Display{
			Name: name.Name, Bounds: rect(monitor.X, monitor.Y, monitor.Width, monitor.Height), Primary: monitor.Primary,
		})
	}
	return displays, nil
}

func (s *screen) Capture(_ context.Context, area image.Rectangle) (*platform.Shot, error) {
	start, composited := time.Now(), s.askComposited()
	shot, err := s.read(xproto.Drawable(s.root), area.Min, area)
	if refused(err) {
		return nil, fault.New(fault.StalePicture, "the displays have changed. Take a new screenshot.")
	} else if err != nil {
		return nil, err
	}
	shot.Composited = composited()
	if err := s.eraseSprites(shot, start); err != nil {
		shot.Release()
		return nil, err
	}
	return shot, nil
}

// read fetches pixels that start at from in a drawable, and labels them as area.
func (s *screen) read(drawable xproto.Drawable, from image.Point, area image.Rectangle) (*platform.Shot, error) {
	x, y, width, height := int16(from.X), int16(from.Y), uint16(area.Dx()), uint16(area.Dy())
	shot := &platform.Shot{Scale: 1, Release: func() {}}
	var (
		pixels []byte
		depth  byte
	)
	if segment := s.memory.take(4 * area.Dx() * area.Dy()); segment != nil {
		shot.Release = sync.OnceFunc(func() { s.memory.put(segment) })
		reply, err := await(s.conn, shm.GetImage(s.Conn, drawable, x, y, width, height, allPlanes, xproto.ImageFormatZPixmap, segment.id, 0).Reply)
		if err != nil {
			shot.Release()
			return nil, err
		}
		pixels, depth = segment.data[:reply.Size], reply.Depth
	} else {
		reply, err := await(s.conn, xproto.GetImage(s.Conn, xproto.ImageFormatZPixmap, drawable, x, y, width, height, allPlanes).Reply)
		if err != nil {
			return nil, err
		}
		pixels, depth = reply.Data, reply.Depth
	}
	var err error
	if shot.Frame, err = s.toFrame(pixels, depth, area); err != nil {
		shot.Release()
		return nil, err
	}
	return shot, nil
}

// isTrueColor reports whether the screen has the usual pixel layout.
func (s *screen) isTrueColor() bool {
	return s.screen.RootDepth == 24 && s.colors.RedMask == 0xff0000 && s.setup.ImageByteOrder == xproto.ImageOrderLSBFirst
}

// toFrame wraps the usual pixel layout, and converts others such as 16 and 30 bits.
func (s *screen) toFrame(pixels []byte, depth byte, area image.Rectangle) (*picture.Frame, error) {
	size, stride := 0, len(pixels)/area.Dy()
	for _, format := range s.setup.PixmapFormats {
		if format.Depth == depth {
			size = int(format.BitsPerPixel) / 8
		}
	}
	masks := [3]uint32{0xff, 0xff00, 0xff0000}
	if depth == s.screen.RootDepth {
		masks = [3]uint32{s.colors.BlueMask, s.colors.GreenMask, s.colors.RedMask}
	}
	if size < 2 || s.colors.Class < xproto.VisualClassTrueColor || s.setup.ImageByteOrder != xproto.ImageOrderLSBFirst {
		return nil, fault.New(fault.Unsupported, "the X server's %d-bit pixel format cannot be read. Run it at depth 24.", depth)
	}
	if size == 4 && masks == [3]uint32{0xff, 0xff00, 0xff0000} {
		return &picture.Frame{Pix: pixels, Stride: stride, Rect: area}, nil
	}
	frame := picture.NewFrame(area)
	for y := range area.Dy() {
		for x := range area.Dx() {
			var value uint32
			for i, b := range pixels[y*stride+x*size:][:size] {
				value |= uint32(b) << (8 * i)
			}
			for channel, mask := range masks {
				shift := bits.TrailingZeros32(mask)
				frame.Pix[y*frame.Stride+4*x+channel] = byte((value & mask) >> shift * 255 / (mask >> shift))
			}
		}
	}
	return frame, nil
}
