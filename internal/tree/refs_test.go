package tree

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"testing"
)

func TestARefNeverChangesItsMeaning(t *testing.T) {
	file, random := filepath.Join(t.TempDir(), "refs"), rand.New(rand.NewPCG(3, 4))
	refs, meanings, kept := LoadRefs(file), map[string]string{}, map[string]string{}
	for range 3000 {
		switch random.IntN(100) {
		case 0: // killed
			refs, kept = LoadRefs(file), map[string]string{}
		case 1:
			if err := refs.Save(func(string) bool { return true }); err != nil {
				t.Fatal(err)
			}
			refs = LoadRefs(file)
		}
		key := fmt.Sprint(random.IntN(400))
		ref, err := refs.Assign(&Node{Key: key}, "w1")
		if err != nil || meanings[ref] != "" && meanings[ref] != key || kept[key] != "" && kept[key] != ref {
			t.Fatalf("%s, which had %q, got %s, which meant %q: %v", key, kept[key], ref, meanings[ref], err)
		}
		meanings[ref], kept[key] = key, ref
	}
}

func TestTheRefsInUseOutliveTheLimit(t *testing.T) {
	refs := LoadRefs("")
	used, _ := refs.Assign(&Node{Key: "used"}, "w1")
	idle, _ := refs.Assign(&Node{Key: "idle"}, "w1")
	for i := range MostRefs {
		if _, _ = refs.Assign(&Node{Key: fmt.Sprint(i)}, "w1"); i%1000 == 0 {
			_, _ = refs.Assign(&Node{Key: "used"}, "w1")
		}
	}
	if _, known, given := refs.Look(idle); known || !given || refs.Of("used") != used {
		t.Errorf("the idle ref is known: %v, given: %v; the used one is %q", known, given, refs.Of("used"))
	}
}
