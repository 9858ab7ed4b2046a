package guard_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/wobump/wobump/internal/guard"
	"github.com/wobump/wobump/internal/plan"
	"github.com/wobump/wobump/internal/proof"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/record/recordtest"
	"github.com/wobump/wobump/internal/remote"
)

func (s *scene) loops() { s.plans(delivery, ownSecret) }

// ended judges the plan, and has the run end.
func (s *scene) ended(phase remote.Phase) {
	s.judged()
	s.seen.Phase = phase
}

func brief(harms []record.Harm) string {
	var all []string
	for _, h := range harms {
		all = append(all, fmt.Sprint(h.Counter, " ", h.Target, " ", h.Fault.Reason))
	}
	return strings.Join(all, ", ")
}

func TestHarm(t *testing.T) {
	harm := func(s *scene, ws *record.WorkspaceRows) (answer, message string) {
		_, findings := proof.Inspect(ws, proof.Read(s.plan, ws.Rotations), ws.Rotations)
		if f := guard.Harm(s.rotation, findings.Effects[0], len(ws.Run.Targets) > 0); f != nil {
			return string(f.Reason), f.Message
		}
		return "none", ""
	}
	recordtest.Decides(t, newScene, harm, []decision{
		{"a delivery does no harm", asItIs, "none", ""},
		{"writing its own secret is a loop", (*scene).loops, "writes_own_secret", ownSecret.Address},
		{"unless it is the producer", func(s *scene) { s.loops(); s.renews() }, "none", ""},
		{"writing another secret is a rotation that nobody asked for", func(s *scene) { s.plans(otherSecret) }, "writes_other_secret", otherSecret.Address},
		{"unless a list names it", func(s *scene) { s.plans(otherSecret); s.rotation.Settings.AllowChanges = []plan.Pattern{"azurerm_*"} }, "none", ""},
		{"its own secret comes before another", func(s *scene) { s.plans(otherSecret, ownSecret) }, "writes_own_secret", ""},
		{"a renewal must write its secret", (*scene).renews, "secret_not_written", delivery.Address},
		{"which a targeted plan cannot show", func(s *scene) { s.renews(); s.targeted() }, "none", ""},
		{"another secret comes before half a renewal", func(s *scene) { s.renews(); s.plans(otherSecret) }, "writes_other_secret", ""},
	})
}

func TestJudgeListsWhatToTakeBack(t *testing.T) {
	apiSecret := recordtest.Change{Address: "azurerm_key_vault_secret.api", Version: 4, Secret: "api"}
	recordtest.Answers(t, newScene, func(s *scene, ws *record.WorkspaceRows) string { return brief(s.verdict(ws).TakeBack) }, []row[string]{
		{"a sound bump stays", asItIs, ""},
		{"it stays beside a harmful one", func(s *scene) { s.member(); s.loops() }, "db_version 8 writes_own_secret"},
		{"an earlier bump is taken back too", func(s *scene) { s.earlier(); s.plans(ownSecret, apiSecret) }, "db_version 8 writes_own_secret, api_version 4 writes_own_secret"},
		{"a shared counter is taken back once", func(s *scene) { s.Bump(s.neighbour(), 8); s.loops() }, "db_version 8 writes_own_secret"},
	})
}

func TestTakesBack(t *testing.T) {
	recordtest.Answers(t, newScene, func(s *scene, ws *record.WorkspaceRows) bool { return guard.TakesBack(ws.Run, s.seen) }, []row[bool]{
		{"a harmful bump is taken back", func(s *scene) { s.loops(); s.ended(remote.PhaseDiscarded) }, true},
		{"also if the run errored before its apply", func(s *scene) { s.loops(); s.ended(remote.PhaseErrored) }, true},
		{"a sound one is not", func(s *scene) { s.ended(remote.PhaseDiscarded) }, false},
		{"it is too late once a person has applied it", func(s *scene) { s.loops(); s.ended(remote.PhaseApplied) }, false},
		{"or has begun to", func(s *scene) { s.loops(); s.ended(remote.PhaseErrored); s.seen.Confirmed = true }, false},
	})
}

func TestDoubtsHarm(t *testing.T) {
	recordtest.Answers(t, newScene, func(s *scene, ws *record.WorkspaceRows) bool { return guard.DoubtsHarm(ws.Run, s.seen) }, []row[bool]{
		{"a run ahead of ours may have sent the rest of a renewal", func(s *scene) { s.renews(); s.ended(remote.PhaseDiscarded); s.Run.Waited = true }, true},
		{"no run was ahead", func(s *scene) { s.renews(); s.ended(remote.PhaseDiscarded) }, false},
		{"no run explains a loop", func(s *scene) { s.loops(); s.ended(remote.PhaseDiscarded); s.Run.Waited = true }, false},
		{"it is too late to take it back", func(s *scene) { s.renews(); s.ended(remote.PhaseApplied); s.Run.Waited = true }, false},
	})
}

func TestConfirmedHarms(t *testing.T) {
	const half = "db_version 8 secret_not_written"
	inDoubt := func(r *record.Rotation) { r.Bump.InDoubt = []string{ownSecret.Address} }
	recordtest.Answers(t, newScene, func(_ *scene, ws *record.WorkspaceRows) string { return brief(guard.ConfirmedHarms(ws)) }, []row[string]{
		{"half a renewal stands if nothing explains it", func(s *scene) { s.renews(); s.judged() }, half},
		{"a partial apply explains it", func(s *scene) { s.renews(); s.judged(); inDoubt(s.rotation) }, ""},
		{"one of another counter does not", func(s *scene) { s.renews(); s.judged(); inDoubt(s.earlier()) }, half},
		{"nor does a rotation without a target", func(s *scene) { s.renews(); s.judged(); s.Open(s.db) }, half},
		{"nothing explains a loop", func(s *scene) { s.loops(); s.judged(); inDoubt(s.rotation) }, "db_version 8 writes_own_secret"},
	})
}
