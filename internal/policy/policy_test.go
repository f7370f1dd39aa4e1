package policy

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"github.com/dextra-mcp/dextra/internal/keys"
)

func TestShortcutsAreBlockedHoweverTheyAreSpelt(t *testing.T) {
	random := rand.New(rand.NewPCG(4, 1))
	for text, want := range map[string]bool{
		"ctrl+alt+F1": true, "rctrl+ralt+shift+F12": true, "ctrl+Meta_L+del": true, "alt+Sys_Req+b": true, "rwin+ctrl+esc": true, "super+shift+E": true,
		"ctrl+alt+t": false, "alt+F4": false, "ctrl+Delete": false, "ctrl+Escape": false, "ctrl+shift+PageUp": false, "ctrl+F2": false,
	} {
		chords, err := keys.Parse(text)
		if err != nil {
			t.Fatal(err)
		}
		for chord, i := chords[0], 0; i < 10; i++ {
			if _, got := Blocked(chord); got != want {
				t.Errorf("%v is blocked: %v", chord, got)
			}
			random.Shuffle(len(chord), func(a, b int) { chord[a], chord[b] = chord[b], chord[a] })
		}
	}
}

func FuzzParseRule(f *testing.F) {
	for _, seed := range []string{"xterm:full", " a b : READ ", `C:\app.exe`, "/a:b/c", ":full", "a:b:"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		rule, err := ParseRule(text)
		if err != nil {
			return
		}
		if again, err := ParseRule(rule.App + ":" + rule.Tier.String()); rule.App == "" || err != nil || again != rule {
			t.Fatalf("%q gives %#v, then %#v, %v", text, rule, again, err)
		}
	})
}

func TestNoTwoCommandsReadTheSame(t *testing.T) {
	random, pieces := rand.New(rand.NewPCG(4, 2)), []string{"a", " ", `"`, `\`, "\n", "\u202e", `\n`, ""}
	seen := map[string][]string{}
	for range 20_000 {
		args := make([]string, random.IntN(3))
		for i := range args {
			args[i] = pieces[random.IntN(len(pieces))] + pieces[random.IntN(len(pieces))]
		}
		text := Command{Program: "run", Args: args}.String()
		if other, known := seen[text]; known && !slices.Equal(other, args) {
			t.Fatalf("%q and %q both read %s", other, args, text)
		}
		seen[text] = args
	}
}

func TestStoresOfOneFileLoseNoGrant(t *testing.T) {
	path := filepath.Join(t.TempDir(), "desktop", "grants.json")
	reader := NewStore(path)
	var writers sync.WaitGroup
	for i := range 20 {
		writers.Go(func() {
			if err := NewStore(path).Update(func(l *Ledger) { l.Grants = append(l.Grants, Grant{Client: fmt.Sprint(i), Tier: Click}) }); err != nil {
				t.Error(err)
			}
			reader.Ledger()
		})
	}
	writers.Wait()
	if grants := reader.Ledger().Grants; len(grants) != 20 || grants[0].Tier != Click {
		t.Errorf("the grants are %v", grants)
	}
}
