package bump

import (
	"fmt"

	"github.com/wobump/wobump/internal/check"
	"github.com/wobump/wobump/internal/counter"
	"github.com/wobump/wobump/internal/reason"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/remote"
)

// A Write is a new value for one variable.
type Write struct {
	Variable remote.Variable
	// Counters are those in the variable that change.
	Counters []ref.Counter
}

// Writes has at most one write for each variable, since several counters may be keys of one map.
type Writes []Write

// A Draft gathers the writes that set some counters.
type Draft struct {
	variables remote.Feeding
	edits     map[string]*edit
	// order has the names of the variables, as they were first set.
	order []string
}

type edit struct {
	*counter.Edit
	counters []ref.Counter
}

// NewDraft returns one that has set no counter yet. It leaves the variables as they are.
func NewDraft(variables remote.Feeding) *Draft {
	return &Draft{variables: variables, edits: map[string]*edit{}}
}

// Set sets a counter to a number, or returns a fault and changes nothing. The counter's variable must exist.
func (d *Draft) Set(c ref.Counter, n int64) *reason.Fault {
	e, begun := d.edits[c.Variable]
	if !begun {
		e = &edit{Edit: d.variables[c.Variable].Parsed().Edit()}
	}
	if err := e.Set(c.Key, n); err != nil {
		return check.Unusable(c, err)
	}
	if e.counters = append(e.counters, c); !begun {
		d.edits[c.Variable], d.order = e, append(d.order, c.Variable)
	}
	return nil
}

// Writes returns those that put the numbers in place.
func (d *Draft) Writes() (writes Writes) {
	for _, name := range d.order {
		v := *d.variables[name]
		v.Value = d.edits[name].Text()
		writes = append(writes, Write{v, d.edits[name].counters})
	}
	return writes
}

// Restores returns the writes that take our run's harmful bumps back. A counter that no longer holds
// our target is left alone, so repeating this after a crash does no harm.
func Restores(ws *record.WorkspaceRows, variables remote.Feeding) Writes {
	draft := NewDraft(variables)
	for _, h := range ws.Run.Harms() {
		if value, ok := variables.Counter(h.Counter); ok && value == h.Target {
			// This cannot fail: the counter was just read, and the number is a lower one that it has held.
			draft.Set(h.Counter, ws.Counters[h.Counter.String()].Base)
		}
	}
	return draft.Writes()
}

// NotKept returns a failure if the variables, as read back after the writes, do not hold each rotation's target.
func NotKept(rotations []*record.Rotation, readBack remote.Feeding) *remote.Failure {
	for _, r := range rotations {
		if value, ok := readBack.Counter(r.Settings.Counter); !ok || value != r.Bump.To {
			return &remote.Failure{Cause: fmt.Sprintf("%s did not keep the number that wobump wrote", r.Settings.Counter)}
		}
	}
	return nil
}

// maxUndone is how many writes in a row may be undone before wobump stops writing.
const maxUndone = 3

// Contested takes the variables as read back after the writes. It returns the history of a rotation's counter, and a fault if
// somebody keeps undoing the write. The count then starts again, for a person's retry.
func Contested(ws *record.WorkspaceRows, r *record.Rotation, readBack remote.Feeding) (record.CounterHistory, *reason.Fault) {
	c := r.Settings.Counter
	history := ws.Counters[c.String()]
	undone := history.Undone + 1
	history.Undone = 0
	switch value, ok := readBack.Counter(c); {
	case ok && value >= r.Bump.To:
		return history, nil
	case undone < maxUndone:
		history.Undone = undone
		return history, nil
	}
	return history, reason.Faultf(reason.CounterContested, "Something undid wobump's write to %s %d times in a row, so wobump has stopped writing. "+
		"Find what else manages the variable, such as the HCP Terraform operator or a tfe_variable resource, and make it ignore the value.", c, maxUndone)
}
