package daemon

import (
	"context"
	"crypto/sha256"
	"fmt"

	"github.com/dextra-mcp/dextra"
)

// Where no dialog can be shown, a call fails and carries its Question. The front may put that to
// the user, and make the call again with their Consent. A call asks before it acts, so nothing runs twice.

// Question is what the user would have been asked.
type Question struct {
	ID      string          `json:"id"`
	Text    string          `json:"text"`
	Answers []dextra.Answer `json:"answers"`
}

// Consent is the answer to the Question of an ID, and to no other.
type Consent struct {
	ID     string        `json:"id"`
	Answer dextra.Answer `json:"answer"`
}

type exchangeKey struct{}

// exchange is the Consent that a call came with, and the Question that it leaves.
type exchange struct {
	consent  *Consent
	question *Question
}

func askFront(ctx context.Context, q dextra.Question) dextra.Answer {
	e, _ := ctx.Value(exchangeKey{}).(*exchange)
	if e == nil {
		return ""
	}
	text := q.String()
	id := fmt.Sprintf("%x", sha256.Sum256([]byte(text)))
	if e.consent != nil && e.consent.ID == id {
		return e.consent.Answer
	}
	e.question = &Question{id, text, q.Answers}
	return ""
}
