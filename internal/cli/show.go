package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/wobump/wobump/api"
	"github.com/wobump/wobump/internal/phrase"
)

var rotationIDArgument = oneIDArgument("a rotation's id", "wobump audit --since 7d")

func (c *console) showCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "show ID",
		Short: "Show one rotation and its history",
		Long: `Shows one rotation: its state, its run, what to do next, and each step so far.
It also lists the uses that the rotation misses, and says if the workspace's
code is unread or differs from the binding.

To find a rotation's id, run "wobump status" or "wobump audit".

It needs a server (WOBUMP_SERVER) and a token (WOBUMP_API_TOKEN) with the viewer
role.

Exit status:
  0  The rotation was shown, whatever its state.
  1  No rotation has this id, or the command failed.
  2  An argument, a flag or a setting is wrong.`,
		Example: `  wobump show 019b6c0e-5a71-7c3e-9d41-2f6b8a90c1d7

  # Print the link to its run.
  wobump show "$id" --output json | jq -r .run_url`,
		Args:              rotationIDArgument,
		ValidArgsFunction: c.completeFromServer(rotationsIn(api.StateHeld, api.StateFailed, api.StateBlocked, api.StatePending, api.StateRunning)),
	}
	output := outputFlag(cmd, asTable, asJSON)
	return c.withServer(cmd, func(ctx context.Context, server serverClient, args []string) error {
		r, err := decodeReply[api.Rotation](server.GetRotation(ctx, args[0]))
		if err != nil {
			return err
		}
		if err := c.printRotation(r, output.format); err != nil || output.format == asJSON {
			return err
		}
		return c.printCodeOf(ctx, server, r)
	})
}

// printCodeOf says so unless today's code bears the rotation's binding out. A removed binding has no verdict.
func (c *console) printCodeOf(ctx context.Context, server serverClient, r api.Rotation) error {
	bindings, err := server.bindings(ctx, api.ListBindingsParams{Secret: &r.Secret, Findings: new(true)})
	for _, b := range bindings {
		if b.ID == r.BindingID && b.Code != api.CodeMatches && b.CodeMessage != r.Message {
			c.out.printf("\n")
			c.out.paragraph("", codeNote(b))
		}
	}
	return err
}

func (c *console) printRotation(r api.Rotation, as format) error {
	if as == asJSON {
		return printJSON(c.out, r)
	}
	facts := c.out.table()
	facts.row("rotation", r.ID)
	facts.row("state", c.out.state(r.State, r.Reason))
	for _, fact := range [][2]string{
		{"secret", r.Secret},
		{"version", r.SecretVersion},
		{"workspace", workspaceOfRotation(r)},
		{"counter", counterName(r.Variable, r.Key)},
		{"number", formatBump(r.From, r.To)},
		{"trigger", r.Trigger},
		{"actor", r.Actor},
		{"reason", r.ManualReason},
		{"freeze", r.FreezeID},
		{"run", r.RunURL},
		{"sent to", strings.Join(r.Resources, ", ")},
		{"confirmed by", r.ConfirmedBy},
		{"changed", phrase.Time(r.ChangedAt)},
		{"time to land", formatTimeToLand(r)},
	} {
		if fact[1] != "" {
			facts.row(fact[0], fact[1])
		}
	}
	facts.print()
	c.out.printf("\n")
	c.out.paragraph("", r.Message)
	c.printHistory(r.History)
	c.printMissed(missedByRotations(r))
	return nil
}

func (c *console) printHistory(entries []api.AuditEntry) {
	if len(entries) == 0 {
		return
	}
	c.out.printf("\n")
	history := c.out.table("at", "action", "state", "number", "actor")
	for _, e := range entries {
		history.row(phrase.Time(e.At), e.Action, c.out.state(e.State, e.Reason), formatBump(e.From, e.To), e.Actor)
		if e.ManualReason != "" {
			history.note("Reason: " + e.ManualReason)
		}
		history.note(e.Message)
	}
	history.print()
}
