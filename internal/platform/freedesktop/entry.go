//go:build linux

package freedesktop

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/dextra-mcp/dextra/internal/platform"
)

// entry is what one .desktop file says. It does not change once it is parsed.
type entry struct {
	id, path  string
	name      string
	aliases   []string
	icon      string
	exec      string
	program   string // the name of what exec runs, past any interpreter; may be empty
	tryExec   string
	dir       string
	class     string // StartupWMClass
	mimeTypes []string
	kind      platform.AppKind
	terminal  bool
	shown     bool // a launcher on this desktop lists it
	deleted   bool // it is no app, and hides entries with its id in later folders
}

// parseEntry returns nil for a broken file, which then hides nothing.
func parseEntry(id, path, text string, env environment) *entry {
	g := parseKeyFile(text)["Desktop Entry"]
	if g.flag("Hidden") || !strings.EqualFold(cmp.Or(g["Type"], "Application"), "Application") {
		return &entry{id: id, path: path, deleted: true}
	}
	if g["Exec"] == "" {
		return nil
	}
	locales := env.locales()
	e := &entry{
		id:        id,
		path:      path,
		name:      cmp.Or(joinWords(g.translated("Name", locales), " "), id),
		icon:      g.translated("Icon", locales),
		exec:      g.text("Exec"),
		tryExec:   g.text("TryExec"),
		dir:       g.text("Path"),
		class:     g.text("StartupWMClass"),
		mimeTypes: g.list("MimeType"),
		terminal:  g.flag("Terminal"),
		shown:     !g.flag("NoDisplay") && showsIn(g, env.desktops()),
	}
	// An entry with a bad command stays listed, so that starting it can say what is wrong.
	if words, err := splitExec(e.exec); err == nil {
		e.program = programName(words)
		e.kind = kindOf(g.list("Categories"), e.terminal || runsItsFile(words))
	}
	for _, alias := range []string{g.text("Name"), g.translated("GenericName", locales), g.text("GenericName"), e.program, e.class} {
		alias = joinWords(alias, " ")
		if alias != "" && alias != e.name && !isInterpreter(alias) && !slices.Contains(e.aliases, alias) {
			e.aliases = append(e.aliases, alias)
		}
	}
	return e
}

// kindOf goes by the categories of the Desktop Menu Specification.
func kindOf(categories []string, runsCommands bool) platform.AppKind {
	switch {
	case runsCommands, slices.Contains(categories, "TerminalEmulator"):
		return platform.Terminal
	case slices.Contains(categories, "WebBrowser"):
		return platform.Browser
	case slices.Contains(categories, "IDE"):
		return platform.IDE
	}
	return platform.OtherApp
}

// runsItsFile reports whether a command is an interpreter whose script is the file to open, as in "java -jar %f".
func runsItsFile(words []string) bool {
	return programName(words) == "" && fileCode(words[len(words)-1]) != "" && !slices.ContainsFunc(words, func(word string) bool {
		return word == "-c" || slices.Contains(opaqueLaunchers, path.Base(word))
	})
}

func showsIn(g group, desktops []string) bool {
	only, not := g.list("OnlyShowIn"), g.list("NotShowIn")
	for _, desktop := range desktops {
		isDesktop := func(name string) bool { return strings.EqualFold(name, desktop) }
		if slices.ContainsFunc(only, isDesktop) {
			return true
		}
		if slices.ContainsFunc(not, isDesktop) {
			return false
		}
	}
	return len(only) == 0
}

func (e *entry) app() platform.App {
	return platform.App{ID: e.id, Name: e.name, Aliases: slices.Clone(e.aliases), Kind: e.kind}
}

// desktopID turns a file's path below applications/, or a reference to it, into an app's id.
func desktopID(name string) string {
	return joinWords(strings.ReplaceAll(strings.TrimSuffix(name, ".desktop"), "/", "-"), "-")
}

// joinWords puts separator in place of each run of white space and control characters, and trims the ends.
func joinWords(text, separator string) string {
	return strings.Join(strings.FieldsFunc(strings.ToValidUTF8(text, "\uFFFD"), func(r rune) bool {
		return unicode.IsSpace(r) || unicode.IsControl(r)
	}), separator)
}
