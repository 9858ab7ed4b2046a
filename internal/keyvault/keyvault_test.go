package keyvault_test

import (
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/wobump/wobump/internal/keyvault"
	"github.com/wobump/wobump/internal/remote"
	"github.com/wobump/wobump/internal/sim"
)

const (
	unreadable = "the vault's reply could not be read"
	secondPage = "https://kv-prod.vault.azure.net:443/secrets/db/versions?api-version=1&$skiptoken=0"
)

// pageBefore is a hook that serves a page with these items and a nextLink.
func pageBefore(link, items string) sim.Hook {
	return sim.Answer(http.StatusOK, fmt.Sprintf(`{"value": [%s], "nextLink": %q}`, items, link))
}

func TestEveryPageIsRead(t *testing.T) {
	play(t, func(s *scene) {
		for i := range 80 {
			s.vault.SetWith("db", sim.VersionSpec{Disabled: i%3 == 0, Age: time.Duration(i%5) * time.Hour})
		}
		s.vault.SetWith("db", sim.VersionSpec{NotBefore: time.Now().Add(time.Hour)})
		s.inject(sim.OpListVersions, pageBefore(secondPage, ""))
		var want []remote.Version
		for _, v := range s.vault.Versions("db") {
			want = append(want, remote.Version{ID: v.ID, Created: v.Created, Updated: v.Updated, NotBefore: v.NotBefore, Enabled: !v.Disabled})
		}
		byID := func(versions []remote.Version) []remote.Version {
			return slices.SortedFunc(slices.Values(versions), func(a, b remote.Version) int { return strings.Compare(a.ID, b.ID) })
		}
		equal(s, byID(must(s.list("kv-prod/db"))), byID(want))
	})
}

func TestOddVersions(t *testing.T) {
	play(t, func(s *scene) {
		s.inject(sim.OpListVersions, pageBefore("", `
			{"id": "https://KV-prod.vault.azure.net:443/secrets/DB/AB"},
			{"id": "https://kv-prod.vault.azure.net/secrets/db/cd", "attributes": {"nbf": 0}},
			{"id": "https://kv-prod.vault.azure.net/secrets/db/ef", "attributes": {"nbf": 999999999999}}`))
		equal(s, must(s.list("kv-prod/db")), []remote.Version{
			{ID: "ab", Enabled: true},
			{ID: "cd", Enabled: true},
			{ID: "ef", Enabled: true, NotBefore: time.Date(9999, time.January, 1, 0, 0, 0, 0, time.UTC)},
		})
	})
}

func TestAMissingSecretHasNoVersions(t *testing.T) {
	for name, notFound := range map[string]bool{"404": true, "an empty list": false} {
		playAs(t, name, func(s *scene) {
			s.vault.Configure(func(c *sim.VaultSettings) { c.NotFound = notFound })
			equal(s, must(s.list("kv-prod/absent")), nil)
		})
	}
}

func TestAListingIsWholeOrFails(t *testing.T) {
	tests := []struct {
		name       string
		hook       sim.Hook
		kind       remote.FailureKind
		cause      string
		retryAfter time.Duration
	}{
		{"401", sim.Answer(401, "planted"), remote.Denied, "HTTP 401", 0},
		{"403", sim.Answer(403, `{"error": {"code": "Forbidden", "message": "planted"}}`), remote.Forbidden, "HTTP 403 Forbidden", 0},
		{"403 for a role", sim.Status(403), remote.Forbidden, "HTTP 403 ForbiddenByRbac", 0},
		{
			"403 of a firewall", sim.Answer(403, `{"error": {"code": "Forbidden", "innererror": {"code": "ForbiddenByFirewall"}}}`),
			remote.Forbidden, "HTTP 403 ForbiddenByFirewall", 0,
		},
		{"429", sim.Status(429), remote.Throttled, "HTTP 429 Throttled", 0},
		{"429 with seconds", sim.Answer(429, "", "Retry-After", "7"), remote.Throttled, "HTTP 429", 7 * time.Second},
		{"429 with a word", sim.Answer(429, "", "Retry-After", "soon"), remote.Throttled, "HTTP 429", 0},
		{"500", sim.Answer(500, "planted"), remote.Unclear, "HTTP 500", 0},
		{"503", sim.Status(503), remote.Unclear, "HTTP 503", 0},
		{"a redirect", sim.Answer(307, "", "Location", "http://kv-prod.vault.azure.net/planted"), remote.Unclear, "HTTP 307", 0},
		{"a lost reply", sim.LoseReply, remote.Unclear, sim.ErrReplyLost.Error(), 0},
		{"no reply", sim.NeverAnswer, remote.Unclear, "no answer in time", 0},
		{"no JSON", sim.Answer(200, "planted"), remote.Unclear, unreadable, 0},
		{"no body", sim.Answer(200, ""), remote.Unclear, unreadable, 0},
		{"no list", sim.Answer(200, "{}"), remote.Unclear, unreadable, 0},
		{"no id", pageBefore("", "{}"), remote.Unclear, unreadable, 0},
		{"a null item", pageBefore("", "null"), remote.Unclear, unreadable, 0},
	}
	for _, op := range []sim.Op{sim.OpListVersions, sim.OpListMoreVersions} {
		for _, tt := range tests {
			playAs(t, fmt.Sprint(op, "/", tt.name), func(s *scene) {
				heal := s.inject(op, tt.hook)
				healFirst := s.inject(sim.OpListVersions, pageBefore(secondPage, `{"id": "a"}`))
				equal(s, s.fails(tt.kind, tt.cause).RetryAfter, tt.retryAfter)
				equal(s, len(s.world.Calls(op)), 1)
				heal()
				healFirst()
				s.lists()
			})
		}
	}
}

func TestA404OnALaterPageIsNoAnswer(t *testing.T) {
	play(t, func(s *scene) {
		s.inject(sim.OpListVersions, pageBefore(secondPage, `{"id": "a"}`))
		s.inject(sim.OpListMoreVersions, sim.Status(http.StatusNotFound))
		s.fails(remote.Unclear, "HTTP 404")
	})
}

func TestNextLinks(t *testing.T) {
	for link, cause := range map[string]string{
		"https://kv-other.vault.azure.net/secrets/db/versions":     "another host",
		"https://kv-prod.vault.azure.net.test/secrets/db/versions": "another host",
		"http://kv-prod.vault.azure.net/secrets/db/versions":       unreadable,
		"https://kv-prod.vault.azure.net/secrets/db/versions":      "does not end",
	} {
		// Any call to these other addresses would be a violation.
		playAs(t, link, func(s *scene) {
			s.inject(sim.OpListVersions, pageBefore(link, ""))
			s.fails(remote.Unclear, cause)
		})
	}
}

func TestABadChallengeIsForgotten(t *testing.T) {
	const resource = `, resource="https://vault.azure.net"`
	tests := []struct {
		name, challenge string
		kind            remote.FailureKind
		cause           string
	}{
		{"no tenant", `Bearer authorization="https://login.microsoftonline.com"` + resource, remote.Unclear, unreadable},
		{"a proxy's", `Basic realm="planted"`, remote.Unclear, unreadable},
		{"another resource", `Bearer authorization="https://login.microsoftonline.com/x", resource="https://management.azure.com"`, remote.Unclear, unreadable},
		{"another tenant", `Bearer authorization="https://login.microsoftonline.com/other"` + resource, remote.Denied, `the tenant "other"`},
	}
	for _, tt := range tests {
		playAs(t, tt.name, func(s *scene) {
			heal := s.inject(sim.OpChallenge, sim.Answer(http.StatusUnauthorized, "", "WWW-Authenticate", tt.challenge))
			s.fails(tt.kind, tt.cause)
			equal(s, len(s.world.Calls(sim.OpIssueToken)), 0)
			heal()
			s.lists()
		})
	}
}

func TestARefusalCostsOneCall(t *testing.T) {
	play(t, func(s *scene) {
		s.lists()
		calls := func() int { return len(s.world.Calls()) - len(s.world.Calls(sim.OpListMoreVersions)) }
		before := calls()
		s.vault.Configure(func(c *sim.VaultSettings) { c.Forbidden = true })
		for range 3 {
			s.fails(remote.Forbidden, "HTTP 403")
		}
		s.vault.Configure(func(c *sim.VaultSettings) { c.Forbidden = false })
		s.lists()
		equal(s, calls()-before, 4)
	})
}

func TestConcurrentListingsOfOneVault(t *testing.T) {
	play(t, func(s *scene) {
		s.client = must(keyvault.New(s.options))
		var listings sync.WaitGroup
		for range 20 {
			listings.Go(func() {
				versions, err := s.list("kv-prod/db")
				equal(s, err, nil)
				equal(s, len(versions), 1)
			})
		}
		listings.Wait()
	})
}

func TestATokenServesUntilItExpires(t *testing.T) {
	play(t, func(s *scene) {
		s.lists()
		s.lists()
		equal(s, len(s.world.Calls(sim.OpIssueToken)), 1)
		time.Sleep(2 * time.Hour)
		s.lists()
		equal(s, len(s.world.Calls(sim.OpIssueToken)), 2)
		equal(s, len(s.world.Calls(sim.OpChallenge)), 1)
	})
}

func TestOtherClouds(t *testing.T) {
	const publicLogin, publicDomain = "login.microsoftonline.com", "vault.azure.net"
	for _, tt := range []struct{ cloud, login, domain string }{
		{"usgovernment", "login.microsoftonline.us", "vault.usgovcloudapi.net"},
		{"china", "login.chinacloudapi.cn", "vault.azure.cn"},
	} {
		playAs(t, tt.cloud, func(s *scene) {
			// The stand-ins know only the public cloud, so names are translated both ways.
			there, back := strings.NewReplacer(tt.login, publicLogin, tt.domain, publicDomain), strings.NewReplacer(publicLogin, tt.login, publicDomain, tt.domain)
			translate := func(r *strings.Replacer, body io.Reader) io.ReadCloser {
				return io.NopCloser(strings.NewReader(r.Replace(string(must(io.ReadAll(body))))))
			}
			hosts := map[string]bool{}
			s.options.Cloud = tt.cloud
			s.options.Transport = transport(func(req *http.Request) (*http.Response, error) {
				hosts[req.URL.Hostname()] = true
				if strings.HasSuffix(req.URL.Hostname(), tt.domain) {
					// These clouds refuse a new version for some time after the SDK has moved to it.
					equal(s, req.URL.Query().Get("api-version"), "7.4")
				}
				req = req.Clone(req.Context())
				req.URL.Host = there.Replace(req.URL.Host)
				if req.Body != nil {
					req.Body = translate(there, req.Body)
				}
				res := must(s.world.RoundTrip(req))
				res.Header.Set("WWW-Authenticate", back.Replace(res.Header.Get("WWW-Authenticate")))
				res.Body = translate(back, res.Body)
				return res, nil
			})
			s.lists()
			equal(s, slices.Sorted(maps.Keys(hosts)), []string{"kv-prod." + tt.domain, tt.login})
		})
	}
}

func TestNew(t *testing.T) {
	play(t, func(s *scene) {
		must(keyvault.New(s.options))
		equal(s, len(s.world.Calls()), 0)
		s.options.Cloud = "germany"
		s.failsToStart(`unknown Azure cloud "germany"`)
	})
}
