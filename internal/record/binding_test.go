package record_test

import (
	"slices"
	"testing"
	"time"

	"github.com/wobump/wobump/internal/reason"
	"github.com/wobump/wobump/internal/record"
)

func TestListed(t *testing.T) {
	ask(t, record.Seen.Listed, []answer[record.Seen, bool]{
		{"a new binding has had no listing", record.Seen{}, false},
		{"a listing leaves its generation", record.Seen{Generation: 1}, true},
		{"one from before its removal does not count", record.Seen{Generation: 1, AwaitsListing: true}, false},
	})
}

func TestRemoved(t *testing.T) {
	ask(t, (*record.Binding).Removed, []answer[*record.Binding, bool]{
		{"it is configured", &record.Binding{}, false},
		{"it has a time of removal", &record.Binding{RemovedAt: now}, true},
	})
}

func TestCheckFault(t *testing.T) {
	clash, fault := &reason.Fault{Reason: reason.SecondProducer}, &reason.Fault{Reason: reason.VariableMissing}
	ask(t, (*record.Binding).CheckFault, []answer[*record.Binding, *reason.Fault]{
		{"an outage or a lowered counter blocks nothing", &record.Binding{Outage: fault, Lowered: fault}, nil},
		{"a check has failed", &record.Binding{Fault: fault}, fault},
		{"a clash comes first", &record.Binding{Clash: clash, Fault: fault}, clash},
	})
}

func TestRenewalFault(t *testing.T) {
	due := &reason.Fault{Reason: reason.RenewalDue}
	ask(t, (*record.Binding).RenewalFault, []answer[*record.Binding, *reason.Fault]{
		{"a consumer has none", &record.Binding{}, nil},
		{"a producer waits for a person", &record.Binding{Renewal: &record.Renewal{Fault: due}}, due},
	})
}

func TestHasForeignVersion(t *testing.T) {
	ask(t, (*record.Binding).HasForeignVersion, []answer[*record.Binding, bool]{
		{"no version is foreign to a consumer", &record.Binding{}, false},
		{"a producer has noticed none", &record.Binding{Renewal: &record.Renewal{}}, false},
		{"a producer has noticed one", &record.Binding{Renewal: &record.Renewal{ForeignVersionAt: now}}, true},
	})
}

func TestConsumes(t *testing.T) {
	ask(t, (*record.Binding).Consumes, []answer[*record.Binding, bool]{
		{"the secret has no producer", &record.Binding{ID: "a"}, false},
		{"it is the producer", &record.Binding{ID: "a", ProducerID: "a"}, false},
		{"another is the producer", &record.Binding{ID: "a", ProducerID: "b"}, true},
	})
}

func TestStartsInADay(t *testing.T) {
	dayAgo := now.Add(-24 * time.Hour)
	b := record.Binding{Starts: []time.Time{dayAgo, dayAgo.Add(1), now}}
	if got, want := b.StartsInADay(now), []time.Time{dayAgo.Add(1), now}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
