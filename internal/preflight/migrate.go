package preflight

import (
	"context"
	"errors"
	"fmt"

	"github.com/wobump/wobump/internal/check"
	"github.com/wobump/wobump/internal/code"
	"github.com/wobump/wobump/internal/ref"
)

// InputsToMigrate returns what a run in a workspace would evaluate its code with. It refuses a workspace that could not run
// the rewritten code.
func InputsToMigrate(ctx context.Context, api Terraform, limits Limits, workspace ref.Workspace) (*code.Inputs, error) {
	org := newOrganization(api, limits)
	w, problems := org.workspace(ctx, workspace)
	if problems != nil {
		return nil, errors.New(problems[0].Message)
	}
	if check.TooOld(w.TerraformVersion) {
		return nil, fmt.Errorf("the workspace %s runs Terraform %s, which has no write-only arguments; first set its Terraform version to 1.11 or later", w.Name, w.TerraformVersion)
	}
	snapshot, problems := org.snapshot(ctx, w)
	if problems != nil {
		return nil, errors.New(problems[0].Message)
	}
	return new(code.InputsOf(w, snapshot)), nil
}
