package bump

import (
	"slices"

	"github.com/wobump/wobump/internal/lists"
	"github.com/wobump/wobump/internal/reason"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/ref"
)

// Ambiguous returns the rotations of other counters whose target this counter could seem to deliver.
// That is so if somebody has set it to that number, or if it stands there and the other counter is
// known to reach nothing. A binding with resources is safe, since those tell the two apart.
func Ambiguous(ws *record.WorkspaceRows, c ref.Counter, value int64) []*record.Rotation {
	edited := value != ws.Counters[c.String()].Floor
	return lists.Keep(ws.Undelivered(), func(r *record.Rotation) bool {
		sameNumber := r.Bump.To == value && !r.Settings.Counter.Is(c)
		return sameNumber && len(r.Settings.Resources) == 0 && (edited || r.Reason == reason.NoEffect)
	})
}

// Raised decides on a counter that somebody has raised past its target. Their number becomes the
// target, unless another counter may deliver it too. The history is the counter's if it does.
func Raised(ws *record.WorkspaceRows, c ref.Counter, value int64) (history record.CounterHistory, usable bool) {
	return withTarget(ws.Counters[c.String()], value), firstFree(ws, c, value) == value
}

// Lowered returns the bindings that need a rotation because somebody has lowered their counter. A
// producer's would renew the secret, and so is left to a person.
func Lowered(ws *record.WorkspaceRows) []*record.Binding {
	isOpen := func(r *record.Rotation) bool { return r.State.Open() }
	return lists.Keep(ws.Configured(), func(b *record.Binding) bool {
		return b.Lowered != nil && !b.Settings.Produces() && !slices.ContainsFunc(ws.LiveOf(b.ID), isOpen)
	})
}
