package record_test

import (
	"testing"
	"time"

	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/remote"
)

func TestPlace(t *testing.T) {
	const planning = remote.PhasePlanning
	for _, tt := range []struct {
		name, pool string
		slot       record.Slot
		run        *record.Run
		want       string
	}{
		{"an idle workspace has none", "apool-1", record.SlotNone, nil, ""},
		{"one that waits is stored as the first release stored it", "", record.SlotWanted, nil, "wanted"},
		{"each pool has its own", "apool,1", record.SlotWanted, nil, "wanted,,,,apool,1"},
		{"it prepares a run", "", record.SlotTaken, nil, "taken,preparing"},
		{"the run is new", "", record.SlotTaken, &record.Run{}, "taken,unstarted"},
		{"it has waited and started", "apool-1", record.SlotTaken, &record.Run{Started: true, Queued: true, StartsWithin: 6}, "taken,started,queued,6,apool-1"},
		{"it stands still in the queue", "", record.SlotNone, &record.Run{Phase: planning, Queued: true}, ",unstarted,queued"},
		{"it cannot be read", "", record.SlotNone, &record.Run{Phase: planning, Queued: true, Outage: &record.Outage{}}, ""},
		{"it is held", "", record.SlotNone, &record.Run{Phase: remote.PhaseConfirmable, Started: true, Queued: true}, ""},
		{"a slow workspace is in no pool", "apool-1", record.SlotSlow, &record.Run{Queued: true}, "slow"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			place := (&record.Workspace{Slot: tt.slot, Run: tt.run, Sighting: record.Sighting{Pool: tt.pool}}).Place()
			if place.String() != tt.want || record.ParsePlace(tt.want) != place {
				t.Errorf("%+v is stored as %q, want %q, which is read as %+v", place, place, tt.want, record.ParsePlace(tt.want))
			}
		})
	}
}

func TestSetSlot(t *testing.T) {
	const none, wanted, taken = record.SlotNone, record.SlotWanted, record.SlotTaken
	for _, tt := range []struct {
		name  string
		slots []record.Slot
		since int64
	}{
		{"the same slot keeps its time", []record.Slot{wanted, wanted}, 0},
		{"a slot dates from its grant", []record.Slot{wanted, taken}, 1},
		{"who gives it back has waited from the start", []record.Slot{wanted, taken, wanted, taken, wanted}, 0},
		{"or from the grant, if that came at once", []record.Slot{none, taken, wanted}, 1},
		{"an earlier rotation's wait does not count", []record.Slot{wanted, taken, none, taken, wanted}, 3},
	} {
		t.Run(tt.name, func(t *testing.T) {
			var w record.Workspace
			for i, slot := range tt.slots {
				w.SetSlot(slot, time.Unix(int64(i), 0))
			}
			if got := w.SlotSince.Unix(); got != tt.since || w.Slot != tt.slots[len(tt.slots)-1] {
				t.Errorf("%q since step %d, want step %d", w.Slot, got, tt.since)
			}
		})
	}
}
