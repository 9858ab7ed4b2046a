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
		Short: "Try a failed, blocked or held rotation again",
		Long: `Tries a failed or blocked rotation again. Fix the cause first: "wobump status"
shows the cause and the rotation's id.

With --targeted, wobump plans only the rotated resources, as Terraform's -target
does. That also works for a rotation that is held for unrelated_changes, and for
a rotation that waits for its next try because its plan errored. For any other
held run, confirm or discard the run in HCP Terraform. If a held run includes
several rotations, one targeted retry covers them all.

It needs a server (WOBUMP_SERVER) and a token (WOBUMP_API_TOKEN) with the
operator role.

Exit status:
  0  With --wait: the rotation has landed, and so have a producer's consumers.
     Without --wait: the server has stored the request.
  1  The rotation cannot be retried, or the request failed. With --wait, also: a
     rotation has not landed, a use is missed, or a consumer is outside the
     token's workspaces.
  2  An argument, a flag or a setting is wrong.`,
		Example: `  wobump retry 019b6c0e-5a71-7c3e-9d41-2f6b8a90c1d7 --wait

  # The plan also changes other resources. Apply only the rotation.
  wobump retry "$id" --targeted --reason "the drift can wait"`,
		Args:              rotationIDArgument,
		ValidArgsFunction: c.completeFromServer(rotationsIn(api.StateFailed, api.StateBlocked, api.StateHeld)),
	}
	var request api.RetryRequest
	cmd.Flags().StringVar(&request.Reason, "reason", "", "why you retry, for the audit trail")
	cmd.Flags().BoolVar(&request.Targeted, "targeted", false, targetedUsage)
	wait, output := waitFlags(cmd), outputFlag(cmd, asTable, asJSON)
	return c.withServer(cmd, func(ctx context.Context, server serverClient, args []string) error {
		r, err := decodeReply[api.Rotation](server.RetryRotation(ctx, args[0], request))
		if err != nil {
			return explainLostAnswer(err, "Before you repeat it, check whether the history shows your retry: wobump show "+args[0])
		}
		result := rotateResult{Secret: r.Secret, Warnings: []string{}}
		var bindings []api.Binding
		if wait.enabled {
			if bindings, err = server.bindings(ctx, api.ListBindingsParams{Secret: &r.Secret}); err != nil {
				return fmt.Errorf("%w\nThe server has stored the retry, and only the waiting failed. To follow the rotation: wobump show %s", err, r.ID)
			}
		}
		return c.waitAndPrint(ctx, server, newRequestProgress([]api.Rotation{r}, bindings), wait, result, output.format)
	})
}

func (c *console) cancelCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "cancel ID",
		Short: "Cancel a rotation before it has raised the counter",
		Long: `Cancels a rotation that has not raised its counter yet, such as a rotation that
waits for a freeze to end. The binding stays behind until a later rotation
lands.

If the counter is already raised, discard or cancel the run in HCP Terraform
instead.

It needs a server (WOBUMP_SERVER) and a token (WOBUMP_API_TOKEN) with the
operator role.

Exit status:
  0  The rotation is canceled.
  1  It is too late to cancel the rotation, or the request failed.
  2  An argument, a flag or a setting is wrong.`,
		Example:           `  wobump cancel 019b6c0e-5a71-7c3e-9d41-2f6b8a90c1d7 --reason "a mistake"`,
		Args:              rotationIDArgument,
		ValidArgsFunction: c.completeFromServer(rotationsIn(api.StatePending, api.StateBlocked)),
	}
	var request api.CancelRequest
	cmd.Flags().StringVar(&request.Reason, "reason", "", "why you cancel, for the audit trail")
	output := outputFlag(cmd, asTable, asJSON)
	return c.withServer(cmd, func(ctx context.Context, server serverClient, args []string) error {
		r, err := decodeReply[api.Rotation](server.CancelRotation(ctx, args[0], request))
		if err != nil {
			return explainLostAnswer(err, "It is safe to repeat the command. To check whether the rotation is canceled: wobump show "+args[0])
		}
		return c.printRotation(r, output.format)
	})
}
