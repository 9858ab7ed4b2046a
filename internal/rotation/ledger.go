package rotation

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/wobump/wobump/internal/binding"
	"github.com/wobump/wobump/internal/lists"
)

// A Ledger is the rows that one transaction has loaded. The store saves whatever has changed in
// it, together with its audit entries and its notices.
type Ledger struct {
	// Now is the one time of the whole transaction.
	Now time.Time
	// NewID returns an id that sorts after all earlier ones.
	NewID func() string

	Bindings map[string]*Binding
	// Rotations are those that were live when loaded, oldest first, and those opened since.
	Rotations []*Rotation
	// Standings has what the vault last said of each binding's secret.
	Standings map[SecretID]Standing
	// Freezes are those in force, oldest first. They are loaded where a rotation may be started.
	Freezes []*Freeze
	// Defaults are those of the configuration that was stored last. They are loaded where a binding may change.
	Defaults Options

	Audit   []Entry
	Notices []Notice
	// Moves are the changes of state or reason, in order.
	Moves []Move
	// Relist are the secrets to list as soon as this is committed.
	Relist map[SecretID]Turn
}

// A Move is a rotation's step into a condition.
type Move struct {
	Rotation *Rotation
	Condition
}

func (l *Ledger) relist(id SecretID, turn Turn) {
	if l.Relist == nil {
		l.Relist = map[SecretID]Turn{}
	}
	if earlier, ok := l.Relist[id]; !ok || turn.Priority < earlier.Priority {
		l.Relist[id] = turn
	}
}

// move is the only way in which a rotation changes its state or reason, so the history is whole.
func (l *Ledger) move(r *Rotation, state State, reason Reason, message string) {
	l.moveBy(r, ActorSelf, RotationTransitioned, state, reason, message)
}

func (l *Ledger) moveBy(r *Rotation, actor string, action Action, state State, reason Reason, message string) {
	l.moveFor(r, Request{Actor: actor}, action, state, reason, message)
}

func (l *Ledger) moveFor(r *Rotation, req Request, action Action, state State, reason Reason, message string) {
	news := action != RotationTransitioned || r.State != state || r.Reason != reason
	wasStopped := r.stopped()
	r.State, r.Reason, r.Message = state, reason, message
	if r.stopped() && !wasStopped {
		r.StoppedAt = l.Now
	}
	if !news {
		return
	}
	r.MovedAt, r.FinishedAt, r.Stuck = l.Now, time.Time{}, false
	if reason != Frozen {
		r.FreezeID = ""
	}
	if !state.Open() {
		r.FinishedAt = l.Now
	}
	l.Moves = append(l.Moves, Move{r, Condition{state, reason}})
	l.record(r.entry(req, action, message))
}

// A cause is why a binding needs a rotation.
type cause struct {
	trigger Trigger
	actor   string
	version string
	message string
	// at is when the change was made, if that is known.
	at time.Time
}

// open starts a rotation of the binding, or joins the one that has no target yet.
func (l *Ledger) open(b *Binding, c cause) *Rotation {
	if b.Fault != nil {
		// It may have been mended since the last sweep.
		b.CheckedAt = time.Time{}
	}
	if r := l.unbumpedOf(b.ID); r != nil {
		r.SecretVersion, r.JoinedAt, r.Declined = c.version, l.Now, false
		// An inherited renewal is withdrawn from a consumer, and must not take this change along.
		if r.Trigger == ByRenewal && !b.Settings.Produces() {
			r.Trigger = c.trigger
		}
		l.recordRotation(r, c.actor, RotationJoined, c.message)
		return r
	}
	r := &Rotation{
		ID: l.NewID(), BindingID: b.ID, Settings: b.Settings, Home: b.Home,
		Trigger: c.trigger, Actor: c.actor, SecretVersion: c.version, CreatedAt: l.Now, JoinedAt: l.Now,
		ChangedAt: earliest(cmp.Or(c.at, l.Now), l.Now),
	}
	if b.Dropped != nil && b.Dropped.Trigger != ByRenewal {
		r.ChangedAt = earliest(r.ChangedAt, b.Dropped.Since)
	}
	l.Rotations = append(l.Rotations, r)
	reason := Debounce
	if c.trigger == ByHand {
		reason = Checking
	}
	l.moveBy(r, c.actor, RotationOpened, Pending, reason, c.message)
	return r
}

func (l *Ledger) rotationsOf(bindingID string) []*Rotation {
	return lists.Keep(l.Rotations, func(r *Rotation) bool { return r.BindingID == bindingID && r.State.Live() })
}

func (l *Ledger) unbumpedOf(bindingID string) *Rotation {
	for _, r := range slices.Backward(l.Rotations) {
		if r.BindingID == bindingID && r.unbumped() {
			return r
		}
	}
	return nil
}

// sorted returns some bindings in a fixed order, so that the same change gives the same history.
func (l *Ledger) sorted(test func(*Binding) bool) []*Binding {
	bindings := lists.Keep(slices.Collect(maps.Values(l.Bindings)), test)
	slices.SortFunc(bindings, func(a, b *Binding) int { return binding.Compare(a.Settings, b.Settings) })
	return bindings
}

func (l *Ledger) configured() []*Binding {
	return l.sorted(func(b *Binding) bool { return !b.Removed() })
}
