package keys

import (
	"fmt"
	"slices"
	"testing"

	"github.com/dextra-mcp/dextra/internal/fault"
)

func TestParse(t *testing.T) {
	for text, want := range map[string]string{
		"ctrl+s":                  "[ctrl+s]",
		"CTRL+Shift+T":            "[ctrl+shift+t]",
		"Control_L + a":           "[ctrl+a]",
		"1 + 2":                   "[1 plus 2]",
		"ctrl++ + ctrl+-":         "[ctrl+plus plus ctrl+-]",
		"A a":                     "[A a]",
		"ENTER esc Page Down":     "[Return Escape Next]",
		"ArrowLeft\tpage_up\r\n":  "[Left Prior]",
		"win meta super option":   "[super super super alt]",
		"numpad7 KP_Enter f12":    "[KP_7 KP_Enter F12]",
		"Eacute eacute é":         "[É é é]",
		"Cyrillic_a а":            "[а а]",
		"space bracketleft tilde": "[space [ ~]",
		"XF86AudioMute backspace": "[XF86AudioMute BackSpace]",
	} {
		if chords, err := Parse(text); err != nil || fmt.Sprint(chords) != want {
			t.Errorf("Parse(%q) = %v, %v; want %s", text, chords, err, want)
		}
	}
	for _, text := range []string{"", " ", "ctrl+", "+a", "hello", "ctrl-s", "a+a", "a_", "\x1b", "\xff"} {
		if chords, err := Parse(text); !fault.Is(err, fault.InvalidArgument) {
			t.Errorf("Parse(%q) = %v, %v", text, chords, err)
		}
	}
}

func TestParseModifiers(t *testing.T) {
	if got, err := ParseModifiers("Shift + alt,shift"); err != nil || !slices.Equal(got, Chord{Shift, Alt}) {
		t.Errorf("got %v, %v", got, err)
	}
	if _, err := ParseModifiers("ctrl+Caps_Lock"); !fault.Is(err, fault.InvalidArgument) {
		t.Errorf("a lock passed for a modifier: %v", err)
	}
}

func TestACharacterHasOneKey(t *testing.T) {
	for _, pair := range legacyCharacters {
		if r, ok := FromKeysym(uint32(pair[0])).Rune(); !ok || r != rune(pair[1]) {
			t.Errorf("keysym %#x gives %q, want %q", pair[0], r, rune(pair[1]))
		}
	}
	if FromKeysym(0x010000e9) != FromRune('é') {
		t.Error("the Unicode keysym of a Latin-1 letter is another key")
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{"ctrl+a Delete", "ctrl++", "alt + F4", "Page Down", "İ+ß"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		chords, err := Parse(text)
		if err != nil && !fault.Is(err, fault.InvalidArgument) {
			t.Fatal(err)
		}
		for _, chord := range chords {
			if again, err := Parse(chord.String()); err != nil || len(again) != 1 || !slices.Equal(again[0], chord) {
				t.Fatalf("%q gives %q, which reads back as %v, %v", text, chord, again, err)
			}
		}
	})
}
