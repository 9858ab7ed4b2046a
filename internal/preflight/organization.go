package preflight

import (
	"context"

	"github.com/wobump/wobump/internal/check"
	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/remote"
)

// An organization calls HCP Terraform with retries, and turns a call that still fails into findings.
type organization struct {
	api     Terraform
	service *service
	limits  Limits
	runs    *runLimit
}

func newOrganization(api Terraform, limits Limits) organization {
	return organization{api, newService(limits), limits, newRunLimit(limits.MaxRuns)}
}

func (o organization) workspace(ctx context.Context, ref ref.Workspace) (*remote.Workspace, Findings) {
	w, f := retry(ctx, o.service, func() (*remote.Workspace, error) { return o.api.Workspace(ctx, ref) })
	switch {
	case f == nil:
		return w, nil
	case f.Temporary():
		return nil, terraformFailed(f, "read the workspace")
	}
	return nil, findingsOf(Fault, check.NotFound(ref, f))
}

// list returns each workspace once, although a change may shift it from one page to the next. If a page fails, it returns
// those before it.
func (o organization) list(ctx context.Context, read func(context.Context, int) ([]*remote.Workspace, bool, error)) (all []*remote.Workspace, _ *remote.Failure) {
	seen := map[string]bool{}
	for page, more := 1, true; more; page++ {
		listed, f := retry(ctx, o.service, func() (listed []*remote.Workspace, err error) {
			listed, more, err = read(ctx, page)
			return listed, err
		})
		if f != nil {
			return all, f
		}
		for _, w := range listed {
			if !seen[w.ID] {
				seen[w.ID], all = true, append(all, w)
			}
		}
	}
	return all, nil
}

// snapshot keeps a refusal to show the variables in its result, because [check.Binding] reports that.
func (o organization) snapshot(ctx context.Context, w *remote.Workspace) (remote.WorkspaceSnapshot, Findings) {
	s := remote.WorkspaceSnapshot{Checked: true}
	var f *remote.Failure
	if s.Sets, f = retry(ctx, o.service, func() (remote.Sets, error) { return o.api.Sets(ctx, w.ID) }); f != nil {
		return remote.WorkspaceSnapshot{}, terraformFailed(f, "read the variable sets")
	}
	s.Variables, s.Refusal = retry(ctx, o.service, func() (remote.Variables, error) { return o.api.Variables(ctx, w.ID) })
	if s.Refusal != nil && s.Refusal.Temporary() {
		return remote.WorkspaceSnapshot{}, terraformFailed(s.Refusal, "read the variables")
	}
	return s, nil
}

func (o organization) variables(ctx context.Context, w *remote.Workspace) (remote.Variables, Findings) {
	variables, f := retry(ctx, o.service, func() (remote.Variables, error) { return o.api.Variables(ctx, w.ID) })
	if f != nil {
		return nil, terraformFailed(f, "read the variables")
	}
	return variables, nil
}
