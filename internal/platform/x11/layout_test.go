//go:build linux

package x11

import (
	"slices"
	"testing"

	"github.com/jezek/xgb/xproto"

	"github.com/dextra-mcp/dextra/internal/keys"
)

const shiftMask, level3Mask = 1, 0x80

// sample has Latin and Cyrillic groups, an AltGr level, and a bracket that is also on an exotic key.
func sample() *keymap {
	m := &keymap{first: 8, last: 200, types: []keyType{
		{}, {mask: shiftMask, levels: map[byte]int{shiftMask: 1}},
		{mask: shiftMask | level3Mask, levels: map[byte]int{shiftMask: 1, level3Mask: 2, shiftMask | level3Mask: 3}},
	}}
	one := func(key keys.Key) keySymbols { return keySymbols{groupInfo: 1, width: 1, syms: []uint32{uint32(key)}} }
	m.keys[50], m.keys[92], m.keys[187] = one(keys.Shift), one(keys.AltGr), one('(')
	m.modifiers[50], m.modifiers[92] = shiftMask, level3Mask
	m.keys[18] = keySymbols{types: [4]byte{1}, groupInfo: 1, width: 2, syms: []uint32{'9', '('}}
	m.keys[38] = keySymbols{types: [4]byte{2, 1}, groupInfo: 2, width: 4, syms: []uint32{'a', 'A', 'æ', 'Æ', 0x6c6, 0x6e6, 0, 0}}
	return m
}

func TestLayoutFindsTheStrokeThatAPersonWould(t *testing.T) {
	for _, want := range []struct {
		group int
		key   rune
		codes []xproto.Keycode
	}{
		{0, 'a', []xproto.Keycode{38}},
		{0, 'Æ', []xproto.Keycode{92, 50, 38}},
		{0, '(', []xproto.Keycode{50, 18}},
		{1, 'Ф', []xproto.Keycode{50, 38}},
		{1, '9', []xproto.Keycode{18}},
		{1, 'a', []xproto.Keycode{0}},
	} {
		s := sample().layout(want.group, 0)[keys.FromRune(want.key)]
		if got := append(slices.Clone(s.with), s.code); !slices.Equal(got, want.codes) {
			t.Errorf("%q in group %d is %v, want %v", want.key, want.group, got, want.codes)
		}
	}
}

func FuzzParseKeymap(f *testing.F) {
	seed := make([]byte, 40)
	seed[10], seed[11], seed[15], seed[17], seed[20], seed[33] = 8, 255, 1, 38, 1, 1
	f.Add(append(seed, 1, 0, 0, 0, 2, 1, 0, 0, 1, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 2, 2, 0, 'a', 0, 0, 0, 'A', 0, 0, 0, 50, 1))
	f.Fuzz(func(t *testing.T, reply []byte) {
		m, err := parseKeymap(reply)
		if err != nil {
			return
		}
		for key, s := range m.layout(1, 0) {
			if s.code < m.first || s.code > m.last || slices.Contains(m.unused(), s.code) {
				t.Fatalf("%v is on keycode %d", key, s.code)
			}
		}
	})
}
