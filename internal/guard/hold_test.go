package guard_test

import (
	"testing"
	"time"

	"github.com/wobump/wobump/internal/binding"
	"github.com/wobump/wobump/internal/guard"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/record/recordtest"
	"github.com/wobump/wobump/internal/remote"
)

func (s *scene) freeze() { s.Freeze(time.Time{}) }

// overridden freezes the workspace for all but db's rotation.
func (s *scene) overridden() { s.rotation.Override.UpTo = s.Freeze(time.Time{}).ID }

func (s *scene) notYetValid(b *record.Binding) {
	s.EditSecret(b, func(vault *record.SecretStatus) { vault.NotBefore = s.Now.Add(time.Hour) })
}

// halfRenewed has the producer of a binding's secret write the vault, and fail before the server.
func (s *scene) halfRenewed(b *record.Binding) { s.RenewElsewhere(b).HalfApplied = true }

func TestHold(t *testing.T) {
	hold := func(_ *scene, ws *record.WorkspaceRows) (answer, message string) {
		if f := guard.Hold(ws); f != nil {
			return string(f.Reason), f.Message
		}
		return "confirm", ""
	}
	recordtest.Decides(t, newScene, hold, []decision{
		{"a verdict to apply stands", (*scene).judged, "confirm", ""},
		{"so does a verdict to hold", func(s *scene) { s.drifts(); s.judged() }, "unrelated_changes", drift.Address},
		{"whatever a reload says", func(s *scene) { s.manual(); s.judged(); s.always() }, "manual_apply", "had apply: manual"},
		{"a bump that is withheld since the verdict holds the run", func(s *scene) { s.judged(); s.notYetValid(s.db) }, "manual_apply", "not valid yet"},
		{"under always too", func(s *scene) { s.always(); s.judged(); s.halfRenewed(s.db) }, "manual_apply", "before its renewal has landed"},
		{"one withheld bump of several is enough", func(s *scene) { s.member(); s.judged(); s.notYetValid(s.db) }, "manual_apply", ""},
		{"an override does not deliver another's frozen bump", func(s *scene) { s.delivered(); s.overridden(); s.judged() }, "manual_apply", "is frozen"},
		{"a frozen bump that the plan leaves out holds nothing", func(s *scene) { s.earlier(); s.overridden(); s.judged() }, "confirm", ""},
		{"the verdict comes first, and warns of a withheld bump", func(s *scene) { s.drifts(); s.judged(); s.freeze() }, "unrelated_changes", "also includes a rotation that is frozen"},
		{"an unreadable plan comes first", func(s *scene) { s.unreadable(); s.judged(); s.freeze() }, "plan_unreadable", ""},
	})
}

func TestWithheld(t *testing.T) {
	const frozen, invalid = "is frozen", "would send a version that is not valid yet"
	const unrenewed = "would send kv-prod/smtp before its renewal has landed"
	recordtest.Answers(t, newScene, func(s *scene, ws *record.WorkspaceRows) string { return guard.Withheld(ws, s.rotation) }, []row[string]{
		{"nothing is in the way", asItIs, ""},
		{"the workspace is frozen", (*scene).freeze, frozen},
		{"an admin has overridden the freeze", (*scene).overridden, ""},
		{"but not a later one", func(s *scene) { s.overridden(); s.freeze() }, frozen},
		{"the secret is not valid yet", func(s *scene) { s.notYetValid(s.db) }, invalid},
		{"a neighbour's is not valid yet", func(s *scene) { s.notYetValid(s.neighbour()) }, invalid},
		{"a neighbour's renewal is half applied", func(s *scene) { s.halfRenewed(s.neighbour()) }, unrenewed},
		{"a neighbour awaits its producer with a new version", func(s *scene) { b := s.neighbour(); s.RenewElsewhere(b); s.Open(b) }, unrenewed},
		{"a run from before the renewal goes on until then", func(s *scene) { s.RenewElsewhere(s.neighbour()) }, ""},
		{"a bump that only rides along does not", func(s *scene) { s.RenewElsewhere(s.neighbour()); s.StartRun() }, unrenewed},
		{"a freeze comes before validity", func(s *scene) { s.freeze(); s.notYetValid(s.db) }, frozen},
		{"validity comes before a renewal", func(s *scene) { s.notYetValid(s.db); s.halfRenewed(s.db) }, invalid},
	})
}

func TestHoldExpiry(t *testing.T) {
	const never = "never"
	heldFor := func(s *scene, ws *record.WorkspaceRows) string {
		heldAt := s.Now.Add(-time.Minute)
		if s.seen.Phase == remote.PhasePlanning {
			heldAt = time.Time{}
		}
		if expiry := guard.HoldExpiry(ws, heldAt); !expiry.IsZero() {
			return expiry.Sub(heldAt).String()
		}
		return never
	}
	recordtest.Answers(t, newScene, heldFor, []row[string]{
		{"a hold lasts for hold_timeout", asItIs, "1h0m0s"},
		{"a run that is not held does not expire", func(s *scene) { s.seen.Phase = remote.PhasePlanning }, never},
		{"nor does one without a timeout", func(s *scene) { s.set(func(b *binding.Settings) { b.HoldTimeout = nil }) }, never},
		{"a shared run takes the longest", func(s *scene) { s.member().Settings.HoldTimeout = new(2 * time.Hour) }, "2h0m0s"},
		{"a neighbour's longer timeout counts", func(s *scene) { s.neighbour().Settings.HoldTimeout = new(2 * time.Hour) }, "2h0m0s"},
		{"a neighbour's shorter one does not", func(s *scene) { s.neighbour().Settings.HoldTimeout = new(time.Second) }, "1h0m0s"},
		{"a neighbour may have none", func(s *scene) { s.neighbour().Settings.HoldTimeout = nil }, never},
		{"an earlier bump counts where it is delivered", func(s *scene) { s.delivered().Settings.HoldTimeout = nil; s.judged() }, never},
		{"and not where it is not", func(s *scene) { s.earlier().Settings.HoldTimeout = nil; s.judged() }, "1h0m0s"},
		{"nor before there is a verdict", func(s *scene) { s.delivered().Settings.HoldTimeout = nil }, "1h0m0s"},
	})
}
