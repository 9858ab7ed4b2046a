package sim_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/Azure/azure-sdk-for-go/sdk/azidentity"
	"github.com/Azure/azure-sdk-for-go/sdk/security/keyvault/azsecrets"

	"github.com/wobump/wobump/internal/sim"
)

func (s *scene) providerSecrets() *azsecrets.Client {
	env, options := s.world.ProviderEnv(), &azidentity.ClientSecretCredentialOptions{ClientOptions: s.azureOptions()}
	return s.secrets(must(azidentity.NewClientSecretCredential(sim.TenantID, env["ARM_CLIENT_ID"], env["ARM_CLIENT_SECRET"], options)))
}

func expiring(at time.Time) azsecrets.UpdateSecretPropertiesParameters {
	return azsecrets.UpdateSecretPropertiesParameters{SecretAttributes: &azsecrets.SecretAttributes{Expires: &at}}
}

func TestUpdateChangesOnlyWhatIsSentOfOneVersion(t *testing.T) {
	play(t, func(t *testing.T, s *scene) {
		client, now := s.providerSecrets(), time.Now()
		dated := sim.VersionSpec{NotBefore: now, Expires: now.Add(time.Hour)}
		older, newer := s.vault.SetWith("dated", dated), s.vault.SetWith("dated", dated)

		reply := must(client.UpdateSecretProperties(t.Context(), "dated", newer.ID, expiring(now.Add(2*time.Hour)), nil))
		equal(t, "the reply's value", reply.Value, nil)
		must(client.UpdateSecretProperties(t.Context(), "dated", older.ID, expiring(now.Add(3*time.Hour)), nil))

		var dates [][2]time.Duration
		for _, v := range s.vault.Versions("dated") {
			dates = append(dates, [2]time.Duration{v.NotBefore.Sub(now), v.Expires.Sub(now)})
		}
		equal(t, "the dates", dates, [][2]time.Duration{{0, 3 * time.Hour}, {0, 2 * time.Hour}})

		_, err := client.UpdateSecretProperties(t.Context(), "dated", "0123", expiring(now), nil)
		equal(t, "an unknown version", azureStatus(err), http.StatusNotFound)
		equal(t, "violations", s.world.Violations(), nil)
	})
}

func TestServerMayNotUpdateASecret(t *testing.T) {
	play(t, func(t *testing.T, s *scene) {
		client, version := s.secrets(s.credential(sim.ClientSecret)), s.vault.Versions("db-password")[0]
		_, err := client.UpdateSecretProperties(t.Context(), "db-password", version.ID, expiring(time.Now()), nil)
		equal(t, "status", azureStatus(err), http.StatusForbidden)
		equal(t, "violations", len(s.world.Violations()), 1)
		equal(t, "expiry", s.vault.Versions("db-password")[0].Expires, time.Time{})
	})
}
