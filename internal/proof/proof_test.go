package proof_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/wobump/wobump/internal/plan"
	"github.com/wobump/wobump/internal/proof"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/record/recordtest"
	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/remote"
)

func TestRead(t *testing.T) {
	read := func(s *scene, ws *record.WorkspaceRows) (answer, message string) {
		switch r := proof.Read(s.plan, ws.Rotations); {
		case r.Plan != nil:
			return "read", r.Why
		case r.Absent:
			return "absent", r.Why + r.Remedy
		default:
			return "unreadable", r.Why
		}
	}
	recordtest.Decides(t, newScene, read, []decision{
		{"a plan is read", asItIs, "read", ""},
		{"one that is not served may yet come", func(s *scene) { s.plan.JSON = nil }, "absent", "not available"},
		{"a server may have only the full one", func(s *scene) { s.plan.JSON = nil }, "absent", "set terraform.full_plans"},
		{"which takes more rights", func(s *scene) { s.plan = plan.Source{AskedForFull: true} }, "absent", "must be an admin"},
		{"one that is not understood will not", func(s *scene) { s.plan.JSON = []byte(`{}`) }, "unreadable", "understands"},
	})
}

func TestInspect(t *testing.T) {
	inspect := func(s *scene, ws *record.WorkspaceRows) string {
		d, findings := proof.Inspect(ws, proof.Read(s.plan, ws.Rotations), ws.Rotations)
		if d.Unreadable {
			return "unreadable"
		}
		return fmt.Sprintf("%v, renewed %v, %d unrelated", d.To, d.Renewed, len(findings.Unrelated))
	}
	const delivered = "map[id-001:[postgresql_role.db]], renewed [], 0 unrelated"
	secret := recordtest.Change{Address: "kv.db", Version: 8, Secret: "db"}
	drifted := recordtest.Plan(delivery, recordtest.Change{Address: replica})
	edit := func(s *scene, old, text string) {
		s.plan.JSON = []byte(strings.ReplaceAll(string(s.plan.JSON), old, text))
	}
	recordtest.Answers(t, newScene, inspect, []row[string]{
		{"a rise to the target is a delivery", asItIs, delivered},
		{"a rise to another number is not", func(s *scene) { s.rotation.Bump.To = 9 }, "map[], renewed [], 1 unrelated"},
		{"nor is a fall to the target", func(s *scene) { edit(s, ":7", ":20") }, "map[], renewed [], 1 unrelated"},
		{"nor a rise outside the resources", func(s *scene) { s.resources(replica) }, "map[], renewed [], 1 unrelated"},
		{"a binding may name the attribute", func(s *scene) { edit(s, "password_wo_version", "n"); s.rotation.Settings.Attribute = "n" }, delivered},
		{"each number belongs to its rotation", func(s *scene) {
			s.earlier()
			s.plan = recordtest.Plan(recordtest.Change{Address: "api", Version: 4})
		}, "map[id-002:[api]], renewed [], 0 unrelated"},
		{"a member's allow_changes counts", func(s *scene) { s.plan, s.rotation.Settings.AllowChanges = drifted, []plan.Pattern{replica} }, delivered},
		{"so does its allow_replace", func(s *scene) {
			edit(s, `"update"`, `"delete","create"`)
			s.rotation.Settings.AllowReplace = []plan.Pattern{role}
		}, delivered},
		{"the list of an earlier bump that is not delivered does not", func(s *scene) {
			s.plan, s.earlier().Settings.AllowChanges = drifted, []plan.Pattern{replica}
		}, "map[id-001:[postgresql_role.db]], renewed [], 1 unrelated"},
		{"a producer that writes its secret renews it", func(s *scene) { s.renews(); s.plan = recordtest.Plan(secret) }, "map[id-001:[kv.db]], renewed [id-001], 0 unrelated"},
		{"one that does not write it does not", (*scene).renews, delivered},
		{"no other binding renews", func(s *scene) { s.plan = recordtest.Plan(secret) }, "map[id-001:[kv.db]], renewed [], 0 unrelated"},
		{"an unreadable plan shows nothing", func(s *scene) { s.plan.JSON = nil }, "unreadable"},
	})
}

func TestProves(t *testing.T) {
	proves := func(s *scene, ws *record.WorkspaceRows) bool {
		return proof.Proves(ws.Run.Verdict.Deliveries, s.rotation, s.seen.Targeted)
	}
	recordtest.Answers(t, newScene, proves, []row[bool]{
		{"a delivery is proof", asItIs, true},
		{"nothing else is", func(s *scene) { s.delivers() }, false},
		{"each entry of resources has one", func(s *scene) { s.resources(role, replica); s.delivers(role, replica) }, true},
		{"one entry has none", func(s *scene) { s.resources(role, replica) }, false},
		{"the target cannot be proven", func(s *scene) { s.rotation.Bump.Unprovable = true }, false},
		{"the run makes up for a failed apply", func(s *scene) { s.rotation.Bump.InDoubt = []string{role} }, true},
		{"it makes up for only a part", func(s *scene) { s.rotation.Bump.InDoubt = []string{role, replica} }, false},
		{"a targeted run reaches all that our plans showed", func(s *scene) { s.targeted(role) }, true},
		{"it reaches only a part", func(s *scene) { s.targeted(role, replica) }, false},
		{"no plan has shown more", func(s *scene) { s.targeted() }, true},
		{"a whole run need not match an older plan", func(s *scene) { s.rotation.Bump.Planned = []string{role, replica} }, true},
		{"a renewal writes its secret", (*scene).renewed, true},
		{"it does not write it", (*scene).renews, false},
		{"a targeted renewal follows a whole plan", func(s *scene) { s.renewed(); s.targeted(role) }, true},
		{"it follows none", func(s *scene) { s.renewed(); s.targeted() }, false},
	})
}

func TestHalfApplies(t *testing.T) {
	halfApplies := func(s *scene, ws *record.WorkspaceRows) bool {
		return proof.HalfApplies(ws.Run.Verdict.Deliveries, s.rotation, s.seen.Targeted)
	}
	recordtest.Answers(t, newScene, halfApplies, []row[bool]{
		{"a renewal reaches the server and not the vault", (*scene).renews, true},
		{"it reaches both", (*scene).renewed, false},
		{"it reaches neither", func(s *scene) { s.renews(); s.delivers(); s.targeted() }, false},
		{"a targeted run reaches a part", func(s *scene) { s.renewed(); s.targeted(role, replica) }, true},
		{"an unreadable targeted run may", func(s *scene) { s.renews(); s.unreadable(); s.targeted() }, true},
		{"an unreadable whole run reaches all", func(s *scene) { s.renews(); s.unreadable() }, false},
		{"only a renewal has halves", func(s *scene) { s.resources(role, replica) }, false},
	})
}

func TestOurs(t *testing.T) {
	type outcome struct {
		ours, confirmed, unreadable bool
		carried, delivered          int
	}
	ours := func(s *scene, ws *record.WorkspaceRows) outcome {
		o := proof.Ours(ws, s.seen)
		return outcome{o.Ours, o.Run.Confirmed, o.Unreadable, len(o.Carried), len(o.To)}
	}
	recordtest.Answers(t, newScene, ours, []row[outcome]{
		{"the verdict has the deliveries", asItIs, outcome{ours: true, carried: 1, delivered: 1}},
		{"earlier bumps are carried too", func(s *scene) { s.earlier(); s.Open(s.db) }, outcome{ours: true, carried: 2, delivered: 1}},
		{"a run that we approved may have begun", func(s *scene) { s.Run.Approved = true }, outcome{ours: true, confirmed: true, carried: 1, delivered: 1}},
		{"one that ended before a verdict did nothing", func(s *scene) { s.Run.Verdict, s.seen.Phase = nil, remote.PhaseErrored }, outcome{ours: true, carried: 1}},
		{"unless a person confirmed it", func(s *scene) { s.Run.Verdict, s.seen.Confirmed = nil, true }, outcome{ours: true, confirmed: true, unreadable: true, carried: 1}},
		{"an empty plan hides nothing", func(s *scene) {
			s.Run.Verdict, s.seen.Confirmed, s.seen.Phase = nil, true, remote.PhaseNoChanges
		}, outcome{ours: true, confirmed: true, carried: 1}},
	})
}

func TestLands(t *testing.T) {
	recordtest.Answers(t, newScene, func(s *scene, ws *record.WorkspaceRows) bool { return proof.Ours(ws, s.seen).Lands(s.rotation) }, []row[bool]{
		{"an applied run with proof lands a rotation", asItIs, true},
		{"also one that had failed", func(s *scene) { s.rotation.State = record.Failed }, true},
		{"but only once", func(s *scene) { s.rotation.State = record.Applied }, false},
		{"a run that was not applied does not", ended(remote.PhaseErrored), false},
		{"nor does one without proof", (*scene).unreadable, false},
		{"nor a targeted one that reached a part", func(s *scene) { s.targeted(role, replica) }, false},
	})
}

func TestSpoils(t *testing.T) {
	recordtest.Answers(t, newScene, func(s *scene, ws *record.WorkspaceRows) bool { return proof.Ours(ws, s.seen).Spoils(s.rotation) }, []row[bool]{
		{"an applied run spoils nothing", asItIs, false},
		{"nor does an errored plan", ended(remote.PhaseErrored), false},
		{"a failed apply may have saved the number", func(s *scene) { s.seen.Phase, s.seen.Confirmed = remote.PhaseErrored, true }, true},
		{"so may a canceled one", func(s *scene) { s.seen.Phase, s.Run.Approved = remote.PhaseCanceled, true }, true},
		{"half a renewal needs another password", func(s *scene) { s.renewed(); s.targeted(role, replica) }, true},
		{"unless it was never applied", func(s *scene) { s.renews(); s.discardedFor("") }, false},
	})
}

// confirmed has wobump approve the run, and HCP Terraform name a user as its confirmer.
func (s *scene) confirmed(by string) { s.Run.Approved, s.seen.Confirmer.ID = true, by }

func (s *scene) applyingForAnn() {
	s.seen.Phase, s.seen.Confirmed, s.seen.Confirmer.ID = remote.PhaseApplying, true, "user-ann"
}

func TestWantsConfirmer(t *testing.T) {
	recordtest.Answers(t, newScene, func(s *scene, ws *record.WorkspaceRows) bool { return proof.WantsConfirmer(ws.Run, s.seen) }, []row[bool]{
		{"a person's name is looked up", func(s *scene) { s.confirmed("user-ann") }, true},
		{"our own is not", func(s *scene) { s.confirmed("user-wobump") }, false},
		{"nobody is named", asItIs, false},
		{"the name is known", func(s *scene) { s.confirmed("user-ann"); s.seen.Confirmer.Name = "ann" }, false},
		{"our run's history needs it before the apply ends", (*scene).applyingForAnn, true},
		{"but only once", func(s *scene) { s.applyingForAnn(); s.Run.ConfirmedByOther = true }, false},
		{"another's run was not applied", func(s *scene) { s.applyingForAnn(); s.seen.ID, s.seen.Phase = "run-2", remote.PhaseErrored }, false},
	})
}

func TestConfirmer(t *testing.T) {
	recordtest.Answers(t, newScene, func(s *scene, ws *record.WorkspaceRows) string { return proof.Confirmer(ws.Run, s.seen) }, []row[string]{
		{"wobump confirmed it", func(s *scene) { s.confirmed("user-wobump"); s.seen.Confirmer.Name = "bot" }, ref.ActorSelf},
		{"it approved, and nobody else is named", func(s *scene) { s.confirmed("") }, ref.ActorSelf},
		{"it approved, and does not know its own user", func(s *scene) { s.confirmed("user-ann"); s.Run.Marker.Creator = "" }, ref.ActorSelf},
		{"a person was quicker", func(s *scene) { s.confirmed("user-ann") }, "terraform:user-ann"},
		{"a person has a name", func(s *scene) { s.seen.Confirmer = remote.User{ID: "user-ann", Name: "ann"} }, "terraform:ann (user-ann)"},
		{"somebody used our token", func(s *scene) { s.seen.Confirmer.ID = "user-wobump" }, "terraform:user-wobump"},
		{"our approval is not another run's", func(s *scene) { s.confirmed(""); s.seen.ID = "run-2" }, ""},
		{"a run applied itself", func(s *scene) { s.Run, s.seen.AutoApply = nil, true }, ref.ActorAutoApply},
		{"a user comes before auto-apply", func(s *scene) { s.seen.Confirmer.ID, s.seen.AutoApply = "user-ann", true }, "terraform:user-ann"},
		{"nothing is known", asItIs, ""},
	})
}
