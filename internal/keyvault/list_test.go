package keyvault_test

import (
	"errors"
	"fmt"
	"maps"
	"net/http"
	"testing"
	"time"

	"github.com/wobump/wobump/internal/keyvault"
	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/remote"
	"github.com/wobump/wobump/internal/sim"
)

// secrets reads the list of kv-prod to its end.
func (s *scene) secrets() (all remote.VaultPage, failure *remote.Failure) {
	all = remote.VaultPage{}
	for page, err := range must(keyvault.New(s.options)).Secrets(s.Context(), "kv-prod") {
		maps.Copy(all, page)
		failure, _ = errors.AsType[*remote.Failure](err)
	}
	return all, failure
}

func TestAVaultsListHasEachCurrentVersion(t *testing.T) {
	play(t, func(s *scene) {
		want, now := remote.VaultPage{}, time.Now()
		for i := range 80 {
			s.vault.SetWith(fmt.Sprint("Key-", i), sim.VersionSpec{Age: 2 * time.Hour})
			v := s.vault.SetWith(fmt.Sprint("Key-", i), sim.VersionSpec{Age: time.Hour, Disabled: i%2 == 0, NotBefore: now})
			s.vault.SetExpiry(v, now.Add(time.Hour))
			want[ref.Secret(fmt.Sprint("kv-prod/key-", i))] = remote.Version{
				Created: v.Created, Updated: now, NotBefore: now, Expires: now.Add(time.Hour), Enabled: !v.Disabled,
			}
		}
		s.vault.Delete("db")
		got, failure := s.secrets()
		equal(s, failure, nil)
		equal(s, got, want)
	})
}

func TestAVaultsListIsReadOnlyAsFarAsItIsWanted(t *testing.T) {
	play(t, func(s *scene) {
		s.inject(sim.OpListSecrets, pageBefore("https://kv-prod.vault.azure.net/secrets", ""))
		for range must(keyvault.New(s.options)).Secrets(s.Context(), "kv-prod") {
			break
		}
		equal(s, len(s.world.Calls(sim.OpListSecrets)), 1)
	})
}

func TestAVaultsListEndsWithItsFailure(t *testing.T) {
	for cause, hook := range map[string]sim.Hook{
		"HTTP 404 SecretNotFound":            sim.Status(http.StatusNotFound),
		"no answer in time":                  sim.NeverAnswer,
		unreadable:                           pageBefore("", "null"),
		"the list continues on another host": pageBefore("https://kv-other.vault.azure.net/secrets", ""),
	} {
		playAs(t, cause, func(s *scene) {
			s.inject(sim.OpListSecrets, hook)
			_, failure := s.secrets()
			equal(s, failure, &remote.Failure{Cause: cause})
		})
	}
}

func TestARoleOnEachSecretDoesNotCoverTheVaultsList(t *testing.T) {
	play(t, func(s *scene) {
		s.vault.Configure(func(c *sim.VaultSettings) { c.RoleBySecret = true })
		_, failure := s.secrets()
		equal(s, failure, &remote.Failure{Kind: remote.Forbidden, Cause: "HTTP 403 ForbiddenByRbac"})
		s.lists()
	})
}
