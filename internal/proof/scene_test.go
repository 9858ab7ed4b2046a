package proof_test

import (
	"github.com/wobump/wobump/internal/plan"
	"github.com/wobump/wobump/internal/proof"
	"github.com/wobump/wobump/internal/reason"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/record/recordtest"
	"github.com/wobump/wobump/internal/remote"
	"github.com/wobump/wobump/internal/schedule"
)

const role, replica = "postgresql_role.db", "postgresql_role.replica"

// A scene starts as our run for one rotation of db to 8. It is applied, and its plan delivered to role.
type scene struct {
	*recordtest.Workspace
	db       *record.Binding
	rotation *record.Rotation
	seen     remote.Run
	plan     plan.Source
	history  proof.History
}

var delivery = recordtest.Change{Address: role, Version: 8}

func newScene() *scene {
	s := &scene{Workspace: recordtest.NewWorkspace(), plan: recordtest.Plan(delivery), seen: remote.Run{ID: "run-1", Phase: remote.PhaseApplied}}
	s.db = s.Bind("db", "db_version")
	s.rotation = s.Bump(s.db, 8)
	s.rotation.Bump.ReviewedUpTo = "before"
	s.StartRun(s.rotation).Verdict = &record.Verdict{}
	s.delivers(role)
	return s
}

// delivers sets the addresses at which our run's plan delivered the rotation.
func (s *scene) delivers(addresses ...string) {
	s.Run.Verdict.To = map[string][]string{s.rotation.ID: addresses}
}

func (s *scene) unreadable() { s.Run.Verdict.Deliveries = record.Deliveries{Unreadable: true} }

func (s *scene) resources(patterns ...plan.Pattern) { s.rotation.Settings.Resources = patterns }

// renews makes the rotation a renewal, whose secret the plan does not write.
func (s *scene) renews() { s.rotation.Settings.Renew = &schedule.Schedule{} }

// renewed makes it one whose secret the plan writes.
func (s *scene) renewed() {
	s.renews()
	s.Run.Verdict.Renewed = []string{s.rotation.ID}
}

// targeted limits the run, after whole plans have shown the target at some addresses.
func (s *scene) targeted(planned ...string) { s.seen.Targeted, s.rotation.Bump.Planned = true, planned }

// discardedFor ends the run as discarded. Without a reason, a person did that.
func (s *scene) discardedFor(why reason.Code) {
	s.seen.Phase, s.Run.DiscardReason = remote.PhaseDiscarded, why
}

func ended(phase remote.Phase) func(*scene) { return func(s *scene) { s.seen.Phase = phase } }

// earlier adds a failed bump of api to 4. Our run carries it, and was not made for it.
func (s *scene) earlier() *record.Rotation {
	r := s.Bump(s.Bind("api", "api_version"), 4)
	r.State, r.Bump.ReviewedUpTo = record.Failed, "before"
	return r
}

type row[T comparable] = recordtest.Row[*scene, T]

type decision = recordtest.Decision[*scene]

func asItIs(*scene) {}
