package check

import (
	"errors"

	"github.com/wobump/wobump/internal/binding"
	"github.com/wobump/wobump/internal/counter"
	"github.com/wobump/wobump/internal/phrase"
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
		faults = append(faults, reason.Faultf(reason.VariableMissing, "The workspace has no variable %s, and the server never creates one. "+
			"Correct the binding, or create the variable with the value that the code uses now.", c.Variable))
	case v.Sensitive:
		faults = append(faults, reason.Faultf(reason.VariableSensitive,
			"The variable %s is marked as sensitive, so wobump cannot read it. A counter is not a secret: delete the variable, and create it again with the same number and without that mark.", v.Name))
	}
	for _, set := range counters.prioritySets {
		if overrides(set.feeding[c.Variable], v) {
			faults = append(faults, reason.Faultf(reason.VariableShadowed,
				"The priority variable set %s overrides %s. Remove the variable from the set.", phrase.Quote(set.name), c.Variable))
		}
	}
	if v != nil && !v.Sensitive {
		if _, err := v.Parsed().Read(c.Key); err != nil {
			faults = append(faults, Unusable(c, err))
		} else if len(c.Key) > 0 && !v.Env && !v.HCL {
			faults = append(faults, reason.Faultf(reason.VariableNotInteger,
				"The variable %s is not marked as HCL, so Terraform gets a string and not a map. Edit the variable in HCP Terraform, and select HCL.", v.Name))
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
		return reason.Faultf(reason.VariableMissing, "The counter %s does not exist, and wobump never creates a key. Add the key to the variable, or correct the binding.", c)
	}
	return reason.Faultf(reason.VariableNotInteger, "The counter %s cannot be used: %v. Make it a whole number, or correct the binding's key.", c, err)
}

// Lowered returns a fault if a binding's counter holds less than its floor, and otherwise nil.
func Lowered(s binding.Settings, floor, value int64) *reason.Fault {
	if value >= floor {
		return nil
	}
	remedy := "wobump raises the counter again with its next run in this workspace. To raise it now: "
	if s.Produces() {
		remedy = "Any apply would now make a new password. Put the number back, or renew the secret now: "
	}
	return reason.Faultf(reason.CounterLowered, "Somebody lowered %s from %d to %d. If a tfe_variable resource manages the variable, add ignore_changes = [value] to that resource. %s",
		s.Counter, floor, value, remedy+s.RotateCommand("the counter was lowered"))
}
