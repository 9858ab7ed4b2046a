package app_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/wobump/wobump/api"
	"github.com/wobump/wobump/internal/sim"
)

// unfile takes a binding out of wobump.yaml.
func (b *binding) unfile() *binding {
	b.unfiled = true
	return b
}

// body is the binding for the API, with more fields.
func (b *binding) body(more ...string) string {
	own := fmt.Sprintf(`"secret": %q, "workspace": %q, "variable": %q`, b.secret(), cmp.Or(b.workspaceAs, b.workspace), cmp.Or(b.variableAs, b.variable))
	return "{" + strings.Join(append([]string{own}, more...), ", ") + "}"
}

func (s *scene) asAdmin(method, path, body string, want int) reply {
	s.t.Helper()
	res := s.send(method, path, body, bearer(adminToken))
	equal(s.t, fmt.Sprintf("status of %s %s (%s)", method, path, res.problem.Detail), res.status, want)
	return res
}

// add returns the binding's path.
func (b *binding) add(more ...string) string {
	b.t.Helper()
	return b.asAdmin(http.MethodPost, "/v1/bindings", b.body(more...), http.StatusCreated).header.Get("Location")
}

// create adds the binding, and gives the server time to adopt it.
func (b *binding) create(more ...string) string {
	b.t.Helper()
	defer b.pass(10 * time.Second)
	return b.add(more...)
}

func (s *scene) remove(path string) {
	s.t.Helper()
	s.asAdmin(http.MethodDelete, path, "", http.StatusNoContent)
}

func (s *scene) actions(bindingID string) (actions []string) {
	for _, e := range s.audit() {
		if e.BindingID == bindingID && strings.HasPrefix(e.Action, "binding.") {
			actions = append(actions, e.Actor+" "+e.Action)
		}
	}
	return actions
}

func TestBindingFromTheAPI(t *testing.T) {
	play(t, func(s *scene) {
		b, filed := s.db().unfile(), s.sibling(1)
		s.start()
		path := b.create()
		id := b.shown().ID
		equal(s.t, "its path", path, "/v1/bindings/"+id)
		equal(s.t, "sources", []api.Source{b.shown().Source, filed.shown().Source}, []api.Source{api.SourceAPI, api.SourceFile})
		contains(s.t, "the refusal", s.asAdmin(http.MethodPost, "/v1/bindings", strings.Replace(b.body(), "kv-prod/db", "KV-Prod/DB", 1), 409).problem.Detail, id)

		filed.unfile()
		s.reload()
		s.kill()
		s.start()
		s.pass(aSweep)
		b.wantStatus("adopted")
		s.wantNoWrites()
		b.rotate()
		b.wantOnce(8)

		s.remove(path)
		for _, method := range []string{http.MethodGet, http.MethodPut, http.MethodDelete} {
			equal(s.t, "type of the 404", s.asAdmin(method, path, b.body(), 404).problem.Type, api.ProblemNoBinding)
		}
		b.rotate()
		s.pass(aSweep)
		b.want("applied 8")
		b.wantRuns(8, sim.RunApplied)
		equal(s.t, "its history", s.actions(id), []string{"lead binding.added", "wobump binding.adopted", "lead binding.removed"})
	})
}

func TestSettingsComeBackInOneSpellingAndCanBeSentAgain(t *testing.T) {
	play(t, func(s *scene) {
		s.start()
		const body = "\ufeff{\r\n\t" + `"secret": "https:\/\/KV-Prod.vault.azure.net/secrets/DB/0123", "workspace": " acme/db-prod", "variable": "v", "key": "a.b",
			"attribute": "revision", "resources": ["a.b[\"c\"]"], "allow_changes": ["d.*"], "allow_replace": [],
			"renew": {"every": "2160h", "windows": ["Mon - Fri 09:00-16:00  UTC"]},
			"apply": "manual", "debounce": 0, "retries": 0, "retry_delay": "90s"}`
		var created api.Binding
		check(s.t, json.Unmarshal([]byte(s.asAdmin(http.MethodPost, "/v1/bindings", body, 201).body), &created))
		equal(s.t, "settings", created.Settings, api.BindingSettings{
			Secret: "kv-prod/db", Workspace: "db-prod", Variable: "v", Key: []string{"a.b"},
			Attribute: new("revision"), Resources: []string{`a.b["c"]`}, AllowChanges: []string{"d.*"},
			Renew: &api.Renew{Every: new("90d"), Windows: []string{"Mon-Fri 09:00-16:00 UTC"}},
			Apply: api.ApplyManual, Debounce: new("0s"), Retries: new(0), RetryDelay: new("1m30s"),
		})
		equal(s.t, "in force", created.Effective, api.EffectiveSettings{
			Apply: api.ApplyManual, Targeted: api.TargetedNever, Debounce: "0s", RetryDelay: "1m30s", MaxRotationsPerDay: 20, VerifyCode: true,
		})

		var valid api.ValidBinding
		check(s.t, json.Unmarshal([]byte(s.send(http.MethodPost, "/v1/bindings/validate", body, bearer(viewerToken)).body), &valid))
		equal(s.t, "what validating gives", valid, api.ValidBinding{ID: created.ID, Settings: created.Settings})

		again, err := json.Marshal(created.Settings)
		check(s.t, err)
		s.asAdmin(http.MethodPut, "/v1/bindings/"+created.ID, string(again), 200)
		equal(s.t, "changes", s.audit("binding.changed"), nil)
	})
}

func TestBadSettingsNameEveryFaultAndStoreNothing(t *testing.T) {
	play(t, func(s *scene) {
		b := s.db().unfile()
		s.defaults = []string{"targeted: always"}
		s.start()
		for _, path := range []string{"/v1/bindings", "/v1/bindings/validate"} {
			equal(s.t, "faults", s.asAdmin(http.MethodPost, path, b.body(`"retrys": 1`, `"renew": {"every": "soon"}`), 400).problem.Faults, []api.Fault{
				{Field: "renew.every", Detail: "the value is not a duration; write a number and a unit (ms, s, m, h or d) with no space, such as 90s, 1.5h or 7d."},
				{Field: "retrys", Detail: "unknown key; did you mean retries?"},
				{Field: "targeted", Detail: "targeted: always needs resources; list the addresses to target under resources, or use on_drift."},
			})
			contains(s.t, "the refusal", s.asAdmin(http.MethodPost, path, "", 400).problem.Detail, "The body: the text is not JSON")
			equal(s.t, "faults of a long list", len(s.asAdmin(http.MethodPost, path, b.body(`"resources": [1`+strings.Repeat(",1", 9999)+`]`), 400).problem.Faults), 20)
			s.asAdmin(http.MethodPost, path, b.body(`"attribute": "`+strings.Repeat("a", 64<<10)+`"`), 413)
		}
		s.asAdmin(http.MethodPost, "/v1/bindings/validate", b.body(`"targeted": "never"`), 200)
		equal(s.t, "bindings", s.statuses(), nil)
	})
}

func TestPutReplacesTheSettingsOfARotationUnderWay(t *testing.T) {
	play(t, func(s *scene) {
		b := s.db().unfile()
		b.ws.Configure(func(w *sim.Settings) { w.PlanDuration = time.Minute })
		s.start()
		path := b.create(`"apply": "always"`, `"retries": 1`)
		s.deliver(b.change())
		s.until("the run", func() bool { return len(b.ourRuns()) > 0 })
		s.asAdmin(http.MethodPut, path, b.body(`"apply": "manual"`), 200)
		s.pass(aWhile)
		b.want("held/manual_apply 8")

		var messages []string
		for _, e := range s.audit("binding.added", "binding.changed") {
			messages = append(messages, e.Message)
		}
		equal(s.t, "the audit trail", messages, []string{
			"The binding's counter is db_version. Now apply: always; retries: 1.", "The binding's settings changed. Now apply: manual; hold_timeout: none; retries: 4.",
		})
		for _, other := range []string{b.body(`"key": "a"`), strings.Replace(b.body(), "kv-prod/db", "kv-prod/api", 1)} {
			contains(s.t, "the refusal", s.asAdmin(http.MethodPut, path, other, 409).problem.Detail, "cannot change")
		}
	})
}

func TestBindingFromAFileIsReadOnly(t *testing.T) {
	play(t, func(s *scene) {
		b := s.db("retries: 2")
		s.start()
		path := "/v1/bindings/" + b.shown().ID
		contains(s.t, "the refusal", s.asAdmin(http.MethodPost, "/v1/bindings", b.body(), 409).problem.Detail, "comes from a file")
		contains(s.t, "the refusal", s.asAdmin(http.MethodPut, path, b.body(), 409).problem.Detail, "the API cannot change it")
		contains(s.t, "the refusal", s.asAdmin(http.MethodDelete, path, "", 409).problem.Detail, "the API cannot change it")
		contains(s.t, "the binding", s.asAdmin(http.MethodGet, path, "", 200).body, `"retries":2`, `"source":"file"`)
	})
}

func TestDeleteLetsARunFinishAndCancelsWhatHasNotBegun(t *testing.T) {
	play(t, func(s *scene) {
		running, waiting := s.db().unfile(), s.bind("db", "app-prod", 1).unfile()
		s.start()
		paths := []string{running.create(), waiting.create(`"debounce": "1h"`)}
		s.deliver(running.change())
		s.until("the run", func() bool { return len(running.ourRuns()) > 0 })
		for _, path := range paths {
			s.remove(path)
		}
		s.pass(aWhile)
		running.want("applied 8")
		waiting.want("canceled/binding_removed")
		equal(s.t, "who canceled", s.audit("rotation.canceled")[0].Actor, "lead")

		// As when Terraform replaces it.
		waiting.create()
		s.pass(aWhile)
		waiting.wantLanded(2)
	})
}

func TestBindingFromTheAPIFollowsTheDefaults(t *testing.T) {
	play(t, func(s *scene) {
		b := s.db().unfile()
		s.defaults = []string{"retries: 9", "debounce: 1m"}
		s.start()
		b.create(`"debounce": "3s"`)
		want := api.EffectiveSettings{
			Apply: api.ApplyGuarded, Targeted: api.TargetedNever, Debounce: "3s", HoldTimeout: new("1h"), Retries: 9, RetryDelay: "30s", MaxRotationsPerDay: 20, VerifyCode: true,
		}
		equal(s.t, "in force", b.shown().Effective, want)

		// It has no resources to target from the start.
		s.defaults = []string{"apply: manual", "targeted: always"}
		s.reload()
		want.Apply, want.Targeted, want.HoldTimeout, want.Retries = api.ApplyManual, api.TargetedOnDrift, nil, 4
		equal(s.t, "in force", b.shown().Effective, want)
		b.rotate()
		b.want("held/manual_apply 8")
	})
}

func TestBindingMovesBetweenAFileAndTheAPIWithoutLoss(t *testing.T) {
	play(t, func(s *scene) {
		b := s.db("retries: 2")
		s.start()
		b.unfile().reload()
		b.rotate()
		path := b.create(`"retries": 3`)
		s.pass(aWhile)
		b.wantOnce(8)

		// A file that comes and goes does not take it.
		for _, b.unfiled = range []bool{false, true, false} {
			s.reload()
			equal(s.t, "source", b.shown().Source, api.SourceAPI)
			equal(s.t, "retries", b.shown().Effective.Retries, 3)
		}
		contains(s.t, "the log", s.logged("binding.overruled"), `"level":"warn"`, "A file also declares this binding")

		s.deliver(b.change())
		s.pass(time.Second)
		s.remove(path)
		equal(s.t, "source", b.shown().Source, api.SourceFile)
		equal(s.t, "retries", b.shown().Effective.Retries, 2)
		s.pass(aWhile)
		b.want("applied 8", "applied 9")
	})
}

func TestProducerFromTheAPIHoldsBackAConsumerFromAFile(t *testing.T) {
	play(t, func(s *scene) {
		p, consumer := s.renewed("{}")
		p.unfile()
		s.start()
		p.create(`"renew": {"every": "90d"}`, `"apply": "manual"`)
		s.rotateAs(operatorToken, `{"secret": "kv-prod/db", "reason": "drill"}`, 202)
		s.pass(10 * time.Second)
		consumer.want()
		s.deliver(p.change())
		s.pass(10 * time.Second)
		consumer.want("pending/awaiting_producer")
	})
}

func TestSecretHasOneProducerAcrossSources(t *testing.T) {
	play(t, func(s *scene) {
		first, second := s.produce("db", "db-prod", day, "{}"), s.produce("db", "db-other", day, "{}")
		first.unfile()
		s.start()
		contains(s.t, "the refusal", s.asAdmin(http.MethodPost, "/v1/bindings", first.body(`"renew": {}`), 409).problem.Detail, "db-other already produces")
		path := first.create()
		s.asAdmin(http.MethodPut, path, first.body(`"renew": {}`), 409)

		// A file cannot be refused, so it has to wait.
		second.settings = nil
		s.reload()
		s.asAdmin(http.MethodPut, path, first.body(`"renew": {}`), 200)
		equal(s.t, "the audit trail", s.audit("binding.changed")[1].Message, "The binding's settings changed. Now renew: {}.")
		second.settings = []string{"renew: {}"}
		s.reload()
		second.wantStatus("broken/second_producer")
		equal(s.t, "producers", []bool{first.shown().Producer, second.shown().Producer}, []bool{true, false})
		second.ask(false)
		s.pass(aWhile)
		second.want("blocked/second_producer")
		s.wantNoWrites()

		s.remove(path)
		s.pass(aWhile)
		second.wantRenewed(8, 3)
	})
}

func TestAdoptBeforeCoversTheAPIsBindingsOfThatStart(t *testing.T) {
	play(t, func(s *scene) {
		b, later := s.db().unfile(), s.bind("db", "batch-prod", 1).unfile()
		s.vault.SetWith("db", sim.VersionSpec{Age: time.Hour})
		s.start()
		b.create()
		s.stop()
		s.adoptBefore = time.Now().Add(-2 * time.Hour)
		s.start()
		later.create()
		s.reload()
		s.pass(aWhile)
		b.wantOnce(8)
		later.wantStatus("adopted")
	})
}
