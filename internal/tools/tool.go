// Package tools defines each tool once, as a struct of arguments and a function. Its schema,
// its command, its batch step and its reference page are derived from that.
package tools

import (
	"context"
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/dextra-mcp/dextra"
	"github.com/dextra-mcp/dextra/internal/fault"
)

// Tool is one entry of the registry.
type Tool struct {
	Name        string
	Description string
	// ReadOnly tools only look.
	ReadOnly bool
	// Ordered tools run in the order in which a client's calls arrived: they send input, or
	// decide what later coordinates mean.
	Ordered bool
	// Steps says that a call may fail after some of it has run.
	Steps  bool
	Params []Param

	prepare func(args json.RawMessage) (*Call, error)
}

// Call is a use of a tool whose arguments have been checked.
type Call struct {
	// Run may return a reply beside an error, which then tells what was done before it.
	Run func(ctx context.Context, c *dextra.Client) (*Reply, error)

	// What a batch needs to know of its steps, and to set in them.
	looks      bool // it alters nothing
	spots      []dextra.Spot
	after      *dextra.After
	maxBytes   *int
	pictures   int
	mayPicture bool // it gives a picture unasked at times
	setsFrame  bool
}

// Reply is what a tool gives: one text, then any images.
type Reply struct {
	Text   string
	Images []dextra.Picture
	// Data is the typed result.
	Data any
}

// All returns the tools in a fixed order.
func All() []*Tool { return registry() }

// registry is assigned in init only because batch refers back to it.
var registry func() []*Tool

func init() {
	registry = sync.OnceValue(func() []*Tool {
		return []*Tool{
			listTool(), screenshotTool(), zoomTool(), observeTool(), findTool(), readTool(), waitTool(),
			clickTool(), typeTool(), keyTool(), scrollTool(), dragTool(), pointerTool(), actTool(),
			windowTool(), appTool(), clipboardTool(), batchTool(), accessTool(), sessionTool(),
		}
	})
}

// Find returns the tool of a name.
func Find(name string) (*Tool, error) {
	all := All()
	if i := slices.IndexFunc(all, func(t *Tool) bool { return t.Name == name }); i >= 0 {
		return all[i], nil
	}
	var names []string
	for _, t := range all {
		names = append(names, t.Name)
	}
	return nil, invalid("there is no tool %.40q. The tools are %s.", name, strings.Join(names, ", "))
}

// Prepare checks a JSON object of arguments, and touches no desktop.
func (t *Tool) Prepare(args json.RawMessage) (*Call, error) { return t.prepare(args) }

// define completes a tool from its struct of arguments, A.
func define[A any](t Tool, prepare func(A) (*Call, error)) *Tool {
	t.Params = paramsOf(reflect.TypeFor[A]())
	t.prepare = func(raw json.RawMessage) (*Call, error) {
		var args A
		if err := decode(t.Name, t.Params, raw, reflect.ValueOf(&args).Elem()); err != nil {
			return nil, err
		}
		call, err := prepare(args)
		if err != nil {
			return nil, err
		}
		call.looks = call.looks || t.ReadOnly
		return call, nil
	}
	return &t
}

func invalid(format string, args ...any) error {
	return fault.New(fault.InvalidArgument, format, args...)
}
