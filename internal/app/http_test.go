package app_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/wobump/wobump/api"
	"github.com/wobump/wobump/internal/sim"
)

func TestEveryFormOfSubscription(t *testing.T) {
	for schemaName, schema := range map[string]sim.Schema{"Event Grid": sim.EventGridSchema, "CloudEvents": sim.CloudEventSchema} {
		for carrierName, carrier := range map[string]sim.Carrier{"bearer": sim.InBearer, "header": sim.InHeader, "query": sim.InQuery} {
			t.Run(schemaName+" "+carrierName, func(t *testing.T) {
				play(t, func(s *scene) {
					b := s.db()
					s.start()
					for i, both := range []bool{false, true} {
						grid := s.grid()
						grid.Schema, grid.Carrier, grid.Batched, grid.HeadersOnHandshake = schema, carrier, both, both
						check(s.t, grid.Handshake(s.t.Context()))
						_, err := grid.Deliver(s.t.Context(), b.change())
						check(s.t, err)
						s.pass(30 * time.Second)
						b.wantLanded(int64(8 + i))
					}
					wrong := s.grid()
					wrong.Schema, wrong.Carrier, wrong.HeadersOnHandshake, wrong.Token = schema, carrier, true, operatorToken
					equal(s.t, "a handshake with a wrong token fails", wrong.Handshake(s.t.Context()) != nil, true)
				})
			})
		}
	}
}

const newVersion = `"Microsoft.KeyVault.SecretNewVersionCreated"`

// In each body, VERSION stands for the new version's id.
var announcements = map[string]string{
	"dates as strings":  `[{"id":"1","eventType":` + newVersion + `,"eventTime":"2000-01-01T00:00:10.1234567Z","data":{"VaultName":"kv-prod","ObjectName":"db","Version":"VERSION","NBF":"946684800","EXP":"1946684800"}}]`,
	"dates as numbers":  `[{"id":"1","eventType":` + newVersion + `,"eventTime":"2000-01-01T00:00:10Z","data":{"VaultName":"kv-prod","ObjectName":"db","Version":"VERSION","NBF":946684800,"EXP":null,"New":{}}}]`,
	"the old typos":     `[{"id":"1","eventType":` + newVersion + `,"data":{"vaultName":"kv-prod","objectName ":"db","version":" VERSION"}}]`,
	"capitals":          `[{"id":"1","eventType":` + newVersion + `,"subject":"DB","data":{"Id":"https://kv-prod.vault.azure.net/secrets/DB/VERSION","VaultName":"KV-Prod","ObjectName":"DB","Version":"VERSION"}}]`,
	"a bare CloudEvent": `{"id":"1","specversion":"1.0","type":` + newVersion + `,"time":"2000-01-01T00:00:10.123456Z","data":{"VaultName":"kv-prod","ObjectName":"db","Version":"VERSION"}}`,
	"a certificate's":   `[{"id":"1","eventType":"Microsoft.KeyVault.CertificateNewVersionCreated","data":{"VaultName":"kv-prod","ObjectType":"Certificate","ObjectName":"db","Version":"VERSION"}}]`,
	"a foreign host":    `[{"id":"1","eventType":` + newVersion + `,"data":{"Id":"https://kv-prod.vault.elsewhere.test/secrets/db/VERSION","VaultName":"kv-prod","ObjectName":"db","Version":"VERSION"}}]`,
	"among bad events":  `[7,{"id":5,"eventType":` + newVersion + `,"data":"?"},{"eventType":"Other.Thing"},{"type":` + newVersion + `,"data":{"VaultName":"kv-prod","ObjectName":"db","Version":"VERSION"}}]`,
}

func TestEveryFormOfEvent(t *testing.T) {
	for name, body := range announcements {
		t.Run(name, func(t *testing.T) {
			play(t, func(s *scene) {
				b := s.db()
				s.start()
				res := s.send(http.MethodPost, webhookPath, strings.ReplaceAll(body, "VERSION", b.change().Version), bearer(webhookToken))
				equal(s.t, "status", res.status, http.StatusOK)
				s.pass(30 * time.Second)
				b.wantOnce(8)
				equal(s.t, "trigger", b.last().Trigger, "event")
			})
		})
	}
}

func TestEveryFormOfValidation(t *testing.T) {
	play(t, func(s *scene) {
		b := s.db()
		s.start()
		const kind = `"Microsoft.EventGrid.SubscriptionValidationEvent"`
		smuggled := string(b.change().JSON(sim.EventGridSchema))
		for _, body := range []string{
			`[{"eventType":` + kind + `,"subject":"","dataVersion":"1","data":{"validationCode":"AB-12","validationUrl":"https://validate.test:553/?token=planted-webhook-token"}}]`,
			`[{"eventType":` + kind + `,"topic":"/subscriptions/1","dataVersion":"2","data":{"validationCode":"AB-12"}}]`,
			`{"specversion":"1.0","type":` + kind + `,"data":"{\"validationCode\":\"AB-12\"}"}`,
			`[{"eventType":` + kind + `,"data":{"validationCode":"AB-12"}},` + smuggled + `]`,
		} {
			res := s.send(http.MethodPost, webhookPath, body, "aeg-event-type: SubscriptionValidation")
			equal(s.t, "answer", fmt.Sprint(res.status, " ", res.body), "200 {\"validationResponse\":\"AB-12\"}\n")
		}
		res := s.send(http.MethodOptions, webhookPath, "", "WebHook-Request-Origin: eventgrid.azure.us", "WebHook-Request-Rate: 120")
		equal(s.t, "consent", res.header.Get("WebHook-Allowed-Origin")+" "+res.header.Get("WebHook-Allowed-Rate"), "eventgrid.azure.us *")
		s.pass(aWhile)
		b.want()
	})
}

func TestWebhookStatuses(t *testing.T) {
	play(t, func(s *scene) {
		b := s.db()
		s.start()
		event, right := "["+string(b.change().JSON(sim.EventGridSchema))+"]", bearer(webhookToken)
		padded := func(size int) string { return `[{"padding":"` + strings.Repeat("x", size) + `"}]` }
		for _, tt := range []struct {
			name, query, body string
			headers           []string
			want              int
		}{
			{"no token", "", event, nil, 401},
			{"no token, posing as a handshake", "", event, []string{"aeg-event-type: SubscriptionValidation"}, 401},
			{"an empty token", "?token=", event, nil, 401},
			{"an API token", "?token=" + adminToken, event, nil, 401},
			{"another scheme", "", event, []string{"Authorization: Basic " + webhookToken}, 401},
			{"a wrong token beside a right one", "", event, []string{right, "X-Wobump-Token: wrong"}, 401},
			{"text", "?token=" + webhookToken, "not JSON", nil, 400},
			{"a number", "", "42", []string{right}, 400},
			{"cut off", "", event[:40], []string{right}, 400},
			{"no events", "", "[]", []string{right}, 200},
			{"a deletion notice", "", `[{"eventType":"Microsoft.EventGrid.SubscriptionDeletedEvent","data":{}}]`, []string{right}, 200},
			{"just under 2 MiB", "", padded(2<<20 - 20), []string{right}, 200},
			{"over 2 MiB", "", padded(2 << 20), []string{right}, 413},
		} {
			equal(s.t, tt.name, s.send(http.MethodPost, webhookPath+tt.query, tt.body, tt.headers...).status, tt.want)
		}
		s.pass(aWhile)
		b.want()
	})
}

func TestTemporaryFaultsOfOursKeepTheEvent(t *testing.T) {
	tests := map[string]func(s *scene, tokenFile string) (mend func()){
		"a token file that is being replaced": func(s *scene, tokenFile string) func() {
			check(s.t, os.Remove(tokenFile))
			return func() { check(s.t, os.WriteFile(tokenFile, []byte(webhookToken+"\r\n"), 0o600)) }
		},
		"a database that refuses the write": func(s *scene, _ string) func() {
			s.alterDatabase(`ALTER TABLE hints RENAME TO away`)
			return func() { s.alterDatabase(`ALTER TABLE away RENAME TO hints`) }
		},
	}
	for name, breakIt := range tests {
		t.Run(name, func(t *testing.T) {
			play(t, func(s *scene) {
				b, tokenFile := s.db(), filepath.Join(s.dir, "token")
				check(s.t, os.WriteFile(tokenFile, []byte(webhookToken), 0o600))
				s.webhookSection, s.mayLogErrors = []string{"tokens: [{file: token}]"}, true
				s.start()
				time.AfterFunc(5*time.Second, breakIt(s, tokenFile))
				delivery, err := s.grid().Deliver(s.t.Context(), b.change())
				check(s.t, err)
				equal(s.t, "delivery", delivery, sim.Delivery{Attempts: 2, Status: http.StatusOK})
				s.pass(30 * time.Second)
				b.wantOnce(8)
			})
		})
	}
}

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
				equal(s.t, route+" without a token", status(), 401)
				equal(s.t, route+" with the webhook's token", status(bearer(webhookToken)), 401)
				equal(s.t, route+" is forbidden to a viewer", status(bearer(viewerToken)) == 403, method != http.MethodGet)
				equal(s.t, route+" is forbidden to an operator", status(bearer(operatorToken)) == 403, false)
			}
		}
		override := `{"secret": "kv-prod/db", "reason": "leak", "override_freeze": true}`
		equal(s.t, "an operator's override", s.send(http.MethodPost, "/v1/rotations", override, bearer(operatorToken)).status, 403)
		s.pass(aWhile)
		s.wantNoWrites()
		equal(s.t, "an admin's override", s.send(http.MethodPost, "/v1/rotations", override, bearer(adminToken)).status, 202)
	})
}

func TestRoutesWithoutTokensAreOff(t *testing.T) {
	play(t, func(s *scene) {
		b := s.db()
		s.webhookSection, s.apiSection = nil, nil
		s.start()
		for _, path := range []string{webhookPath, "/v1/rotations"} {
			req, err := http.NewRequestWithContext(s.t.Context(), http.MethodPost, serverURL+path, nil)
			check(s.t, err)
			res, err := s.server.transport.RoundTrip(req)
			check(s.t, err)
			check(s.t, res.Body.Close())
			equal(s.t, path, res.StatusCode, http.StatusNotFound)
		}
		b.change()
		s.pass(aSweep)
		b.wantRuns(8, sim.RunApplied)
		s.stop()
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
			{"GET /v1/rotations?status=held", "", 400, "state, secret"},
			{"GET /v1/rotations?limit=501", "", 400, "1 to 500"},
			{"GET /v1/bindings?cursor=%00", "", 400, "next_cursor"},
			{"GET /v1/audit?secret=" + webhookToken, "", 400, "vault/name"},
			{"DELETE /v1/rotations", "", 405, "Allow"},
			{"GET /" + webhookToken, "", 404, "no such route"},
		} {
			method, path, _ := strings.Cut(tt.request, " ")
			res := s.send(method, path, tt.body, bearer(operatorToken))
			equal(s.t, tt.request+" "+tt.says, res.status, tt.status)
			contains(s.t, tt.request, res.problem.Detail, tt.says)
			s.pass(0)
			contains(s.t, "the log", s.output.tail(`"msg":"request"`, 1), `"request_id":"`+res.problem.RequestID+`"`)
		}
		s.pass(aWhile)
		s.wantNoWrites()
	})
}

func TestReasonStaysText(t *testing.T) {
	play(t, func(s *scene) {
		s.db()
		s.start()
		const reason = "'); DROP TABLE audit; --\n\x1b[2J<b>\x00ü"
		_, err := s.api().RotateWithResponse(s.t.Context(), nil, api.RotateRequest{Secret: "kv-prod/db", Reason: reason})
		check(s.t, err)
		equal(s.t, "reason", s.audit("rotation.requested")[0].Message, reason)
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
		equal(s.t, "failed in app-0", len(s.rotations(api.ListRotationsParams{State: new(api.StateFailed), Workspace: new("acme/app-0")})), 1)
		equal(s.t, "bindings in pages", s.listBindings(api.ListBindingsParams{Limit: new(3)}), s.listBindings(api.ListBindingsParams{}))
		equal(s.t, "statuses", s.statuses(), map[api.Status]int{api.StatusCurrent: 6, api.StatusBehind: 1})

		res, err := s.api().ListAuditWithResponse(s.t.Context(), &api.ListAuditParams{Secret: new("kv-prod/s3"), Limit: new(1)})
		check(s.t, err)
		equal(s.t, "the newest entry of a secret", res.JSON200.Entries[0].Reason, "no_effect")
	})
}
