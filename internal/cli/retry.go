package cli

import (
	"cmp"
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/wobump/wobump/api"
)

func (c *console) retry() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "retry ID",
		Short: "Try a failed or blocked rotation again",
		Long: `Tries a failed or blocked rotation again, once its cause is mended. With --targeted it also takes
one that is held for unrelated changes, and plans again with only the rotation's addresses.

With --wait, the exit status is 0 only if it has applied, and after a renewal its consumers too.`,
		Example: `  wobump retry 019b6c0e-5a71-7c3e-9d41-2f6b8a90c1d7 --wait
  wobump retry "$id" --targeted --reason "the drift can wait"`,
		Args:              rotationID,
		ValidArgsFunction: c.fromServer(rotationsIn(api.StateFailed, api.StateBlocked, api.StateHeld)),
	}
	var request api.RetryRequest
	cmd.Flags().StringVar(&request.Reason, "reason", "", "why, for the audit trail")
	cmd.Flags().BoolVar(&request.Targeted, "targeted", false, targetedUsage)
	wait, output := waitFlags(cmd), outputFlag(cmd, asTable, asJSON)
	return c.onServer(cmd, func(ctx context.Context, server remote, args []string) error {
		r, err := answer[api.Rotation](server.RetryRotation(ctx, args[0], request))
		if err != nil {
			return unchanged(err, args[0])
		}
		result := receipt{Secret: r.Secret, Warnings: []string{}}
		if !wait.wanted {
			return c.printReceipt(result, pursue([]api.Rotation{r}, nil), false, output.format)
		}
		bindings, err := server.bindings(ctx, api.ListBindingsParams{Secret: &r.Secret})
		if err != nil {
			return fmt.Errorf("the retry is stored, but cannot be followed: %w", err)
		}
		p := pursue([]api.Rotation{r}, bindings)
		err = c.follow(ctx, server, p, wait.timeout)
		return cmp.Or(c.printReceipt(result, p, true, output.format), err)
	})
}

func (c *console) cancel() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "cancel ID",
		Short: "Stop a rotation that has no target yet",
		Long: `Stops a rotation whose counter has not been raised. Its binding stays behind until a later rotation
lands. Once there is a run, discard or cancel that in HCP Terraform.`,
		Example:           `  wobump cancel 019b6c0e-5a71-7c3e-9d41-2f6b8a90c1d7 --reason "written by mistake"`,
		Args:              rotationID,
		ValidArgsFunction: c.fromServer(rotationsIn(api.StatePending, api.StateBlocked)),
	}
	var request api.CancelRequest
	cmd.Flags().StringVar(&request.Reason, "reason", "", "why, for the audit trail")
	output := outputFlag(cmd, asTable, asJSON)
	return c.onServer(cmd, func(ctx context.Context, server remote, args []string) error {
		r, err := answer[api.Rotation](server.CancelRotation(ctx, args[0], request))
		if err != nil {
			return unchanged(err, args[0])
		}
		return c.printRotation(r, output.format)
	})
}

// unchanged words the failure of a retry or a cancel. Neither has a key, so neither is repeated.
func unchanged(err error, id string) error {
	if passes(err) {
		return fmt.Errorf("%w\nIt may have been done all the same; see wobump show %s", err, id)
	}
	return err
}
