//go:build linux

package x11

import (
	"encoding/binary"
	"errors"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"
)

// The XKB requests that xgb lacks, encoded as in XKBproto.h.
const (
	xkbUseExtension   = 0
	xkbGetState       = 4
	xkbLatchLockState = 5
	xkbGetMap         = 8
	xkbSetMap         = 9

	xkbKeyTypesMask    = 1 << 0
	xkbKeySymsMask     = 1 << 1
	xkbModifierMapMask = 1 << 2

	xkbUseCoreKbd        = 0x100
	xkbTwoLevelIndex     = 1
	xkbClampIntoRange    = 0x40
	xkbRedirectIntoRange = 0x80

	// The X.Org server creates its core and XTEST devices first, so their ids are fixed.
	coreKeyboardID  = 3
	xtestKeyboardID = 5
)

// xkbState is the keyboard's modifiers and layout group.
type xkbState struct {
	latched, locked    byte
	group, lockedGroup byte
}

// keyType says which level of a key each set of modifiers selects.
type keyType struct {
	mask   byte
	levels map[byte]int
}

// keySymbols is what one keycode produces: width levels for each of its groups.
type keySymbols struct {
	types     [4]byte
	groupInfo byte
	width     byte
	syms      []uint32
}

// keymap is an XKB keyboard map, indexed by keycode.
type keymap struct {
	first, last xproto.Keycode
	types       []keyType
	keys        [256]keySymbols
	modifiers   [256]byte
}

func (c *conn) useXKB() bool {
	reply, err := await(c, c.request(extKeyboard, xkbUseExtension, []byte{1, 0, 0, 0}, true).Reply)
	return err == nil && reply[1] != 0
}

// xkbBody starts the body of a request about a device.
func xkbBody(device uint16, size int) []byte {
	body := make([]byte, size)
	xgb.Put16(body, device)
	return body
}

func (c *conn) keyboardState() (xkbState, error) {
	reply, err := await(c, c.request(extKeyboard, xkbGetState, xkbBody(xkbUseCoreKbd, 4), true).Reply)
	if err != nil {
		return xkbState{}, err
	}
	return xkbState{latched: reply[10], locked: reply[11], group: reply[12], lockedGroup: reply[13]}, nil
}

// lockModifiers sets the locks of the modifiers in affect, and drops latches such as sticky keys leave.
func (c *conn) lockModifiers(affect, locks byte) {
	body := xkbBody(xkbUseCoreKbd, 12)
	body[2], body[3], body[6] = affect, locks, 0xff
	c.request(extKeyboard, xkbLatchLockState, body, false)
}

func (c *conn) lockGroup(group byte) {
	body := xkbBody(xkbUseCoreKbd, 12)
	body[4], body[5] = 1, group
	c.request(extKeyboard, xkbLatchLockState, body, false)
}

func (c *conn) readKeymap(device uint16) (*keymap, error) {
	body := xkbBody(device, 24)
	xgb.Put16(body[2:], xkbKeyTypesMask|xkbKeySymsMask|xkbModifierMapMask)
	reply, err := await(c, c.request(extKeyboard, xkbGetMap, body, true).Reply)
	if err != nil {
		return nil, err
	}
	return parseKeymap(reply)
}

// writeSymbols replaces the symbols of a range of keys in one request, so that apps reload once.
func (c *conn) writeSymbols(device uint16, m *keymap, first, last xproto.Keycode) error {
	body := xkbBody(device, 32)
	total := 0
	for _, key := range m.keys[first : int(last)+1] {
		body = append(append(body, key.types[:]...), key.groupInfo, key.width)
		body = binary.LittleEndian.AppendUint16(body, uint16(len(key.syms)))
		for _, sym := range key.syms {
			body = binary.LittleEndian.AppendUint32(body, sym)
		}
		total += len(key.syms)
	}
	xgb.Put16(body[2:], xkbKeySymsMask)
	body[6], body[7] = byte(m.first), byte(m.last)
	body[10], body[11] = byte(first), byte(last-first+1)
	xgb.Put16(body[12:], uint16(total))
	return c.check(c.request(extKeyboard, xkbSetMap, body, false).Check)
}

func parseKeymap(reply []byte) (*keymap, error) {
	short := false
	take := func(n int) []byte {
		if len(reply) < n {
			short = true
			return make([]byte, n)
		}
		part := reply[:n]
		reply = reply[n:]
		return part
	}
	header := take(40)
	m := &keymap{first: xproto.Keycode(header[10]), last: xproto.Keycode(header[11]), types: make([]keyType, header[15])}
	for i := range m.types {
		head := take(8)
		m.types[i] = keyType{mask: head[0], levels: map[byte]int{}}
		entries, preserves := int(head[5]), head[6] != 0
		for range entries {
			entry := take(8)
			// The first active entry for a set of modifiers counts.
			if _, seen := m.types[i].levels[entry[1]]; entry[0] != 0 && !seen {
				m.types[i].levels[entry[1]] = int(entry[2])
			}
		}
		if preserves {
			take(4 * entries)
		}
	}
	for i := range header[20] {
		head := take(8)
		key := keySymbols{types: [4]byte(head), groupInfo: head[4], width: head[5]}
		for syms := take(4 * int(xgb.Get16(head[6:]))); len(syms) > 0 && !short; syms = syms[4:] {
			key.syms = append(key.syms, xgb.Get32(syms))
		}
		m.keys[header[17]+i] = key
	}
	for range header[33] {
		entry := take(2)
		m.modifiers[entry[0]] = entry[1]
	}
	if short {
		return nil, errors.New("the X server sent a keymap that is cut short")
	}
	return m, nil
}

func (k keySymbols) groups() int { return int(k.groupInfo & 0xf) }

// symbol returns what a key produces in a layout group with some modifiers, or 0.
func (m *keymap) symbol(code xproto.Keycode, group int, modifiers byte) uint32 {
	key := m.keys[code]
	count := key.groups()
	if count == 0 || count > len(key.types) {
		return 0
	}
	if group >= count {
		switch key.groupInfo & (xkbClampIntoRange | xkbRedirectIntoRange) {
		case xkbClampIntoRange:
			group = count - 1
		case xkbRedirectIntoRange:
			if group = int(key.groupInfo >> 4 & 3); group >= count {
				group = 0
			}
		default:
			group %= count
		}
	}
	if int(key.types[group]) >= len(m.types) {
		return 0
	}
	kind := m.types[key.types[group]]
	level := kind.levels[modifiers&kind.mask]
	if i := group*int(key.width) + level; level < int(key.width) && i < len(key.syms) {
		return key.syms[i]
	}
	return 0
}
