package rotation

import (
	"cmp"
	"time"

	"github.com/wobump/wobump/internal/lists"
	"github.com/wobump/wobump/internal/schedule"
)

// A WorkspaceUnit is one workspace with its bindings and its live rotations.
type WorkspaceUnit struct {
	Ledger
	WorkspaceRecord
	Limits Limits
	// Key is the Home.Key of all that belongs here.
	Key string
	// SlotsAhead counts the other workspaces that have a slot, or have waited longer for one.
	// YieldingAhead counts those that yield, and have done so for longer.
	SlotsAhead, YieldingAhead int
	Peers                     Peers

	// NextAt is when something is next due, or zero if nothing is. Settle sets it, and its priority.
	NextAt   time.Time
	Priority Priority
}

// Home returns the workspace's key, with its name if a binding or a rotation knows that.
func (u *WorkspaceUnit) Home() Home {
	home := Home{Key: u.Key}
	for _, b := range u.configured() {
		home.Name = cmp.Or(home.Name, b.Home.Name)
	}
	for _, r := range u.Rotations {
		home.Name = cmp.Or(home.Name, r.Home.Name)
	}
	return home
}

// A WorkspaceRecord is what is remembered of a workspace, for as long as the database lasts.
type WorkspaceRecord struct {
	// URL is its page in HCP Terraform.
	URL string `json:"url,omitempty"`
	// Tallies are keyed by the counter's spelling.
	Tallies map[string]*Tally `json:"tallies,omitempty"`
	// Run is the one run of ours.
	Run *Run `json:"run,omitempty"`

	Slot      Slot      `json:"slot,omitempty"`
	SlotSince time.Time `json:"slot_since,omitzero"`

	LookedAt time.Time `json:"looked_at,omitzero"`
	// Outage is set while looking at the workspace, or starting a run there, keeps failing.
	Outage   *Outage  `json:"outage,omitempty"`
	Reviewed Reviewed `json:"reviewed,omitzero"`

	// A twin is known by the markers of our latest runs, and of the requests that had no clear answer.
	Markers    []Marker `json:"markers,omitempty"`
	Unanswered []Marker `json:"unanswered,omitempty"`
	// TwinsSince is when there was last cause to expect a twin.
	TwinsSince time.Time `json:"twins_since,omitzero"`
}

// A Slot is a workspace's share of max_runs.
type Slot string

// The states of a slot.
const (
	SlotNone   Slot = ""
	SlotWanted Slot = "wanted"
	// SlotYielding is wanted for scheduled renewals alone. It comes after all others, so that consumers
	// who hold an old password need not wait until every producer has made a new one.
	SlotYielding Slot = "yielding"
	SlotTaken    Slot = "taken"
)

// An Outage is a series of failed calls.
type Outage struct {
	Message  string `json:"message"`
	Failures int    `json:"failures"`
	// Since and At are the times of the first and the last, and Until that of the next try.
	Since time.Time `json:"since"`
	At    time.Time `json:"at"`
	Until time.Time `json:"until"`
}

func (o *Outage) extended(now time.Time, f *Failure) *Outage {
	next := &Outage{Message: "A call to HCP Terraform failed (" + f.Cause + "). wobump keeps trying.", Failures: 1, Since: now, At: now}
	if o != nil {
		next.Failures, next.Since = o.Failures+1, o.Since
	}
	next.Until = now.Add(f.Backoff(next.Failures))
	return next
}

// A Step is a piece of outside work on a workspace.
type Step int

// The steps.
const (
	// Rest is no work.
	Rest Step = iota
	// Look reads the workspace, checks its bindings, reviews other runs, and starts a run if one is due.
	Look
	// Find searches for a run whose creation had no clear answer.
	Find
	// Poll reads our run and acts on it.
	Poll
)

// Next returns the step that is due now. The unit must be settled.
func (u *WorkspaceUnit) Next() Step {
	switch {
	case u.Run != nil && !u.Run.PollAt.After(u.Now) && u.Run.ID == "":
		return Find
	case u.Run != nil && !u.Run.PollAt.After(u.Now):
		return Poll
	case u.lookAt().due(u.Now):
		return Look
	}
	return Rest
}

// An alarm is the earliest of the times that it has been set to.
type alarm struct {
	at time.Time
	on bool
}

func (a *alarm) set(t time.Time) {
	if !a.on || t.Before(a.at) {
		a.at, a.on = t, true
	}
}

func (a alarm) due(now time.Time) bool { return a.on && !a.at.After(now) }

// twinWatch is how long a request to create a run is expected to take, at worst, to land.
const twinWatch = 10 * time.Minute

func (u *WorkspaceUnit) watchesForTwins() bool {
	return !u.TwinsSince.IsZero() && u.LookedAt.Sub(u.TwinsSince) < twinWatch
}

func (u *WorkspaceUnit) lookAt() alarm {
	look := u.checkAt()
	if u.Run == nil {
		if len(u.undelivered()) > 0 {
			look.set(u.LookedAt.Add(u.Limits.SweepInterval))
		}
		u.lookForWriter(&look)
		if u.watchesForTwins() {
			look.set(u.LookedAt.Add(u.pace(u.LookedAt.Sub(u.TwinsSince))))
		}
	}
	if look.on && u.backingOff() {
		look.at = schedule.Later(look.at, u.Outage.Until)
	}
	return look
}

// checkAt is when the variables must next be read.
func (u *WorkspaceUnit) checkAt() alarm {
	var check alarm
	if u.starting() {
		check.set(u.Now)
	}
	for _, b := range u.Bindings {
		if !b.Removed() && b.Home.Key == u.Key {
			check.set(u.checkDue(b))
		}
	}
	return check
}

func (u *WorkspaceUnit) checkDue(b *Binding) time.Time {
	if b.Fault != nil || b.Lowered != nil {
		return b.CheckedAt.Add(u.Limits.SweepInterval)
	}
	return b.CheckedAt.Add(u.Limits.CheckInterval)
}

// starting reports whether the workspace has a slot for a run that does not exist yet.
func (u *WorkspaceUnit) starting() bool { return u.Run == nil && u.Slot == SlotTaken }

// backingOff reports whether an outage forbids a call now. A person's request gets a try at once.
func (u *WorkspaceUnit) backingOff() bool {
	if u.Outage == nil || !u.Outage.Until.After(u.Now) {
		return false
	}
	return len(u.here(func(r *Rotation) bool { return r.State.Open() && r.Asked.At.After(u.Outage.At) })) == 0
}

// pace is the wait between reads of something that has not changed for a while.
func (u *WorkspaceUnit) pace(unchanged time.Duration) time.Duration {
	return min(max(unchanged/4, u.Limits.PollInterval), 30*u.Limits.PollInterval)
}

// StepFailed takes the failure of a step.
func (u *WorkspaceUnit) StepFailed(step Step, f *Failure) {
	if step != Look && u.Run != nil {
		u.runCallFailed(f)
		return
	}
	u.Outage = u.Outage.extended(u.Now, f)
	for _, b := range u.configured() {
		if !u.checkDue(b).After(u.Now) {
			b.Outage = faultf(TerraformUnavailable, "The workspace could not be checked (%s). If this lasts, check terraform.address and the network.", f.Cause).Replacing(b.Outage, u.Now)
		}
	}
}

// Troubled reports whether the last step of this kind failed.
func (u *WorkspaceUnit) Troubled(step Step) bool {
	if step == Look {
		return u.Outage != nil
	}
	return u.Run != nil && u.Run.Outage != nil
}

// StepRecovered takes the success of a step that had been failing.
func (u *WorkspaceUnit) StepRecovered(step Step) {
	if step == Look {
		u.Outage = nil
	} else if u.Run != nil {
		u.Run.Outage, u.Run.Blocked = nil, ""
	}
}

// here returns the rotations that pass a test and have not moved to another workspace.
func (u *WorkspaceUnit) here(test func(*Rotation) bool) []*Rotation {
	return lists.Keep(u.Rotations, func(r *Rotation) bool { return r.Home.Key == u.Key && test(r) })
}

func (u *WorkspaceUnit) undelivered() []*Rotation { return u.here((*Rotation).undelivered) }

// bindingOf returns nil if the rotation's binding has been removed.
func (u *WorkspaceUnit) bindingOf(r *Rotation) *Binding {
	if b := u.Bindings[r.BindingID]; b != nil && !b.Removed() {
		return b
	}
	return nil
}

func (u *WorkspaceUnit) runURL(id string) string { return u.URL + "/runs/" + id }
