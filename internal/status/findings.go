package status

import (
	"github.com/wobump/wobump/internal/code"
	"github.com/wobump/wobump/internal/record"
)

// HasFindings reports whether there is more to say of a binding than that it is up to date and its code bears it out.
func (v *View) HasFindings() bool {
	upToDate := v.Status == Current || v.Status == Adopted
	return !upToDate || v.Why != nil || CodeOf(v.Binding).Result != code.Matches
}

// NeedsPerson reports whether the binding will stay broken or behind until somebody acts.
func (v *View) NeedsPerson() bool {
	goesOn := (v.State == record.Pending || v.State == record.Running) && !v.Obstructed
	return v.Status == Broken || v.Status == Behind && !goesOn
}

// MayHaveFindings is false only if a binding has none while it has its [Own] status. The store keeps this too.
func MayHaveFindings(b *record.Binding) bool { return ViewOf(&record.Rows{}, b, 0).HasFindings() }
