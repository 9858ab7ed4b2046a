package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/wobump/wobump/api"
)

func (c *console) retryCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "retry ID",
		Short: "Try a failed or blocked rotation again",
		Long: `Tries a failed or blocked rotation again, once its cause is mended. With --targeted it also takes
one that is held for unrelated changes, and plans again with only the rotation's addresses.

With --wait, the exit status is 0 only if it has applied, and after a renewal its consumers too.`,
		Example: `  wobump retry 019b6c0e-5a71-7c3e-9d41-2f6b8a90c1d7 --wait
  wobump retry "$id" --targeted --reason "the drift can wait"`,
		Args:              rotationIDArgument,
		ValidArgsFunction: c.completeFromServer(rotationsIn(api.StateFailed, api.StateBlocked, api.StateHeld)),
	}
	var request api.RetryRequest
	cmd.Flags().StringVar(&request.Reason, "reason", "", "why, for the audit trail")
	cmd.Flags().BoolVar(&request.Targeted, "targeted", false, targetedUsage)
	wait, output := waitFlags(cmd), outputFlag(cmd, asTable, asJSON)
	return c.withServer(cmd, func(ctx context.Context, server serverClient, args []string) error {
		r, err := decodeReply[api.Rotation](server.RetryRotation(ctx, args[0], request))
		if err != nil {
			return explainUnknownOutcome(err, args[0])
		}
		result := rotateResult{Secret: r.Secret, Warnings: []string{}}
		var bindings []api.Binding
		if wait.enabled {
			if bindings, err = server.bindings(ctx, api.ListBindingsParams{Secret: &r.Secret}); err != nil {
				return fmt.Errorf("the retry is stored, but cannot be followed: %w", err)
			}
		}
		return c.waitAndPrint(ctx, server, newRequestProgress([]api.Rotation{r}, bindings), wait, result, output.format)
	})
}

func (c *console) cancelCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "cancel ID",
		Short: "Stop a rotation that has no target yet",
		Long: `Stops a rotation whose counter has not been raised. Its binding stays behind until a later rotation
lands. Once there is a run, discard or cancel that in HCP Terraform.`,
		Example:           `  wobump cancel 019b6c0e-5a71-7c3e-9d41-2f6b8a90c1d7 --reason "written by mistake"`,
		Args:              rotationIDArgument,
		ValidArgsFunction: c.completeFromServer(rotationsIn(api.StatePending, api.StateBlocked)),
	}
	var request api.CancelRequest
	cmd.Flags().StringVar(&request.Reason, "reason", "", "why, for the audit trail")
	output := outputFlag(cmd, asTable, asJSON)
	return c.withServer(cmd, func(ctx context.Context, server serverClient, args []string) error {
		r, err := decodeReply[api.Rotation](server.CancelRotation(ctx, args[0], request))
		if err != nil {
			return explainUnknownOutcome(err, args[0])
		}
		return c.printRotation(r, output.format)
	})
}

// explainUnknownOutcome says how to find out whether a retry or a cancel took effect. Those requests have no
// idempotency key, so the command cannot safely send them again.
func explainUnknownOutcome(err error, id string) error {
	if isTemporary(err) {
		return fmt.Errorf("%w\nIt may have been done all the same; see wobump show %s", err, id)
	}
	return err
}
