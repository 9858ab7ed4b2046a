package record_test

import (
	"testing"
	"time"

	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/remote"
)

func TestExtended(t *testing.T) {
	const message = "A call to HCP Terraform failed (HTTP 503). wobump keeps trying."
	began := now.Add(-time.Minute)
	extend := func(o *record.Outage) record.Outage { return *o.Extended(now, &remote.Failure{Cause: "HTTP 503"}) }
	ask(t, extend, []answer[*record.Outage, record.Outage]{
		{"a first failure begins an outage", nil, record.Outage{Message: message, Failures: 1, Since: now, At: now, Until: now.Add(time.Second)}},
		{
			"a further one waits longer", &record.Outage{Failures: 3, Since: began, At: began},
			record.Outage{Message: message, Failures: 4, Since: began, At: now, Until: now.Add(8 * time.Second)},
		},
	})
}

func TestStarting(t *testing.T) {
	ask(t, (*record.Workspace).Starting, []answer[*record.Workspace, bool]{
		{"it has a slot and no run", &record.Workspace{Slot: record.SlotTaken}, true},
		{"it has its run", &record.Workspace{Slot: record.SlotTaken, Run: &record.Run{}}, false},
		{"it only wants a slot", &record.Workspace{Slot: record.SlotWanted}, false},
	})
}

func TestRunURL(t *testing.T) {
	if got, want := newScene().RunURL("run-1"), "https://tfe.test/db-prod/runs/run-1"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
