package tfe

import (
	"context"

	"github.com/wobump/wobump/internal/remote"
)

// Diagnostics implements engine.Terraform.
func (c *Client) Diagnostics(ctx context.Context, run remote.Run) ([]remote.Diagnostic, error) {
	return nil, nil
}
