package proof_test

import (
	"strings"
	"testing"

	"github.com/wobump/wobump/internal/binding"
	"github.com/wobump/wobump/internal/proof"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/record/recordtest"
	"github.com/wobump/wobump/internal/remote"
)

func TestConcludeAfterAnError(t *testing.T) {
	var log proof.Log
	conclude := func(s *scene, ws *record.WorkspaceRows) (answer, message string) {
		ours := proof.Ours(ws, s.seen)
		ours.Log, log = log, proof.Log{}
		c := proof.Conclude(ws, s.rotation, ours)
		answer = string(c.State)
		if !c.RetryAt.IsZero() {
			answer += " in " + c.RetryAt.Sub(ws.Now).String()
		}
		if c.PlanErrored {
			answer += " after a whole plan"
		}
		if strings.Contains(c.Message, "logs in") {
			answer += ", with advice"
		}
		return answer, c.Message
	}
	in := func(stage remote.Stage, errors ...remote.Diagnostic) func(*scene) {
		return func(s *scene) { s.seen.Phase, s.seen.ErroredIn, log.Errors = remote.PhaseErrored, stage, errors }
	}
	grant := remote.Diagnostic{Address: "postgresql_grant.all", File: "grants.tf", Line: 12}
	index := remote.Diagnostic{Summary: "Invalid index", File: "main.tf", Line: 3}
	unknown := in(remote.StagePlan, grant)
	known := func(s *scene) { unknown(s); s.resources(role) }
	onDrift := func(s *scene) { known(s); s.rotation.Settings.Targeted = binding.TargetedOnDrift }
	again := func(s *scene) { s.rotation.PlanErrored, s.Run.Targets = true, []string{role} }
	const later, advised = "running in 30s", "running in 30s after a whole plan, with advice"
	recordtest.Decides(t, newScene, conclude, []decision{
		{"each error has its place", in(remote.StageApply, grant, index), later, `during the apply: at postgresql_grant.all in grants.tf line 12, "Invalid index" in main.tf line 3.`},
		{"a log may name none", in(remote.StageApply), later, "found no resource or file"},
		{"or not be served", func(s *scene) { in(remote.StageApply)(s); log.Failure = &remote.Failure{Cause: "HTTP 500"} }, later, "could not read its log (HTTP 500)"},
		{"a policy leaves no log", in(remote.StageOther), later, "A policy or a run task"},

		{"a targeted plan follows an errored one at once", onDrift, "running in 0s after a whole plan", "targets only the rotation. Retry 1 of 4"},
		{"it counts as a retry", func(s *scene) { onDrift(s); s.rotation.Errors = 4 }, "failed after a whole plan, with advice", "wobump retry id-001 --targeted"},
		{"it must be allowed", known, advised, "secret, apply only the rotation: wobump retry id-001 --targeted"},
		{"and have addresses", func(s *scene) { onDrift(s); s.resources() }, advised, "in the binding's resources. Then apply only the rotation: wobump retry id-001 --targeted"},
		{"a renewal needs a whole plan", func(s *scene) { onDrift(s); s.renews() }, "running in 30s after a whole plan", ""},
		{"targeting mends no apply", func(s *scene) { onDrift(s); s.seen.ErroredIn = remote.StageApply }, later, ""},
		{"a targeted plan may need the login too", func(s *scene) { onDrift(s); again(s) }, advised, "another login"},
		{"a failed apply does not lead back to a whole plan", func(s *scene) { in(remote.StageApply)(s); again(s) }, later + " after a whole plan", ""},
		{"an error of Terraform's own in a targeted plan does", func(s *scene) { in(remote.StagePlan, index)(s); again(s) }, later, ""},
	})
}
