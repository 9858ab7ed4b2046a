package record

import (
	"cmp"
	"time"

	"github.com/wobump/wobump/internal/remote"
)

// A Workspace is what is remembered of one, for as long as the database lasts.
type Workspace struct {
	// URL is its page in HCP Terraform.
	URL string `json:"url,omitempty"`
	// OwnKey is set under "hold your own key".
	OwnKey bool `json:"own_key,omitempty"`
	// Counters is keyed by [ref.Counter.String].
	Counters map[string]CounterHistory `json:"tallies,omitempty"`
	// Run is our one run there, or nil.
	Run *Run `json:"run,omitempty"`

	Slot      Slot      `json:"slot,omitempty"`
	SlotSince time.Time `json:"slot_since,omitzero"`
	// WaitedSince is when it began to wait for the slot that it has been granted, if it had to.
	WaitedSince time.Time `json:"waited_since,omitzero"`
	// SlowUntil is set if the latest call about it was slow.
	SlowUntil time.Time `json:"slow_until,omitzero"`

	LookedAt time.Time `json:"looked_at,omitzero"`
	// CheckedAt is when a look last went on to the variables, and so checked all its bindings.
	CheckedAt time.Time `json:"checked_at,omitzero"`
	// Outage is set while looking at the workspace, or starting a run there, keeps failing.
	Outage   *Outage  `json:"outage,omitempty"`
	Reviewed Reviewed `json:"reviewed,omitzero"`

	Sighting     Sighting     `json:"sighting,omitzero"`
	Code         Code         `json:"code,omitzero"`
	Applied      AppliedCode  `json:"applied,omitzero"`
	Dependencies Dependencies `json:"dependencies,omitzero"`
	// PostponedUntil delays the reading of code and of past runs that no rotation waits for, after a call has failed.
	PostponedUntil time.Time `json:"postponed_until,omitzero"`

	// Markers are those of our latest runs, and Unanswered those of the requests that had no clear
	// answer. They identify a twin: a second run from a request that landed twice, or late.
	Markers    []Marker `json:"markers,omitempty"`
	Unanswered []Marker `json:"unanswered,omitempty"`
	// TwinsSince is when there was last cause to expect a twin.
	TwinsSince time.Time `json:"twins_since,omitzero"`
}

// A CounterHistory is what is remembered of one counter.
type CounterHistory struct {
	// Highest is the greatest value ever seen or targeted. Every new target lies above it.
	Highest int64 `json:"highest"`
	// Floor is the least that the variable holds unless somebody has lowered it.
	Floor int64 `json:"floor"`
	// Base is the number from before the first undelivered bump, to which a bump is taken back.
	Base int64 `json:"base"`
	// InFlight are the targets since the counter last landed in full. A run may still deliver any
	// of them, so no other counter takes one.
	InFlight []int64 `json:"in_flight,omitempty"`
	// Undone counts the writes in a row that somebody had undone when they were read back.
	Undone int `json:"undone,omitempty"`
}

// Dependencies are what our last targeted plan showed its targets to depend on.
type Dependencies struct {
	Configuration string   `json:"configuration,omitempty"`
	Of            []string `json:"of,omitempty"`
	On            []string `json:"on,omitempty"`
}

// Reviewed says how far other people's runs have been looked at. HCP Terraform allows few run lists,
// so one is fetched only when this is out of date.
type Reviewed struct {
	CurrentRun string `json:"current_run,omitempty"`
	// Unfinished is the oldest run in the queue that had not ended.
	Unfinished string `json:"unfinished,omitempty"`
}

// An Outage is a series of failed calls.
type Outage struct {
	Message  string `json:"message"`
	Failures int    `json:"failures"`
	// Since and At are the times of the first failure and the last, and Until that of the next try.
	Since time.Time `json:"since"`
	At    time.Time `json:"at"`
	Until time.Time `json:"until"`
	// NotReadySince is the time of its first failure of the kind [remote.NotReady].
	NotReadySince time.Time `json:"not_ready_since,omitzero"`
}

// Extended returns the outage after one more failure. A nil outage is begun.
func (o *Outage) Extended(now time.Time, f *remote.Failure) *Outage {
	next := &Outage{Message: "A call to HCP Terraform failed (" + f.Cause + "). wobump keeps trying.", Failures: 1, Since: now, At: now}
	if o != nil {
		next.Failures, next.Since, next.NotReadySince = o.Failures+1, o.Since, o.NotReadySince
	}
	if f.Kind == remote.NotReady {
		next.NotReadySince = cmp.Or(next.NotReadySince, now)
	}
	next.Until = now.Add(f.Backoff(next.Failures))
	return next
}

// LastCheck returns when one of the workspace's bindings was last checked, or zero if a check has been made due since.
func (w *Workspace) LastCheck(b *Binding) time.Time {
	if b.CheckedAt.IsZero() || b.CheckedAt.After(w.CheckedAt) {
		return b.CheckedAt
	}
	return w.CheckedAt
}

// Starting reports whether the workspace has a slot for a run that does not exist yet.
func (w *Workspace) Starting() bool { return w.Run == nil && w.Slot.Granted() }

// RunURL returns the page of anybody's run in the workspace.
func (w *Workspace) RunURL(id string) string { return w.URL + "/runs/" + id }
