package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/wobump/wobump/api"
	"github.com/wobump/wobump/internal/phrase"
)

func (c *console) freezeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "freeze --reason TEXT",
		Short: "Stop wobump from changing some workspaces",
		Long: `Stops wobump from raising counters and starting runs in the workspaces that
match, or in all workspaces. Use it during a release, an incident or a holiday.
Rotations wait. When the freeze ends, each workspace gets one run for all its
waiting rotations.

A name or a pattern means workspaces of the server's first organization. For
another organization, write organization/name. If your token is limited to some
workspaces, you must give --workspace.

It needs a server (WOBUMP_SERVER) and a token (WOBUMP_API_TOKEN) with the
operator role. The viewer role is enough for --list.

Exit status:
  0  The freeze is in force, or the freezes were listed.
  1  The request failed. Or the freeze is in force but covers no workspace that
     has a binding, which usually means a misspelled name.
  2  An argument, a flag or a setting is wrong.`,
		Example: `  wobump freeze --workspace 'prod-*' --until 4h --reason "release 2.4"

  # Freeze every workspace until somebody ends the freeze.
  wobump freeze --reason "incident 4711"

  # List the freezes in force.
  wobump freeze --list`,
		Args: noArguments,
	}
	c.workspaceFlag(cmd, "freeze only this `workspace`: a name, or a pattern with * (default: all workspaces)")
	until := timeFlag{future: true, endOfDay: true}
	cmd.Flags().Var(&until, "until", "when the freeze ends: after a duration (4h), at the end of a day in UTC (2027-01-04), or at a time with its offset (default: when somebody ends it)")
	reason := cmd.Flags().String("reason", "", "why you freeze, shown in the audit trail and to people whose rotations wait (required)")
	list := cmd.Flags().Bool("list", false, "list the freezes in force instead of starting one")
	for _, flag := range []string{"workspace", "until", "reason"} {
		cmd.MarkFlagsMutuallyExclusive("list", flag)
	}
	output := outputFlag(cmd, asTable, asJSON)
	return c.withServer(cmd, func(ctx context.Context, server serverClient, _ []string) error {
		if *list {
			return c.listFreezes(ctx, server, output.format)
		}
		if strings.TrimSpace(*reason) == "" {
			return usagef("say why with --reason. To list the freezes instead: wobump freeze --list")
		}
		request := api.FreezeRequest{Workspace: optionalFlag(cmd, "workspace"), Reason: *reason}
		if cmd.Flags().Changed("until") {
			request.Until = &until.Time
		}
		f, err := decodeReply[api.Freeze](server.CreateFreeze(ctx, request))
		if err != nil {
			return explainLostAnswer(err, "Before you repeat it, check whether the freeze has started: wobump freeze --list")
		}
		err = c.printResult(output.format, f, func() {
			c.printFreezes([]api.Freeze{f})
			c.out.printf("\nTo end the freeze: %s\n", phrase.Unfreeze(f.ID))
		})
		if f.WorkspaceCount == 0 {
			c.err.warn("The freeze is in force, but it covers no workspace that has a binding. If you misspelled the name, end this freeze and start another.")
			c.foundFault = true
		}
		return err
	})
}

func (c *console) listFreezes(ctx context.Context, server serverClient, as format) error {
	freezes, err := server.freezes(ctx)
	switch {
	case err != nil:
		return err
	case as == asJSON:
		return printJSON(c.out, api.FreezeList{Freezes: freezes})
	case len(freezes) == 0:
		c.out.printf("No freeze is in force.\n")
	default:
		c.out.printf("These freezes are in force:\n")
		c.printFreezes(freezes)
	}
	return nil
}

func (c *console) printFreezes(freezes []api.Freeze) {
	t := c.out.table("freeze", "workspace", "covers", "until", "actor")
	for _, f := range freezes {
		until := "somebody ends it"
		if f.Until != nil {
			until = phrase.Time(*f.Until)
		}
		t.row(f.ID, f.Workspace, plural(f.WorkspaceCount, "workspace"), until, f.Actor)
		t.note("Reason: " + f.Reason)
		if f.ByAdmin {
			t.note("Only an admin can end this freeze.")
		} else if f.ViewOnly {
			t.note("Your token cannot end this freeze.")
		}
	}
	t.print()
}

func (c *console) unfreezeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "unfreeze ID [--reason TEXT]",
		Short: "End a freeze",
		Long: `Ends a freeze, and lists the freezes that remain. Each workspace then gets one
run for all its waiting rotations. To find a freeze's id, run "wobump freeze
--list".

Only an admin can end an admin's freeze. If your token is limited to some
workspaces, it can end only a freeze that stays within those workspaces.

It needs a server (WOBUMP_SERVER) and a token (WOBUMP_API_TOKEN) with the
operator role.

Exit status:
  0  The freeze has ended.
  1  No freeze with this id is in force, you may not end it, or the request
     failed.
  2  An argument, a flag or a setting is wrong.`,
		Example:           `  wobump unfreeze 019b6c0e-5a71-7c3e-9d41-2f6b8a90c1d7 --reason "released"`,
		Args:              oneIDArgument("a freeze's id", "wobump freeze --list"),
		ValidArgsFunction: c.completeFromServer(freezesInForce),
	}
	var request api.EndFreezeRequest
	cmd.Flags().StringVar(&request.Reason, "reason", "", "why you end the freeze, for the audit trail")
	output := outputFlag(cmd, asTable, asJSON)
	return c.withServer(cmd, func(ctx context.Context, server serverClient, args []string) error {
		if _, err := decodeReply[struct{}](server.EndFreeze(ctx, args[0], request)); err != nil {
			return explainLostAnswer(err, "It is safe to repeat the command. To check whether the freeze has ended: wobump freeze --list")
		}
		c.err.printf("The freeze has ended.\n")
		return c.listFreezes(ctx, server, output.format)
	})
}
