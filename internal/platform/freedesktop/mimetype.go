//go:build linux

package freedesktop

import (
	"context"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/dextra-mcp/dextra/internal/fault"
)

const fileTypeTimeout = 5 * time.Second

// fileType asks GLib, which weighs a file's name and content as the user's file manager does.
func fileType(ctx context.Context, env environment, path string) (string, error) {
	gio := env.lookPath("gio", env.home())
	if gio == "" {
		return "", fault.New(fault.BackendMissing,
			"the gio command, which tells a file's type, is not installed. Install libglib2.0-bin or glib2, or name the app to open the file with.")
	}
	ctx, cancel := context.WithTimeout(ctx, fileTypeTimeout)
	defer cancel()
	const attribute = "standard::content-type"
	cmd := exec.CommandContext(ctx, gio, "info", "--attributes="+attribute, path)
	cmd.Env = env.with("GIO_USE_VFS=local") // or it would start GVfs on the user's bus
	cmd.WaitDelay = time.Second
	output, err := cmd.Output()
	if ctx.Err() != nil {
		return "", ctx.Err()
	}
	// The answer comes last, after the file's name, which may hold any text.
	parts := strings.Split(string(output), attribute+": ")
	if err != nil || len(parts) < 2 {
		return "", fault.New(fault.NotFound, "gio could not tell the type of %q. Check that it can be read, or name the app to open it with.", path)
	}
	mimeType, _, _ := strings.Cut(parts[len(parts)-1], "\n")
	return mimeType, nil
}

// mimeTree is how the types of the shared MIME database are related.
type mimeTree struct {
	aliases map[string][]string
	parents map[string][]string
}

func readMimeTree(env environment) mimeTree {
	tree := mimeTree{aliases: map[string][]string{}, parents: map[string][]string{}}
	for _, dir := range env.dataDirs() {
		eachPair(filepath.Join(dir, "mime/aliases"), func(alias, name string) { tree.aliases[name] = append(tree.aliases[name], alias) })
		eachPair(filepath.Join(dir, "mime/subclasses"), func(name, parent string) { tree.parents[name] = append(tree.parents[name], parent) })
	}
	return tree
}

func eachPair(path string, visit func(first, second string)) {
	for line := range strings.Lines(readText(path)) {
		if fields := strings.Fields(line); len(fields) == 2 {
			visit(fields[0], fields[1])
		}
	}
}

// lineage returns a type and then its ancestors, nearest first, each with all the names it goes by.
func (t mimeTree) lineage(mimeType string) [][]string {
	var lineage [][]string
	types := []string{mimeType}
	for i := 0; i < len(types); i++ {
		name := types[i]
		lineage = append(lineage, append([]string{name}, t.aliases[name]...))
		parents := t.parents[name]
		if len(parents) == 0 && (strings.HasPrefix(name, "text/") || name == "application/x-zerosize") {
			parents = []string{"text/plain"}
		}
		for _, parent := range parents {
			if !slices.Contains(types, parent) {
				types = append(types, parent)
			}
		}
	}
	return lineage
}
