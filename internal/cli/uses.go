package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/wobump/wobump/api"
	"github.com/wobump/wobump/internal/code"
)

type usesResult struct {
	Uses []api.Use `json:"uses"`
}

func (c *console) usesCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "uses",
		Short: "List where Terraform code uses each secret",
		Long: `Lists each place where a workspace's code sends a Key Vault secret to a
resource. Use it before you change a secret, to see what a rotation will reach
and what it will miss. Each use has a status:

  bound       A binding covers the use, so rotations reach it.
  unbound     The use has a counter, but no binding.
  no_counter  The argument is write-only, but its *_wo_version argument is a
              constant, is computed, or is under ignore_changes.
  in_state    The secret goes from a data source to an ordinary argument, so
              Terraform's state holds the secret.
  ignored     The configuration lists the use under ignore_uses.
  unread      wobump could not read a workspace, a module or a secret's name.

A use is missed if its secret has a binding elsewhere, and the use is unbound,
no_counter or in_state. A missed use keeps the old value when the secret
rotates. Give it a counter and a binding, or list it under ignore_uses.

It needs a server (WOBUMP_SERVER) and a token (WOBUMP_API_TOKEN) with the viewer
role.

Exit status:
  0  The uses were listed. With --missed: no use is missed.
  1  The command failed. With --missed: a use is missed, or --secret and
     --workspace match no use at all.
  2  An argument, a flag or a setting is wrong.`,
		Example: `  wobump uses --secret kv-prod/db-password

  # Show what rotations do not reach.
  wobump uses --missed

  # Make a work list of the code that must change.
  wobump uses --status in_state,no_counter --output csv > to-migrate.csv`,
		Args: noArguments,
	}
	flags := cmd.Flags()
	flags.String("secret", "", "list only the uses of this `secret`")
	flags.String("workspace", "", "list only the uses in this `workspace`")
	flags.String("status", "", "list only the uses with this `status`; separate several with commas")
	missed := flags.Bool("missed", false, "list only the uses that a rotation of their secret does not reach")
	var statuses []string
	for _, status := range code.UseStatuses() {
		statuses = append(statuses, string(status))
	}
	registerCompletion(cmd, "secret", c.completeFromServer(usedSecrets))
	registerCompletion(cmd, "workspace", c.completeFromServer(readWorkspaces))
	registerCompletion(cmd, "status", cobra.FixedCompletions(statuses, cobra.ShellCompDirectiveNoFileComp))
	output := outputFlag(cmd, asTable, asJSON, asCSV)
	return c.withServer(cmd, func(ctx context.Context, server serverClient, _ []string) error {
		params := api.ListUsesParams{Secret: optionalFlag(cmd, "secret"), Workspace: optionalFlag(cmd, "workspace"), Missed: missed}
		if status := optionalFlag(cmd, "status"); status != nil {
			for word := range strings.SplitSeq(*status, ",") {
				params.Status = append(params.Status, api.UseStatus(strings.ToLower(strings.TrimSpace(word))))
			}
		}
		uses, err := server.uses(ctx, params)
		if err != nil {
			return err
		}
		if _, err := c.warnOfScope(ctx, server); err != nil {
			return err
		}
		if err := c.warnOfUnknownUses(ctx, server, params, len(uses)); err != nil {
			return err
		}
		c.foundFault = *missed && len(uses) > 0
		if output.format == asCSV {
			return printCSV(c.out, useColumns, uses)
		}
		return c.printResult(output.format, usesResult{uses}, func() { c.printUses(uses) })
	})
}

// warnOfUnknownUses keeps a short list from looking like good news. It fails if --missed has found nothing only because
// a secret or a workspace has no known use, as after a typo.
func (c *console) warnOfUnknownUses(ctx context.Context, server serverClient, asked api.ListUsesParams, found int) error {
	// An unread use has no secret and is never missed, so those filters leave it out.
	if asked.Secret != nil || *asked.Missed {
		unread, err := server.uses(ctx, api.ListUsesParams{Workspace: asked.Workspace, Status: []api.UseStatus{api.UseStatusUnread}})
		if err != nil {
			return err
		}
		if len(unread) > 0 {
			c.err.warn(unreadCodeText(len(unread)) + " To see where: wobump uses --status unread")
		}
	}
	if found > 0 {
		return nil
	}
	if *asked.Missed && (asked.Secret != nil || asked.Workspace != nil) {
		known, err := server.uses(ctx, api.ListUsesParams{Secret: asked.Secret, Workspace: asked.Workspace})
		if len(known) == 0 {
			return cmp.Or(err, errors.New("no use matches --secret and --workspace, missed or not. Check the spelling against this list: wobump uses"))
		}
	}
	c.err.printf("No use matches.\n")
	return nil
}

func (c *console) printUses(uses []api.Use) {
	if len(uses) == 0 {
		return
	}
	colours := map[api.UseStatus]colour{api.UseStatusBound: good, api.UseStatusUnbound: caution, api.UseStatusNoCounter: caution, api.UseStatusInState: caution}
	t := c.out.table("status", "secret", "workspace", "address", "counter", "where")
	for _, u := range uses {
		t.row(c.out.styled(colours[u.Status], string(u.Status)), u.Secret, u.Workspace, u.Address, counterName(u.Variable, u.Key), placeOf(u))
		t.explain(u.Message)
	}
	t.print()
}

func placeOf(u api.Use) string {
	if u.File == "" {
		return ""
	}
	return fmt.Sprintf("%s:%d", u.File, u.Line)
}

// useColumns have the API's names. Scripts count on their order, so a new one goes last.
var useColumns = []column[api.Use]{
	{"secret", func(u api.Use) string { return u.Secret }},
	{"workspace", func(u api.Use) string { return u.Workspace }},
	{"address", func(u api.Use) string { return u.Address }},
	{"file", func(u api.Use) string { return u.File }},
	{"line", func(u api.Use) string { return strconv.Itoa(u.Line) }},
	{"status", func(u api.Use) string { return string(u.Status) }},
	{"counter", func(u api.Use) string { return counterName(u.Variable, u.Key) }},
	{"message", func(u api.Use) string { return u.Message }},
}
