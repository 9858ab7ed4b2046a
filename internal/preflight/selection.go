package preflight

import (
	"context"
	"fmt"
	"slices"

	"github.com/wobump/wobump/internal/binding"
	"github.com/wobump/wobump/internal/lists"
	"github.com/wobump/wobump/internal/reason"
	"github.com/wobump/wobump/internal/ref"
)

// find returns a result for each of an organization's bindings that is in a wanted workspace, or for all if none is wanted. It
// fails only if a wanted workspace there has no binding.
func (o organization) find(ctx context.Context, progress Progress, in ref.Qualifier, bindings []binding.Settings, wanted []ref.Workspace) ([]*Result, error) {
	if len(bindings) > 0 && slices.Contains(wanted, ref.Every) {
		wanted = nil
	}
	here := lists.Keep(wanted, func(w ref.Workspace) bool { return w.Qualifier() == in })
	if len(wanted) > 0 && len(here) == 0 {
		return nil, nil
	}
	results := candidates(lists.Keep(bindings, func(b binding.Settings) bool { return b.Workspace.Qualifier() == in }), here)
	bySpelling := groupBy(results, func(r *Result) string { return r.Binding.Workspace.Key() })
	runStage(progress, "Finding workspaces", bySpelling, callsAtOnce, func(group []*Result) { o.locate(ctx, group) })
	results, unmatched := selected(results, here)
	if unmatched != "" {
		return nil, fmt.Errorf("no binding has the workspace %s; check the spelling of --workspace", unmatched)
	}
	return results, nil
}

// candidates returns a result for each binding that may be in a wanted workspace. That includes a binding with a name when
// an id is wanted, and the reverse, because only a lookup can compare the two.
func candidates(bindings []binding.Settings, wanted []ref.Workspace) []*Result {
	var results []*Result
	for _, b := range bindings {
		r := &Result{Binding: b}
		mayBeIn := func(w ref.Workspace) bool { return r.in(w) || w.IsID() != b.Workspace.IsID() }
		if len(wanted) == 0 || slices.ContainsFunc(wanted, mayBeIn) {
			results = append(results, r)
		}
	}
	return results
}

// locate makes one lookup for bindings that spell their workspace the same way.
func (o organization) locate(ctx context.Context, results []*Result) {
	w, findings := o.workspace(ctx, results[0].Binding.Workspace)
	for _, r := range results {
		r.Workspace = w
	}
	addFindings(results, findings)
}

// selected keeps the candidates that are wanted, and those whose lookup failed and so may be. If a wanted workspace matches
// no candidate, selected returns that instead.
func selected(candidates []*Result, wanted []ref.Workspace) (results []*Result, unmatched ref.Workspace) {
	fits := func(r *Result, ref ref.Workspace) bool {
		lookupFailed := r.Workspace == nil && r.Findings[0].Reason != reason.WorkspaceNotFound
		needsLookup := ref.IsID() != r.Binding.Workspace.IsID()
		return r.in(ref) || needsLookup && lookupFailed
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
	return name.Covers(r.Workspace.Resolved())
}
