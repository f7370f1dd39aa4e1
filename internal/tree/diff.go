package tree

// Delta is one element that differs between two outlines.
type Delta struct {
	// Now is empty for an element that went, and Was nil for one that appeared.
	Now Line
	Was *Node
}

// Key names the element.
func (d Delta) Key() string { return d.Node().Key }

// Node returns the element as it was last seen.
func (d Delta) Node() *Node {
	if d.Now.Node == nil {
		return d.Was
	}
	return d.Now.Node
}

// OnlyFocus reports whether the element only took the focus.
func (d Delta) OnlyFocus() bool { return d.Was != nil && d.Now.Node != nil && alike(d.Was, d.Now.Node) }

// Diff lists what appeared and changed, in order, then what went. Of a subtree that went it lists only the top.
// Losing the focus is no change: the element that took it says so.
func Diff(before, after []Line) []Delta {
	earlier := make(map[string]*Node, len(before))
	for _, line := range before {
		earlier[line.Key] = line.Node
	}
	var deltas []Delta
	for _, line := range after {
		was := earlier[line.Key]
		if was == nil || !alike(was, line.Node) || line.Is(Focused) && !was.Is(Focused) {
			deltas = append(deltas, Delta{line, was})
		}
		delete(earlier, line.Key)
	}
	inside := 0 // the depth of the subtree that went, while the lines are in it
	for _, line := range before {
		if inside > 0 && line.Depth > inside {
			continue
		}
		if inside = 0; earlier[line.Key] != nil {
			deltas, inside = append(deltas, Delta{Was: line.Node}), line.Depth
		}
	}
	return deltas
}

func alike(a, b *Node) bool {
	return a.Role == b.Role && a.Name == b.Name && a.Value == b.Value && a.Length == b.Length &&
		a.States&^Focused == b.States&^Focused && equal(a.Range, b.Range) && equal(a.Rows, b.Rows)
}

func equal[T comparable](a, b *T) bool { return a == b || a != nil && b != nil && *a == *b }
