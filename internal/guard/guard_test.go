package guard_test

import (
	"testing"
	"time"

	"github.com/wobump/wobump/internal/guard"
	"github.com/wobump/wobump/internal/plan"
	"github.com/wobump/wobump/internal/reason"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/record/recordtest"
	"github.com/wobump/wobump/internal/remote"
)

func TestWantsPlan(t *testing.T) {
	erroredWithWrongCode := func(s *scene) {
		s.seen.Planned, s.seen.Phase = false, remote.PhaseErrored
		s.Verified(s.db, reason.WrongSecret)
	}
	awaited := func(in time.Duration) func(*scene) {
		return func(s *scene) { s.judgedWithoutPlan(); s.Run.Verdict.RetryAt = s.Now.Add(in) }
	}
	recordtest.Answers(t, newScene, wantsPlan, []row[bool]{
		{"a plan that did not come is asked for at the next sweep", awaited(0), true},
		{"and not before", awaited(1), false},
		{"unless the run has been applied", func(s *scene) { awaited(1)(s); s.seen.Phase = remote.PhaseApplied }, true},
		{"nobody needs it once the run is discarded", func(s *scene) { awaited(0)(s); s.seen.Phase = remote.PhaseDiscarded }, false},
		{"one that was not understood is not asked for again", func(s *scene) { s.unreadable(); s.judged(); s.Now = s.Now.Add(time.Hour) }, false},
		{"a new plan is judged", asItIs, true},
		{"so is that of a run which a person has applied", func(s *scene) { s.seen.Phase = remote.PhaseApplied }, true},
		{"a run without a plan has nothing to judge", func(s *scene) { s.seen.Planned = false }, false},
		{"unless it has ended, and its code is wrong", erroredWithWrongCode, true},
		{"a run ahead of that may have applied the bump", func(s *scene) { erroredWithWrongCode(s); s.Run.Waited = true }, false},
		{"a run that is still planning waits", func(s *scene) { s.seen.Phase = remote.PhasePlanning }, false},
		{"a plan without changes is not fetched", func(s *scene) { s.seen.Phase = remote.PhaseNoChanges }, false},
		{"a plan is judged once", (*scene).judged, false},
		{"a held one is not", func(s *scene) { s.manual(); s.judged(); s.Verified(s.db, "") }, false},
		{"unless its code turns out to be wrong", func(s *scene) { s.manual(); s.judged(); s.Verified(s.db, reason.WrongSecret) }, true},
		{"and then only once", func(s *scene) { s.Verified(s.db, reason.WrongSecret); s.judged() }, false},
		{"one that may be applied is judged again once the code has been read anew", func(s *scene) { s.judged(); s.Verified(s.db, "") }, true},
	})
}

func TestGivesUpOnPlans(t *testing.T) {
	lasted := func(d time.Duration) *record.Outage {
		return &record.Outage{Since: recordtest.Now.Add(-time.Hour), At: recordtest.Now.Add(d - time.Hour)}
	}
	recordtest.Answers(t, newScene, func(_ *scene, ws *record.WorkspaceRows) bool { return guard.GivesUpOnPlans(ws) }, []row[bool]{
		{"nothing has failed", asItIs, false},
		{"a plan that is asked for again gets one try", (*scene).judgedWithoutPlan, true},
		{"our run's calls have failed for ten minutes", func(s *scene) { s.Run.Outage = lasted(10 * time.Minute) }, true},
		{"only the time up to the last failure counts", func(s *scene) { s.Run.Outage = lasted(10*time.Minute - 1) }, false},
		{"the workspace's outage is not our run's", func(s *scene) { s.Outage = lasted(time.Hour) }, false},
		{"without a run, the workspace's counts", func(s *scene) { s.Run, s.Outage = nil, lasted(10*time.Minute) }, true},
	})
}

func TestJudge(t *testing.T) {
	absent := func(s *scene, misses int) { s.plan, s.Run.PlanMisses = plan.Source{}, misses }
	allowDrift := []plan.Pattern{"postgresql_role.other"}
	replaces := func(s *scene) {
		s.plansBeside(`{"address":"job.restart","mode":"managed","change":{"actions":["delete","create"],"before":{},"after":{}}}`)
	}
	halfRenewal := func(s *scene) { s.renews(); s.targeted(); s.plans(ownSecret) }
	recordtest.Decides(t, newScene, judge, []decision{
		{"an absent plan gets five more polls", func(s *scene) { absent(s, 4) }, "wait", ""},
		{"after those it is unreadable", func(s *scene) { absent(s, 5) }, "hold plan_unreadable", "not available"},
		{"it gets no more polls when it is asked for again", func(s *scene) { s.judgedWithoutPlan(); absent(s, 0) }, "hold plan_unreadable", "keeps asking"},
		{"a reload does not lift that hold", func(s *scene) { s.judgedWithoutPlan(); s.always(); absent(s, 5) }, "hold manual_apply", "never release"},
		{"nor let a plan pass that comes after it", func(s *scene) { s.manual(); s.judgedWithoutPlan(); s.always(); s.judgedWithoutPlan() }, "hold manual_apply", "never release"},
		{"a new reading of the code is no reload", func(s *scene) { s.judgedWithoutPlan(); s.Verified(s.db, "") }, "apply", ""},
		{"without a reload, the plan is judged when it comes", (*scene).judgedWithoutPlan, "apply", "only the rotation"},
		{"a plan that is not understood is held at once", (*scene).unreadable, "hold plan_unreadable", "understands"},
		{"so is one at odds with its counts", func(s *scene) { s.plan.Counts.Change = new(2) }, "hold plan_unreadable", "counts"},
		{"unreadable comes before manual", func(s *scene) { s.unreadable(); s.manual() }, "hold plan_unreadable", ""},
		{"always applies an unreadable plan", func(s *scene) { s.unreadable(); s.always() }, "apply", "apply: always"},

		{"code that sends another secret is discarded", func(s *scene) { s.Verified(s.db, reason.WrongSecret) }, "discard wrong_secret", ""},
		{"even with an unreadable plan, under always", func(s *scene) { s.Verified(s.db, reason.SecretPinned); s.unreadable(); s.always() }, "discard secret_pinned", ""},
		{"and with one under guarded", func(s *scene) { s.Verified(s.db, reason.SecretPinned); s.unreadable() }, "discard secret_pinned", ""},
		{"unless verify_code is false", func(s *scene) { s.Verified(s.db, reason.WrongSecret); s.db.Settings.DisregardsCode = true }, "apply", ""},
		{"a plan disproves a missing input", func(s *scene) { s.Verified(s.db, reason.InputMissing) }, "apply", ""},
		{"an earlier bump's code counts if the plan delivers it", func(s *scene) { s.Verified(s.Bindings[s.delivered().BindingID], reason.WrongSecret) }, "discard wrong_secret", ""},
		{"and not otherwise", func(s *scene) { s.Verified(s.Bindings[s.earlier().BindingID], reason.WrongSecret) }, "apply", ""},
		{"code that nobody has applied is held", (*scene).unapplied, "hold unapplied_code", "cv-2"},
		{"targeting does not lift that", func(s *scene) { s.unapplied(); s.targeted() }, "hold unapplied_code", ""},
		{"always does", func(s *scene) { s.unapplied(); s.always() }, "apply", ""},
		{"other changes are named first", func(s *scene) { s.unapplied(); s.drifts() }, "hold unrelated_changes elsewhere", ""},
		{"another configuration's lack of an apply is no matter", func(s *scene) { s.unapplied(); s.Run.Configuration = "cv-3" }, "apply", ""},

		{"a harmful bump is discarded", func(s *scene) { s.plans(delivery, ownSecret) }, "discard writes_own_secret", ""},
		{"harm comes before manual", func(s *scene) { s.plans(delivery, otherSecret); s.manual() }, "discard writes_other_secret", ""},
		{"harm comes before always", func(s *scene) { s.plans(delivery, ownSecret); s.always() }, "discard writes_own_secret", ""},
		{"harm comes before the lack of a delivery", func(s *scene) {
			s.plans(ownSecret)
			s.rotation.Settings.Resources = []plan.Pattern{"postgresql_role.db"}
		}, "discard writes_own_secret", ""},

		{"a plan without a delivery is discarded", func(s *scene) { s.plans(drift) }, "discard no_effect", ""},
		{"no delivery comes before manual", func(s *scene) { s.plans(drift); s.manual() }, "discard no_effect", ""},
		{"no delivery comes before always", func(s *scene) { s.plans(drift); s.always() }, "discard no_effect", ""},
		{"a rise outside the resources is no delivery", func(s *scene) { s.rotation.Settings.Resources = allowDrift }, "discard no_effect", ""},
		{"an earlier bump's delivery is enough", func(s *scene) { s.earlier(); s.plans(apiDelivery) }, "apply", ""},

		{"a whole renewal is applied", func(s *scene) { s.renews(); s.plans(delivery, ownSecret) }, "apply", "only the rotation"},
		{"what may be half a renewal is held", halfRenewal, "hold manual_apply", "only a part"},
		{"half a renewal comes before always", func(s *scene) { halfRenewal(s); s.always() }, "hold manual_apply", "only a part"},
		{"half a renewal comes before a discard", func(s *scene) { halfRenewal(s); s.rotation.Discarded = true }, "hold manual_apply", "only a part"},
		{"always has no such protection if the plan is unreadable", func(s *scene) { halfRenewal(s); s.always(); s.unreadable() }, "apply", ""},

		{"manual holds even the bare rotation", (*scene).manual, "hold manual_apply", "kv-prod/db to db_version had apply: manual"},
		{"manual comes before drift", func(s *scene) { s.drifts(); s.manual() }, "hold manual_apply", ""},
		{"always applies drift", func(s *scene) { s.drifts(); s.always() }, "apply", "apply: always"},
		{"always comes before the bare rotation", (*scene).always, "apply", "apply: always"},

		{"guarded applies the bare rotation", asItIs, "apply", "only the rotation"},
		{"an earlier bump rides along", func(s *scene) { s.delivered() }, "apply", "only the rotation"},
		{"allow_changes allows an update", func(s *scene) { s.drifts(); s.rotation.Settings.AllowChanges = allowDrift }, "apply", ""},
		{"allow_replace allows a replacement", func(s *scene) { replaces(s); s.rotation.Settings.AllowReplace = []plan.Pattern{"job.*"} }, "apply", ""},
		{"the lists of a shared run add up", func(s *scene) { s.member().Settings.AllowChanges = allowDrift; s.drifts() }, "apply", ""},

		{"guarded holds drift", (*scene).drifts, "hold unrelated_changes elsewhere", "postgresql_role.other (connection_limit)"},
		{"a stranger's bump is drift", func(s *scene) { s.plans(delivery, apiDelivery) }, "hold unrelated_changes elsewhere", "api (password_wo_version)"},
		{"allow_changes allows no replacement", func(s *scene) {
			replaces(s)
			s.rotation.Settings.AllowChanges = []plan.Pattern{"*"}
		}, "hold unrelated_changes elsewhere", "job.restart (replace)"},
		{"the lists of an earlier bump that is not delivered allow nothing", func(s *scene) {
			s.earlier().Settings.AllowChanges = allowDrift
			s.drifts()
		}, "hold unrelated_changes elsewhere", ""},
	})
}
