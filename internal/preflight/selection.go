package preflight

import (
	"context"
	"slices"

	"github.com/wobump/wobump/internal/binding"
	"github.com/wobump/wobump/internal/reason"
	"github.com/wobump/wobump/internal/ref"
)

// candidates returns a result for each binding that may be in one of the wanted workspaces. Between
// a name and an id, only HCP Terraform can say.
func candidates(bindings []binding.Settings, wanted []ref.Workspace) []*Result {
	var results []*Result
	for _, b := range bindings {
		r := &Result{Binding: b}
		if len(wanted) == 0 || slices.ContainsFunc(wanted, func(ref ref.Workspace) bool { return r.in(ref) || ref.IsID() != b.Workspace.IsID() }) {
			results = append(results, r)
		}
	}
	return results
}

func byReference(results []*Result) [][]*Result {
	return grouped(results, func(r *Result) string { return r.Binding.Workspace.Key() })
}

// locate finds the workspace of some bindings that name it alike.
func (o organization) locate(ctx context.Context, results []*Result) {
	w, findings := o.workspace(ctx, results[0].Binding.Workspace)
	for _, r := range results {
		r.Workspace = w
	}
	tell(results, findings)
}

// selected keeps the located candidates that are wanted, and those that could not be told. It also
// returns a reference that fits none, if there is one.
func selected(candidates []*Result, wanted []ref.Workspace) (results []*Result, unmatched ref.Workspace) {
	fits := func(r *Result, ref ref.Workspace) bool {
		untold := r.Workspace == nil && r.Findings[0].Reason != reason.WorkspaceNotFound && ref.IsID() != r.Binding.Workspace.IsID()
		return r.in(ref) || untold
	}
	for _, ref := range wanted {
		if !slices.ContainsFunc(candidates, func(r *Result) bool { return fits(r, ref) }) {
			return nil, ref
		}
	}
	return slices.DeleteFunc(candidates, func(r *Result) bool {
		return len(wanted) > 0 && !slices.ContainsFunc(wanted, func(name ref.Workspace) bool { return fits(r, name) })
	}), ""
}

// in reports whether a name, a pattern or an id is known to stand for the binding's workspace.
func (r *Result) in(name ref.Workspace) bool {
	if r.Workspace == nil {
		return name.Covers(r.Binding.Workspace.Unresolved())
	}
	return name.Covers(ref.ResolvedWorkspace{Key: r.Workspace.ID, Name: r.Workspace.Name})
}
