package dextra

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/dextra-mcp/dextra/internal/tree"
)

// Range is where a slider, a spin button or a progress bar stands.
type Range = tree.Range

// Span is the part of a long table or list that was read. First and Last count from 1.
type Span = tree.Span

// Element is a control or a piece of text at one moment.
type Element struct {
	// Ref names it for as long as it lives, and never names another.
	Ref string `json:"ref"`
	// Role is an ARIA role, or text.
	Role string `json:"role"`
	Name string `json:"name,omitempty"`
	// Value is a field's text or a control's choice. A password has none.
	Value string `json:"value,omitempty"`
	// Length counts the characters of a long text, of which Name or Value has only a part.
	Length int    `json:"length,omitempty"`
	Range  *Range `json:"range,omitempty"`
	Rows   *Span  `json:"rows,omitempty"`
	// States are those that hold, such as checked, focused and disabled.
	States []string `json:"states,omitempty"`
	// Depth is 1 for what lies directly in the window.
	Depth int `json:"depth"`
	// Bounds is in pixels of the client's picture. It is set only if asked for, in view and known.
	Bounds *Rect `json:"bounds,omitempty"`
}

// longestText is how many characters of a name or a value a line shows.
const longestText = 200

// String returns the element's line, as observations print it but for the indent.
func (e Element) String() string {
	var line strings.Builder
	line.WriteString(e.Ref + " " + e.Role)
	if e.Name != "" {
		line.WriteString(" " + tree.Quote(e.Name, longestText))
	}
	if e.Value != "" {
		line.WriteString(" value=" + tree.Quote(e.Value, longestText))
	} else if e.Range != nil {
		line.WriteString(" value=" + formatNumber(e.Range.Now))
	}
	if e.Range != nil && e.Range.Min < e.Range.Max {
		line.WriteString(" range=" + formatNumber(e.Range.Min) + ".." + formatNumber(e.Range.Max))
	}
	if e.Length > 0 {
		line.WriteString(" length=" + strconv.Itoa(e.Length))
	}
	if e.Rows != nil {
		fmt.Fprintf(&line, " rows=%d-%d/%d", e.Rows.First, e.Rows.Last, e.Rows.Total)
	}
	for _, state := range e.States {
		line.WriteString(" " + state)
	}
	if b := e.Bounds; b != nil {
		fmt.Fprintf(&line, " @%d,%d,%d,%d", b.X, b.Y, b.Width, b.Height)
	}
	return line.String()
}

// formatNumber leaves out the noise in the last digits of a double.
func formatNumber(number float64) string {
	if number == float64(int64(number)) {
		return strconv.FormatInt(int64(number), 10)
	}
	return strconv.FormatFloat(number, 'g', 6, 64)
}

// describe gives an element of a window its ref, and its public form.
func (d *Desktop) describe(line tree.Line, w *Window) (Element, error) {
	ref, err := d.refs.Assign(line.Node, w.ID)
	e := Element{
		Ref: ref, Role: string(line.Role), Name: line.Name, Value: line.Value, Length: line.Length,
		Range: line.Range, Rows: line.Rows, States: line.States.Names(), Depth: line.Depth,
	}
	if e.Length == 0 && len(e.Value) > longestText {
		if count := len([]rune(e.Value)); count > longestText {
			e.Length = count
		}
	}
	return e, err
}
