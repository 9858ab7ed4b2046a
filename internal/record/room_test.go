package record_test

import (
	"slices"
	"testing"
	"time"

	"github.com/wobump/wobump/internal/record"
)

const agents = "apool-1"

var (
	wanting   = record.Place{Slot: record.SlotWanted}
	yielding  = record.Place{Slot: record.SlotYielding}
	slow      = record.Place{Slot: record.SlotSlow}
	preparing = record.Place{Slot: record.SlotTaken, Stage: record.StagePreparing}
	created   = record.Place{Slot: record.SlotTaken, Stage: record.StageUnstarted}
	queued    = record.Place{Slot: record.SlotTaken, Stage: record.StageUnstarted, Queued: true}
	standing  = record.Place{Stage: record.StageUnstarted, Queued: true}
	working   = record.Place{Slot: record.SlotTaken, Stage: record.StageStarted}
	waited    = record.Place{Slot: record.SlotTaken, Stage: record.StageStarted, Queued: true}
)

func onAgents(p record.Place) record.Place {
	p.Pool = agents
	return p
}

func TestRoom(t *testing.T) {
	for _, tt := range []struct {
		name    string
		places  record.Places
		waiting record.Place
		maxRuns int
		want    int
	}{
		{"until a pool has shown its size, all but two of max_runs may start", record.Places{created: 3}, wanting, 10, 5},
		{"those follow once the others have started", record.Places{working: 8}, wanting, 10, 2},
		{"or are within the usual time", record.Places{working: 2, {Slot: record.SlotTaken, Stage: record.StageUnstarted, StartsWithin: 6}: 6}, wanting, 10, 2},
		{"a low max_runs is reached at once", nil, wanting, 2, 2},
		{"manual rotations can exceed that", record.Places{working: 12}, wanting, 10, 0},
		{"only so many prepare a run at once", record.Places{preparing: 30, working: 100}, wanting, 1000, 2},

		{"two may wait in a crowded pool", record.Places{working: 3, queued: 1}, wanting, 10, 1},
		{"those that may yet have to count too", record.Places{waited: 3, preparing: 1, created: 1}, wanting, 10, 0},
		{"it stays crowded while a run that has waited is under way", record.Places{working: 2, waited: 1}, wanting, 10, 2},
		{"max_runs still holds", record.Places{waited: 9}, wanting, 10, 1},
		{"a large pool has a longer queue", record.Places{waited: 50, queued: 4}, wanting, 100, 6},
		{"slow workspaces do not count", record.Places{waited: 3, slow: 5}, wanting, 10, 2},

		{"a dead pool holds up its own", record.Places{onAgents(queued): 2}, onAgents(wanting), 10, 0},
		{"and no other", record.Places{onAgents(queued): 2}, wanting, 10, 8},
		{"runs that stand still let one more try", record.Places{standing: 5}, wanting, 10, 1},
		{"and the next, if that has passed them", record.Places{standing: 5, working: 4}, wanting, 10, 1},
		{"but none in a queue that moves", record.Places{standing: 2, waited: 1}, wanting, 10, 0},

		{"scheduled renewals come last", record.Places{wanting: 1}, yielding, 10, 0},
		{"but not behind those that cannot start", record.Places{onAgents(wanting): 1, onAgents(queued): 2}, yielding, 10, 8},
		{"slow workspaces have slots of their own", record.Places{queued: 10, slow: 4}, record.Place{Slot: record.SlotSlowWanted}, 10, 6},
	} {
		t.Run(tt.name, func(t *testing.T) {
			if got := tt.places.Room(tt.waiting, tt.maxRuns); got != tt.want {
				t.Errorf("got %d, want %d", got, tt.want)
			}
		})
	}
}

func TestAdmitGivesTheFreeSlotsToThoseThatHaveWaitedLongest(t *testing.T) {
	waiters := []record.Waiter{
		{Key: "slow", Slot: record.SlotSlowWanted, Since: time.Unix(4, 0)},
		{Key: "third", Slot: record.SlotWanted, Since: time.Unix(3, 0)},
		{Key: "second", Slot: record.SlotWanted, Since: time.Unix(2, 0)},
		{Key: "first", Slot: record.SlotWanted, Since: time.Unix(1, 0)},
	}
	if got, want := (record.Places{working: 8}).Admit(waiters, 10), []string{"first", "second", "slow"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
