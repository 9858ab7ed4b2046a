package proof

import (
	"cmp"
	"slices"

	"github.com/wobump/wobump/internal/lists"
	"github.com/wobump/wobump/internal/plan"
	"github.com/wobump/wobump/internal/record"
)

// Replan returns the addresses to which a rotation's next run is limited because a whole plan drifted or errored, or nil.
func Replan(ws *record.WorkspaceRows, r *record.Rotation) []string {
	switch {
	case r.Bump == nil:
		return nil
	case r.PlanErrored && r.AllowsTargeting() && !r.Settings.Produces():
		return Addresses(ws, r)
	}
	return r.Bump.Replan
}

// Addresses returns all that a rotation must reach, for when no whole plan shows them, or nil if they are not known. They
// are its binding's resources, else those that the code shows, else those of our last plan.
func Addresses(ws *record.WorkspaceRows, r *record.Rotation) []string {
	if targets := r.Settings.Targets(); targets != nil {
		return targets
	}
	return shown(ws.Binding(r.BindingID))
}

// shown returns the instances that take a binding's counter, if the code or our last plan shows them all.
func shown(b *record.Binding) []string {
	switch {
	case b == nil:
		return nil
	case len(b.Code.Resources) > 0 && !b.Code.Incomplete:
		return b.Code.Resources
	case !b.LastPlan.Stale && slices.Equal(b.LastPlan.Resources, b.Settings.Resources):
		return b.LastPlan.Addresses
	}
	return nil
}

// bypassed returns the rotations that a targeted run was not made for, and whose resources it may have left out. It may have
// delivered their number only to a dependency of its targets, or to another binding's resource on the same counter.
func bypassed(ws *record.WorkspaceRows, o Outcome) []*record.Rotation {
	return lists.Keep(o.Carried, func(r *record.Rotation) bool {
		b, delivered := cmp.Or(ws.Binding(r.BindingID), &record.Binding{}), o.To[r.ID]
		// Where a whole plan has shown what the number reaches, Proves goes by that.
		if !o.Run.Targeted || o.Ours && ws.IsMember(r) || b.LastPlan.Target == r.Bump.To {
			return false
		}
		expected := lists.Union(b.Code.Resources, b.LastPlan.Addresses)
		if len(r.Settings.Resources) > 0 {
			expected = plan.Covered(expected, r.Settings.Resources)
		}
		switch targets := r.Settings.Targets(); {
		case !lists.ContainsAll(delivered, expected):
			return true
		case shown(b) != nil, targets != nil && lists.ContainsAll(delivered, targets):
			return false
		}
		return o.Ours || len(ws.SentBy(func(other *record.Binding) bool { return other != b }, r)) > 0
	})
}
