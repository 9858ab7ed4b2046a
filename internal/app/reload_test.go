package app_test

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/wobump/wobump/api"
)

const (
	needsRestart = "some changes need a restart"
	incomplete   = "the configuration may be incomplete"
)

func (s *scene) writeFile(name, text string) {
	check(s.t, os.WriteFile(filepath.Join(s.dir, name), []byte(text), 0o600))
}

func (s *scene) webhookStatus(token string) int {
	return s.send(http.MethodPost, webhookPath, "[]", bearer(token)).status
}

func TestStartSaysWhomItServes(t *testing.T) {
	play(t, func(s *scene) {
		s.start()
		contains(s.t, "the log", s.logged("started"), `"terraform_address":"https://app.terraform.io","organization":"acme"`)
	})
}

func TestReloadSwapsTokens(t *testing.T) {
	play(t, func(s *scene) {
		s.db()
		s.start()
		s.writeFile("next", "next-token")
		s.webhookSection = []string{"tokens: [{file: next}]"}
		s.apiSection = []string{"tokens: [{name: oncall, role: viewer, env: OPERATOR}]"}
		s.reload()
		equal(s.t, "the new webhook token", s.webhookStatus("next-token"), 200)
		equal(s.t, "the old webhook token", s.webhookStatus(webhookToken), 401)
		equal(s.t, "a removed API token", s.send(http.MethodGet, "/v1/audit", "", bearer(adminToken)).status, 401)
		equal(s.t, "a lowered role", s.send(http.MethodPost, "/v1/rotations", "", bearer(operatorToken)).status, 403)
		equal(s.t, "warnings", s.logged(needsRestart)+s.logged(incomplete), "")
	})
}

func TestReloadTurnsRoutesOffAndOn(t *testing.T) {
	play(t, func(s *scene) {
		s.db()
		webhook, callers := s.webhookSection, s.apiSection
		s.webhookSection = nil
		s.start()
		s.webhookSection, s.apiSection = webhook, nil
		s.reload()
		equal(s.t, "the webhook", s.webhookStatus(webhookToken), 200)
		s.wantOff("/v1/rotations", "api.tokens")

		s.webhookSection, s.apiSection = nil, callers
		s.reload()
		s.wantOff(webhookPath, "webhook.tokens")
		equal(s.t, "the API", s.send(http.MethodGet, "/v1/audit", "", bearer(viewerToken)).status, 200)
	})
}

func TestReloadNamesWhatNeedsARestart(t *testing.T) {
	play(t, func(s *scene) {
		s.db()
		s.start()
		s.top, s.terraform = []string{"sweep_interval: 1m", "check_interval: 60m"}, []string{"max_runs: 3"}
		s.reload()
		contains(s.t, "the log", s.logged(needsRestart), `"keys":["sweep_interval","terraform.max_runs"]`)
	})
}

func TestRefusedReloadIsTriedAgain(t *testing.T) {
	play(t, func(s *scene) {
		s.watchesFiles = true
		s.db()
		s.start()
		wantRefusals := func(n int) {
			s.t.Helper()
			equal(s.t, "refusals in the audit trail", len(s.audit("config.refused")), n)
			equal(s.t, "refusals in the log", strings.Count(s.output.String(), `"msg":"config.refused"`), n)
		}
		s.webhookSection = []string{"tokens: [{file: late}]"}
		s.reload()
		s.pass(time.Minute)
		wantRefusals(1)

		s.writeFile("late", "")
		s.pass(time.Minute)
		wantRefusals(2)
		equal(s.t, "the old token", s.webhookStatus(webhookToken), 200)

		s.reload()
		s.writeFile("late", "late-token")
		s.pass(8 * time.Second)
		equal(s.t, "the new token before the next try", s.webhookStatus("late-token"), 401)
		s.pass(4 * time.Second)
		equal(s.t, "the new token", s.webhookStatus("late-token"), 200)
		s.pass(time.Minute)
		equal(s.t, "reloads", strings.Count(s.output.String(), `"msg":"reloaded`), 1)

		// After a success, the same fault is news again.
		s.writeFile("late", "")
		s.reload()
		wantRefusals(3)
	})
}

func TestReloadDropsAllBindingsOnlyWhenTold(t *testing.T) {
	play(t, func(s *scene) {
		s.watchesFiles = true
		s.db()
		s.start()
		whole, err := os.ReadFile(s.configFile())
		check(s.t, err)
		cut, _, _ := strings.Cut(string(whole), "bindings:")
		for _, rest := range []string{"", "bindings:\n", "include: [gone/*.yaml]\n"} {
			s.writeFile("wobump.yaml", cut+rest)
			s.pass(time.Minute)
			equal(s.t, "bindings", s.statuses(), map[api.Status]int{api.StatusAdopted: 1})
		}
		contains(s.t, "the refusal", s.audit("config.refused")[0].Message, "no bindings are left", "bindings: []")

		s.bindings, s.top = nil, []string{"include: [gone/*.yaml]"}
		s.reload()
		equal(s.t, "bindings", s.statuses(), nil)
		contains(s.t, "the log", s.output.tail(incomplete, 2), "wobump.yaml:1: include[0]: the entry matches no file")
	})
}
