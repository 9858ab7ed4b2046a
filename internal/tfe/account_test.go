package tfe_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/wobump/wobump/internal/remote"
	"github.com/wobump/wobump/internal/sim"
)

func TestTokenExpiry(t *testing.T) {
	expiry := time.Date(2031, 5, 6, 7, 8, 9, 0, time.UTC)
	for _, tt := range []struct {
		name    string
		prepare func(*scene)
		want    time.Time
	}{
		{"the server tells", func(*scene) {}, expiry},
		{"it never expires", func(s *scene) { s.world.ExpireTerraformToken(time.Time{}) }, time.Time{}},
		{"there is no link", func(s *scene) { s.world.SetTokenLink(sim.TokenLinkMissing) }, time.Time{}},
		{"the link is refused", func(s *scene) { s.world.SetTokenLink(sim.TokenLinkRefused) }, time.Time{}},
		{"the account is refused", func(s *scene) { s.inject(sim.OpReadAccount, sim.Status(http.StatusNotFound)) }, time.Time{}},
	} {
		playAs(t, tt.name, func(s *scene) {
			s.world.ExpireTerraformToken(expiry)
			tt.prepare(s)
			equal(s, must(s.client.Token(s.Context())).ExpiresAt, tt.want)
			must(s.client.Self(s.Context()))
			equal(s, len(s.world.Calls(sim.OpReadAccount)), 1)
		})
	}
	playAs(t, "an outage is no answer", func(s *scene) {
		s.inject(sim.OpReadToken, sim.Status(http.StatusBadGateway))
		s.fails(errOf(s.client.Token(s.Context())), remote.Unclear)
	})
}

func TestTheTokensLinkIsFollowedOnlyWithinTheAPI(t *testing.T) {
	const own = "/api/v2/authentication-tokens/at-1"
	host := strings.TrimPrefix(sim.TerraformAddress, "https://")
	for link, want := range map[string]string{
		own:                                  own,
		sim.TerraformAddress + own + "?a=b":  own,
		"/api/v2/https://elsewhere.test/":    "/api/v2/https:/elsewhere.test",
		"https://elsewhere.test" + own:       "",
		"//elsewhere.test" + own:             "",
		"http://" + host + own:               "",
		sim.TerraformAddress + ":8443" + own: "",
		"/app/settings":                      "",
		"/api/v2/../../app/settings":         "",
		"/api/v2/%2e%2e/%2e%2e/app/settings": "",
		"%":                                  "",
	} {
		playAs(t, link, func(s *scene) {
			var followed string
			s.intercept(func(req *http.Request) (*http.Response, error) {
				if req.URL.Path != "/api/v2/account/details" {
					followed = strings.TrimPrefix(req.URL.String(), sim.TerraformAddress)
				}
				return response(http.StatusOK, strings.NewReader(fmt.Sprintf(`{"data": {"links": {"auth-token": %q}}}`, link)), nil), nil
			})
			must(s.client.Token(s.Context()))
			equal(s, followed, want)
		})
	}
}
