package guard_test

import (
	"strings"
	"testing"

	"github.com/wobump/wobump/internal/binding"
	"github.com/wobump/wobump/internal/guard"
	"github.com/wobump/wobump/internal/plan"
	"github.com/wobump/wobump/internal/proof"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/record/recordtest"
)

// A scene starts as our run for one rotation of db to 8, whose plan holds only that.
type scene struct {
	*recordtest.Workspace
	db       *record.Binding
	rotation *record.Rotation
	plan     plan.Source
}

var (
	delivery  = recordtest.Change{Address: "postgresql_role.db", Version: 8}
	drift     = recordtest.Change{Address: "postgresql_role.other"}
	ownSecret = recordtest.Change{Address: "azurerm_key_vault_secret.db", Version: 8, Secret: "db"}
)

func newScene() *scene {
	s := &scene{Workspace: recordtest.NewWorkspace(), plan: recordtest.Plan(delivery)}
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

func (s *scene) apply(mode binding.ApplyMode) { s.set(func(b *binding.Settings) { b.Apply = mode }) }

func (s *scene) plans(changes ...recordtest.Change) { s.plan = recordtest.Plan(changes...) }

// neighbour binds another secret to db's counter.
func (s *scene) neighbour() *record.Binding { return s.Bind("smtp", "db_version") }

func brief(v *record.Verdict) string {
	switch {
	case v == nil:
		return "wait"
	case v.Hold != "":
		return "hold " + string(v.Hold)
	case v.Discard != "":
		return "discard " + string(v.Discard)
	}
	return "apply"
}

func TestJudge(t *testing.T) {
	for _, tt := range []struct {
		name       string
		prepare    func(*scene)
		want, says string
	}{
		{"only the rotation", func(*scene) {}, "apply", "only the rotation"},
		{"drift elsewhere", func(s *scene) { s.plans(delivery, drift) }, "hold unrelated_changes", "targeted: on_drift"},
		{"drift under always", func(s *scene) { s.plans(delivery, drift); s.apply(binding.ApplyAlways) }, "apply", "apply: always"},
		{"no delivery", func(s *scene) { s.plans(drift) }, "discard no_effect", ""},
		{"the bump writes its own secret", func(s *scene) { s.plans(delivery, ownSecret) }, "discard writes_own_secret", ""},
		{"a neighbour on the counter is manual", func(s *scene) { s.neighbour().Settings.Apply = binding.ApplyManual }, "hold manual_apply", "kv-prod/smtp"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			s := newScene()
			tt.prepare(s)
			v := guard.Judge(s.ReadOnly(t), proof.Read(s.plan, s.Undelivered()))
			if brief(v) != tt.want || v != nil && !strings.Contains(v.Message, tt.says) {
				t.Errorf("verdict %s (%+v), want %s saying %q", brief(v), v, tt.want, tt.says)
			}
		})
	}
}
