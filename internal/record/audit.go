package record

import (
	"slices"
	"time"

	"github.com/wobump/wobump/internal/reason"
	"github.com/wobump/wobump/internal/ref"
)

// An Entry is one line of the audit trail. The entries of a rotation are its history.
// Message has wobump's words, and ManualReason the actor's own.
type Entry struct {
	ID     string    `json:"id"`
	At     time.Time `json:"at"`
	Actor  string    `json:"actor"`
	Action Action    `json:"action"`

	RotationID    string        `json:"rotation_id,omitempty"`
	BindingID     string        `json:"binding_id,omitempty"`
	Secret        ref.Secret    `json:"secret,omitempty"`
	SecretVersion string        `json:"secret_version,omitempty"`
	Workspace     ref.Workspace `json:"workspace,omitempty"`
	State         State         `json:"state,omitempty"`
	Reason        reason.Code   `json:"reason,omitempty"`
	Message       string        `json:"message,omitempty"`
	ManualReason  string        `json:"manual_reason,omitempty"`
	From          *int64        `json:"from,omitempty"`
	To            *int64        `json:"to,omitempty"`
	RunID         string        `json:"run_id,omitempty"`
	FreezeID      string        `json:"freeze_id,omitempty"`
	Until         time.Time     `json:"until,omitzero"`

	// Resolved is for the log, which shows a workspace's name and its id apart, and decides who may see the entry.
	Resolved ref.ResolvedWorkspace `json:"-"`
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
	RunConfirmedByPerson  Action = "run.confirmed_by_person"
	TwinDiscarded         Action = "run.twin_discarded"
	BindingAdded          Action = "binding.added"
	BindingChanged        Action = "binding.changed"
	BindingRemoved        Action = "binding.removed"
	BindingOverruled      Action = "binding.overruled"
	BindingAdopted        Action = "binding.adopted"
	BindingBroken         Action = "binding.broken"
	BindingMended         Action = "binding.mended"
	BindingCounterLowered Action = "binding.counter_lowered"
	BindingDue            Action = "binding.renewal_due"
	BindingChangedOutside Action = "binding.changed_outside"
	BindingNeverDelivered Action = "binding.never_delivered"
	BindingDelivered      Action = "binding.delivered"
	BindingRecreated      Action = "binding.resource_recreated"
	FreezeStarted         Action = "freeze.started"
	FreezeEnded           Action = "freeze.ended"
	FreezeOverridden      Action = "freeze.overridden"
	HintDropped           Action = "hint.dropped"
	ConfigRefused         Action = "config.refused"
)

// IsFault reports whether an entry of this kind needs a person's attention.
func (a Action) IsFault() bool {
	return slices.Contains([]Action{BindingBroken, BindingOverruled, BindingCounterLowered, BindingDue, BindingChangedOutside, BindingNeverDelivered, BindingRecreated, HintDropped, ConfigRefused}, a)
}
