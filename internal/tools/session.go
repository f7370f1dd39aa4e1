package tools

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/dextra-mcp/dextra"
	"github.com/dextra-mcp/dextra/internal/fault"
)

type sessionArgs struct {
	Op      string    `arg:"op,required,positional" enum:"configure end"`
	After   string    `arg:"after" enum:"none changes elements picture both" help:"The new default for actions"`
	Include *[]string `arg:"include" help:"Add to every reply any of: pointer, buttons, keys, focus, system. Empty for none"`
}

func sessionTool() *Tool {
	return define(Tool{
		Name: "session", Ordered: true,
		Description: "configure sets your default for after, and what is added to every reply. end lets go of all that you hold and forgets your picture, target and settings.",
	}, func(a sessionArgs) (*Call, error) {
		if a.Op == "end" {
			if a.After != "" || a.Include != nil && len(*a.Include) > 0 {
				return nil, invalid("after and include go with op=configure.")
			}
			return &Call{Run: func(ctx context.Context, c *dextra.Client) (*Reply, error) {
				c.Reset(ctx)
				return resultReply(&dextra.Result{Action: "session end", Effect: dextra.Confirmed}, nil)
			}}, nil
		}
		asked := dextra.Preferences{After: dextra.After(a.After)}
		for _, item := range *cmp.Or(a.Include, new([]string)) {
			asked.Include = append(asked.Include, strings.FieldsFunc(strings.ToLower(item), func(r rune) bool { return r == ',' || r == ' ' })...)
		}
		return &Call{Run: func(_ context.Context, c *dextra.Client) (*Reply, error) {
			p := c.Preferences()
			if p.After = cmp.Or(asked.After, p.After); a.Include != nil {
				p.Include = asked.Include
			}
			action := "session configure after=" + string(cmp.Or(p.After, dextra.AfterChanges)) + " include=" + cmp.Or(strings.Join(p.Include, ","), "nothing")
			return resultReply(&dextra.Result{Action: action, Effect: dextra.Confirmed}, c.Prefer(p))
		}}, asked.Validate()
	})
}

// Included returns the lines that a client has asked to get with every reply.
func Included(ctx context.Context, c *dextra.Client) []string {
	include := c.Preferences().Include
	var text []string
	add := func(name string, lines func() ([]string, error)) {
		if !slices.Contains(include, name) {
			return
		}
		own, err := lines()
		if err != nil {
			own = []string{name + " not read: " + string(fault.From(err).Code)}
		}
		text = append(text, own...)
	}
	for i, name := range []string{"pointer", "buttons", "keys"} {
		add(name, func() ([]string, error) {
			input, err := c.Input(ctx)
			if err != nil {
				return nil, err
			}
			return describeInput(input)[i : i+1], nil
		})
	}
	add("focus", func() ([]string, error) {
		w, e, err := c.Focused(ctx)
		switch {
		case w == nil:
			return []string{"focus none"}, err
		case e == nil:
			return []string{Clip("focus "+w.String(), 200)}, err
		}
		e.Value, e.Length = "", 0
		return []string{Clip("focus "+e.String()+" in "+w.ID, 200)}, err
	})
	add("system", func() ([]string, error) {
		load, err := readSystem(ctx)
		return load.lines(), err
	})
	return text
}
