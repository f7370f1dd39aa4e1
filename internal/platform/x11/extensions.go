//go:build linux

package x11

import (
	"fmt"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"
)

// The extensions, by the names that the server and xgb know them by.
const (
	extComposite = "Composite"
	extDamage    = "DAMAGE"
	extFixes     = "XFIXES"
	extKeyboard  = "XKEYBOARD"
	extRandR     = "RANDR"
	extRecord    = "RECORD"
	extResource  = "X-Resource"
	extShape     = "SHAPE"
	extShm       = "MIT-SHM"
	extTest      = "XTEST"
	extXwayland  = "XWAYLAND"
)

func (c *conn) queryExtensions() error {
	cookies := map[string]xproto.QueryExtensionCookie{}
	for _, name := range []string{extComposite, extDamage, extFixes, extKeyboard, extRandR, extRecord, extResource, extShape, extShm, extTest, extXwayland} {
		cookies[name] = xproto.QueryExtension(c.Conn, uint16(len(name)), name)
	}
	c.extensions = map[string]*xproto.QueryExtensionReply{}
	for name, cookie := range cookies {
		reply, err := await(c, cookie.Reply)
		if err != nil {
			return err
		}
		if reply.Present {
			c.extensions[name] = reply
			c.Extensions[name] = reply.MajorOpcode
		}
	}
	return nil
}

func (c *conn) has(extension string) bool { return c.extensions[extension] != nil }

// request sends an extension's request that xgb has no binding for. body follows the four-byte header.
func (c *conn) request(extension string, opcode byte, body []byte, hasReply bool) *xgb.Cookie {
	data := make([]byte, 4+xgb.Pad(len(body)))
	data[0], data[1] = c.extensions[extension].MajorOpcode, opcode
	xgb.Put16(data[2:], uint16(len(data)/4))
	copy(data[4:], body)
	cookie := c.NewCookie(true, hasReply)
	c.NewRequest(data, cookie)
	return cookie
}

// extensionEvent is an extension's event as it came over the wire.
type extensionEvent []byte

func (e extensionEvent) Bytes() []byte  { return e }
func (e extensionEvent) String() string { return fmt.Sprintf("X event %d", e[0]) }

// extensionError is an extension's error as it came over the wire.
type extensionError []byte

func (e extensionError) SequenceId() uint16 { return xgb.Get16(e[2:]) } //nolint:revive // xgb's spelling
func (e extensionError) BadId() uint32      { return xgb.Get32(e[4:]) } //nolint:revive // xgb's spelling
func (e extensionError) Error() string {
	return fmt.Sprintf("X error %d for request %d.%d", e[1], e[10], xgb.Get16(e[8:]))
}
