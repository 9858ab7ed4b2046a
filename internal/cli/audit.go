package cli

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/wobump/wobump/api"
	"github.com/wobump/wobump/internal/phrase"
)

func (c *console) auditCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "audit",
		Short: "List who rotated what, when, and whether it landed",
		Long: `Lists the rotations that were open at any time in a period, oldest first. The
list goes back as far as the server's "retention" setting. Use it when an
auditor asks what happened. To prove that all secrets are up to date today, use
"wobump report".

Times are in UTC. CHANGED is when the secret's version was created, so it is an
old date if a rotation sent an old version again. The table shortens the
versions. CSV and JSON have every field in full.

It needs a server (WOBUMP_SERVER) and a token (WOBUMP_API_TOKEN) with the viewer
role.

Exit status:
  0  The rotations were listed, even if there are none.
  1  The command failed.
  2  An argument, a flag or a setting is wrong.`,
		Example: `  wobump audit --secret kv-prod/db-password

  # Export a quarter for a spreadsheet.
  wobump audit --since 2026-07-01 --until 2026-09-30 --output csv > q3.csv

  # List the last 24 hours, for a script.
  wobump audit --since 24h --output json`,
		Args: noArguments,
	}
	c.secretFlag(cmd, "list only the rotations of this `secret`")
	c.workspaceFlag(cmd, "list only the rotations in this `workspace`")
	since, until := timeFlag{}, timeFlag{endOfDay: true}
	cmd.Flags().Var(&since, "since", "the start of the period: a day in UTC (2026-07-01), a time with its offset (2026-07-01T09:00:00+02:00), or how long ago (90d)")
	cmd.Flags().Var(&until, "until", "the end of the period, written like --since; a day is included in full")
	output := outputFlag(cmd, asTable, asJSON, asCSV)
	return c.withServer(cmd, func(ctx context.Context, server serverClient, _ []string) error {
		if !since.IsZero() && !until.IsZero() && !since.Before(until.Time) {
			return usagef("--since must be earlier than --until")
		}
		params := api.ListRotationsParams{
			Secret: optionalFlag(cmd, "secret"), Workspace: optionalFlag(cmd, "workspace"), Since: since.optional(), Until: until.optional(), Limit: new(maxPage),
		}
		// Nothing is printed until every page is read, so that a failure cannot leave a partial report that looks
		// complete.
		rotations := []api.Rotation{}
		for r, err := range server.rotations(ctx, params) {
			if err != nil {
				return err
			}
			rotations = append(rotations, r)
		}
		if _, err := c.warnOfScope(ctx, server); err != nil {
			return err
		}
		slices.Reverse(rotations)
		if len(rotations) == 0 {
			c.err.printf("No rotation matches.\n")
		}
		if output.format == asCSV {
			return printCSV(c.out, auditColumns, rotations)
		}
		return c.printResult(output.format, api.RotationList{Rotations: rotations}, func() { c.printAudit(rotations) })
	})
}

func (c *console) printAudit(rotations []api.Rotation) {
	if len(rotations) == 0 {
		return
	}
	t := c.out.table("opened", "secret", "version", "changed", "workspace", "state", "number", "time to land")
	for _, r := range rotations {
		t.row(phrase.Time(r.CreatedAt), r.Secret, shortVersion(r.SecretVersion), phrase.Time(r.ChangedAt), workspaceOfRotation(r),
			c.out.state(r.State, r.Reason), formatBump(r.From, r.To), formatTimeToLand(r))
		t.note(strings.TrimSuffix(r.ID+", "+r.Trigger+" by "+r.Actor+": "+r.ManualReason, ": "))
		switch {
		case r.ConfirmedBy != "":
			t.note(r.RunID + ", confirmed by " + r.ConfirmedBy + ", sent to " + strings.Join(r.Resources, ", "))
		case len(r.Resources) > 0:
			t.note(r.RunID + ", sent to " + strings.Join(r.Resources, ", "))
		default:
			t.note(r.RunID)
		}
	}
	t.print()
}

// auditColumns have the API's names. Scripts count on their order, so a new one goes last.
var auditColumns = []column[api.Rotation]{
	{"id", func(r api.Rotation) string { return r.ID }},
	{"secret", func(r api.Rotation) string { return r.Secret }},
	{"secret_version", func(r api.Rotation) string { return r.SecretVersion }},
	{"workspace", func(r api.Rotation) string { return r.Workspace }},
	{"counter", func(r api.Rotation) string { return counterName(r.Variable, r.Key) }},
	{"state", func(r api.Rotation) string { return string(r.State) }},
	{"reason", func(r api.Rotation) string { return r.Reason }},
	{"trigger", func(r api.Rotation) string { return r.Trigger }},
	{"actor", func(r api.Rotation) string { return r.Actor }},
	{"manual_reason", func(r api.Rotation) string { return r.ManualReason }},
	{"from", func(r api.Rotation) string { return ifSet(r.From, decimal) }},
	{"to", func(r api.Rotation) string { return ifSet(r.To, decimal) }},
	{"run_id", func(r api.Rotation) string { return r.RunID }},
	{"run_url", func(r api.Rotation) string { return r.RunURL }},
	{"resources", func(r api.Rotation) string { return strings.Join(r.Resources, ", ") }},
	{"confirmed_by", func(r api.Rotation) string { return r.ConfirmedBy }},
	{"changed_at", func(r api.Rotation) string { return phrase.Time(r.ChangedAt) }},
	{"created_at", func(r api.Rotation) string { return phrase.Time(r.CreatedAt) }},
	{"finished_at", func(r api.Rotation) string { return ifSet(r.FinishedAt, phrase.Time) }},
	{"took_seconds", func(r api.Rotation) string {
		return ifSet(timeToLand(r), func(d time.Duration) string { return decimal(int64(d.Round(time.Second).Seconds())) })
	}},
	{"behind_since", func(r api.Rotation) string { return phrase.Time(behindSince(r)) }},
}

func decimal(n int64) string { return strconv.FormatInt(n, 10) }
