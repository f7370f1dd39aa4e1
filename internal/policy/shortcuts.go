package policy

import (
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/dextra-mcp/dextra/internal/keys"
)

// StopKey is the chord that pauses and resumes, as it is shown to the user.
const StopKey = "Super+Ctrl+Esc"

// Shortcut is a chord that no agent may press.
type Shortcut struct {
	Chord keys.Chord
	// Does words its effect.
	Does string
}

var blocked = sync.OnceValue(func() []Shortcut {
	consoles := "Next_Virtual_Screen Prev_Virtual_Screen First_Virtual_Screen Last_Virtual_Screen"
	for n := 1; n <= 12; n++ {
		consoles += strings.ReplaceAll(" ctrl+alt+F# XF86Switch_VT_#", "#", strconv.Itoa(n))
	}
	var all []Shortcut
	for _, group := range [][2]string{
		{"switches the console", consoles},
		{"can end the session", `ctrl+alt+Delete ctrl+alt+KP_Delete ctrl+alt+KP_Decimal ctrl+alt+BackSpace ctrl+alt+shift+PageUp ctrl+alt+shift+PageDown
			super+shift+e Sys_Req Terminate_Server XF86LogOff XF86PowerOff XF86PowerDown XF86Standby XF86Sleep XF86Suspend XF86Hibernate`},
		{"can open a locked screen", "XF86Ungrab XF86ClearGrab"},
		// Without ctrl too, which the user may be holding.
		{"is the user's stop key", "super+Escape"},
	} {
		chords, err := keys.Parse(group[1])
		if err != nil {
			panic(err)
		}
		for _, chord := range chords {
			all = append(all, Shortcut{chord, group[0]})
		}
	}
	return all
})

// Blocked returns the shortcut that some keys would make if they were all down, in whatever order.
func Blocked(down []keys.Key) (Shortcut, bool) {
	plain := make([]keys.Key, len(down))
	for i, key := range down {
		plain[i] = key.Plain()
	}
	for _, shortcut := range blocked() {
		if !slices.ContainsFunc(shortcut.Chord, func(key keys.Key) bool { return !slices.Contains(plain, key) }) {
			return shortcut, true
		}
	}
	return Shortcut{}, false
}
