package proof

import (
	"slices"

	"github.com/wobump/wobump/internal/plan"
	"github.com/wobump/wobump/internal/record"
)

// Replan returns the addresses to which a rotation's next run is limited because a whole plan drifted or errored, or nil.
func Replan(rows *record.Rows, r *record.Rotation) []string {
	switch {
	case r.Bump == nil:
		return nil
	case r.PlanErrored && r.AllowsTargeting() && !r.Settings.Produces():
		return Addresses(rows, r)
	}
	return r.Bump.Replan
}

// Addresses returns those that a rotation's run can target although no whole plan shows them, or nil. They are its
// binding's resources, else those that the code shows, else those of our last plan.
func Addresses(rows *record.Rows, r *record.Rotation) (addresses []string) {
	b := rows.Binding(r.BindingID)
	switch resources := r.Settings.Resources; {
	case b == nil:
		return nil
	case len(resources) > 0 && !slices.ContainsFunc(resources, plan.Pattern.HasWildcard):
		for _, p := range resources {
			addresses = append(addresses, string(p))
		}
		return addresses
	case len(b.Code.Resources) > 0:
		return b.Code.Resources
	}
	return b.Planned
}
