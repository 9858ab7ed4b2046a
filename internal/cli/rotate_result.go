package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/wobump/wobump/api"
	"github.com/wobump/wobump/internal/phrase"
)

// A rotateResult is what wobump rotate and wobump retry print.
type rotateResult struct {
	// Secret is left out by --behind.
	Secret string `json:"secret,omitempty"`
	// Applied is set only if every rotation was seen to land.
	Applied bool `json:"applied"`
	// OutOfScope counts the consumers that the token could not follow.
	OutOfScope int `json:"out_of_scope"`
	// Bindings are as they stood before the request.
	Bindings  []api.Binding  `json:"bindings,omitempty"`
	Rotations []api.Rotation `json:"rotations"`
	Warnings  []string       `json:"warnings"`
}

// printOutcome prints how each rotation stood when --wait ended.
func (c *console) printOutcome(result rotateResult, p *requestProgress, codeNotes map[string]string) {
	c.out.printf("\n")
	t := c.out.table(withSecret(p, "secret", "workspace", "counter", "state", "number", "run", "confirmed by", "time to land")...)
	var causes causeCounts
	for _, binding := range p.bindings {
		r := binding.rotation
		t.row(withSecret[any](p, r.Secret, binding.workspace, binding.counter, c.out.state(r.State, r.Reason), formatBump(r.From, r.To), r.RunID, r.ConfirmedBy, formatTimeToLand(r))...)
		if r.State == api.StateApplied {
			t.note("Sent to " + strings.Join(r.Resources, ", ") + ".")
			t.note(codeNotes[r.BindingID])
		} else if causes.admit(withReason(r.State, r.Reason)) {
			t.explain(r.Message)
			t.note(runLink(r))
			t.note(nextCommand(r.ID, r.State, r.Message))
		}
	}
	t.print()
	causes.printLeftOut(c.out, toSeeEachMessage)
	c.out.printf("\n")

	facts := c.out.table()
	if p.secret != nil {
		facts.row("secret", *p.secret)
		facts.row("version", strings.Join(secretVersions(result.Rotations), ", "))
	}
	if first := p.bindings[0].rotation; first.ManualReason != "" {
		facts.row("actor", first.Actor)
		facts.row("reason", first.ManualReason)
	}
	facts.row("opened", phrase.Time(p.bindings[0].rotation.CreatedAt))
	verdict := bad
	if result.Applied && result.OutOfScope == 0 && missedByRotations(result.Rotations...).count == 0 {
		verdict = good
	}
	facts.row("applied", c.out.styled(verdict, fmt.Sprintf("%d of %d", p.appliedCount(), len(p.bindings))))
	if result.OutOfScope > 0 {
		facts.row("out of scope", c.out.styled(bad, plural(result.OutOfScope, "consumer")))
	}
	facts.print()
	// Warnings go to standard error. When standard output is redirected they are repeated there, so that a saved
	// result still says if an old value was sent again.
	if c.out.width == 0 {
		for _, warning := range result.Warnings {
			c.out.warn(warning)
		}
	}
}

// withSecret returns the cells of a row. It leaves out the first if all rows have the same secret.
func withSecret[Cell any](p *requestProgress, secret Cell, others ...Cell) []Cell {
	if p.secret != nil {
		return others
	}
	return append([]Cell{secret}, others...)
}

// secretVersions returns the distinct versions that were sent. There are several if the secret was written meanwhile.
func secretVersions(rotations []api.Rotation) (ids []string) {
	for _, r := range rotations {
		if r.SecretVersion != "" && !slices.Contains(ids, r.SecretVersion) {
			ids = append(ids, r.SecretVersion)
		}
	}
	return ids
}

func (c *console) printRequested(p *requestProgress) {
	t := c.out.table(withSecret(p, "secret", "workspace", "counter", "state", "rotation")...)
	var causes causeCounts
	for _, binding := range p.bindings {
		r := binding.rotation
		t.row(withSecret[any](p, r.Secret, binding.workspace, binding.counter, c.out.state(r.State, r.Reason), r.ID)...)
		if needsExplaining(r) && causes.admit(withReason(r.State, r.Reason)) {
			t.explain(r.Message)
			t.note(runLink(r))
		}
	}
	t.print()
	causes.printLeftOut(c.out, toSeeEachMessage)
	c.out.printf("\n")
	c.out.paragraph("", "The server has stored the request. To see whether the secret has landed: "+statusOf(p.secret))
}
