//go:build linux

package x11

import (
	"reflect"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"
	"golang.org/x/text/encoding/charmap"
)

// atoms holds the atom named in each field's tag.
type atoms struct {
	Clock    xproto.Atom `x:"_DEXTRA_CLOCK"`
	Transfer xproto.Atom `x:"_DEXTRA_TRANSFER"`
	Hidden   xproto.Atom `x:"_DEXTRA_MINIMIZED"`
	Restored xproto.Atom `x:"_DEXTRA_RESTORED_BOUNDS"`
	Paused   xproto.Atom `x:"_DEXTRA_PAUSED"`

	Wallpaper        xproto.Atom `x:"_XROOTPMAP_ID"`
	PicomShadow      xproto.Atom `x:"_COMPTON_SHADOW"`
	AccessibilityBus xproto.Atom `x:"AT_SPI_BUS"`

	UTF8      xproto.Atom `x:"UTF8_STRING"`
	PlainText xproto.Atom `x:"text/plain;charset=utf-8"`
	Text      xproto.Atom `x:"TEXT"`
	Clipboard xproto.Atom `x:"CLIPBOARD"`
	Targets   xproto.Atom `x:"TARGETS"`
	Timestamp xproto.Atom `x:"TIMESTAMP"`
	Incr      xproto.Atom `x:"INCR"`

	WMState      xproto.Atom `x:"WM_STATE"`
	ChangeState  xproto.Atom `x:"WM_CHANGE_STATE"`
	Protocols    xproto.Atom `x:"WM_PROTOCOLS"`
	DeleteWindow xproto.Atom `x:"WM_DELETE_WINDOW"`
	Ping         xproto.Atom `x:"_NET_WM_PING"`

	ManagerCheck   xproto.Atom `x:"_NET_SUPPORTING_WM_CHECK"`
	ClientList     xproto.Atom `x:"_NET_CLIENT_LIST"`
	ActiveWindow   xproto.Atom `x:"_NET_ACTIVE_WINDOW"`
	MoveResize     xproto.Atom `x:"_NET_MOVERESIZE_WINDOW"`
	Restack        xproto.Atom `x:"_NET_RESTACK_WINDOW"`
	WorkArea       xproto.Atom `x:"_NET_WORKAREA"`
	CurrentDesktop xproto.Atom `x:"_NET_CURRENT_DESKTOP"`
	DesktopCount   xproto.Atom `x:"_NET_NUMBER_OF_DESKTOPS"`
	DesktopNames   xproto.Atom `x:"_NET_DESKTOP_NAMES"`

	Name         xproto.Atom `x:"_NET_WM_NAME"`
	PID          xproto.Atom `x:"_NET_WM_PID"`
	Desktop      xproto.Atom `x:"_NET_WM_DESKTOP"`
	FrameExtents xproto.Atom `x:"_NET_FRAME_EXTENTS"`
	Shadow       xproto.Atom `x:"_GTK_FRAME_EXTENTS"`
	GTKAppID     xproto.Atom `x:"_GTK_APPLICATION_ID"`
	KDEAppID     xproto.Atom `x:"_KDE_NET_WM_DESKTOP_FILE"`

	State         xproto.Atom `x:"_NET_WM_STATE"`
	StateHidden   xproto.Atom `x:"_NET_WM_STATE_HIDDEN"`
	StateMaxVert  xproto.Atom `x:"_NET_WM_STATE_MAXIMIZED_VERT"`
	StateMaxHorz  xproto.Atom `x:"_NET_WM_STATE_MAXIMIZED_HORZ"`
	StateFull     xproto.Atom `x:"_NET_WM_STATE_FULLSCREEN"`
	StateAbove    xproto.Atom `x:"_NET_WM_STATE_ABOVE"`
	StateModal    xproto.Atom `x:"_NET_WM_STATE_MODAL"`
	Type          xproto.Atom `x:"_NET_WM_WINDOW_TYPE"`
	OpaqueRegion  xproto.Atom `x:"_NET_WM_OPAQUE_REGION"`
	SyncCounters  xproto.Atom `x:"_NET_WM_SYNC_REQUEST_COUNTER"`
	TypeDialog    xproto.Atom `x:"_NET_WM_WINDOW_TYPE_DIALOG"`
	TypeSplash    xproto.Atom `x:"_NET_WM_WINDOW_TYPE_SPLASH"`
	TypeDock      xproto.Atom `x:"_NET_WM_WINDOW_TYPE_DOCK"`
	TypeDesktop   xproto.Atom `x:"_NET_WM_WINDOW_TYPE_DESKTOP"`
	TypeMenu      xproto.Atom `x:"_NET_WM_WINDOW_TYPE_MENU"`
	TypeDropdown  xproto.Atom `x:"_NET_WM_WINDOW_TYPE_DROPDOWN_MENU"`
	TypePopupMenu xproto.Atom `x:"_NET_WM_WINDOW_TYPE_POPUP_MENU"`
	TypeCombo     xproto.Atom `x:"_NET_WM_WINDOW_TYPE_COMBO"`
	TypeTooltip   xproto.Atom `x:"_NET_WM_WINDOW_TYPE_TOOLTIP"`
	TypeNotice    xproto.Atom `x:"_NET_WM_WINDOW_TYPE_NOTIFICATION"`
	TypeDragIcon  xproto.Atom `x:"_NET_WM_WINDOW_TYPE_DND"`
}

func (c *conn) internAtoms() error {
	fields := reflect.ValueOf(&c.atom).Elem()
	names := make([]string, fields.NumField())
	for i := range names {
		names[i] = fields.Type().Field(i).Tag.Get("x")
	}
	interned, err := c.intern(names)
	for i, atom := range interned {
		fields.Field(i).SetUint(uint64(atom))
	}
	return err
}

func (c *conn) intern(names []string) ([]xproto.Atom, error) {
	cookies := make([]xproto.InternAtomCookie, len(names))
	for i, name := range names {
		cookies[i] = xproto.InternAtom(c.Conn, false, uint16(len(name)), name)
	}
	interned := make([]xproto.Atom, len(names))
	for i, cookie := range cookies {
		reply, err := await(c, cookie.Reply)
		if err != nil {
			return nil, err
		}
		interned[i] = reply.Atom
	}
	return interned, nil
}

// maxPropertyWords bounds what another client can make us read from one window property.
const maxPropertyWords = 16 << 10

// property is a value that has been asked for. One that cannot be read is empty: a lost
// connection shows in the geometry that callers read beside it.
type property struct {
	c      *conn
	cookie xproto.GetPropertyCookie
}

func (c *conn) property(w xproto.Window, name xproto.Atom) property {
	return property{c, xproto.GetProperty(c.Conn, false, w, name, xproto.GetPropertyTypeAny, 0, maxPropertyWords)}
}

func (p property) read() *xproto.GetPropertyReply {
	reply, err := await(p.c, p.cookie.Reply)
	if err != nil {
		return &xproto.GetPropertyReply{}
	}
	return reply
}

func (p property) words() []uint32 {
	reply := p.read()
	if reply.Format != 32 {
		return nil
	}
	words := make([]uint32, reply.ValueLen)
	for i := range words {
		words[i] = xgb.Get32(reply.Value[4*i:])
	}
	return words
}

// word returns the first 32-bit value, or 0.
func (p property) word() uint32 {
	if words := p.words(); len(words) > 0 {
		return words[0]
	}
	return 0
}

func (p property) text() string {
	reply := p.read()
	return decodeText(reply.Type, reply.Value)
}

// decodeText reads the type STRING as Latin-1, as ICCCM defines it, and any other as UTF-8.
func decodeText(kind xproto.Atom, data []byte) string {
	if kind == xproto.AtomString {
		data, _ = charmap.ISO8859_1.NewDecoder().Bytes(data) // every byte is a character
	}
	return string(data)
}

func (c *conn) setProperty(w xproto.Window, name, kind xproto.Atom, data []byte) {
	xproto.ChangeProperty(c.Conn, xproto.PropModeReplace, w, name, kind, 8, uint32(len(data)), data)
}

func (c *conn) setWords(w xproto.Window, name, kind xproto.Atom, words ...uint32) {
	data := make([]byte, 4*len(words))
	for i, word := range words {
		xgb.Put32(data[4*i:], word)
	}
	xproto.ChangeProperty(c.Conn, xproto.PropModeReplace, w, name, kind, 32, uint32(len(words)), data)
}

// message sends a client message about a window to a destination.
func (c *conn) message(to xproto.Window, mask uint32, about xproto.Window, kind xproto.Atom, words ...uint32) error {
	var data [5]uint32
	copy(data[:], words)
	event := xproto.ClientMessageEvent{Format: 32, Window: about, Type: kind, Data: xproto.ClientMessageDataUnionData32New(data[:])}
	return c.check(xproto.SendEventChecked(c.Conn, false, to, mask, string(event.Bytes())).Check)
}
