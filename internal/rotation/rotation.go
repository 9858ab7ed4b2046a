package rotation

import (
	"cmp"
	"slices"
	"time"

	"github.com/wobump/wobump/internal/lists"
)

// A Rotation brings one binding up to date once. It outlives its binding, and so keeps a copy of
// the settings.
type Rotation struct {
	// ID sorts by the time of creation.
	ID        string   `json:"id"`
	BindingID string   `json:"binding_id"`
	Settings  Settings `json:"settings"`
	Home      Home     `json:"home"`

	State   State  `json:"state"`
	Reason  Reason `json:"reason,omitempty"`
	Message string `json:"message,omitempty"`
	// MovedAt is when it took that state and reason.
	MovedAt time.Time `json:"moved_at,omitzero"`
	// StoppedAt is when it last ceased to go on, whatever has kept it since.
	StoppedAt time.Time `json:"stopped_at,omitzero"`
	// FreezeID is set while it is frozen: of the freezes that hold it, the one that ends last.
	FreezeID string `json:"freeze_id,omitempty"`

	Trigger Trigger `json:"trigger"`
	Actor   string  `json:"actor"`
	// ManualReason is the one that the actor of a manual rotation gave.
	ManualReason  string    `json:"manual_reason,omitempty"`
	SecretVersion string    `json:"secret_version,omitempty"`
	CreatedAt     time.Time `json:"created_at"`
	// JoinedAt is when the latest change joined, from which the debounce counts.
	JoinedAt   time.Time `json:"joined_at,omitzero"`
	FinishedAt time.Time `json:"finished_at,omitzero"`
	// ChangedAt is when the oldest change that it delivers was made.
	ChangedAt time.Time `json:"changed_at,omitzero"`

	// Bump is nil until there is a target.
	Bump   *Bump  `json:"bump,omitempty"`
	RunID  string `json:"run_id,omitempty"`
	RunURL string `json:"run_url,omitempty"`
	// Resources are the addresses delivered to.
	Resources []string `json:"resources,omitempty"`
	// ConfirmedBy is who let the run apply that delivered it, if that is known.
	ConfirmedBy string `json:"confirmed_by,omitempty"`

	// Errors counts the runs that errored since a person last asked for the rotation.
	Errors int `json:"errors,omitempty"`
	// Declined marks a rotation whose run a person discarded. It is not applied unattended afterwards.
	Declined bool `json:"declined,omitempty"`
	// Asked is what a person has asked for.
	Asked Asked `json:"asked,omitzero"`
	// Override is an admin's leave to pass freezes.
	Override Override `json:"override,omitzero"`
	// Torn marks a renewal of which some run has sent only a part, so that the vault and the server
	// may hold different passwords. It passes to each successor, until one lands.
	Torn bool `json:"torn,omitempty"`

	// Stuck is set once it has waited long for somebody else: for their run or their lock, for their word on our
	// earlier run, or for another binding of its secret.
	Stuck bool    `json:"stuck,omitempty"`
	Told  Trouble `json:"told,omitzero"`
}

// A Bump is a rotation's claim on a number.
type Bump struct {
	From int64     `json:"from"`
	To   int64     `json:"to"`
	At   time.Time `json:"at"`
	// After is the newest run that has no more to say about this bump: at first, the workspace's
	// current run when it was made.
	After string `json:"after,omitempty"`
	// Spent marks a target that our next run must replace, and RetryAt is when that run is due.
	Spent   bool      `json:"spent,omitempty"`
	RetryAt time.Time `json:"retry_at,omitzero"`
	// Replan lists the addresses to which the next run is limited, after our discard for drift.
	Replan []string `json:"replan,omitempty"`
	// Written is set once the variable has been seen to hold the target.
	Written bool `json:"written,omitempty"`
	// Ran is set once a run has been created for this target, or for one that it replaced.
	Ran bool `json:"ran,omitempty"`
	// Shelved is set from when a freeze stops the rotation until its next run.
	Shelved bool `json:"shelved,omitempty"`

	// Reach are the addresses that our plans have shown for this target. A targeted run proves it
	// only by delivering to all of them.
	Reach []string `json:"reach,omitempty"`
	// Owed are the addresses that a failed apply was to reach. It may have saved the number
	// without sending the secret, so only a run that delivers to all of them proves this target.
	Owed []string `json:"owed,omitempty"`
	// Unprovable marks a target that no run proves: a failed apply's plan was unreadable, or another
	// counter holds the same number.
	Unprovable bool `json:"unprovable,omitempty"`

	// Generation is that of the secret's versions at the bump. None of those stems from this target.
	Generation int `json:"generation,omitempty"`
	// Exact is set if an earlier renewal's version has yet to be listed, and could be taken for this one's.
	Exact bool `json:"exact,omitempty"`
	// Wrote is set on a renewal once a run has proven it. The vault has the last word.
	Wrote *Writing `json:"wrote,omitempty"`
}

// Asked records a manual rotation or a retry.
type Asked struct {
	// Urgent marks a manual rotation, which skips the debounce and the run limit.
	Urgent bool `json:"urgent,omitempty"`
	// Targeted allows a targeted run, whatever the binding says.
	Targeted bool `json:"targeted,omitempty"`
	// WholeSecret marks a renewal that was asked for by its secret alone, and so speaks for the consumers too.
	WholeSecret bool `json:"whole_secret,omitempty"`
	// At is zero if nobody has asked. A rotation that was asked for passes the loop breaker.
	At time.Time `json:"at,omitzero"`
	// Listed is set once the vault has been asked about the secret since then.
	Listed bool `json:"listed,omitempty"`
}

// listingPatience is how long a rotation that a person asked for waits for the vault's answer.
// The wait lets a version written just before share the bump.
const listingPatience = 3 * time.Second

func (a Asked) awaitsListing() bool { return !a.At.IsZero() && !a.Listed }

// undelivered reports whether the rotation has a target that has not landed. Every run created
// in its workspace carries such a bump.
func (r *Rotation) undelivered() bool { return r.Bump != nil && r.State.Live() && !r.awaitsVersion() }

// unbumped reports whether the rotation has no target yet, so that later changes can join it.
func (r *Rotation) unbumped() bool { return r.Bump == nil && r.State.Open() }

func (r *Rotation) awaitsRetry(now time.Time) bool { return r.Bump != nil && r.Bump.RetryAt.After(now) }

func (r *Rotation) replans() bool { return r.Bump != nil && r.Bump.Replan != nil }

func (r *Rotation) needsPerson() bool { return r.State == Blocked && r.Reason.NeedsPerson() }

func (r *Rotation) allowsTargeting() bool {
	return r.Asked.Targeted || r.Settings.Targeted != TargetedNever
}

// provenBy reports whether one applied run proves the rotation.
func (r *Rotation) provenBy(run RunStatus, d Deliveries) bool {
	delivered := d.To[r.ID]
	return len(delivered) > 0 && len(r.missed(delivered)) == 0 && !r.Bump.Unprovable && lists.ContainsAll(delivered, r.Bump.Owed) &&
		(!run.Targeted || r.reachedBy(delivered)) && (!r.Settings.Produces() || slices.Contains(d.Renewed, r.ID))
}

// reachedBy reports whether a targeted run leaves out nothing that the counter is known to feed.
// Every run makes another password, so for a renewal a whole plan must have shown what that is.
func (r *Rotation) reachedBy(delivered []string) bool {
	return lists.ContainsAll(delivered, r.Bump.Reach) && (!r.Settings.Produces() || len(r.Bump.Reach) > 0)
}

// succeed makes the rotation answer for one that has not landed. If people were told of that one,
// they hear how this one ends, and of any trouble of its own.
func (r *Rotation) succeed(old *Rotation) {
	r.ChangedAt, r.Torn = earliest(r.ChangedAt, old.ChangedAt), r.Torn || old.Torn
	if old.Told != (Trouble{}) {
		r.Told = cmp.Or(r.Told, Trouble{Kind: NoticeSuperseded})
	}
}

// missed returns the entries of the binding's resources that cover none of the addresses.
func (r *Rotation) missed(delivered []string) []string {
	var missed []string
	for _, p := range r.Settings.Resources {
		if !p.CoversAny(delivered) {
			missed = append(missed, string(p))
		}
	}
	return missed
}
