// Package keys names keys and parses chords, the same way on every platform.
package keys

import (
	"cmp"
	"slices"
)

//go:generate go run ./gen

// Key is a key by its meaning, not its place: an X keysym. A character has exactly one Key.
type Key uint32

// Keys that code refers to.
const (
	None      Key = 0
	BackSpace Key = 0xff08
	Tab       Key = 0xff09
	Return    Key = 0xff0d
	Escape    Key = 0xff1b
	Left      Key = 0xff51
	Right     Key = 0xff53
	Shift     Key = 0xffe1
	Ctrl      Key = 0xffe3
	CapsLock  Key = 0xffe5
	Alt       Key = 0xffe9
	Super     Key = 0xffeb
	AltGr     Key = 0xfe03
	Level5    Key = 0xfe11

	keypadEnter Key = 0xff8d
	shiftRight  Key = 0xffe2
	shiftLock   Key = 0xffe6
	hyperRight  Key = 0xffee
	unicodeBase Key = 0x01000000
)

// FromRune returns the key that types r.
func FromRune(r rune) Key {
	switch {
	case r == '\n':
		return Return
	case r == '\t':
		return Tab
	case r <= 0xff:
		return Key(r)
	}
	return unicodeBase + Key(r)
}

// FromKeysym returns the Key of a keysym, which may be one of several for its character.
func FromKeysym(sym uint32) Key {
	if key := Key(sym); key >= unicodeBase+' ' && key <= unicodeBase+0xff {
		return key - unicodeBase
	}
	i, found := slices.BinarySearchFunc(legacyCharacters[:], sym, func(pair [2]uint16, sym uint32) int {
		return cmp.Compare(uint32(pair[0]), sym)
	})
	if found {
		return FromRune(rune(legacyCharacters[i][1]))
	}
	return Key(sym)
}

// Rune returns the printable character of k, if it has one.
func (k Key) Rune() (rune, bool) {
	switch {
	case k >= ' ' && k <= '~', k >= 0xa0 && k <= 0xff:
		return rune(k), true
	case k > unicodeBase+0xff && k <= unicodeBase+0x10ffff:
		return rune(k - unicodeBase), true
	}
	return 0, false
}

// Plain returns the key that a shortcut takes k for: the left one of a pair of modifiers, Return for the
// keypad's Enter, or the small letter.
func (k Key) Plain() Key {
	switch {
	case k == keypadEnter:
		return Return
	case k >= 'A' && k <= 'Z':
		return k - 'A' + 'a'
	case k < Shift || k > hyperRight:
		return k
	}
	// The keysyms run in pairs: Shift, Control, the locks, Meta, Alt, Super and Hyper.
	return [...]Key{Shift, Ctrl, k, Alt, Alt, Super, Super}[(k-Shift)/2]
}

// IsModifier reports whether k changes other keys while it is held. Locks do not count.
func (k Key) IsModifier() bool {
	return k == AltGr || k == Level5 || k >= Shift && k <= hyperRight && k != CapsLock && k != shiftLock
}
