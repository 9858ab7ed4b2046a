package sim_test

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/policy"
	"github.com/Azure/azure-sdk-for-go/sdk/azidentity"

	"github.com/wobump/wobump/internal/sim"
)

func azureStatus(err error) int {
	if failure, ok := errors.AsType[*azcore.ResponseError](err); ok {
		return failure.StatusCode
	}
	return 0
}

func (s *scene) vaultAuthorization() http.Header {
	options := policy.TokenRequestOptions{Scopes: []string{"https://vault.azure.net/.default"}}
	token := must(s.credential(sim.ClientSecret).GetToken(s.t.Context(), options))
	return http.Header{"Authorization": {"Bearer " + token.Token}}
}

func TestVaultChallengesAndEntraChecksCredentials(t *testing.T) {
	play(t, func(t *testing.T, s *scene) {
		must(s.versions(s.secrets(s.credential(sim.ClientSecret)), "DB-Password"))
		equal(t, "challenge", s.world.Calls(sim.OpChallenge)[0].Status, http.StatusUnauthorized)
		equal(t, "subject", s.world.Calls(sim.OpListVersions)[0].Subject, "kv-prod/db-password")

		if _, err := s.versions(s.secrets(s.credential("wrong")), "db-password"); err == nil {
			t.Error("a wrong client secret was taken")
		}
		for assertion, good := range map[string]bool{sim.ClientAssertion: true, "wrong": false} {
			credential := must(azidentity.NewClientAssertionCredential(sim.TenantID, sim.ClientID,
				func(context.Context) (string, error) { return assertion, nil },
				&azidentity.ClientAssertionCredentialOptions{ClientOptions: s.azureOptions()}))
			_, err := s.versions(s.secrets(credential), "db-password")
			equal(t, "taken: "+assertion, err == nil, good)
		}
		equal(t, "violations", s.world.Violations(), nil)
	})
}

func TestAccessTokensExpire(t *testing.T) {
	play(t, func(t *testing.T, s *scene) {
		url, header := s.vault.URL()+"/secrets/db-password/versions?api-version=7.4", s.vaultAuthorization()
		equal(t, "fresh", s.fetch(url, header).Status, http.StatusOK)
		time.Sleep(time.Hour)
		equal(t, "expired", s.fetch(url, header).Status, http.StatusUnauthorized)
	})
}

func TestVersionsAreUnorderedTiedAndPaged(t *testing.T) {
	play(t, func(t *testing.T, s *scene) {
		var written []string
		for range 300 {
			written = append(written, s.vault.Set("busy").ID)
			time.Sleep(400 * time.Millisecond)
		}
		var listed []string
		seconds, sizes := map[int64]bool{}, map[int]bool{}
		pager := s.secrets(s.credential(sim.ClientSecret)).NewListSecretPropertiesVersionsPager("busy", nil)
		for pager.More() {
			page := must(pager.NextPage(t.Context()))
			if page.NextLink != nil && !strings.Contains(*page.NextLink, ".vault.azure.net:443/") {
				t.Errorf("nextLink %s has no port", *page.NextLink)
			}
			sizes[len(page.Value)] = true
			for _, v := range page.Value {
				listed = append(listed, v.ID.Version())
				seconds[v.Attributes.Created.Unix()] = true
			}
		}
		equal(t, "versions", listed, slices.Sorted(slices.Values(written)))
		equal(t, "page sizes", sizes, map[int]bool{0: true, 25: true})
		equal(t, "distinct times", len(seconds), 120)
		equal(t, "listings", len(s.world.Calls(sim.OpListVersions)), 1)
	})
}

func TestVersionsOutOfTheOrdinary(t *testing.T) {
	play(t, func(t *testing.T, s *scene) {
		client, now := s.secrets(s.credential(sim.ClientSecret)), time.Now()
		s.vault.Configure(func(v *sim.VaultSettings) { v.ClockOffset = -30 * time.Second })
		version := s.vault.SetWith("odd", sim.VersionSpec{
			Disabled: true, NotBefore: now.Add(time.Hour), Age: time.Minute, ListedAfter: time.Second,
		})
		equal(t, "listed at once", len(must(s.versions(client, "odd"))), 0)

		time.Sleep(time.Second)
		got := must(s.versions(client, "odd"))[0].Attributes
		equal(t, "enabled", *got.Enabled, false)
		equal(t, "nbf", *got.NotBefore, now.Add(time.Hour))
		equal(t, "created", *got.Created, now.Add(-90*time.Second))
		equal(t, "event time", version.Event().Time, now.Add(-time.Minute))

		s.vault.SetEnabled(version, true)
		equal(t, "enabled", *must(s.versions(client, "odd"))[0].Attributes.Enabled, true)
	})
}

func TestMissingAndForbiddenSecrets(t *testing.T) {
	play(t, func(t *testing.T, s *scene) {
		client := s.secrets(s.credential(sim.ClientSecret))
		before := must(s.versions(client, "db-password"))
		s.vault.Delete("db-password")
		equal(t, "deleted", len(must(s.versions(client, "db-password"))), 0)
		s.vault.Recover("db-password")
		equal(t, "recovered", must(s.versions(client, "db-password")), before)

		equal(t, "unknown", len(must(s.versions(client, "unknown"))), 0)
		s.vault.Configure(func(v *sim.VaultSettings) { v.NotFound = true })
		_, err := s.versions(client, "unknown")
		equal(t, "unknown", azureStatus(err), http.StatusNotFound)

		s.vault.Configure(func(v *sim.VaultSettings) { v.Forbidden = true })
		_, err = s.versions(client, "db-password")
		equal(t, "forbidden", azureStatus(err), http.StatusForbidden)
	})
}
