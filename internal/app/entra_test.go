package app_test

import (
	"encoding/json"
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

const (
	strangerID = "99999999-aaaa-4bbb-8ccc-dddddddddddd"
	ada        = "ada@acme.example"
	trustEntra = "entra: {tenant_id: " + sim.TenantID + ", audience: " + sim.AudienceID + "}"
)

var tokenVersions = []sim.TokenVersion{sim.V1, sim.V2}

// startWithEntra lets Entra tokens in beside the static ones.
func (s *scene) startWithEntra() {
	s.t.Helper()
	s.webhookSection, s.apiSection = append(s.webhookSection, trustEntra), append(s.apiSection, trustEntra)
	s.start()
}

// entraGrid is a subscription that has no static token.
func (s *scene) entraGrid(version sim.TokenVersion) sim.Subscription {
	grid := s.grid()
	grid.Token, grid.Entra = "", func() string { return s.world.Sign(s.world.EventGridToken(version)) }
	return grid
}

// deliverAs sends the event of a secret that is not bound.
func (s *scene) deliverAs(token sim.Token, headers ...string) reply {
	s.t.Helper()
	event := s.vault.Set("unbound").Event().JSON(sim.EventGridSchema)
	return s.send(http.MethodPost, webhookPath, string(event), append(headers, bearer(s.world.Sign(token)))...)
}

func (s *scene) readAs(token sim.Token) reply {
	s.t.Helper()
	return s.send(http.MethodGet, "/v1/bindings", "", bearer(s.world.Sign(token)))
}

func (s *scene) wantReply(what string, got reply, status int, detail string) {
	s.t.Helper()
	equal(s.t, what+" ("+got.problem.Detail+")", got.status, status)
	contains(s.t, what, got.problem.Detail, detail)
}

func TestEventGridDeliversWithAnEntraToken(t *testing.T) {
	for _, version := range tokenVersions {
		t.Run(string(version), func(t *testing.T) {
			play(t, func(s *scene) {
				b := s.db()
				s.webhookSection = nil
				s.startWithEntra()
				equal(s.t, "keys fetched at the start", s.calls(sim.OpListKeys), 0)

				grid := s.entraGrid(version)
				grid.HeadersOnHandshake = true
				check(s.t, grid.Handshake(s.t.Context()))
				_, err := grid.Deliver(s.t.Context(), b.change())
				check(s.t, err)
				contains(s.t, "the log", s.logged("request"), "entra:app:4962773b-9cdb-44cf-a8bf-237846a00ab7 ("+sim.EventGridObjectID+")")
				s.pass(aWhile)
				b.wantOnce(8)
				equal(s.t, "keys fetched", s.calls(sim.OpListKeys), 1)
			})
		})
	}
}

// Each case changes one thing in a good token.
func TestEntraTokensAreJudgedAlikeOnBothRoutes(t *testing.T) {
	in := func(d time.Duration) int64 { return time.Now().Add(d).Unix() }
	type test struct {
		name    string
		change  func(*sim.Token)
		refusal string
	}
	onTheirFace := []test{
		{"no signature", func(t *sim.Token) { t.Algorithm = "none" }, "RS256"},
		{"the public key as a secret", func(t *sim.Token) { t.Algorithm = "HS256" }, "RS256"},
		{"RS512", func(t *sim.Token) { t.Algorithm = "RS512" }, "RS256"},
		{"another tenant", func(t *sim.Token) { t.Tenant = strangerID }, "another tenant"},
		{"another tenant's issuer", func(t *sim.Token) { t.Issuer = strings.Replace(t.Issuer, sim.TenantID, strangerID, 1) }, "issuer"},
		{"another audience", func(t *sim.Token) { t.Audience = strangerID }, "another audience"},
		{"a longer audience", func(t *sim.Token) { t.Audience += "/other" }, "another audience"},
		{"expired", func(t *sim.Token) { t.Expires = in(-121 * time.Second) }, "has expired"},
		{"early", func(t *sim.Token) { t.NotBefore = in(121 * time.Second) }, "not valid yet"},
		{"endless", func(t *sim.Token) { t.Expires = 0 }, "no expiry"},
		{"a third version", func(t *sim.Token) { t.Version = "3.0" }, "version"},
		{"an ID token", func(t *sim.Token) { t.SetCaller("") }, "not an ID token"},
		{"the other version's caller", func(t *sim.Token) { t.AppID, t.AuthorizedParty = t.AuthorizedParty, t.AppID }, "does not name its caller"},
		{"no object id", func(t *sim.Token) { t.ObjectID = "" }, "does not name its caller"},
	}
	withKeys := []test{
		{"good", func(*sim.Token) {}, ""},
		{"the client id as audience", func(t *sim.Token) { t.Audience = sim.AudienceID }, ""},
		{"the audience as it was typed", func(t *sim.Token) { t.Audience = "api://" + strings.ToUpper(sim.AudienceID) + "/" }, ""},
		{"our clock is fast", func(t *sim.Token) { t.Expires = in(-119 * time.Second) }, ""},
		{"our clock is slow", func(t *sim.Token) { t.NotBefore = in(119 * time.Second) }, ""},
		{"another host's issuer", func(t *sim.Token) { t.Issuer = "https://issuer.example/" + sim.TenantID + "/" }, "issuer"},
		{"another key under a known id", func(t *sim.Token) { t.Key, t.KeyID = 1, "key0" }, "signature is wrong"},
		{"an unpublished key", func(t *sim.Token) { t.Key = 1 }, "signing key"},
		{"the key of personal accounts", func(t *sim.Token) { t.Key = sim.PersonalKey }, "signing key"},
	}
	play(t, func(s *scene) {
		s.startWithEntra()
		judge := func(tests []test) {
			for _, tt := range tests {
				for _, version := range tokenVersions {
					s.pass(time.Minute) // Unknown keys would use up the fetches.
					grid, person := s.world.EventGridToken(version), s.world.PersonToken(version, ada, "viewer")
					tt.change(&grid)
					tt.change(&person)
					status := http.StatusUnauthorized
					if tt.refusal == "" {
						status = http.StatusOK
					}
					s.wantReply(fmt.Sprintf("webhook, v%s, %s", version, tt.name), s.deliverAs(grid), status, tt.refusal)
					s.wantReply(fmt.Sprintf("API, v%s, %s", version, tt.name), s.readAs(person), status, tt.refusal)
				}
			}
		}
		judge(onTheirFace)
		equal(s.t, "calls for tokens that are wrong on their face", s.calls(sim.OpDiscoverTenant, sim.OpListKeys), 0)
		judge(withKeys)
	})
}

func TestClaimsCannotBeSwappedUnderASignature(t *testing.T) {
	play(t, func(s *scene) {
		s.startWithEntra()
		parts := func(role string) []string {
			return strings.Split(s.world.Sign(s.world.PersonToken(sim.V2, ada, role)), ".")
		}
		forged := parts("viewer")
		forged[1] = parts("admin")[1]
		s.wantReply("forged", s.send(http.MethodGet, "/v1/audit", "", bearer(strings.Join(forged, "."))), 401, "signature is wrong")
		s.wantReply("malformed", s.send(http.MethodGet, "/v1/audit", "", bearer(forged[0]+".e30x.")), 401, "not a JWT")
	})
}

func TestWebhookNeedsBothTheCallerAndTheRole(t *testing.T) {
	play(t, func(s *scene) {
		s.startWithEntra()
		for _, version := range tokenVersions {
			token := s.world.EventGridToken(version)
			s.wantReply("Event Grid at the API", s.readAs(token), 403, "none of the app roles")
			token.Roles = []string{"Reader", "AzureEventGridSecureWebhook"}
			s.wantReply("the older role", s.deliverAs(token), 200, "")
			for _, token.Roles = range [][]string{nil, {"admin"}} {
				s.wantReply("no role", s.deliverAs(token), 403, "lacks the app role AzureEventGridSecureWebhookSubscriber")
			}

			creator := s.world.PersonToken(version, ada, "AzureEventGridSecureWebhookSubscriber")
			s.wantReply("the subscription's creator", s.deliverAs(creator), 403, "webhook.entra.caller_ids")
			contains(s.t, "the log", s.logged("request"), ada)
		}
	})
}

func TestHighestAppRoleCounts(t *testing.T) {
	play(t, func(s *scene) {
		s.db()
		s.startWithEntra()
		for roles, want := range map[string][]int{
			"":                      {403, 403, 403},
			"Reader Admin":          {403, 403, 403},
			"viewer":                {200, 403, 403},
			"operator other viewer": {200, 202, 403},
			"viewer admin operator": {200, 202, 202},
		} {
			token := s.world.PersonToken(sim.V2, ada, strings.Fields(roles)...)
			rotate := func(override bool) int {
				body := fmt.Sprintf(`{"secret": "kv-prod/db", "reason": "leak", "override_freeze": %t}`, override)
				return s.send(http.MethodPost, "/v1/rotations", body, bearer(s.world.Sign(token))).status
			}
			equal(s.t, "read, rotate and override as "+roles, []int{s.readAs(token).status, rotate(false), rotate(true)}, want)
		}
		s.wantReply("no role", s.readAs(s.world.PersonToken(sim.V1, ada)), 403, "Assign the role in wobump's enterprise application")
	})
}

func TestAuditTrailNamesTheEntraCaller(t *testing.T) {
	play(t, func(s *scene) {
		s.db()
		s.startWithEntra()
		person := func(version sim.TokenVersion, name string) sim.Token {
			return s.world.PersonToken(version, name, "operator")
		}
		guest := person(sim.V1, "live.com#bo@mail.example")
		guest.UPN = ""
		pipeline := person(sim.V2, "")
		pipeline.Scopes, pipeline.AuthorizedParty = "", strangerID

		for want, token := range map[string]sim.Token{
			"user:" + ada:                      person(sim.V1, ada),
			"user:zoë@acme.example":            person(sim.V2, "zoë@acme.example"),
			"user:live.com#bo@mail.example":    guest,
			"user":                             person(sim.V2, ""),
			"user:wobump":                      person(sim.V2, "wobump"),
			"user:a__b____c_":                  person(sim.V2, "a (b)\n\u202e<c>"),
			"user:" + strings.Repeat("é", 128): person(sim.V2, strings.Repeat("é", 500)),
			"app:" + strangerID:                pipeline,
		} {
			want = "entra:" + want + " (" + sim.PersonObjectID + ")"
			var asked api.RotationList
			got := s.send(http.MethodPost, "/v1/rotations", `{"secret": "kv-prod/db", "reason": "leak"}`, bearer(s.world.Sign(token)))
			s.wantReply(want, got, 202, "")
			check(s.t, json.Unmarshal([]byte(got.body), &asked))
			entries := s.audit("rotation.requested")
			equal(s.t, "actors", []string{asked.Rotations[0].Actor, entries[len(entries)-1].Actor}, []string{want, want})
		}
	})
}

func TestStaticAndEntraTokensSideBySide(t *testing.T) {
	play(t, func(s *scene) {
		file := filepath.Join(s.dir, "token")
		check(s.t, os.WriteFile(file, []byte("ey.planted.static"), 0o600))
		s.apiSection = append(s.apiSection, "- {name: odd, role: viewer, file: token}")
		s.startWithEntra()
		s.deliver(s.vault.Set("unbound").Event())
		s.wantReply("a static token in a JWT's shape", s.send(http.MethodGet, "/v1/audit", "", bearer("ey.planted.static")), 200, "")
		s.wantReply("neither kind", s.send(http.MethodGet, "/v1/audit", "", bearer("guess")), 401, "It is not an Entra token either")
		equal(s.t, "calls for static tokens", s.calls(sim.OpDiscoverTenant, sim.OpListKeys), 0)

		good, bad := s.world.EventGridToken(sim.V2), s.world.EventGridToken(sim.V2)
		bad.Audience = strangerID
		s.wantReply("both right", s.deliverAs(good, "X-Wobump-Token: "+webhookToken), 200, "")
		s.wantReply("the static one wrong", s.deliverAs(good, "X-Wobump-Token: guess"), 401, "webhook.tokens")
		s.wantReply("Entra's wrong", s.deliverAs(bad, "X-Wobump-Token: "+webhookToken), 401, "audience")
		const onlyThere = "only in the header Authorization"
		s.wantReply("in the header", s.send(http.MethodPost, webhookPath, "[]", "X-Wobump-Token: "+s.world.Sign(good)), 401, onlyThere)
		s.wantReply("in the query", s.send(http.MethodPost, webhookPath+"?token="+s.world.Sign(good), "[]"), 401, onlyThere)

		check(s.t, os.Remove(file))
		s.wantReply("beside a lost token file", s.readAs(s.world.PersonToken(sim.V2, ada, "viewer")), 200, "")
	})
}

func TestReloadTakesEntraSettingsAndKeepsTheKeys(t *testing.T) {
	play(t, func(s *scene) {
		s.start()
		token := s.world.EventGridToken(sim.V2)
		s.wantReply("before", s.deliverAs(token), 401, "configure webhook.entra")
		for _, step := range []struct {
			section string
			status  int
		}{
			{trustEntra, 200},
			{strings.Replace(trustEntra, "}", ", caller_ids: ["+strangerID+"]}", 1), 403},
			{strings.Replace(trustEntra, sim.AudienceID, strangerID, 1), 401},
			{trustEntra, 200},
			{"tokens: [{env: WEBHOOK}]", 401},
		} {
			s.webhookSection = []string{step.section}
			s.reload()
			s.wantReply(step.section, s.deliverAs(token), step.status, "")
		}
		s.wantReply("the API", s.readAs(s.world.PersonToken(sim.V2, ada, "admin")), 401, "configure api.entra")
		equal(s.t, "keys fetched", s.calls(sim.OpListKeys), 1)
	})
}

func TestEntraOfOtherClouds(t *testing.T) {
	for cloud, section := range map[string]string{
		"usgovernment": trustEntra,
		"china":        strings.Replace(trustEntra, "}", ", caller_ids: ["+sim.ChinaEventGridID+"]}", 1),
	} {
		t.Run(cloud, func(t *testing.T) {
			play(t, func(s *scene) {
				public := s.world.EventGridToken(sim.V2)
				s.world.MoveEntra(cloud)
				s.top, s.webhookSection = []string{"azure: {cloud: " + cloud + "}"}, []string{section}
				s.start()
				for _, version := range tokenVersions {
					s.wantReply("v"+string(version), s.deliverAs(s.world.EventGridToken(version)), 200, "")
				}
				s.wantReply("the public cloud's", s.deliverAs(public), 401, "issuer")
			})
		})
	}
}
