package check

import (
	"errors"

	"github.com/wobump/wobump/internal/binding"
	"github.com/wobump/wobump/internal/counter"
	"github.com/wobump/wobump/internal/reason"
	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/remote"
)

// Counters checks the counters of one workspace.
type Counters struct {
	own          remote.Feeding
	prioritySets []prioritySet
}

type prioritySet struct {
	name    string
	feeding remote.Feeding
}

// NewCounters takes the snapshot that has the workspace's variables and sets.
func NewCounters(snapshot remote.WorkspaceSnapshot) Counters {
	counters := Counters{own: snapshot.Variables.Feeding()}
	for _, set := range snapshot.Sets.Visible {
		if set.Priority {
			counters.prioritySets = append(counters.prioritySets, prioritySet{set.Name, set.Variables.Feeding()})
		}
	}
	return counters
}

// Counter returns every reason for which a counter could not be raised.
func (counters Counters) Counter(c ref.Counter) []*reason.Fault {
	var faults []*reason.Fault
	v := counters.own[c.Variable]
	switch {
	case v == nil:
		faults = append(faults, reason.Faultf(reason.VariableMissing, "The workspace has no variable %s. "+
			"Create it there with the value that the code has now, as wobump seed does, or correct the binding; the server creates no variables.", c.Variable))
	case v.Sensitive:
		faults = append(faults, reason.Faultf(reason.VariableSensitive,
			"The variable %s is sensitive, so it cannot be read. Create it again without that mark; a counter is no secret.", v.Name))
	}
	for _, set := range counters.prioritySets {
		if overrides(set.feeding[c.Variable], v) {
			faults = append(faults, reason.Faultf(reason.VariableShadowed, "The priority variable set %q overrides %s. Take the variable out of the set.", set.name, c.Variable))
		}
	}
	if v != nil && !v.Sensitive {
		if _, err := v.Parsed().Read(c.Key); err != nil {
			faults = append(faults, Unusable(c, err))
		} else if len(c.Key) > 0 && !v.Env && !v.HCL {
			faults = append(faults, reason.Faultf(reason.VariableNotInteger,
				"The variable %s is not marked as HCL, so Terraform gets a string and not a map. Tick its HCL box.", v.Name))
		}
	}
	return faults
}

// overrides reports whether a priority set's variable wins over the workspace's own. A Terraform
// variable wins over a TF_VAR_ one, wherever either is set.
func overrides(inSet, own *remote.Variable) bool {
	if inSet == nil {
		return false
	}
	return !inSet.Env || own != nil && own.Env
}

// Unusable returns the fault of a counter that package counter could not read or write.
func Unusable(c ref.Counter, err error) *reason.Fault {
	if errors.Is(err, counter.ErrMissing) {
		return reason.Faultf(reason.VariableMissing, "The counter %s does not exist. Add the key to the variable, or correct the binding; wobump creates no keys.", c)
	}
	return reason.Faultf(reason.VariableNotInteger, "The counter %s cannot be used: %v. Make it a whole number, or correct the binding's key.", c, err)
}

// Lowered returns a fault if a binding's counter holds less than its floor, and otherwise nil.
func Lowered(s binding.Settings, floor, value int64) *reason.Fault {
	if value >= floor {
		return nil
	}
	remedy := "wobump raises it with its next run here; rotate by hand to do so now."
	if s.Produces() {
		remedy = "Any apply would now make a new password. Put the number back, or rotate by hand."
	}
	return reason.Faultf(reason.CounterLowered, "Somebody lowered %s from %d to %d. If tfe_variable manages it, add ignore_changes = [value]. %s",
		s.Counter, floor, value, remedy)
}
