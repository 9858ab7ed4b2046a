package record

import (
	"fmt"
	"time"

	"github.com/wobump/wobump/internal/binding"
	"github.com/wobump/wobump/internal/lists"
	"github.com/wobump/wobump/internal/reason"
	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/schedule"
)

// A Rotation brings one binding up to date once. It outlives its binding, and so keeps a copy of
// the settings.
type Rotation struct {
	// ID sorts by the time of creation.
	ID        string                `json:"id"`
	BindingID string                `json:"binding_id"`
	Settings  binding.Settings      `json:"settings"`
	Workspace ref.ResolvedWorkspace `json:"home"`

	State   State       `json:"state"`
	Reason  reason.Code `json:"reason,omitempty"`
	Message string      `json:"message,omitempty"`
	// Obstructed is that of its [Progress].
	Obstructed bool `json:"obstructed,omitempty"`
	// MovedAt is when it took that state and reason.
	MovedAt time.Time `json:"moved_at,omitzero"`
	// StoppedAt is when [Rotation.Stopped] last turned true.
	StoppedAt time.Time `json:"stopped_at,omitzero"`
	// SilentSince is when [Rotation.Moving] last turned true, or people were told of an error.
	SilentSince time.Time `json:"silent_since,omitzero"`
	// FreezeID is set while it is frozen. Of the freezes that hold it, it names the one that ends last.
	FreezeID string `json:"freeze_id,omitempty"`

	Trigger Trigger `json:"trigger"`
	Actor   string  `json:"actor"`
	// ManualReason is the reason that a person gave for a manual rotation.
	ManualReason  string    `json:"manual_reason,omitempty"`
	SecretVersion string    `json:"secret_version,omitempty"`
	CreatedAt     time.Time `json:"created_at"`
	// JoinedAt is when the latest change joined the rotation. The debounce counts from then.
	JoinedAt   time.Time `json:"joined_at,omitzero"`
	FinishedAt time.Time `json:"finished_at,omitzero"`
	// NewVersionAt is when the newest version that it delivers was made, at the latest. It is zero if no new version caused it.
	NewVersionAt time.Time `json:"new_version_at,omitzero"`
	// ChangedAt is since when it has kept its binding behind: the oldest change that it delivers, a restore or a person's
	// request. People are shown [Rotation.SecretChangedAt] as the time of the change.
	ChangedAt time.Time `json:"changed_at,omitzero"`
	// VersionCreatedAt is when SecretVersion was made, or zero if that is not known.
	VersionCreatedAt time.Time `json:"version_created_at,omitzero"`

	// Bump is nil until there is a target.
	Bump   *Bump  `json:"bump,omitempty"`
	RunID  string `json:"run_id,omitempty"`
	RunURL string `json:"run_url,omitempty"`
	// Resources are the addresses delivered to.
	Resources []string `json:"resources,omitempty"`
	// ConfirmedBy is who confirmed the run that delivered it, if that is known.
	ConfirmedBy string `json:"confirmed_by,omitempty"`

	// Errors counts the runs that errored since a person last asked for the rotation.
	Errors int `json:"errors,omitempty"`
	// Errored is set once any of its runs has errored. PlanErrored is set from when a whole plan errors
	// until another is worth trying.
	Errored     bool `json:"errored,omitempty"`
	PlanErrored bool `json:"plan_errored,omitempty"`
	// Discarded is set from when a person discards a run that carried it, until a person retries,
	// rotates or confirms, or the secret changes. Discard says more of that run.
	Discarded bool          `json:"declined,omitempty"`
	Discard   Discard       `json:"discard,omitzero"`
	Request   ManualRequest `json:"asked,omitzero"`
	Override  Override      `json:"override,omitzero"`
	// OtherOverrides are further admins' overrides of a renewal, each of which holds for the consumers within its own reach.
	OtherOverrides []Override `json:"other_overrides,omitempty"`
	// HalfApplied marks a renewal of which some run has sent only a part, so that the vault and the
	// server may hold different passwords. A rotation that takes over from this one keeps the mark.
	HalfApplied bool `json:"torn,omitempty"`

	// Stuck is set once it has waited long for somebody else's run or lock, for a person's decision
	// on our earlier run, or for another binding.
	Stuck    bool    `json:"stuck,omitempty"`
	Notified Trouble `json:"told,omitzero"`
}

// A Discard is a person's discard of our run.
type Discard struct {
	At time.Time `json:"at"`
	// Addresses are those that our plans had reached. There are none if no plan was read.
	Addresses []string `json:"addresses,omitempty"`
}

// A Bump is a rotation's target, and what has happened to it.
type Bump struct {
	From int64     `json:"from"`
	To   int64     `json:"to"`
	At   time.Time `json:"at"`
	// ReviewedUpTo is the newest run that need not be looked at again for this bump. At first it is
	// the workspace's current run.
	ReviewedUpTo string `json:"after,omitempty"`
	// NeedsNewTarget is set if our next run must not use this target. RetryAt is when that run is due.
	NeedsNewTarget bool      `json:"spent,omitempty"`
	RetryAt        time.Time `json:"retry_at,omitzero"`
	// Replan has the addresses to which the next run is limited, after wobump discarded one for drift.
	Replan []string `json:"replan,omitempty"`
	// Written is set once the variable has been seen to hold the target.
	Written bool `json:"written,omitempty"`
	// Ran is set once a run has been created for this target, or for one that it replaced.
	Ran bool `json:"ran,omitempty"`
	// StoppedByFreeze is set from when a freeze stops the rotation until its next run.
	StoppedByFreeze bool `json:"shelved,omitempty"`

	// Planned are the addresses at which our plans have delivered this target.
	Planned []string `json:"reach,omitempty"`
	// InDoubt are the addresses at which a failed apply may have saved the target without sending the secret.
	InDoubt []string `json:"owed,omitempty"`
	// Unprovable is set if a failed apply's plan was unreadable, or another counter holds the same number.
	Unprovable bool `json:"unprovable,omitempty"`

	// Generation is that of the secret's [Versions] when a renewal was bumped. It wrote none of those.
	Generation int `json:"generation,omitempty"`
	// NeedsExactTime is set if an earlier renewal's version has yet to be listed, and could pass for this one's.
	NeedsExactTime bool `json:"exact,omitempty"`
	// Apply is set on a renewal once a run has proven it.
	Apply *RenewalApply `json:"wrote,omitempty"`
}

// A RenewalApply is the apply in which a renewal wrote its secret.
type RenewalApply struct {
	// Began and Ended are by HCP Terraform's clock, and ProvenAt by ours.
	Began    time.Time `json:"began"`
	Ended    time.Time `json:"ended"`
	ProvenAt time.Time `json:"proven_at"`
	// Generation is copied from the bump.
	Generation int  `json:"generation,omitempty"`
	Ours       bool `json:"ours,omitempty"`
}

// A ManualRequest records that a person has rotated or retried.
type ManualRequest struct {
	// At is zero if nobody has.
	At time.Time `json:"at,omitzero"`
	// Urgent marks a manual rotation, as opposed to a retry. It skips the debounce and max_runs.
	Urgent bool `json:"urgent,omitempty"`
	// Targeted allows a targeted run, whatever the binding says.
	Targeted bool `json:"targeted,omitempty"`
	// Reach is set for a renewal that was asked for by its secret alone. Targeted then holds for those consumers too.
	Reach
	// LeftOut counts the secret's bindings that the request was meant for, and that lay outside the person's workspaces.
	LeftOut int `json:"left_out,omitempty"`
	// Listed is set once the vault has been asked about the secret after the request.
	Listed bool `json:"listed,omitempty"`
}

// SecretChangedAt returns when the oldest change that the rotation delivers was made. Sending a version again changes no
// secret, so that is never after the version's creation.
func (r *Rotation) SecretChangedAt() time.Time {
	return schedule.Sooner(r.ChangedAt, r.VersionCreatedAt)
}

// Requested reports whether a person has rotated or retried.
func (r *Rotation) Requested() bool { return !r.Request.At.IsZero() }

// CausedAfter reports whether a person has asked for the rotation after a time, or its secret has changed.
func (r *Rotation) CausedAfter(t time.Time) bool {
	return r.Request.At.After(t) || r.NewVersionAt.After(t)
}

// DiscardedAddresses returns those with which a person's discard stays.
func (r *Rotation) DiscardedAddresses() []string {
	if r.Bump == nil {
		return r.Discard.Addresses
	}
	return lists.Union(r.Discard.Addresses, r.Bump.Planned)
}

// AwaitsListing reports whether a person has asked for the rotation, and the vault has not been asked since.
func (r *Rotation) AwaitsListing() bool { return r.State.Open() && r.Requested() && !r.Request.Listed }

// Unbumped reports whether the rotation has no target yet, so that later changes can join it.
func (r *Rotation) Unbumped() bool { return r.Bump == nil && r.State.Open() }

// Undelivered reports whether the rotation has a target that no run has delivered. Every run in its
// workspace carries such a bump.
func (r *Rotation) Undelivered() bool { return r.Bump != nil && r.State.Live() && !r.AwaitsVersion() }

// AwaitsVersion reports whether the rotation is a renewal that was applied, and whose version the vault has yet to list.
func (r *Rotation) AwaitsVersion() bool {
	return r.Bump != nil && r.Bump.Apply != nil && r.State.Open()
}

// AwaitsRetry reports whether the rotation's next run is due only later.
func (r *Rotation) AwaitsRetry(now time.Time) bool { return r.Bump != nil && r.Bump.RetryAt.After(now) }

// NeedsPerson reports whether the rotation stays blocked until a person retries or rotates.
func (r *Rotation) NeedsPerson() bool { return r.State == Blocked && r.Reason.NeedsPerson() }

// Stopped reports whether the rotation is not about to go on.
func (r *Rotation) Stopped() bool {
	waitsLong := r.Reason == reason.Frozen || r.Reason == reason.AwaitingConsumer || r.Reason == reason.OutsideWindow
	return waitsLong || r.State == Failed || r.State == Blocked
}

// Moving reports whether the rotation is expected to land soon, and without help.
func (r *Rotation) Moving() bool { return r.State.Open() && r.State != Held && !r.Stopped() }

// AllowsTargeting reports whether its binding or a person allows the rotation a targeted run.
func (r *Rotation) AllowsTargeting() bool {
	return r.Request.Targeted || r.Settings.Targeted != binding.TargetedNever
}

// UnderWay reports whether a producer's rotation may have written a version that the server lacks.
func (r *Rotation) UnderWay() bool { return r.Bump != nil || r.HalfApplied }

// NotBegun reports whether the rotation is a scheduled renewal that has changed nothing so far.
func (r *Rotation) NotBegun() bool { return r.Trigger == ByRenewal && !r.UnderWay() }

// Progress returns the rotation's state, reason and message.
func (r *Rotation) Progress() Progress { return Progress{r.State, r.Reason, r.Message, r.Obstructed} }

// Waiting returns the delay of a rotation that will soon go on by itself.
func (r *Rotation) Waiting(code reason.Code, message string, until time.Time) *Delay {
	state := Pending
	if r.Bump != nil {
		state = Running
	}
	return &Delay{Progress: Progress{State: state, Reason: code, Message: message}, Until: until}
}

// Postponed returns the delay of a rotation that may wait for days. Between the cause and the remedy, it warns
// of a bump that others' runs would carry.
func (r *Rotation) Postponed(code reason.Code, cause, remedy string, until time.Time) *Delay {
	switch {
	case r.Bump != nil && r.Bump.Written:
		cause += fmt.Sprintf(" The counter is already raised to %d, so anybody's run in the workspace sends the secret.", r.Bump.To)
	case r.Bump != nil:
		cause += fmt.Sprintf(" The counter may already be raised to %d. If it is, anybody's run in the workspace sends the secret.", r.Bump.To)
	}
	return &Delay{Progress: Progress{State: Pending, Reason: code, Message: cause + " " + remedy}, Until: until}
}
