package sim_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/hashicorp/go-tfe"

	"github.com/wobump/wobump/internal/sim"
)

func (s *scene) phases(runID string) *tfe.Run {
	return must(s.tfe.Runs.ReadWithOptions(s.t.Context(), runID, &tfe.RunReadOptions{Include: []tfe.RunIncludeOpt{tfe.RunPlan, tfe.RunApply}}))
}

func TestStatusesOfPlanAndApply(t *testing.T) {
	const planning, applying = time.Second, 4 * time.Second
	for name, tc := range map[string]struct {
		prepare     func(*sim.Workspace)
		after       time.Duration
		cancel      bool
		want        string // of the run, the plan and the apply
		hasFinished bool
	}{
		"planning":        {after: planning, want: "planning running pending"},
		"applying":        {after: applying, want: "applying finished running"},
		"applied":         {after: time.Minute, want: "applied finished finished", hasFinished: true},
		"plan canceled":   {after: planning, cancel: true, want: "canceled canceled unreachable"},
		"apply canceled":  {after: applying, cancel: true, want: "canceled finished canceled"},
		"plan errored":    {prepare: failPlan, after: time.Minute, want: "errored errored unreachable"},
		"apply errored":   {prepare: failApply, after: time.Minute, want: "errored finished errored"},
		"in its task":     {prepare: addTask, after: time.Minute, want: "post_apply_running finished finished", hasFinished: true},
		"task canceled":   {prepare: addTask, after: time.Minute, cancel: true, want: "canceled finished finished", hasFinished: true},
		"task passed":     {prepare: addTask, after: 2 * time.Hour, want: "applied finished finished", hasFinished: true},
		"no agent":        {prepare: stopAgents, after: time.Hour, want: "planning running pending"},
		"stuck, canceled": {prepare: stopAgents, after: time.Hour, cancel: true, want: "canceled canceled unreachable"},
	} {
		t.Run(name, func(t *testing.T) {
			play(t, func(t *testing.T, s *scene) {
				if tc.prepare != nil {
					tc.prepare(s.ws)
				}
				s.bump("2")
				id := s.ws.QueueRun(sim.RunSpec{AutoApply: true})
				time.Sleep(tc.after)
				if tc.cancel {
					succeeds(t, s.ws.Cancel(id))
				}
				run := s.phases(id)
				equal(t, "the statuses", fmt.Sprint(run.Status, " ", run.Plan.Status, " ", run.Apply.Status), tc.want)
				equal(t, "the plan read alone", must(s.tfe.Plans.Read(t.Context(), run.Plan.ID)).Status, run.Plan.Status)
				apply := must(s.tfe.Applies.Read(t.Context(), run.Apply.ID))
				equal(t, "whether finished-at is set", apply.StatusTimestamps != nil && !apply.StatusTimestamps.FinishedAt.IsZero(), tc.hasFinished)
				equal(t, "whether it sent and applied", []bool{len(s.ws.Sends()) > 0, s.ws.Run(id).Applied()}, []bool{tc.hasFinished, tc.hasFinished})
			})
		})
	}
}

func failPlan(ws *sim.Workspace)   { ws.FailPlans(1) }
func failApply(ws *sim.Workspace)  { ws.FailApplies(sim.ApplyFailure{Times: 1}) }
func addTask(ws *sim.Workspace)    { ws.Configure(func(s *sim.Settings) { s.PostApplyTask = time.Hour }) }
func stopAgents(ws *sim.Workspace) { ws.Configure(func(s *sim.Settings) { s.AgentsDown = true }) }

func TestLogOfAnErroredRun(t *testing.T) {
	play(t, func(t *testing.T, s *scene) {
		s.bump("2")
		failApply(s.ws)
		run := s.phases(s.settledRun(tfe.RunCreateOptions{AutoApply: new(true)}).ID)
		var found []string
		for line := range strings.Lines(string(must(io.ReadAll(must(s.tfe.Applies.Logs(t.Context(), run.Apply.ID)))))) {
			var entry struct {
				Diagnostic struct {
					Severity, Address string
					Range             struct {
						Filename string
						Start    struct{ Line int }
					}
				}
			}
			if d := &entry.Diagnostic; json.Unmarshal([]byte(line), &entry) == nil && d.Severity != "" {
				found = append(found, fmt.Sprintln(d.Severity, d.Address, d.Range.Filename, d.Range.Start.Line))
			}
		}
		equal(t, "the diagnostics", found, []string{
			"warning postgresql_schema.legacy schemas.tf 7\n", fmt.Sprintln("error", sim.ErrorAddress, sim.ErrorFile, sim.ErrorLine),
		})

		s.ws.Configure(func(s *sim.Settings) { s.ConsoleLogs = true })
		failPlan(s.ws)
		link := s.settledRun(tfe.RunCreateOptions{}).Plan.LogReadURL
		log := string(s.fetch(link, nil).Body)
		for _, want := range []string{"\x02Terraform", "\x1b[31mError: ", "with " + sim.ErrorAddress + ",", "on grants.tf line 42,", "planted-", "\n\x03"} {
			if !strings.Contains(log, want) {
				t.Errorf("the log lacks %q:\n%s", want, log)
			}
		}
		equal(t, "a part", string(s.fetch(link+"?offset=1&limit=9", nil).Body), "Terraform")
		equal(t, "what lies past the end", string(s.fetch(link+"?offset=99999", nil).Body), "")
		time.Sleep(25 * time.Hour)
		equal(t, "the status of an old link", s.fetch(link, nil).Status, http.StatusNotFound)
	})
}

func TestStuckRunsTakeNoSlotAndGoOnWhenAgentsReturn(t *testing.T) {
	play(t, func(t *testing.T, s *scene) {
		stopAgents(s.ws)
		var stuck string
		for range 4 {
			stuck = s.ws.QueueRun(sim.RunSpec{PlanOnly: true})
		}
		other := s.world.AddWorkspace(sim.WorkspaceSpec{Name: "other"})
		healthy := other.QueueRun(sim.RunSpec{})
		settle()
		equal(t, "the other workspace's run", other.Run(healthy).Status, sim.RunPlannedAndFinished)
		equal(t, "the stuck run", s.ws.Run(stuck).Status, sim.RunPlanning)
		s.ws.Configure(func(s *sim.Settings) { s.AgentsDown = false })
		settle()
		equal(t, "the run once the agents are back", s.ws.Run(stuck).Status, sim.RunPlannedAndFinished)
	})
}

func TestProviderThatLogsInWithTheSecret(t *testing.T) {
	play(t, func(t *testing.T, s *scene) {
		s.ws.AddResource(sim.Resource{Address: "postgresql_database.app", LogsInAs: role})
		status := func(targets ...string) tfe.RunStatus {
			return s.settledRun(tfe.RunCreateOptions{AutoApply: new(true), TargetAddrs: targets}).Status
		}
		equal(t, "before the change", status(), tfe.RunPlannedAndFinished)
		s.vault.Set("db-password")
		s.bump("2")
		equal(t, "after it", status(), tfe.RunErrored)
		equal(t, "targeted", status(role), tfe.RunApplied)
		equal(t, "once it is sent", status(), tfe.RunPlannedAndFinished)
	})
}

func TestOwnKeyHidesAChangeOfASensitiveValue(t *testing.T) {
	for _, hyok := range []bool{false, true} {
		play(t, func(t *testing.T, s *scene) {
			s.ws.Configure(func(s *sim.Settings) { s.HYOK = hyok })
			s.ws.EditResource(role, func(r *sim.Resource) { r.Drift = sim.SensitiveAttribute })
			change := s.redactedPlan(s.settledRun(tfe.RunCreateOptions{})).Changes[0].Change
			equal(t, "whether both sides are alike", string(change.Before[sim.SensitiveAttribute]) == string(change.After[sim.SensitiveAttribute]), hyok)
			equal(t, "hyok-enabled", *s.workspace().HYOKEnabled, hyok)
		})
	}
}

func TestSlowWorkspace(t *testing.T) {
	play(t, func(t *testing.T, s *scene) {
		run := s.phases(s.settledRun(tfe.RunCreateOptions{}).ID)
		s.world.Inject(sim.Fault{Subject: "db-prod", Hook: sim.Slow(time.Second)})
		began := time.Now()
		s.workspace()
		s.get("applies/" + run.Apply.ID)
		s.fetch(run.Plan.LogReadURL, nil)
		s.redactedPlan(run) // These are two calls.
		s.get("account/details")
		equal(t, "the time taken", time.Since(began), 5*time.Second)
	})
}

func TestTokenExpires(t *testing.T) {
	play(t, func(t *testing.T, s *scene) {
		link := func() string {
			var account struct {
				Data struct{ Links map[string]string }
			}
			succeeds(t, json.Unmarshal(s.get("account/details").Body, &account))
			return strings.TrimPrefix(account.Data.Links["auth-token"], "/api/v2/")
		}
		expiry := func() string {
			var token struct {
				Data struct{ Attributes map[string]json.RawMessage }
			}
			succeeds(t, json.Unmarshal(s.get(link()).Body, &token))
			return string(token.Data.Attributes["expired-at"])
		}
		equal(t, "the expiry at first", expiry(), "null")
		s.world.ExpireTerraformToken(time.Now().Add(time.Hour))
		equal(t, "the expiry", expiry(), `"2000-01-01T01:00:00.000Z"`)
		s.world.SetTokenLink(sim.TokenLinkRefused)
		equal(t, "the status of a refused link", s.get(link()).Status, http.StatusNotFound)
		s.world.SetTokenLink(sim.TokenLinkMissing)
		equal(t, "a missing link", link(), "")

		replacement := http.Header{"Authorization": {"Bearer " + s.world.IssueTerraformToken(time.Time{})}}
		equal(t, "the old token's status", s.get("account/details").Status, http.StatusOK)
		time.Sleep(time.Hour)
		equal(t, "its status once expired", s.get("account/details").Status, http.StatusUnauthorized)
		equal(t, "the replacement's", s.fetch(sim.TerraformAddress+"/api/v2/account/details", replacement).Status, http.StatusOK)
	})
}
