//go:build linux

package x11

import (
	"cmp"
	"image"
	"regexp"
	"strconv"
	"sync"
	"time"

	"github.com/jezek/xgb/composite"
	"github.com/jezek/xgb/shape"
	"github.com/jezek/xgb/xproto"

	"github.com/dextra-mcp/dextra/internal/platform"
)

// spriteClass tells every Dextra process which windows to leave out of its pictures and lists.
const spriteClass = "dextra-overlay"

// overlay shows sprites as unmanaged windows. While there are any, every top-level window
// draws into a buffer of its own. So no app repaints when a sprite moves, and what one hides can still be read.
type overlay struct {
	*screen
	visual xproto.Visualid

	mu       sync.Mutex
	open     int
	colormap xproto.Colormap
}

// newOverlay returns nil where the server lacks what it takes.
func newOverlay(s *screen) platform.Overlay {
	for _, depth := range s.screen.AllowedDepths {
		if depth.Depth == 32 && len(depth.Visuals) > 0 && s.canRedirect && s.has(extShape) {
			return &overlay{screen: s, visual: depth.Visuals[0].VisualId}
		}
	}
	return nil
}

func (o *overlay) Blends() bool { return o.askComposited()() }

var textDensity = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^Xft\.dpi:\s*([\d.]+)`) })

func (o *overlay) Scale() float64 {
	const plainDensity = 96
	if match := textDensity().FindStringSubmatch(o.property(o.root, xproto.AtomResourceManager).text()); match != nil {
		density, _ := strconv.ParseFloat(match[1], 64)
		return min(max(density/plainDensity, 1), 4)
	}
	return 1
}

func (o *overlay) NewSprite() platform.Sprite {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.open++; o.open == 1 {
		composite.RedirectSubwindows(o.Conn, o.root, composite.RedirectAutomatic)
	}
	if o.colormap == 0 {
		o.colormap = xproto.Colormap(o.newID())
		xproto.CreateColormap(o.Conn, xproto.ColormapAllocNone, o.colormap, o.root, o.visual)
	}
	s := &sprite{overlay: o, window: xproto.Window(o.newID()), depth: 32, blends: o.Blends()}
	o.windows.sprites.add(s.window, image.Rectangle{})
	visual, colormap := o.visual, o.colormap
	// Without a compositor an alpha channel does nothing but trip up tools such as xwd.
	if !s.blends && o.isTrueColor() {
		s.depth, visual, colormap = o.screen.screen.RootDepth, o.screen.screen.RootVisual, o.screen.screen.DefaultColormap
	}
	xproto.CreateWindow(o.Conn, s.depth, s.window, o.root, 0, 0, 1, 1, 0, xproto.WindowClassInputOutput, visual,
		xproto.CwBackPixel|xproto.CwBorderPixel|xproto.CwOverrideRedirect|xproto.CwColormap, []uint32{0, 0, 1, uint32(colormap)})
	o.setClass(s.window, spriteClass)
	// Compositors give a dragged icon no shadow and no animation.
	o.setWords(s.window, o.atom.Type, xproto.AtomAtom, uint32(o.atom.TypeDragIcon))
	o.setWords(s.window, o.atom.PicomShadow, xproto.AtomCardinal, 0)
	shape.Rectangles(o.Conn, shape.SoSet, shape.SkInput, xproto.ClipOrderingUnsorted, s.window, 0, 0, nil)
	return s
}

type sprite struct {
	*overlay
	window  xproto.Window
	depth   byte
	blends  bool
	picture *image.RGBA // nil while it is hidden
	mapped  bool
}

func (s *sprite) Show(picture *image.RGBA, at image.Point) {
	size, fresh := picture.Rect.Size(), picture != s.picture
	if s.picture = picture; fresh {
		s.setBackground(s.window, s.depth, picture, s.blends)
		if !s.blends {
			shape.Rectangles(s.Conn, shape.SoSet, shape.SkBounding, xproto.ClipOrderingYXBanded, s.window, 0, 0, solidRuns(picture))
		}
	}
	xproto.ConfigureWindow(s.Conn, s.window, xproto.ConfigWindowX|xproto.ConfigWindowY|xproto.ConfigWindowWidth|xproto.ConfigWindowHeight|xproto.ConfigWindowStackMode,
		[]uint32{uint32(at.X), uint32(at.Y), uint32(size.X), uint32(size.Y), xproto.StackModeAbove})
	if !s.mapped {
		xproto.MapWindow(s.Conn, s.window)
	} else if fresh {
		xproto.ClearArea(s.Conn, false, s.window, 0, 0, 0, 0)
	}
	s.mapped = true
}

// Hide leaves the window mapped, as one clear pixel: a compositor would go on showing it as it fades out.
func (s *sprite) Hide() {
	if s.picture != nil {
		s.Show(image.NewRGBA(image.Rect(0, 0, 1, 1)), image.Pt(-1, -1))
		s.picture = nil
	}
}

// Close lets a compositor see the sprite hidden before it goes.
func (s *sprite) Close() {
	s.Hide()
	if s.blends {
		time.AfterFunc(compositorLag, s.destroy)
	} else {
		s.destroy()
	}
}

func (s *sprite) destroy() {
	// Its id is not used again, since other processes may still take it for a sprite's.
	xproto.DestroyWindow(s.Conn, s.window)
	s.mu.Lock()
	defer s.mu.Unlock()
	// By then no capture takes the sprite for one that exists.
	if _, err := s.now(); err != nil {
		return
	}
	if s.open--; s.open == 0 {
		composite.UnredirectSubwindows(s.Conn, s.root, composite.RedirectAutomatic)
	}
}

const halfAlpha = 0x80

// solidRuns lists, row by row, the pixels that are at least half there.
func solidRuns(picture *image.RGBA) []xproto.Rectangle {
	const mostRuns = 30_000 // what one request can hold
	var runs []xproto.Rectangle
	width := picture.Rect.Dx()
	for y := range picture.Rect.Dy() {
		row, start := picture.Pix[y*picture.Stride:], -1
		for x := 0; x <= width; x++ {
			if solid := x < width && row[4*x+3] >= halfAlpha; solid && start < 0 {
				start = x
			} else if !solid && start >= 0 {
				runs, start = append(runs, xproto.Rectangle{X: int16(start), Y: int16(y), Width: uint16(x - start), Height: 1}), -1
			}
		}
	}
	return runs[:min(len(runs), mostRuns)]
}

// setBackground has the server paint a window with a picture, from the next time that it is cleared or exposed.
func (c *conn) setBackground(window xproto.Window, depth byte, picture *image.RGBA, blends bool) {
	width, height := picture.Rect.Dx(), picture.Rect.Dy()
	pixmap, gc := xproto.Pixmap(c.newID()), xproto.Gcontext(c.newID())
	xproto.CreatePixmap(c.Conn, depth, pixmap, xproto.Drawable(c.root), uint16(width), uint16(height))
	xproto.CreateGC(c.Conn, gc, xproto.Drawable(pixmap), 0, nil)
	const putImageHeader = 24
	rows := max(1, (4*int(c.setup.MaximumRequestLength)-putImageHeader)/(4*width))
	for top := 0; top < height; top += rows {
		count := min(rows, height-top)
		data := make([]byte, 0, 4*width*count)
		for y := top; y < top+count; y++ {
			for p := picture.Pix[y*picture.Stride:][:4*width]; len(p) > 0; p = p[4:] {
				if alpha := int(cmp.Or(p[3], 0xff)); blends || alpha == 0xff {
					data = append(data, p[2], p[1], p[0], p[3])
				} else {
					data = append(data, byte(int(p[2])*0xff/alpha), byte(int(p[1])*0xff/alpha), byte(int(p[0])*0xff/alpha), 0xff)
				}
			}
		}
		xproto.PutImage(c.Conn, xproto.ImageFormatZPixmap, xproto.Drawable(pixmap), gc, uint16(width), uint16(count), 0, int16(top), 0, depth, data)
	}
	xproto.ChangeWindowAttributes(c.Conn, window, xproto.CwBackPixmap, []uint32{uint32(pixmap)})
	xproto.FreeGC(c.Conn, gc)
	xproto.FreePixmap(c.Conn, pixmap)
	c.freeID(uint32(gc))
	c.freeID(uint32(pixmap))
}

func (c *conn) setClass(window xproto.Window, class string) {
	c.setProperty(window, xproto.AtomWmClass, xproto.AtomString, []byte(class+"\x00"+class+"\x00"))
}
