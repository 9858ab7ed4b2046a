package record

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A Slot is a workspace's share of max_runs. It is not one of HCP Terraform's run slots, for which its run then queues.
type Slot string

// The states of a slot.
const (
	SlotNone   Slot = ""
	SlotWanted Slot = "wanted"
	// SlotYielding is wanted for scheduled renewals alone. It comes after all others, so that consumers
	// who hold an old password need not wait until every producer has made a new one.
	SlotYielding Slot = "yielding"
	SlotTaken    Slot = "taken"
	// SlotSlow is one of a second set of max_runs slots, for the workspaces whose calls are slow. They then delay only each other.
	SlotSlow       Slot = "slow"
	SlotSlowWanted Slot = "slow_wanted"
)

// Granted reports whether the slot lets a workspace have a run.
func (s Slot) Granted() bool { return s == SlotTaken || s == SlotSlow }

// AwaitedSlots returns the slots that a workspace can wait for.
func AwaitedSlots() []Slot { return []Slot{SlotWanted, SlotYielding, SlotSlowWanted} }

// Awaited reports whether a workspace waits for the slot.
func (s Slot) Awaited() bool { return slices.Contains(AwaitedSlots(), s) }

// SetSlot changes the workspace's slot. One that gives a slot back keeps its turn among those that wait.
func (w *Workspace) SetSlot(slot Slot, now time.Time) {
	switch {
	case slot == w.Slot:
	case slot.Granted() && w.Slot.Awaited():
		w.SlotSince, w.WaitedSince = now, w.SlotSince
	case slot.Awaited() && w.Slot.Granted():
		w.SlotSince, w.WaitedSince = cmp.Or(w.WaitedSince, w.SlotSince), time.Time{}
	default:
		w.SlotSince, w.WaitedSince = now, time.Time{}
	}
	w.Slot = slot
}

// A Stage is how far a workspace has got towards one of HCP Terraform's run slots.
type Stage string

// The stages.
const (
	// StagePreparing is that of a workspace which may have a run, and has none yet.
	StagePreparing Stage = "preparing"
	// StageUnstarted lasts until the run is seen to have begun its plan.
	StageUnstarted Stage = "unstarted"
	StageStarted   Stage = "started"
)

// A Place is all that other workspaces need to know of one, to decide whether they may start. The zero value is of no concern to them.
type Place struct {
	Slot  Slot
	Stage Stage
	// Queued and StartsWithin are those of its [Run].
	Queued       bool
	StartsWithin int
	// Pool is that of [remote.Workspace].
	Pool string
}

// Place returns the workspace's place. A run that has given up its slot keeps one only while HCP Terraform has yet to act on it.
func (w *Workspace) Place() Place {
	p := Place{Slot: w.Slot, Pool: w.Sighting.Pool}
	switch run := w.Run; {
	case w.Slot == SlotSlow || w.Slot == SlotSlowWanted:
		// Slow workspaces take long to prepare a run, so they must not hold up their pool.
		return Place{Slot: w.Slot}
	case w.Slot == SlotNone && (run == nil || run.Outage != nil || !run.Phase.Busy()):
		return Place{}
	case w.Starting():
		p.Stage = StagePreparing
	case run != nil && run.Started:
		p.Stage, p.Queued, p.StartsWithin = StageStarted, run.Queued, run.StartsWithin
	case run != nil:
		p.Stage, p.Queued, p.StartsWithin = StageUnstarted, run.Queued, run.StartsWithin
	}
	return p
}

const queuedText = "queued"

// String returns the stored form. It begins with the slot and leaves out empty fields at the end, so a place that has only a
// slot is stored as that.
func (p Place) String() string {
	fields := []string{string(p.Slot), string(p.Stage), "", "", p.Pool}
	if p.Queued {
		fields[2] = queuedText
	}
	if p.StartsWithin > 0 {
		fields[3] = strconv.Itoa(p.StartsWithin)
	}
	return strings.TrimRight(strings.Join(fields, ","), ",")
}

// MarshalText lets a place be the key of a JSON object.
func (p Place) MarshalText() ([]byte, error) { return []byte(p.String()), nil }

// ParsePlace is the reverse of [Place.String].
func ParsePlace(text string) Place {
	var fields [5]string
	copy(fields[:], strings.SplitN(text, ",", len(fields)))
	within, _ := strconv.Atoi(fields[3]) // An empty field is zero.
	return Place{Slot: Slot(fields[0]), Stage: Stage(fields[1]), Queued: fields[2] == queuedText, StartsWithin: within, Pool: fields[4]}
}

// Places counts the workspaces in each place. Those that wait for a slot can be very many, so each of their places counts one.
type Places map[Place]int

// Count returns how many workspaces are in the places that pass a test.
func (places Places) Count(test func(Place) bool) (n int) {
	for p, workspaces := range places {
		if test(p) {
			n += workspaces
		}
	}
	return n
}

// Crowded reports whether a pool has shown that it lacks run slots: one of our runs under way there has had to wait for one.
func (places Places) Crowded(pool string) bool {
	return places.Count(func(p Place) bool { return p.Pool == pool && p.Queued }) > 0
}
