package guard_test

import (
	"testing"
	"time"

	"github.com/wobump/wobump/internal/binding"
	"github.com/wobump/wobump/internal/guard"
	"github.com/wobump/wobump/internal/plan"
	"github.com/wobump/wobump/internal/reason"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/record/recordtest"
	"github.com/wobump/wobump/internal/remote"
)

// unresolved makes a binding one that names the workspace, and has not been looked up yet.
func (s *scene) unresolved(b *record.Binding) *record.Binding {
	delete(s.Bindings, b.ID)
	s.Unresolved = append(s.Unresolved, b)
	return b
}

func TestJudgeTakesTheStrictestApply(t *testing.T) {
	const manual, always = binding.ApplyManual, binding.ApplyAlways
	recordtest.Decides(t, newScene, judge, []decision{
		{"a shared run takes manual over guarded", func(s *scene) { s.member().Settings.Apply = manual }, "hold manual_apply", "kv-prod/api"},
		{"and guarded over always", func(s *scene) { s.always(); s.member(); s.drifts() }, "hold unrelated_changes elsewhere", ""},
		{"a member counts without a delivery", func(s *scene) { s.member().Settings.Apply = manual; s.plans(delivery) }, "hold manual_apply", ""},
		{"a rotation's settings outlive its binding", func(s *scene) { s.manual(); s.db.RemovedAt = s.Now }, "hold manual_apply", ""},

		{"an earlier bump counts where it is delivered", func(s *scene) { s.delivered().Settings.Apply = manual }, "hold manual_apply", "kv-prod/api"},
		{"and not where it is not", func(s *scene) { s.earlier().Settings.Apply = manual }, "apply", ""},
		{"an unreadable plan may deliver it", func(s *scene) { s.always(); s.earlier(); s.unreadable() }, "hold plan_unreadable", ""},
		{"its neighbour counts with it", func(s *scene) { s.delivered(); s.Bind("smtp", "api_version").Settings.Apply = manual }, "hold manual_apply", "kv-prod/smtp"},

		{"a manual neighbour holds, though its secret has not changed", func(s *scene) { s.neighbour().Settings.Apply = manual }, "hold manual_apply", "kv-prod/smtp"},
		{"a manual neighbour outranks always", func(s *scene) { s.always(); s.neighbour().Settings.Apply = manual }, "hold manual_apply", ""},
		{"a guarded neighbour outranks always", func(s *scene) { s.always(); s.neighbour(); s.drifts() }, "hold unrelated_changes elsewhere", ""},
		{"for an unreadable plan too", func(s *scene) { s.always(); s.neighbour(); s.unreadable() }, "hold plan_unreadable", ""},
		{"a neighbour's always loosens nothing", func(s *scene) { s.neighbour().Settings.Apply = always; s.drifts() }, "hold unrelated_changes elsewhere", ""},
		{"always needs every binding on the counter", func(s *scene) { s.always(); s.neighbour().Settings.Apply = always; s.drifts() }, "apply", ""},
		{"a neighbour counts before it is looked up", func(s *scene) { s.unresolved(s.neighbour()).Settings.Apply = manual }, "hold manual_apply", ""},
		{"a removed neighbour does not count", func(s *scene) { b := s.neighbour(); b.Settings.Apply, b.RemovedAt = manual, s.Now }, "apply", ""},
		{"another variable is another counter", func(s *scene) { s.Bind("smtp", "smtp_version").Settings.Apply = manual }, "apply", ""},
		{"so is another key of the variable", func(s *scene) {
			s.set(func(b *binding.Settings) { b.Counter.Key = []string{"db"} })
			b := s.neighbour()
			b.Settings.Apply, b.Settings.Counter.Key = manual, []string{"smtp"}
		}, "apply", ""},
	})
}

func TestJudgeAfterACancellation(t *testing.T) {
	canceled := func(s *scene) *record.Binding { b := s.neighbour(); s.cancel(b); return b }
	recordtest.Decides(t, newScene, judge, []decision{
		{"the bump would send a neighbour's canceled change", func(s *scene) { canceled(s) }, "hold manual_apply", "db_version sends kv-prod/smtp"},
		{"or a later one of its own binding", func(s *scene) { s.cancel(s.db) }, "hold manual_apply", "somebody canceled"},
		{"it comes before always", func(s *scene) { s.always(); s.cancel(s.db) }, "hold manual_apply", "somebody canceled"},
		{"it comes before manual", func(s *scene) { s.manual(); canceled(s) }, "hold manual_apply", "somebody canceled"},
		{"no delivery comes first", func(s *scene) { canceled(s); s.plans(drift) }, "discard no_effect", ""},
		{"a later version takes it back", func(s *scene) { s.Open(canceled(s)).NewVersionAt = s.Now }, "apply", ""},
		{"so does a later request, as for an earlier rotation", func(s *scene) { s.cancel(s.db); s.requested() }, "apply", ""},
		{"a rotation for an older version does not", func(s *scene) { s.Open(canceled(s)) }, "hold manual_apply", ""},
		{"nor does a later one that was canceled too", func(s *scene) {
			r := s.Open(canceled(s))
			r.NewVersionAt, r.State = s.Now, record.Canceled
		}, "hold manual_apply", ""},
		{"a cancellation that refused no version does not hold", func(s *scene) { canceled(s).Canceled.StoppedAt = time.Time{} }, "apply", ""},
		{"another counter's does not hold", func(s *scene) { s.cancel(s.Bind("smtp", "smtp_version")) }, "apply", ""},
		{"nor does that of a bump which is not delivered", func(s *scene) { s.cancel(s.Bindings[s.earlier().BindingID]) }, "apply", ""},
	})
}

func TestWantsPlanAfterAReload(t *testing.T) {
	reloaded := func(s *scene) { s.judged(); s.manual() }
	recordtest.Answers(t, newScene, wantsPlan, []row[bool]{
		{"a plan that would be applied is judged again", reloaded, true},
		{"so it is if a list has changed", func(s *scene) {
			s.rotation.Settings.AllowChanges = []plan.Pattern{"*"}
			s.judged()
			s.rotation.Settings.AllowChanges = nil
		}, true},
		{"or the counter has a new binding", func(s *scene) { s.judged(); s.neighbour() }, true},
		{"even one that has not been looked up", func(s *scene) { s.judged(); s.unresolved(s.neighbour()) }, true},
		{"or one binding has taken another's place", func(s *scene) { b := s.neighbour(); s.judged(); b.Settings.Secret = "kv-prod/mail" }, true},
		{"or a neighbour's settings have changed", func(s *scene) { b := s.neighbour(); s.judged(); b.Settings.Apply = binding.ApplyManual }, true},
		{"or those of an earlier bump", func(s *scene) { r := s.delivered(); s.judged(); r.Settings.Apply = binding.ApplyManual }, true},
		{"or a person has canceled a neighbour's change", func(s *scene) { b := s.neighbour(); s.judged(); s.cancel(b) }, true},
		{"or our confirmation has not landed yet", func(s *scene) { reloaded(s); s.Run.Approved = true }, true},

		{"a binding on another counter changes nothing", func(s *scene) { s.judged(); s.Bind("smtp", "smtp_version") }, false},
		{"a reload never lifts a hold", func(s *scene) { s.manual(); s.judged(); s.always() }, false},
		{"nor does it undo a verdict to discard", func(s *scene) { s.plans(drift); reloaded(s) }, false},
		{"a run that wobump is discarding is not judged again", func(s *scene) { reloaded(s); s.Run.DiscardReason = reason.Frozen }, false},
		{"nor is one that waits for a policy", func(s *scene) { reloaded(s); s.seen.Phase = remote.PhaseDecision }, false},
		{"nor one that is applying", func(s *scene) { reloaded(s); s.seen.Phase = remote.PhaseApplying }, false},
	})
}

func TestSentAfterStop(t *testing.T) {
	sent := func(s *scene, ws *record.WorkspaceRows) int { return len(guard.SentAfterStop(ws, s.rotation, s.seen)) }
	recordtest.Answers(t, newScene, sent, []row[int]{
		{"the apply began after the stop", func(s *scene) { s.cancel(s.neighbour()); s.seen.ApplyingAt = s.Now }, 1},
		{"an earlier apply sent an earlier version", func(s *scene) { s.cancel(s.neighbour()); s.seen.ApplyingAt = s.Now.Add(-time.Second) }, 0},
		{"without that time, the run's creation counts", func(s *scene) { s.cancel(s.neighbour()); s.seen.CreatedAt = s.Now }, 1},
		{"another counter's secret was not sent", func(s *scene) { s.cancel(s.Bind("smtp", "smtp_version")); s.seen.ApplyingAt = s.Now }, 0},
		{"nobody has stopped anything", func(s *scene) { s.seen.ApplyingAt = s.Now }, 0},
	})
}
