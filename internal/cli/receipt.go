package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/wobump/wobump/api"
)

// A receipt is the result of wobump rotate, and of retry.
type receipt struct {
	Secret string `json:"secret"`
	// Applied is set only if every rotation was seen to land.
	Applied bool `json:"applied"`
	// Bindings are as they stood before the request.
	Bindings  []api.Binding  `json:"bindings,omitempty"`
	Rotations []api.Rotation `json:"rotations"`
	Warnings  []string       `json:"warnings"`
}

func (c *console) printReceipt(result receipt, p *pursuit, waited bool, as format) error {
	result.Rotations, result.Applied = p.rotations(), p.applied() == len(p.tracks)
	if as == asJSON {
		return printJSON(c.out, result)
	}
	if !waited {
		c.printRequested(p)
		return nil
	}
	c.out.printf("\n")
	t := c.out.table("workspace", "counter", "state", "bump", "run", "confirmed by", "took")
	for _, track := range p.tracks {
		r := track.shown()
		t.row(track.workspace, track.counter, c.out.state(r.State, r.Reason), bump(r.From, r.To), r.RunID, r.ConfirmedBy, took(r))
		if r.State == api.StateApplied {
			t.note("Sent to " + strings.Join(r.Resources, ", ") + ".")
		} else {
			t.note(r.Message)
			t.note(nextCommand(r.ID, r.State))
		}
	}
	t.print()
	c.out.printf("\n")

	facts := c.out.table()
	facts.row("secret", p.secret)
	facts.row("version", strings.Join(versions(result.Rotations), ", "))
	if first := p.tracks[0].rotation; first.ManualReason != "" {
		facts.row("actor", first.Actor)
		facts.row("reason", first.ManualReason)
	}
	facts.row("opened", stamp(p.tracks[0].rotation.CreatedAt))
	facts.row("applied", c.out.paint(map[bool]tone{true: good, false: bad}[result.Applied], fmt.Sprintf("%d of %d", p.applied(), len(p.tracks))))
	facts.print()
	// Whoever keeps only the receipt must not take an old value for a new one.
	if c.out.width == 0 {
		for _, warning := range result.Warnings {
			c.out.warn(warning)
		}
	}
	return nil
}

// versions are several if another was written meanwhile.
func versions(rotations []api.Rotation) (ids []string) {
	for _, r := range rotations {
		if r.SecretVersion != "" && !slices.Contains(ids, r.SecretVersion) {
			ids = append(ids, r.SecretVersion)
		}
	}
	return ids
}

func (c *console) printRequested(p *pursuit) {
	t := c.out.table("workspace", "counter", "state", "rotation")
	for _, track := range p.tracks {
		r := track.shown()
		t.row(track.workspace, track.counter, c.out.state(r.State, r.Reason), r.ID)
		for _, prose := range explanation(r) {
			t.note(prose)
		}
	}
	t.print()
	c.out.printf("\nThe request is stored. To see whether it has landed: wobump status --secret %s\n", p.secret)
}
