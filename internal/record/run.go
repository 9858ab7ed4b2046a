package record

import (
	"maps"
	"slices"
	"time"

	"github.com/wobump/wobump/internal/lists"
	"github.com/wobump/wobump/internal/reason"
	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/remote"
)

// A Run is our one run in a workspace, from before its creation until its outcome is stored.
type Run struct {
	Marker   Marker    `json:"marker"`
	MarkedAt time.Time `json:"marked_at"`
	// ID is empty until HCP Terraform is known to have created the run.
	ID string `json:"id,omitempty"`
	// Configuration is the id of its configuration version, once it has been read.
	Configuration string `json:"configuration,omitempty"`
	// Members are the ids of the rotations that it was made for. It also carries all earlier bumps.
	Members []string `json:"members"`
	// Targets are the addresses to which it is limited, if any.
	Targets []string `json:"targets,omitempty"`

	Phase      remote.Phase `json:"phase,omitempty"`
	PhaseSince time.Time    `json:"phase_since,omitzero"`
	PollAt     time.Time    `json:"poll_at"`
	// Started is set once it has been seen to begin its plan, and Queued if it waits for a run slot or has had to.
	Started bool `json:"started,omitempty"`
	Queued  bool `json:"queued,omitempty"`
	// StartsWithin is a number of seconds within which the quickest run in its pool has left plan_queued, or zero if none is
	// known to have. Each run takes it over from those under way, so it lasts as long as a storm does.
	StartsWithin int `json:"starts_within,omitempty"`
	// Progress is what its members show.
	Progress Progress  `json:"showing"`
	HeldAt   time.Time `json:"held_at,omitzero"`
	// Waited is set if another run may have gone between the bump and this one.
	Waited bool `json:"waited,omitempty"`

	// PlanMisses counts the polls at which the plan should have been served and was not.
	PlanMisses int      `json:"absences,omitempty"`
	Verdict    *Verdict `json:"verdict,omitempty"`
	// Unwanted is a reason to discard the run that has nothing to do with its plan.
	Unwanted reason.Code `json:"unwanted,omitempty"`
	// Approved is stored before wobump applies the run, and DiscardReason before it discards it. A run
	// that ends discarded without a DiscardReason was discarded by a person.
	Approved      bool        `json:"approved,omitempty"`
	DiscardReason reason.Code `json:"ending,omitempty"`
	// ConfirmedByOther is set once the audit trail says that somebody else has confirmed the run.
	ConfirmedByOther bool `json:"confirmed_by_other,omitempty"`

	// Outage is set while calls about the run fail, and Blocked if a person must mend that.
	Outage  *Outage     `json:"outage,omitempty"`
	Blocked reason.Code `json:"blocked,omitempty"`
}

// A Marker tells a run of ours from all others.
type Marker struct {
	// Text is random, and stands in the run's message.
	Text string `json:"text"`
	// Creator is the token's user, if known. It is needed because anybody can copy a message.
	Creator string `json:"creator,omitempty"`
}

// A Verdict is the guard's decision on our run's plan. It is stored, and the plan is not.
// With neither Hold nor Discard, the run may be applied.
type Verdict struct {
	Hold    reason.Code `json:"hold,omitempty"`
	Discard reason.Code `json:"discard,omitempty"`
	Message string      `json:"message,omitempty"`
	// Elsewhere is set if some unrelated change lies on a resource that has no delivery.
	Elsewhere bool `json:"elsewhere,omitempty"`
	// Separable is set if every such change does, and no delivery is known to depend on one.
	Separable bool `json:"separable,omitempty"`
	// Dependencies are the first of those resources, if the plan was targeted.
	Dependencies []string `json:"dependencies,omitempty"`
	// RetryAt is when to ask again for a plan that was absent or could not be fetched.
	RetryAt time.Time `json:"retry_at,omitzero"`
	// TakeBack lists the counters whose bump does harm.
	TakeBack []Harm `json:"take_back,omitempty"`
	// Settings is a digest of the settings under which the plan was judged, and ReadingID names the reading of the code.
	Settings  string `json:"settings,omitempty"`
	ReadingID string `json:"reading_id,omitempty"`
	Deliveries
}

// Deliveries are what one plan does for the undelivered rotations.
type Deliveries struct {
	Unreadable bool `json:"unreadable,omitempty"`
	// To has the addresses delivered to, by rotation id.
	To map[string][]string `json:"to,omitempty"`
	// Renewed are the ids of the renewals whose secret the plan writes.
	Renewed []string `json:"renewed,omitempty"`
}

// Addresses returns every address that has a delivery, sorted.
func (d Deliveries) Addresses() []string { return lists.Union(slices.Collect(maps.Values(d.To))...) }

// MayDeliver reports whether the plan delivers a rotation, or is unreadable.
func (d Deliveries) MayDeliver(r *Rotation) bool { return d.Unreadable || len(d.To[r.ID]) > 0 }

// A Harm is a bump that must not be left for anybody's next apply.
type Harm struct {
	Counter ref.Counter  `json:"counter"`
	Target  int64        `json:"target"`
	Fault   reason.Fault `json:"fault"`
}

// Harms returns the bumps that the guard has decided to take back. A nil run has none.
func (run *Run) Harms() []Harm {
	if run == nil || run.Verdict == nil {
		return nil
	}
	return run.Verdict.TakeBack
}

// StandsStill reports whether the run has been in its phase for so long that it no longer counts against max_runs.
func (run *Run) StandsStill(now time.Time) bool {
	return run.ID != "" && now.Sub(run.PhaseSince) >= 10*time.Minute
}

// AwaitsPlan reports whether the run has been judged without a plan that may still come. A nil run has not.
func (run *Run) AwaitsPlan() bool {
	return run != nil && run.Verdict != nil && !run.Verdict.RetryAt.IsZero()
}

// TargetingLands reports whether the run is held only for changes that a targeted one is expected to leave out.
func (run *Run) TargetingLands() bool { return run.TargetingHelps() && run.Verdict.Separable }

// TargetingHelps reports whether the run is held for changes that a targeted one might leave out.
func (run *Run) TargetingHelps() bool {
	return run.Verdict != nil && run.Verdict.Elsewhere && len(run.Targets) == 0
}
