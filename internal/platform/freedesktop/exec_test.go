//go:build linux

package freedesktop

import (
	"math/rand"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/quick"

	"github.com/dextra-mcp/dextra/internal/fault"
)

func TestCommand(t *testing.T) {
	for _, c := range []struct{ exec, args, want string }{
		{`app %F`, `/a b|/$(c) %k`, `app|/a b|/$(c) %k`},
		{`app %U --last`, ``, `app|--last`},
		{`app`, `--new|/a`, `app|--new|/a`},
		{`app %u`, `--new-window|https://example.org`, `app|--new-window|https://example.org`},
		{`app %f`, `file:///a%20b`, `app|/a b`},
		{`app "%f" %U`, `/a`, `app|/a`},
		{`app --url=%u`, `--new|x:y`, `app|--url=x:y|--new`},
		{`app -- %u`, `--new|/a`, `app|--new|--|/a`},
		{`flatpak run id @@u %U @@`, `--new|/a`, `flatpak|run|id|--new|@@u|/a|@@`},
		{`app %i %c %k 5%% %%f %d a%20b ""`, ``, `app|--icon|icon|My App|/x.desktop|5%|%f|a%20b|`},
		{`"/my dir/app"  'a "b"' c\ d "\$\x"`, ``, `/my dir/app|a "b"|c d|$\x`},
		{`sh -c "view %f"`, `/a.txt`, `sh|-c|view /a.txt`},
	} {
		e := entry{exec: c.exec, name: "My App", icon: "icon", path: "/x.desktop"}
		got, err := e.command(strings.FieldsFunc(c.args, func(r rune) bool { return r == '|' }))
		if err != nil || strings.Join(got, "|") != c.want {
			t.Errorf("%s: got %q, %v; want %s", c.exec, got, err, c.want)
		}
	}
}

func TestCommandRefuses(t *testing.T) {
	for _, c := range []struct {
		exec string
		args []string
		code fault.Code
		text string
	}{
		{`app %f`, []string{"/a", "/b"}, fault.InvalidArgument, "one file"},
		{`sh -c "view %f"`, []string{"/a;b"}, fault.InvalidArgument, "inside a script"},
		{`app "open`, nil, fault.LaunchFailed, "never closed"},
		{`%f`, []string{"/a"}, fault.LaunchFailed, "no program"},
	} {
		_, err := (&entry{exec: c.exec}).command(c.args)
		wantFault(t, err, c.code, c.text)
	}
}

func TestQuotedWordsSurviveAnEntry(t *testing.T) {
	quote := strings.NewReplacer(`"`, `\"`, "`", "\\`", `$`, `\$`, `\`, `\\`, `%`, `%%`)
	escape := strings.NewReplacer(`\`, `\\`, "\n", `\n`, "\r", `\r`, "\t", `\t`)
	roundTrip := func(words []string) bool {
		line := "app"
		for _, word := range words {
			line += ` "` + quote.Replace(word) + `"`
		}
		got, err := parseEntry("id", "", "[Desktop Entry]\nExec="+escape.Replace(line), nil).command(nil)
		return err == nil && slices.Equal(got[1:], words)
	}
	alphabet := []rune(" \t\n\r\"'`$\\%;#=fUsné")
	awkwardWords := func(values []reflect.Value, r *rand.Rand) {
		words := make([]string, r.Intn(5))
		for i := range words {
			for range r.Intn(8) {
				words[i] += string(alphabet[r.Intn(len(alphabet))])
			}
		}
		values[0] = reflect.ValueOf(words)
	}
	must(t, quick.Check(roundTrip, &quick.Config{MaxCount: 3000, Rand: rand.New(rand.NewSource(1)), Values: awkwardWords}))
}
