package discover_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/wobump/wobump/internal/discover"
	"github.com/wobump/wobump/internal/plan"
	"github.com/wobump/wobump/internal/record/recordtest"
	"github.com/wobump/wobump/internal/remote"
)

var now = time.Date(2026, time.March, 1, 12, 0, 0, 0, time.UTC)

// madeAgo returns enabled versions of some ages in hours.
func madeAgo(hours ...int) (versions []remote.Version) {
	for _, age := range hours {
		versions = append(versions, remote.Version{ID: fmt.Sprint(age), Enabled: true, Created: now.Add(-time.Duration(age) * time.Hour)})
	}
	return versions
}

// delivery gives a workspace its secret's versions, and then one run from an hour ago with that plan, if it asks.
func delivery(w *discover.Workspace, versions []remote.Version, source plan.Source) string {
	for _, u := range w.Counted() {
		u.TakeVersions(versions, now)
	}
	inquiry := w.Inquiry()
	run := remote.Run{Phase: remote.PhaseApplied, ApplyingAt: now.Add(-time.Hour), AppliedAt: now.Add(-time.Hour)}
	if inquiry.Listed([]remote.Run{run}, false); inquiry.Wants(run) {
		p, _ := plan.Read(source, nil)
		inquiry.Take(run, p)
	}
	w.TakeAnswers(inquiry)
	return string(w.Uses[0].Delivery) + ": " + w.Uses[0].DeliveryMessage
}

func TestDelivery(t *testing.T) {
	ready := scene{source: ephemeral, use: role("ephemeral", "var.v")}
	sending := func(address string, number int64) plan.Source {
		return recordtest.Plan(recordtest.Change{Address: address, Version: number})
	}
	sent := sending("postgresql_role.app", 7)
	for name, tt := range map[string]struct {
		scene
		versions []remote.Version
		plan     plan.Source
		want     string
	}{
		"the secret never changed":        {ready, madeAgo(0), plan.Source{}, "current: "},
		"a run sent the code's number":    {ready, madeAgo(99, 2), sent, "current: "},
		"it sent another number":          {ready, madeAgo(99, 2), sending("postgresql_role.app", 6), "behind: "},
		"it sent to another resource":     {ready, madeAgo(99, 2), sending("postgresql_role.other", 7), "behind: "},
		"the secret changed after it":     {ready, madeAgo(99, 0), sent, "behind: "},
		"bound":                           {scene{source: ephemeral, use: ready.use, Configured: boundIn("orders")}, madeAgo(99, 0), sent, "behind: "},
		"its plan is unreadable":          {ready, madeAgo(99, 2), plan.Source{}, "unknown: wobump cannot tell from past runs"},
		"the secret changed meanwhile":    {ready, madeAgo(99, -1), sent, "unknown: The secret changed while"},
		"a fixed version":                 {scene{source: pinned, use: ready.use}, madeAgo(99, 0), sent, "unknown: The code may read a fixed version"},
		"the counter's number is unknown": {scene{source: ephemeral + "\nvariable \"w\" {}", use: role("ephemeral", "var.w")}, madeAgo(99, 0), sent, "unknown: wobump does not know the counter's number"},
		"the vault lacks the secret":      {ready, nil, sent, "unchecked: The vault has no secret kv-a/db"},
		"no counter":                      {scene{source: data, use: plainRole}, madeAgo(99, 0), sent, ": "},
		"ignored":                         {scene{source: ephemeral, use: ready.use, Configured: ignored}, madeAgo(99, 0), sent, ": "},
		"a producer":                      {scene{source: producer}, madeAgo(99, 0), sent, ": "},
	} {
		if got := delivery(tt.judged(), tt.versions, tt.plan); !strings.HasPrefix(got, tt.want) {
			t.Errorf("%s: got %q, want %q", name, got, tt.want)
		}
	}
}
