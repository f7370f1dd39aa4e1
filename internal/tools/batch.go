package tools

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/dextra-mcp/dextra"
	"github.com/dextra-mcp/dextra/internal/fault"
)

const (
	maxSteps         = 200
	maxBatchPictures = 12
)

type batchArgs struct {
	Steps []batchStep `arg:"steps,required,positional"`
	After string      `arg:"after" enum:"none changes picture" default:"changes" help:"picture adds one at the end; none does not let the app settle between steps"`
}

type batchStep struct {
	Tool string                     `arg:"tool,required" help:"Any tool but batch"`
	Args map[string]json.RawMessage `arg:"args" help:"That tool's arguments"`
}

// batch is a checked list of steps.
type batch struct {
	names []string
	calls []*Call
	// spots are those that refer to the picture from before the batch.
	spots [][]dextra.Spot
}

type stepData struct {
	Tool   string `json:"tool"`
	Result any    `json:"result"`
}

func batchTool() *Tool {
	return define(Tool{
		Name: "batch", Ordered: true,
		Description: "Run several steps in one call, with no other client in between. All are checked first; it stops at the first failure and says which ran.",
	}, func(a batchArgs) (*Call, error) {
		b, err := prepareBatch(a)
		if err != nil {
			return nil, err
		}
		return &Call{Run: b.run}, nil
	})
}

func prepareBatch(a batchArgs) (*batch, error) {
	if len(a.Steps) == 0 {
		return nil, invalid("steps is empty.")
	}
	if len(a.Steps) > maxSteps {
		return nil, fault.New(fault.TooLarge, "steps has %d items, and the limit is %d. Split the batch.", len(a.Steps), maxSteps)
	}
	b := &batch{}
	for i, step := range a.Steps {
		call, err := prepareStep(step)
		if err != nil {
			return nil, stepError(err, i, step.Tool, "No step ran.")
		}
		if call.after != nil && a.After == string(dextra.AfterNone) {
			*call.after = cmp.Or(*call.after, dextra.AfterNone)
		}
		b.names, b.calls = append(b.names, step.Tool), append(b.calls, call)
	}
	if a.After == string(dextra.AfterPicture) {
		b.endWithPicture()
	}
	return b, b.sharePictures()
}

func prepareStep(step batchStep) (*Call, error) {
	tool, err := Find(step.Tool)
	if err != nil {
		return nil, err
	}
	if tool.Name == "batch" {
		return nil, invalid("a batch cannot hold a batch.")
	}
	args, _ := json.Marshal(step.Args) // it was read from JSON
	return tool.Prepare(args)
}

func (b *batch) endWithPicture() {
	last := b.calls[len(b.calls)-1]
	if last.after != nil {
		*last.after = dextra.AfterPicture
		return
	}
	var r dextra.Screenshot
	call := screenshotCall(&r)
	take := call.Run
	call.Run = func(ctx context.Context, c *dextra.Client) (*Reply, error) {
		r.Target = c.Status().Picture
		return take(ctx, c)
	}
	b.names, b.calls = append(b.names, "screenshot"), append(b.calls, call)
}

// sharePictures divides a reply's room among the steps, and notes which spots can be checked in advance.
func (b *batch) sharePictures() error {
	total, sameFrame := 0, true
	for _, call := range b.calls {
		if sameFrame {
			b.spots = append(b.spots, call.spots)
		}
		if call.after != nil && *call.after == dextra.AfterPicture {
			call.pictures, call.setsFrame = 1, true
		}
		total, sameFrame = total+call.pictures, sameFrame && !call.setsFrame
	}
	if total > maxBatchPictures {
		return fault.New(fault.TooLarge, "the steps ask for %d pictures, and the limit is %d. Split the batch.", total, maxBatchPictures)
	}
	for _, call := range b.calls {
		if call.pictures > 0 {
			*call.maxBytes = dextra.MaxPictureBytes / total * call.pictures
		}
	}
	return nil
}

func stepError(err error, index int, tool, outcome string) error {
	coded := fault.From(err)
	return fault.New(coded.Code, "step %d (%.40s): %s %s", index+1, tool, coded.Message, outcome)
}

func (b *batch) run(ctx context.Context, c *dextra.Client) (*Reply, error) {
	var replies []*Reply
	err := c.Batch(ctx, func(ctx context.Context) error {
		for i, spots := range b.spots {
			if len(spots) == 0 {
				continue
			}
			if err := c.CheckSpots(ctx, spots...); err != nil {
				return stepError(err, i, b.names[i], "No step ran.")
			}
		}
		for i, call := range b.calls {
			reply, err := call.Run(ctx, c)
			if err != nil {
				return stepError(err, i, b.names[i], fmt.Sprintf("%d of %d steps ran before it, and none after.", i, len(b.calls)))
			}
			replies = append(replies, reply)
		}
		return nil
	})
	return b.report(replies, err == nil), err
}

func (b *batch) report(replies []*Reply, complete bool) *Reply {
	// The error that may come before this text needs room too.
	const room = MaxText - 2500
	whole := &Reply{}
	var texts []string
	data := []stepData{}
	effect := dextra.Effect("")
	for i, reply := range replies {
		texts = append(texts, fmt.Sprintf("%d. %s", i+1, reply.Text))
		whole.Images = append(whole.Images, reply.Images...)
		data = append(data, stepData{b.names[i], reply.Data})
		if result, ok := reply.Data.(*dextra.Result); ok && b.calls[i].after != nil {
			effect = strongest(effect, result.Effect)
		}
	}
	// The last steps tell how things stand, so the first are shortened first.
	for i := 0; i < len(texts)-1 && len(strings.Join(texts, "\n")) > room; i++ {
		texts[i] = fmt.Sprintf("%d. %s (its text is left out)", i+1, b.names[i])
		if result, ok := replies[i].Data.(*dextra.Result); ok {
			texts[i] = fmt.Sprintf("%d. %s: %s", i+1, b.names[i], result.Effect)
		}
	}
	if complete {
		texts = append([]string{fmt.Sprintf("batch of %d steps, all ran: %s", len(replies), cmp.Or(effect, dextra.Confirmed))}, texts...)
	}
	whole.Text, whole.Data = strings.Join(texts, "\n"), data
	return whole
}

// strongest gives a batch's effect: confirmed or unchanged only if every action was.
func strongest(a, b dextra.Effect) dextra.Effect {
	switch {
	case a == "" || a == b:
		return b
	case a == dextra.Changed || b == dextra.Changed || a != dextra.Sent && b != dextra.Sent:
		return dextra.Changed
	}
	return dextra.Sent
}
