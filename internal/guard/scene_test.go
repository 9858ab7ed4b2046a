package guard_test

import (
	"io"
	"strings"
	"time"

	"github.com/wobump/wobump/internal/binding"
	"github.com/wobump/wobump/internal/guard"
	"github.com/wobump/wobump/internal/plan"
	"github.com/wobump/wobump/internal/proof"
	"github.com/wobump/wobump/internal/reason"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/record/recordtest"
	"github.com/wobump/wobump/internal/remote"
	"github.com/wobump/wobump/internal/schedule"
)

// A scene starts as our confirmable run for one rotation of db to 8, whose plan holds only that.
type scene struct {
	*recordtest.Workspace
	db       *record.Binding
	rotation *record.Rotation
	plan     plan.Source
	seen     remote.Run
}

var (
	delivery    = recordtest.Change{Address: "postgresql_role.db", Version: 8}
	apiDelivery = recordtest.Change{Address: "postgresql_role.api", Version: 4}
	drift       = recordtest.Change{Address: "postgresql_role.other"}
	ownSecret   = recordtest.Change{Address: "azurerm_key_vault_secret.db", Version: 8, Secret: "db"}
	otherSecret = recordtest.Change{Address: "azurerm_key_vault_secret.session", Version: 8, Secret: "session"}
)

func newScene() *scene {
	s := &scene{Workspace: recordtest.NewWorkspace(), plan: recordtest.Plan(delivery), seen: remote.Run{Phase: remote.PhaseConfirmable, Planned: true}}
	s.db = s.Bind("db", "db_version")
	s.rotation = s.Bump(s.db, 8)
	s.StartRun(s.rotation)
	return s
}

// set changes db's settings as a reload would.
func (s *scene) set(edit func(*binding.Settings)) {
	edit(&s.db.Settings)
	s.rotation.Settings = s.db.Settings
}

func (s *scene) manual() { s.set(func(b *binding.Settings) { b.Apply = binding.ApplyManual }) }

func (s *scene) always() { s.set(func(b *binding.Settings) { b.Apply = binding.ApplyAlways }) }

func (s *scene) renews() {
	s.Produce(s.db, schedule.Schedule{})
	s.rotation.Settings = s.db.Settings
}

func (s *scene) targeted() { s.Run.Targets = []string{delivery.Address} }

func (s *scene) plans(changes ...recordtest.Change) { s.plan = recordtest.Plan(changes...) }

// plansBeside puts a resource change, in JSON, before the delivery.
func (s *scene) plansBeside(change string) {
	s.plan.JSON = []byte(strings.Replace(string(s.plan.JSON), "[", "["+change+",", 1))
}

func (s *scene) drifts() { s.plans(delivery, drift) }

func (s *scene) unreadable() { s.plan = plan.Source{JSON: []byte(`{"format_version":"2.0"}`)} }

// neighbour binds another secret to db's counter.
func (s *scene) neighbour() *record.Binding { return s.Bind("smtp", "db_version") }

// earlier adds a failed bump of api to 4. Our run carries it, and was not made for it.
func (s *scene) earlier() *record.Rotation {
	r := s.Bump(s.Bind("api", "api_version"), 4)
	r.ID, r.State, r.Reason = "id-000", record.Failed, reason.HoldExpired
	return r
}

// delivered is [scene.earlier] with a plan that delivers both bumps.
func (s *scene) delivered() *record.Rotation {
	s.plans(delivery, apiDelivery)
	return s.earlier()
}

// member is [scene.delivered] for a rotation that our run was made for too.
func (s *scene) member() *record.Rotation {
	r := s.delivered()
	r.State = record.Running
	s.StartRun(s.rotation, r)
	return r
}

// cancel has a person cancel a binding's next change.
func (s *scene) cancel(b *record.Binding) {
	b.Canceled = &record.CanceledChange{Fault: reason.Fault{Reason: reason.WasCanceled}, RotationID: s.NewID(), StoppedAt: s.Now.Add(-time.Second)}
}

func (s *scene) verdict(ws *record.WorkspaceRows) *record.Verdict {
	return guard.Judge(ws, proof.Read(s.plan, ws.Undelivered()))
}

// judged stores the verdict on the scene as it stands.
func (s *scene) judged() { s.Run.Verdict = s.verdict(s.WorkspaceRows) }

// judgedWithoutPlan stores the verdict on a plan that could not be fetched.
func (s *scene) judgedWithoutPlan() {
	s.Run.Verdict = guard.Judge(s.WorkspaceRows, proof.NotFetched(io.EOF))
}

func judge(s *scene, ws *record.WorkspaceRows) (answer, message string) {
	switch v := s.verdict(ws); {
	case v == nil:
		return "wait", ""
	case v.Discard != "":
		return "discard " + string(v.Discard), v.Message
	case v.Elsewhere:
		return "hold " + string(v.Hold) + " elsewhere", v.Message
	case v.Hold != "":
		return "hold " + string(v.Hold), v.Message
	default:
		return "apply", v.Message
	}
}

func wantsPlan(s *scene, ws *record.WorkspaceRows) bool { return guard.WantsPlan(ws, s.seen) }

type row[T comparable] = recordtest.Row[*scene, T]

type decision = recordtest.Decision[*scene]

func asItIs(*scene) {}
