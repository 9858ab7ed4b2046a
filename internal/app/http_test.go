package app_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/wobump/wobump/api"
	"github.com/wobump/wobump/internal/sim"
)

// The routes come from the description, so one that the server lacks or leaves open fails here.
func TestEveryDescribedRouteChecksTheRole(t *testing.T) {
	play(t, func(s *scene) {
		s.db()
		s.start()
		for path, item := range description.Paths.Map() {
			for method := range item.Operations() {
				status := func(headers ...string) int {
					return s.send(method, strings.ReplaceAll(path, "{id}", "none"), "", headers...).status
				}
				route := method + " " + path
				if !strings.HasPrefix(path, "/v1") {
					equal(s.t, route+" exists", status(bearer(webhookToken)) != http.StatusNotFound, true)
					continue
				}
				writes := method != http.MethodGet && path != "/v1/bindings/validate"
				equal(s.t, route+" without a token", status(), 401)
				equal(s.t, route+" with the webhook's token", status(bearer(webhookToken)), 401)
				equal(s.t, route+" is forbidden to a viewer", status(bearer(viewerToken)) == 403, writes)
				equal(s.t, route+" is forbidden to an operator", status(bearer(operatorToken)) == 403, writes && strings.HasPrefix(path, "/v1/bindings"))
				equal(s.t, route+" is forbidden to an admin", status(bearer(adminToken)) == 403, false)
			}
		}
		override := `{"secret": "kv-prod/db", "reason": "leak", "override_freeze": true}`
		equal(s.t, "an operator's override", s.send(http.MethodPost, "/v1/rotations", override, bearer(operatorToken)).status, 403)
		s.pass(aWhile)
		s.wantNoWrites()
		equal(s.t, "an admin's override", s.send(http.MethodPost, "/v1/rotations", override, bearer(adminToken)).status, 202)
	})
}

// wantOff goes past the contract, which describes only routes that are on.
func (s *scene) wantOff(path, setting string) {
	s.t.Helper()
	req, err := http.NewRequestWithContext(s.t.Context(), http.MethodPost, serverURL+path, nil)
	check(s.t, err)
	res, err := s.server.transport.RoundTrip(req)
	check(s.t, err)
	check(s.t, res.Body.Close())
	equal(s.t, path, res.StatusCode, http.StatusNotFound)
	contains(s.t, "the log", s.logged("request"), "Configure "+setting)
}

func TestRoutesWithoutTokensAreOff(t *testing.T) {
	play(t, func(s *scene) {
		b := s.db()
		s.webhookSection, s.apiSection = nil, nil
		s.start()
		s.wantOff(webhookPath, "webhook.tokens")
		for _, path := range []string{"/v1/rotations", "/", "/assets/icon.svg"} {
			s.wantOff(path, "api.tokens")
		}
		b.change()
		s.pass(aSweep)
		b.wantRuns(8, sim.RunApplied)
		s.stop()
	})
}

func TestRoutesTakeHeadAndATrailingSlash(t *testing.T) {
	play(t, func(s *scene) {
		s.db()
		s.start()
		for _, request := range []string{"HEAD /healthz", "HEAD /readyz/", "GET /v1/bindings/"} {
			method, path, _ := strings.Cut(request, " ")
			equal(s.t, request, s.send(method, path, "", bearer(viewerToken)).status, http.StatusOK)
		}
		equal(s.t, "requests logged above debug", s.logged("request"), "")
		equal(s.t, "a delivery", s.send(http.MethodPost, webhookPath+"/", "[]", bearer(webhookToken)).status, http.StatusOK)
		equal(s.t, "methods", s.send(http.MethodDelete, "/v1/rotations/", "").header.Values("Allow"), []string{"GET, HEAD", "POST"})
		equal(s.t, "a wrong route", s.send(http.MethodGet, "/v1/binding", "").problem.Detail, "There is no such route. api/openapi.yaml lists them.")
	})
}

func TestBadRequestsSayWhatToDo(t *testing.T) {
	play(t, func(s *scene) {
		s.db()
		s.start()
		for _, tt := range []struct {
			request, body string
			status        int
			says          string
		}{
			{"POST /v1/rotations", `{"secret": "kv-prod/db"}`, 400, "Give a reason"},
			{"POST /v1/rotations", `{"reason": "x"}`, 400, "a secret, a workspace or both"},
			{"POST /v1/rotations", `{"secret": " ", "workspace": "db-prod", "reason": "x"}`, 400, "vault/name"},
			{"POST /v1/rotations", `{"secret": "", "workspace": "db-prod", "reason": "x"}`, 400, "secret is present but empty"},
			{"POST /v1/rotations", `{"secret": null, "workspace": "db-prod", "reason": "x"}`, 400, "secret is present but empty"},
			{"POST /v1/rotations", `{"secret": "kv-prod/db", "workspace": "", "reason": "x"}`, 400, "workspace is present but empty"},
			{"POST /v1/rotations", `{"secret": "https://kv-prod.vault.azure.cn/secrets/db", "reason": "x"}`, 400, "china cloud"},
			{"POST /v1/rotations/none/cancel", `{"reason": ""}`, 400, "reason is present but empty"},
			{"GET /v1/bindings?secret=", "", 400, "secret is present but empty"},
			{"GET /v1/rotations?state=", "", 400, "state is present but empty"},
			{"POST /v1/rotations", `{"secert": "kv-prod/db", "workspace": "db-prod", "reason": "x"}`, 400, "no other fields than secret"},
			{"POST /v1/rotations", `{"secret": "kv-prod/db", "reason": "x", "targeted": "yes"}`, 400, "targeted must be a bool"},
			{"POST /v1/rotations", `{"workspace": "other/db-prod", "reason": "x"}`, 400, `organization "acme"`},
			{"POST /v1/rotations", `{"secret": "kv-prod/db", "reason": "x"} {}`, 400, "not JSON"},
			{"POST /v1/rotations", `{"secret": "kv-prod/db", "reason": "` + strings.Repeat("é", 1001) + `"}`, 400, "1000 characters"},
			{"POST /v1/rotations", strings.Repeat(" ", 65<<10), 413, "64 KiB"},
			{"POST /v1/rotations", "\ufeff" + `{"secret": "kv-prod/unbound", "reason": "x"}`, 404, "No binding matches"},
			{"POST /v1/rotations/none/retry", "", 404, "no rotation"},
			{"GET /v1/rotations/none", "", 404, "no rotation"},
			{"GET /v1/rotations?state=done", "", 400, "pending, blocked"},
			{"GET /v1/rotations?state=held,", "", 400, "with commas between"},
			{"GET /v1/rotations?state=held&state=failed", "", 400, "once each"},
			{"GET /v1/rotations?status=held", "", 400, "state, secret"},
			// The command line of every release knows an older server by these words.
			{"GET /v1/bindings?newer=true", "", 400, "The query may have"},
			{"GET /v1/rotations?limit=501", "", 400, "1 to 500"},
			{"GET /v1/bindings?cursor=%00", "", 400, "next_cursor"},
			{"GET /v1/audit?since=2030-01-02T06:00:00+01:00", "", 400, "%2B"},
			{"GET /v1/bindings?findings=yes", "", 400, "findings must be true or false"},
			{"GET /v1/rotations?until=yesterday", "", 400, "until must be a time"},
			{"GET /v1/rotations?since=2030-01-02T06:00:00Z&until=2030-01-02T06:00:00Z", "", 400, "before until"},
			{"GET /v1/audit?secret=" + webhookToken, "", 400, "vault/name"},
			{"DELETE /v1/rotations", "", 405, "Allow"},
			{"GET /" + webhookToken, "", 404, "no such route"},
		} {
			method, path, _ := strings.Cut(tt.request, " ")
			res := s.send(method, path, tt.body, bearer(operatorToken))
			equal(s.t, tt.request+" "+tt.says, res.status, tt.status)
			contains(s.t, tt.request, res.problem.Detail, tt.says)
			contains(s.t, "the log", s.logged("request"), `"request_id":"`+res.problem.RequestID+`"`, `"took_seconds":0,`, fmt.Sprintf(`"detail":%q`, res.problem.Detail))
		}
		res := s.send(http.MethodPost, "/v1/rotations", `{"secret": "kv-prod/db", "reason": "x"}`, bearer(operatorToken), "Idempotency-Key: ")
		contains(s.t, "an empty key", res.problem.Detail, "Idempotency-Key is present but empty")
		contains(s.t, "a bare token", s.send(http.MethodGet, "/v1/audit", "", "Authorization: "+operatorToken).problem.Detail, "Bearer scheme is missing")
		s.pass(aWhile)
		s.wantNoWrites()
	})
}

func TestReasonStaysText(t *testing.T) {
	play(t, func(s *scene) {
		s.db()
		s.start()
		const reason = "'); DROP TABLE audit; --\n\x1b[2J<b>\x00ü"
		_, err := s.api().CreateRotationsWithResponse(s.t.Context(), nil, api.RotateRequest{Secret: new("kv-prod/db"), Reason: reason})
		check(s.t, err)
		equal(s.t, "reason", s.audit("rotation.requested")[0].ManualReason, reason)
		equal(s.t, "an escape in the log", strings.Contains(s.output.String(), "\x1b"), false)
	})
}

func TestListsComeInPages(t *testing.T) {
	play(t, func(s *scene) {
		var events []sim.Event
		for i := range 7 {
			s.bind(fmt.Sprint("s", i/2), fmt.Sprint("app-", i%2), int64(10*i+1))
		}
		s.bindings[6].unwire()
		s.start()
		for _, b := range s.bindings {
			events = append(events, b.change())
		}
		s.deliver(events...)
		s.pass(aWhile)

		whole := s.rotations(api.ListRotationsParams{})
		equal(s.t, "rotations", len(whole), 7)
		equal(s.t, "rotations in pages", s.rotations(api.ListRotationsParams{Limit: new(2)}), whole)
		equal(s.t, "failed in app-0", len(s.rotations(api.ListRotationsParams{State: []api.State{api.StateFailed}, Workspace: new("acme/app-0")})), 1)
		equal(s.t, "of several states", s.rotations(api.ListRotationsParams{State: []api.State{api.StateFailed, api.StateHeld, api.StateApplied}, Limit: new(2)}), whole)
		equal(s.t, "bindings in pages", s.listBindings(api.ListBindingsParams{Limit: new(3)}), s.listBindings(api.ListBindingsParams{}))
		equal(s.t, "statuses", s.statuses(), map[api.Status]int{api.StatusCurrent: 6, api.StatusBehind: 1})

		res, err := s.api().ListAuditWithResponse(s.t.Context(), &api.ListAuditParams{Secret: new("kv-prod/s3"), Limit: new(1)})
		check(s.t, err)
		equal(s.t, "the newest entry of a secret", res.JSON200.Entries[0].Reason, "no_effect")

		newest := res.JSON200.Entries[0]
		res, err = s.api().ListAuditWithResponse(s.t.Context(), &api.ListAuditParams{Secret: new("kv-prod/s3"), Until: &newest.At, Limit: new(1)})
		check(s.t, err)
		equal(s.t, "until excludes its time", res.JSON200.Entries[0].At.Before(newest.At), true)
		res, err = s.api().ListAuditWithResponse(s.t.Context(), &api.ListAuditParams{Since: new(time.Now().Add(time.Second))})
		check(s.t, err)
		equal(s.t, "entries that are yet to come", len(res.JSON200.Entries), 0)
	})
}
