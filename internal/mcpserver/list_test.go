package mcpserver

import (
	"encoding/json"
	"os"
	"regexp"
	"slices"
	"testing"

	"github.com/dextra-mcp/dextra/internal/testbed"
)

func TestGoldenSchemas(t *testing.T) {
	definitions := Definitions(false)
	for _, tool := range definitions {
		text, _ := json.MarshalIndent(tool, "", "  ")
		testbed.Golden(t, "testdata/"+tool.Name+".json", string(text)+"\n")
	}
	if files, _ := os.ReadDir("testdata"); len(files) != len(definitions) {
		t.Errorf("%d golden files for %d tools", len(files), len(definitions))
	}
}

// Each rule is one that Claude Code, Claude Desktop, Codex, Gemini CLI, Cursor or VS Code holds a server to.
func TestTheListSuitsEveryClient(t *testing.T) {
	definitions := Definitions(false)
	if whole, _ := json.Marshal(definitions); len(whole) > 20_000 || len(definitions) > 30 || len(instructions) > 2000 {
		t.Errorf("%d tools in %d bytes, and %d bytes of instructions", len(definitions), len(whole), len(instructions))
	}
	var names, looking []string
	for _, tool := range definitions {
		if !regexp.MustCompile(`^[a-z][a-z_]{0,29}$`).MatchString(tool.Name) || slices.Contains(names, tool.Name) {
			t.Errorf("the name %q is unfit or taken", tool.Name)
		}
		if names = append(names, tool.Name); tool.Annotations.ReadOnlyHint {
			looking = append(looking, tool.Name)
		}
		text, _ := json.Marshal(tool.InputSchema)
		var schema map[string]any
		if err := json.Unmarshal(text, &schema); err != nil || schema["type"] != "object" || len(text) >= 4000 {
			t.Errorf("%s: a schema of %d bytes: %v", tool.Name, len(text), err)
		}
		if tool.OutputSchema != nil || tool.Description == "" || len(tool.Description) >= 1024 {
			t.Errorf("%s has an output schema, or a description of %d bytes", tool.Name, len(tool.Description))
		}
		checkSchema(t, tool.Name, schema, 0)
	}
	if want := []string{"list", "screenshot", "zoom", "observe", "find", "read", "wait"}; !slices.Equal(looking, want) || len(Definitions(true)) != len(want)+1 {
		t.Errorf("the read-only tools are %v", looking)
	}
}

func checkSchema(t *testing.T, path string, schema map[string]any, depth int) {
	for keyword := range schema {
		if !slices.Contains([]string{"type", "description", "enum", "default", "items", "properties", "required"}, keyword) {
			t.Errorf("%s uses %s", path, keyword)
		}
	}
	kind, single := schema["type"].(string)
	items, hasItems := schema["items"].(map[string]any)
	if !single || kind == "" || hasItems != (kind == "array") || depth > 3 {
		t.Errorf("%s at depth %d has the type %v and the items %v", path, depth, schema["type"], schema["items"])
	}
	if hasItems {
		checkSchema(t, path+"[]", items, depth+1)
	}
	if values, ok := schema["enum"].([]any); ok {
		fallback, hasDefault := schema["default"]
		if kind != "string" || hasDefault && !slices.Contains(values, fallback) {
			t.Errorf("%s is an enum of %s with the default %v", path, kind, fallback)
		}
	}
	properties, _ := schema["properties"].(map[string]any)
	for name, property := range properties {
		if !regexp.MustCompile(`^[a-z_]{1,64}$`).MatchString(name) {
			t.Errorf("%s has the property %q", path, name)
		}
		checkSchema(t, path+"."+name, property.(map[string]any), depth+1)
	}
}
