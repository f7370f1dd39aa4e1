package keys

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/dextra-mcp/dextra/internal/fault"
)

// Chord is keys that go down in order and come up in reverse.
type Chord []Key

func (c Chord) String() string {
	parts := make([]string, len(c))
	for i, key := range c {
		parts[i] = key.String()
	}
	return strings.Join(parts, "+")
}

// IsShortcut reports whether the chord holds a modifier that makes a command of a character.
func (c Chord) IsShortcut() bool {
	return slices.ContainsFunc(c, func(k Key) bool { return k.IsModifier() && k != AltGr && k != Level5 && k != Shift && k != shiftRight })
}

// Activates reports whether the chord may press a control: Return, space, or a mnemonic.
func (c Chord) Activates() bool {
	return slices.ContainsFunc(c, func(k Key) bool { return k == Return || k == keypadEnter || k == ' ' || k == Alt })
}

// twoWordNames matches the names that people write with a space, which would read as two chords.
var twoWordNames = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)\b(?:(page|arrow)\s+(up|down|left|right)|(caps|num|scroll)\s+(lock)|(print)\s+(screen))\b`)
})

// Parse reads chords separated by spaces, such as "ctrl+a Delete".
func Parse(text string) ([]Chord, error) {
	words := strings.Fields(twoWordNames().ReplaceAllString(text, "${1}${2}${3}${4}${5}${6}"))
	if len(words) == 0 {
		return nil, fault.New(fault.InvalidArgument, `no key is named. Give chords such as "ctrl+s" or "Tab Return".`)
	}
	var chords []Chord
	for i := 0; i < len(words); i++ {
		word := words[i]
		// "ctrl + s" is one chord, but "1 + 2" is three keys.
		for i+2 < len(words) && words[i+1] == "+" && endsInModifier(word) {
			word += "+" + words[i+2]
			i += 2
		}
		chord, err := parseChord(word)
		if err != nil {
			return nil, err
		}
		chords = append(chords, chord)
	}
	return chords, nil
}

// ParseModifiers reads modifiers joined by "+". The empty string is none.
func ParseModifiers(text string) (Chord, error) {
	var all Chord
	for _, name := range strings.FieldsFunc(text, func(r rune) bool { return r == '+' || r == ',' || unicode.IsSpace(r) }) {
		key, ok := lookup(name)
		if !ok || !key.IsModifier() {
			return nil, fault.New(fault.InvalidArgument, "%.40q is not a modifier. Use ctrl, shift, alt or super, joined by +.", name)
		}
		if !slices.Contains(all, key) {
			all = append(all, key)
		}
	}
	return all, nil
}

func endsInModifier(word string) bool {
	key, ok := lookup(word[strings.LastIndexByte(word, '+')+1:])
	return ok && key.IsModifier()
}

func parseChord(word string) (Chord, error) {
	parts := strings.Split(word, "+")
	if word == "+" || strings.HasSuffix(word, "++") {
		parts = append(parts[:len(parts)-2], "+")
	}
	var chord Chord
	for _, name := range parts {
		key, ok := lookup(name)
		if !ok {
			return nil, fault.New(fault.InvalidArgument,
				"unknown key %.40q in %.60q. Use a character or a name such as Return, Tab, Escape, Left, PageDown or F5, joined by +; use type for text.",
				name, word)
		}
		// "CTRL+A" means ctrl+a. Only a capital by itself asks for Shift.
		if r, ok := key.Rune(); ok && len(parts) > 1 {
			key = FromRune(unicode.ToLower(r))
		}
		if slices.Contains(chord, key) {
			return nil, fault.New(fault.InvalidArgument, "%.60q names %v twice. Separate presses with a space.", word, key)
		}
		chord = append(chord, key)
	}
	return chord, nil
}
