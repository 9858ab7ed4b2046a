package bump

import (
	"slices"

	"github.com/wobump/wobump/internal/lists"
	"github.com/wobump/wobump/internal/reason"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/remote"
)

// Ambiguous returns the rotations whose target another bound counter could seem to deliver. That is so if somebody
// has set that counter to the number, or if it stands there and the rotation's own is known to reach nothing. A binding
// with resources is safe, since those tell the two apart.
func Ambiguous(ws *record.WorkspaceRows, variables remote.Feeding) []*record.Rotation {
	exposed := lists.Keep(ws.Undelivered(), func(r *record.Rotation) bool { return len(r.Settings.Resources) == 0 })
	if len(exposed) == 0 {
		return nil
	}
	standingAt := map[int64][]ref.Counter{}
	for _, b := range ws.BoundHere() {
		if value, ok := variables.Counter(b.Settings.Counter); ok {
			standingAt[value] = append(standingAt[value], b.Settings.Counter)
		}
	}
	return lists.Keep(exposed, func(r *record.Rotation) bool {
		return slices.ContainsFunc(standingAt[r.Bump.To], func(c ref.Counter) bool {
			return !c.Is(r.Settings.Counter) && (r.Bump.To != ws.Counters[c.String()].Floor || r.Reason == reason.NoEffect)
		})
	})
}

// Raised decides on a counter that somebody has raised past its target. Their number becomes the
// target, unless another counter may deliver it too. The history is the counter's if it does.
func Raised(ws *record.WorkspaceRows, c ref.Counter, value int64) (history record.CounterHistory, usable bool) {
	own := c.String()
	for name, other := range ws.Counters {
		if slices.Contains(other.InFlight, value) && name != own {
			return record.CounterHistory{}, false
		}
	}
	return withTarget(ws.Counters[own], value), true
}

// Lowered returns the bindings that need a rotation because somebody has lowered their counter. A
// producer's would renew the secret, and so is left to a person.
func Lowered(ws *record.WorkspaceRows) []*record.Binding {
	isOpen := func(r *record.Rotation) bool { return r.State.Open() }
	return ws.Sorted(func(b *record.Binding) bool {
		return !b.Removed() && b.Lowered != nil && !b.Settings.Produces() && !slices.ContainsFunc(ws.LiveOf(b.ID), isOpen)
	})
}
