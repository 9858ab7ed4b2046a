package bump

import (
	"fmt"
	"slices"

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

// With returns the writes that also set a counter to a number, or the same ones and a fault if it
// cannot be set. The counter's variable must be among the variables.
func (writes Writes) With(variables remote.Variables, c ref.Counter, n int64) (Writes, *reason.Fault) {
	write := Write{Variable: *variables.Feeding(c.Variable)}
	i := slices.IndexFunc(writes, func(w Write) bool { return w.Variable.ID == write.Variable.ID })
	if i >= 0 {
		write = writes[i]
	}
	value, err := counter.Write(write.Variable.Value, c.Key, n)
	if err != nil {
		return writes, check.Unusable(c, err)
	}
	write.Variable.Value, write.Counters = value, append(slices.Clone(write.Counters), c)
	if i < 0 {
		return append(slices.Clone(writes), write), nil
	}
	return slices.Replace(slices.Clone(writes), i, i+1, write), nil
}

// Restores returns the writes that take our run's harmful bumps back. A counter that no longer holds
// our target is left alone, so repeating this after a crash does no harm.
func Restores(ws *record.WorkspaceRows, variables remote.Variables) (writes Writes) {
	for _, h := range ws.Run.Harms() {
		if value, ok := variables.Counter(h.Counter); ok && value == h.Target {
			// This cannot fail: the counter was just read, and the number is a lower one that it has held.
			writes, _ = writes.With(variables, h.Counter, ws.Counters[h.Counter.String()].Base)
		}
	}
	return writes
}

// NotKept returns a failure if the variables, as read back after the writes, do not hold each rotation's target.
func NotKept(rotations []*record.Rotation, readBack remote.Variables) *remote.Failure {
	for _, r := range rotations {
		if value, ok := readBack.Counter(r.Settings.Counter); !ok || value != r.Bump.To {
			return &remote.Failure{Cause: fmt.Sprintf("%s did not keep the number written to it", r.Settings.Counter)}
		}
	}
	return nil
}

// maxUndone is how many writes in a row may be undone before wobump stops writing.
const maxUndone = 3

// Contested takes the variables as read back after the writes. It returns the history of a rotation's counter, and a fault if
// somebody keeps undoing the write. The count then starts again, for a person's retry.
func Contested(ws *record.WorkspaceRows, r *record.Rotation, readBack remote.Variables) (record.CounterHistory, *reason.Fault) {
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
		"Look for what else manages the variable, such as the HCP Terraform operator or a tfe_variable, have it leave the value alone, and retry.", c, maxUndone)
}
