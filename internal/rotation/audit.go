package rotation

import (
	"cmp"
	"slices"
	"time"
)

// An Entry is one line of the audit trail. The entries of a rotation are its history.
// Message has wobump's words, and ManualReason the actor's own.
type Entry struct {
	ID     string    `json:"id"`
	At     time.Time `json:"at"`
	Actor  string    `json:"actor"`
	Action Action    `json:"action"`

	RotationID    string       `json:"rotation_id,omitempty"`
	BindingID     string       `json:"binding_id,omitempty"`
	Secret        SecretID     `json:"secret,omitempty"`
	SecretVersion string       `json:"secret_version,omitempty"`
	Workspace     WorkspaceRef `json:"workspace,omitempty"`
	State         State        `json:"state,omitempty"`
	Reason        Reason       `json:"reason,omitempty"`
	Message       string       `json:"message,omitempty"`
	ManualReason  string       `json:"manual_reason,omitempty"`
	From          *int64       `json:"from,omitempty"`
	To            *int64       `json:"to,omitempty"`
	RunID         string       `json:"run_id,omitempty"`
	FreezeID      string       `json:"freeze_id,omitempty"`
	Until         time.Time    `json:"until,omitzero"`

	// Home is for the log, which has a workspace's name and its id apart.
	Home Home `json:"-"`
}

// An Action is the kind of an audit entry.
type Action string

// The actions.
const (
	RotationOpened        Action = "rotation.opened"
	RotationJoined        Action = "rotation.joined"
	RotationRequested     Action = "rotation.requested"
	RotationRetried       Action = "rotation.retried"
	RotationCanceled      Action = "rotation.canceled"
	RotationTransitioned  Action = "rotation.transitioned"
	CounterBumped         Action = "counter.bumped"
	CounterRestored       Action = "counter.restored"
	RunCreated            Action = "run.created"
	RunConfirmed          Action = "run.confirmed"
	TwinDiscarded         Action = "run.twin_discarded"
	BindingAdded          Action = "binding.added"
	BindingChanged        Action = "binding.changed"
	BindingWasRemoved     Action = "binding.removed"
	BindingOverruled      Action = "binding.overruled"
	BindingInherited      Action = "binding.inherited"
	BindingAdopted        Action = "binding.adopted"
	BindingBroken         Action = "binding.broken"
	BindingMended         Action = "binding.mended"
	BindingCounterLowered Action = "binding.counter_lowered"
	BindingDue            Action = "binding.renewal_due"
	BindingChangedOutside Action = "binding.changed_outside"
	FreezeStarted         Action = "freeze.started"
	FreezeEnded           Action = "freeze.ended"
	FreezeOverridden      Action = "freeze.overridden"
	HintDropped           Action = "hint.dropped"
	ConfigRefused         Action = "config.refused"
)

// IsFault reports whether an entry of this kind needs a person's attention.
func (a Action) IsFault() bool {
	return slices.Contains([]Action{BindingBroken, BindingOverruled, BindingCounterLowered, BindingDue, BindingChangedOutside, HintDropped, ConfigRefused}, a)
}

func (l *Ledger) record(e Entry) {
	e.ID, e.At, e.Home = l.NewID(), l.Now, cmp.Or(e.Home, e.Workspace.Unresolved())
	l.Audit = append(l.Audit, e)
}

func (l *Ledger) recordBinding(b *Binding, actor string, action Action, reason Reason, message string) {
	l.record(Entry{
		Actor: actor, Action: action, Reason: reason, Message: message,
		BindingID: b.ID, Secret: b.Settings.Secret, Workspace: b.Settings.Workspace, Home: b.Home,
	})
}

func (l *Ledger) recordRotation(r *Rotation, actor string, action Action, message string) {
	l.record(r.entry(Request{Actor: actor}, action, message))
}

func (r *Rotation) entry(req Request, action Action, message string) Entry {
	e := Entry{
		Actor: req.Actor, ManualReason: req.Reason, Action: action, State: r.State, Reason: r.Reason, Message: message,
		RotationID: r.ID, BindingID: r.BindingID, RunID: r.RunID, FreezeID: r.FreezeID,
		Secret: r.Settings.Secret, SecretVersion: r.SecretVersion, Workspace: r.Settings.Workspace, Home: r.Home,
	}
	if r.Bump != nil {
		e.From, e.To = new(r.Bump.From), new(r.Bump.To)
	}
	return e
}
