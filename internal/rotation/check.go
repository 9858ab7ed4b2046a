package rotation

import (
	"cmp"
	"fmt"
	"time"

	"github.com/wobump/wobump/internal/bump"
	"github.com/wobump/wobump/internal/check"
	"github.com/wobump/wobump/internal/lists"
	"github.com/wobump/wobump/internal/reason"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/remote"
)

// Check takes a look at the workspace. It stores each binding's fault and each counter's value.
func (u *WorkspaceUnit) Check(s remote.WorkspaceSnapshot) {
	u.LookedAt = u.Now
	var checks *check.Workspace
	if w := s.Workspace(u.Key); w != nil {
		if u.Sighted(w); s.Checked {
			u.Compare(w, s)
			checks, u.CheckedAt = check.NewWorkspace(w, s), u.Now
		}
	}
	for _, b := range u.Configured() {
		switch found, asked := s.Lookups[b.Settings.Workspace.Key()]; {
		case !asked:
			// The binding was stored during the look, and is due for the next.
		case found.Workspace == nil:
			u.setFault(b, check.NotFound(b.Settings.Workspace, found.Failure))
		default:
			u.resolve(b, found.Workspace)
			if s.Checked && found.Workspace.ID == u.Key {
				u.setFault(b, cmp.Or(append(checks.Binding(b.Settings), b.CodeFault())...))
			}
		}
	}
	if s.Checked {
		u.observe(s.Variables.Feeding())
	}
}

func (u *WorkspaceUnit) setFault(b *record.Binding, f *reason.Fault) {
	u.Tx.RecordFault(b, b.Fault, f)
	b.Fault, b.Outage = f.Replacing(b.Fault, u.Now), nil
	// Where the workspace's time says the same, the binding's row need not be written again.
	if !u.LastCheck(b).Equal(u.Now) {
		b.CheckedAt = u.Now
	}
}

// block gives a fault to the bindings of a counter, until the next sweep checks them.
func (u *WorkspaceUnit) block(c ref.Counter, f *reason.Fault) {
	for _, b := range u.BindingsOn(c) {
		u.setFault(b, f)
	}
}

// resolve moves a binding to the workspace that its name stands for. Numbers and runs belong to the
// workspace that they were made in, so after a move its rotations start again.
func (u *WorkspaceUnit) resolve(b *record.Binding, w *remote.Workspace) {
	moved := b.Workspace.Key != w.ID
	if moved && b.Workspace.ID() != "" {
		b.ForgetDeliveries()
	}
	b.Workspace = ref.ResolvedWorkspace{Key: w.ID, Name: w.Name}
	if moved {
		b.CheckedAt, b.Lowered, b.Code = time.Time{}, nil, record.Verification{}
	}
	for _, r := range u.LiveOf(b.ID) {
		r.Workspace = b.Workspace
		if moved && r.Bump != nil {
			r.Bump, r.RunID, r.RunURL = nil, "", ""
			u.Tx.move(r, record.Progress{
				State: record.Pending, Reason: reason.Checking, Message: "The binding's workspace name now belongs to another workspace. The rotation starts again there by itself.",
			})
		}
	}
}

// observe takes the counters' values, which people may have changed.
func (u *WorkspaceUnit) observe(variables remote.Feeding) {
	if len(u.Run.Harms()) > 0 {
		// A bump is being taken back, so a low value would not mean that somebody has lowered it.
		return
	}
	for _, r := range bump.Ambiguous(&u.WorkspaceRows, variables) {
		r.Bump.NeedsNewTarget, r.Bump.Unprovable = true, true
	}
	for _, b := range u.Configured() {
		if value, ok := variables.Counter(b.Settings.Counter); ok && b.Workspace.Key == u.Key {
			u.observeCounter(b, value)
		}
	}
	// Our run keeps the values that it was created with.
	if u.Run != nil {
		return
	}
	for _, r := range u.Undelivered() {
		if value, ok := variables.Counter(r.Settings.Counter); ok && value > r.Bump.To {
			u.followRaised(r, value)
		}
	}
}

func (u *WorkspaceUnit) observeCounter(b *record.Binding, value int64) {
	c := b.Settings.Counter
	history := u.Counters[c.String()]
	history.Highest, history.Floor = max(history.Highest, value), max(history.Floor, value)
	u.remember(c, history)

	lowered := check.Lowered(b.Settings, history.Floor, value)
	if lowered.IsNewSince(b.Lowered) {
		u.Tx.RecordBinding(b, ref.ActorSelf, record.BindingCounterLowered, lowered.Reason, lowered.Message)
	}
	b.Lowered = lowered.Replacing(b.Lowered, u.Now)
	for _, r := range lists.Keep(u.RotationsOn(c), (*record.Rotation).Undelivered) {
		r.Bump.Written = r.Bump.Written || value >= r.Bump.To
	}
}

func (u *WorkspaceUnit) followRaised(r *record.Rotation, value int64) {
	history, usable := bump.Raised(&u.WorkspaceRows, r.Settings.Counter, value)
	if !usable {
		r.Bump.NeedsNewTarget = true
		return
	}
	u.remember(r.Settings.Counter, history)
	r.Bump.To, r.Bump.InDoubt, r.Bump.Unprovable = value, nil, false
	u.Tx.recordRotation(r, record.CounterBumped, fmt.Sprintf("Somebody raised the counter to %d, so the rotation uses that as its new number.", value))
}

func (u *WorkspaceUnit) remember(c ref.Counter, history record.CounterHistory) {
	if u.Counters == nil {
		u.Counters = map[string]record.CounterHistory{}
	}
	u.Counters[c.String()] = history
}
