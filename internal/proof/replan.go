package proof

import (
	"github.com/wobump/wobump/internal/lists"
	"github.com/wobump/wobump/internal/record"
)

// Replan returns the addresses to which a rotation's next run is limited because a whole plan drifted or errored, or nil.
func Replan(ws *record.WorkspaceRows, r *record.Rotation) []string {
	if r.Bump == nil {
		return nil
	}
	if addresses := Addresses(ws, r); addresses != nil && r.PlanErrored && r.AllowsTargeting() && !r.Settings.Produces() {
		return addresses
	}
	return r.Bump.Replan
}

// Addresses returns all that a rotation must reach, for when no whole plan shows them, or nil if they are not known. They
// are its binding's resources, else those that the code shows, else those of our last plan.
func Addresses(ws *record.WorkspaceRows, r *record.Rotation) []string {
	switch b := ws.Binding(r.BindingID); {
	case b == nil:
		return nil
	case r.Settings.Targets() != nil:
		return r.Settings.Targets()
	case len(b.Code.Resources) > 0 && !b.Code.Incomplete:
		return b.Code.Resources
	default:
		return b.LastPlan.Addresses
	}
}

// bypassed returns the rotations that a targeted run was not made for, and whose resources it may have left out. It may have
// delivered their number only to a dependency of its targets, or to another binding's resource on the same counter.
func bypassed(ws *record.WorkspaceRows, o Outcome) []*record.Rotation {
	return lists.Keep(o.Carried, func(r *record.Rotation) bool {
		b := ws.Binding(r.BindingID)
		// Where the resources or a whole plan say what it must reach, Proves goes by those.
		if !o.Run.Targeted || o.Ours && ws.IsMember(r) || r.Settings.Targets() != nil || b != nil && b.LastPlan.Target == r.Bump.To {
			return false
		}
		if addresses := Addresses(ws, r); addresses != nil {
			return !lists.ContainsAll(o.To[r.ID], addresses)
		}
		return o.Ours || len(ws.SentBy(func(other *record.Binding) bool { return other != b }, r)) > 0
	})
}
