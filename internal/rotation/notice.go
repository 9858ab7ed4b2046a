package rotation

import (
	"cmp"
	"slices"
	"time"
)

// A Notice tells people that a rotation or a binding needs them, or no longer does.
type Notice struct {
	ID   string     `json:"id"`
	At   time.Time  `json:"at"`
	Kind NoticeKind `json:"kind"`

	BindingID string       `json:"binding_id"`
	Secret    SecretID     `json:"secret"`
	Workspace WorkspaceRef `json:"workspace"`
	Counter   Counter      `json:"counter"`
	Reason    Reason       `json:"reason,omitempty"`
	Message   string       `json:"message"`
	// RotationID is empty in a notice of a binding.
	RotationID string `json:"rotation_id,omitempty"`
	RunURL     string `json:"run_url,omitempty"`
}

// A NoticeKind says what has happened.
type NoticeKind string

// The troubles.
const (
	NoticeFailed         NoticeKind = "rotation.failed"
	NoticeBlocked        NoticeKind = "rotation.blocked"
	NoticeHeld           NoticeKind = "rotation.held"
	NoticeStuck          NoticeKind = "rotation.stuck"
	NoticeFrozen         NoticeKind = "rotation.frozen"
	NoticeBroken         NoticeKind = "binding.broken"
	NoticeCounterLowered NoticeKind = "binding.counter_lowered"
	NoticeDue            NoticeKind = "binding.renewal_due"
	NoticeChangedOutside NoticeKind = "binding.changed_outside"
)

// How a trouble ends. Only the first says that a change has landed.
const (
	NoticeRotationRecovered NoticeKind = "rotation.recovered"
	NoticeSuperseded        NoticeKind = "rotation.superseded"
	NoticeCanceled          NoticeKind = "rotation.canceled"
	NoticeBindingRecovered  NoticeKind = "binding.recovered"
	NoticeRemoved           NoticeKind = "binding.removed"
)

// A Trouble is what people were last told of, so that they hear of each once, and of its end.
type Trouble struct {
	Kind     NoticeKind `json:"kind"`
	Reason   Reason     `json:"reason"`
	RunID    string     `json:"run_id,omitempty"`
	FreezeID string     `json:"freeze_id,omitempty"`
}

// Announce adds a notice for each rotation and binding whose trouble is not the one that was last
// told. It goes by how things stand, so call it last: what passed within the transaction is no news.
func (l *Ledger) Announce() {
	for _, r := range l.Rotations {
		l.announceRotation(r)
	}
	for _, b := range l.sorted(func(b *Binding) bool { trouble, _ := l.troubleOf(b); return trouble != b.Told }) {
		l.announceBinding(b)
	}
}

var (
	troubledStates = map[State]NoticeKind{Failed: NoticeFailed, Blocked: NoticeBlocked, Held: NoticeHeld}
	renewalNotices = map[Reason]NoticeKind{RenewalDue: NoticeDue, ChangedOutside: NoticeChangedOutside}
	endedStates    = map[State]NoticeKind{Applied: NoticeRotationRecovered, Superseded: NoticeSuperseded, Canceled: NoticeCanceled}
)

func (l *Ledger) announceRotation(r *Rotation) {
	trouble := Trouble{troubledStates[r.State], r.Reason, r.RunID, r.FreezeID}
	switch {
	case r.Reason == Frozen:
		trouble.Kind = NoticeFrozen
	case r.Stuck:
		trouble.Kind = NoticeStuck
	}
	kind := trouble.Kind
	switch ending, ended := endedStates[r.State]; {
	case kind != "" && trouble != r.Told:
		r.Told = trouble
	case ended && r.Told != Trouble{}:
		kind, r.Told = ending, Trouble{}
	default:
		// One that is moving again has not recovered until it lands.
		return
	}
	l.notify(r.BindingID, r.Settings, Notice{Kind: kind, Reason: r.Reason, Message: r.Message, RotationID: r.ID, RunURL: r.RunURL})
}

// troubleOf returns the zero Trouble for a binding that has none.
func (l *Ledger) troubleOf(b *Binding) (trouble Trouble, message string) {
	switch fault := cmp.Or(b.fault(), l.Standings[b.Settings.Secret].Fault); {
	case b.Removed():
		return Trouble{}, ""
	case fault != nil:
		return Trouble{Kind: NoticeBroken, Reason: fault.Reason}, fault.Message
	case b.Lowered != nil:
		return Trouble{Kind: NoticeCounterLowered, Reason: b.Lowered.Reason}, b.Lowered.Message
	case b.renewalFault() != nil:
		fault = b.renewalFault()
		return Trouble{Kind: renewalNotices[fault.Reason], Reason: fault.Reason}, fault.Message
	case b.Told != Trouble{} && l.delaysRecovery(b):
		return b.Told, ""
	}
	return Trouble{}, ""
}

// delaysRecovery reports whether a binding that passes its checks is still behind, or shares its counter
// with a blocked rotation. A fault that only a write shows passes every check, and comes back with that one's next write.
func (l *Ledger) delaysRecovery(b *Binding) bool {
	return b.Dropped != nil || slices.ContainsFunc(l.Rotations, func(r *Rotation) bool {
		sharesCounter := r.Home.Key == b.Home.Key && r.Settings.Counter.Is(b.Settings.Counter)
		return r.State.Live() && (r.BindingID == b.ID || sharesCounter && r.Told.Kind == NoticeBlocked)
	})
}

func (l *Ledger) announceBinding(b *Binding) {
	trouble, message := l.troubleOf(b)
	n := Notice{Kind: trouble.Kind, Reason: trouble.Reason, Message: message}
	switch {
	case b.Removed():
		n = Notice{Kind: NoticeRemoved, Message: "It was removed."}
	case trouble == Trouble{}:
		n = Notice{Kind: NoticeBindingRecovered, Message: "Every check passes, and no change is waiting."}
	}
	b.Told = trouble
	l.notify(b.ID, b.Settings, n)
}

func (l *Ledger) notify(bindingID string, s Settings, n Notice) {
	n.ID, n.At = l.NewID(), l.Now
	n.BindingID, n.Secret, n.Workspace, n.Counter = bindingID, s.Secret, s.Workspace, s.Counter
	l.Notices = append(l.Notices, n)
}
