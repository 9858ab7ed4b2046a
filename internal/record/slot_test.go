package record_test

import (
	"testing"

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
		{"each pool has its own", "apool,1", record.SlotWanted, nil, "wanted,,,apool,1"},
		{"it prepares a run", "", record.SlotTaken, nil, "taken,preparing"},
		{"the run is new", "", record.SlotTaken, &record.Run{}, "taken,unstarted"},
		{"it has waited and started", "apool-1", record.SlotTaken, &record.Run{Started: true, Queued: true}, "taken,started,queued,apool-1"},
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
