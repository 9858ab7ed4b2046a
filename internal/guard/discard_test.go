package guard_test

import (
	"testing"
	"time"

	"github.com/wobump/wobump/internal/guard"
	"github.com/wobump/wobump/internal/reason"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/record/recordtest"
)

// discarded adds an earlier bump of api whose run a person discarded, after its plan had reached some addresses.
func (s *scene) discarded(addresses ...string) *record.Rotation {
	r := s.earlier()
	r.Reason, r.Discarded, r.Discard = reason.RunDiscarded, true, record.Discard{At: s.Now.Add(-time.Second), Addresses: addresses}
	return r
}

// ofDB makes a rotation one of db's secret, under its other binding.
func (s *scene) ofDB(r *record.Rotation) *record.Rotation {
	r.Settings.Secret = s.db.Settings.Secret
	return r
}

func (s *scene) unbind(r *record.Rotation) { s.Bindings[r.BindingID].RemovedAt = s.Now }

func (s *scene) requested() { s.rotation.Request.At = s.Now }

func (s *scene) changed() { s.rotation.NewVersionAt = s.Now }

func TestJudgeAfterADiscard(t *testing.T) {
	const held, says = "hold manual_apply", "Somebody discarded an earlier run"
	repeated := func(s *scene) { s.rotation.Discarded = true }
	recordtest.Decides(t, newScene, judge, []decision{
		{"a run for the discarded rotation is held", repeated, held, says},
		{"so is a run that delivers it beside another", func(s *scene) { s.discarded(); s.plans(delivery, apiDelivery) }, held, says},
		{"a run that does not deliver it is applied", func(s *scene) { s.discarded(apiDelivery.Address) }, "apply", ""},
		{"it comes before always", func(s *scene) { repeated(s); s.always() }, held, says},
		{"it comes before manual and a cancellation", func(s *scene) { repeated(s); s.manual(); s.cancel(s.db) }, held, says},
		{"no delivery comes first", func(s *scene) { repeated(s); s.plans(drift) }, "discard no_effect", ""},

		{"it stays with the addresses, whichever binding reaches them", func(s *scene) { s.discarded(delivery.Address) }, held, says},
		{"whatever changes there", func(s *scene) { s.discarded(drift.Address); s.drifts(); s.always() }, held, says},
		{"even after its bump was taken back", func(s *scene) { s.discarded(delivery.Address).Bump = nil }, held, says},
		{"an unreadable plan may reach them", func(s *scene) { s.discarded(drift.Address).Bump = nil; s.unreadable(); s.always() }, held, says},
		{"it ends with its rotation", func(s *scene) { s.discarded(delivery.Address).State = record.Superseded }, "apply", ""},
		{"it stays in its workspace", func(s *scene) { s.discarded(delivery.Address).Workspace.Key = "ws-other" }, "apply", ""},
		{"addresses hold nothing once it is lifted", func(s *scene) { s.discarded(delivery.Address).Discarded = false }, "apply", ""},

		{"it stays with the secret when the binding is renamed", func(s *scene) { s.unbind(s.ofDB(s.discarded())) }, held, says},
		{"a binding that is still there has not been renamed", func(s *scene) { s.ofDB(s.discarded()) }, "apply", ""},
		{"nor has one of another secret", func(s *scene) { s.unbind(s.discarded()) }, "apply", ""},

		{"a person's rotation of the secret lifts it", func(s *scene) { s.unbind(s.ofDB(s.discarded(delivery.Address))); s.requested() }, "apply", ""},
		{"so does a change of the secret", func(s *scene) { s.ofDB(s.discarded(delivery.Address)); s.changed() }, "apply", ""},
		{"a person's rotation of another secret does not", func(s *scene) { s.discarded(delivery.Address); s.requested() }, held, says},
		{"lifting one discard leaves another", func(s *scene) {
			s.ofDB(s.discarded(delivery.Address))
			s.discarded(delivery.Address)
			s.requested()
		}, held, says},
		{"a discarded bump that is itself delivered is held all the same", func(s *scene) {
			s.ofDB(s.discarded())
			s.requested()
			s.plans(delivery, apiDelivery)
		}, held, says},
	})
}

// In these rows, the scene's rotation is the later one.
func TestLifts(t *testing.T) {
	lifts := func(s *scene, ws *record.WorkspaceRows) bool { return guard.Lifts(s.rotation, ws.Rotations[1]) }
	recordtest.Answers(t, newScene, lifts, []row[bool]{
		{"a change from before the discard lifts nothing", func(s *scene) { s.ofDB(s.discarded()) }, false},
		{"nor does a request from before it", func(s *scene) { s.rotation.Request.At = s.ofDB(s.discarded()).Discard.At }, false},
		{"nor does a rotation for a lowered counter", func(s *scene) { s.ofDB(s.discarded()); s.rotation.NewVersionAt = time.Time{} }, false},
		{"a person has asked since", func(s *scene) { s.ofDB(s.discarded()); s.requested() }, true},
		{"but for another secret", func(s *scene) { s.discarded(); s.requested() }, false},
		{"the secret has changed since", func(s *scene) { s.ofDB(s.discarded()); s.changed() }, true},
		{"another secret has", func(s *scene) { s.discarded(); s.changed() }, false},
	})
}

// In these rows, the scene's rotation has landed on a and b.
func TestSettles(t *testing.T) {
	settles := func(s *scene, ws *record.WorkspaceRows) bool {
		landed := *s.rotation
		landed.Resources = []string{"a", "b"}
		return guard.Settles(ws, &landed, ws.Rotations[1])
	}
	recordtest.Answers(t, newScene, settles, []row[bool]{
		{"it reached every discarded address", func(s *scene) { s.unbind(s.discarded("a")) }, true},
		{"but their binding is still there, and may raise its counter again", func(s *scene) { s.discarded("a") }, false},
		{"it missed one", func(s *scene) { s.unbind(s.discarded("a", "c")) }, false},
		{"it sent the secret under the binding's new name", func(s *scene) { s.unbind(s.ofDB(s.discarded())) }, true},
		{"the old binding is still there", func(s *scene) { s.ofDB(s.discarded()) }, false},
		{"the old binding had another secret", func(s *scene) { s.unbind(s.discarded()) }, false},
	})
}

func TestDiscardOf(t *testing.T) {
	age := func(s *scene, ws *record.WorkspaceRows) time.Duration {
		return ws.Now.Sub(guard.DiscardOf(s.rotation, s.seen, ws.Now).At)
	}
	recordtest.Answers(t, newScene, age, []row[time.Duration]{
		{"it is dated by HCP Terraform", func(s *scene) { s.seen.DiscardedAt = s.Now.Add(-time.Minute) }, time.Minute},
		{"but not in our future", func(s *scene) { s.seen.DiscardedAt = s.Now.Add(time.Minute) }, 0},
		{"without a date, it is when we noticed", asItIs, 0},
	})
}
