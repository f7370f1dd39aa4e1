package overlay

import (
	"image"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/dextra-mcp/dextra/internal/keys"
	"github.com/dextra-mcp/dextra/internal/platform"
)

func TestWrappingDropsNothingAndFits(t *testing.T) {
	random, letters, p := rand.New(rand.NewPCG(4, 4)), []rune("aW  -é日\"i"), mono.pen(13, white)
	for range 200 {
		text := make([]rune, random.IntN(300))
		for i := range text {
			text[i] = letters[random.IntN(len(letters))]
		}
		spelt, width := p.spell(string(text)), 40+random.IntN(400)
		lines := p.wrap(spelt, width)
		if strings.Join(lines, "") != spelt || strings.ContainsRune(spelt, '日') {
			t.Fatalf("%q became %q", string(text), lines)
		}
		for _, line := range lines {
			if p.width(line) > width {
				t.Fatalf("%q is wider than %d", line, width)
			}
		}
	}
}

func TestACommandThatDoesNotFitIsNotShownInPart(t *testing.T) {
	prompt := func(length int) Prompt {
		return Prompt{Rows: []Row{{Code: strings.Repeat("x", length)}}, Buttons: []string{"Allow", "Deny"}}
	}
	if room := image.Pt(1280, 680); (artist{scale: 1}).layOut(prompt(1000), room) == nil || (artist{scale: 1}).layOut(prompt(5000), room) != nil {
		t.Error("want room for 1,000 characters and none for 5,000")
	}
}

func TestNothingSaysYesBeforeTheDialogIsArmed(t *testing.T) {
	random := rand.New(rand.NewPCG(4, 5))
	buttons := []image.Rectangle{image.Rect(0, 0, 10, 10), image.Rect(10, 0, 20, 10), image.Rect(20, 0, 30, 10)}
	for _, armed := range []bool{false, true} {
		state, yeses := choosing{armed, 2, none, none}, 0
		for range 5000 {
			event := platform.DialogEvent{
				Kind: platform.DialogEventKind(random.IntN(5)), At: image.Pt(random.IntN(40), 5),
				Key: []keys.Key{keys.Tab, keys.Left, keys.Return, ' ', 'y'}[random.IntN(5)],
			}
			if button := state.take(event, buttons); button == 0 || button == 1 {
				if yeses++; event.Kind == platform.KeyPressed && event.Key != ' ' {
					t.Fatalf("%+v said yes", event)
				}
			}
		}
		if yeses > 0 != armed {
			t.Errorf("armed: %v, and %d yeses", armed, yeses)
		}
	}
}
