package tools

import (
	"fmt"
	"strings"
	"testing"

	"github.com/dextra-mcp/dextra/internal/testbed"
)

const referenceHead = `# Tool reference

<!-- Generated from the tools' definitions by "make generate". -->

Each tool is an MCP tool, a command (` + "`dextra click --x 10 --y 20`" + `) and a step of ` + "`batch`" + `.
[Using the tools](using.md) has the rules that they share.
`

func TestReferenceIsCurrent(t *testing.T) {
	var page strings.Builder
	page.WriteString(referenceHead)
	for _, tool := range All() {
		fmt.Fprintf(&page, "\n## %s\n\n%s", tool.Name, tool.Description)
		if tool.ReadOnly {
			page.WriteString(" Read-only.")
		}
		page.WriteString("\n\n| Parameter | Values | Default | Notes |\n|---|---|---|---|\n")
		writeParams(&page, "", tool.Params)
	}
	testbed.Golden(t, "../../docs/tools.md", page.String())
}

func writeParams(page *strings.Builder, prefix string, params []Param) {
	for _, p := range params {
		values, fallback := p.Type, p.Default
		if len(p.Enum) > 0 {
			values = "`" + strings.Join(p.Enum, "`, `") + "`"
		}
		if p.Required {
			fallback = "required"
		}
		fmt.Fprintf(page, "| `%s%s` | %s | %s | %s |\n", prefix, p.Name, values, fallback, p.Help)
		writeParams(page, p.Name+"[].", p.Items)
	}
}
