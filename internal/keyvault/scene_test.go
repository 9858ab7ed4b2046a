package keyvault_test

import (
	"errors"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/google/go-cmp/cmp"

	"github.com/wobump/wobump/internal/keyvault"
	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/remote"
	"github.com/wobump/wobump/internal/sim"
)

// A scene is a client and the stand-ins that it calls, with one version of kv-prod/db.
type scene struct {
	*testing.T
	world   *sim.World
	vault   *sim.Vault
	version sim.Version

	// The client is made from env and options when it is first used.
	env     map[string]string
	options keyvault.Options
	client  *keyvault.Client
}

// play runs a test on a clock of its own, and fails it if the client misbehaves.
func play(t *testing.T, test func(*scene)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		s := &scene{T: t, world: sim.New(sim.Options{})}
		s.vault, s.env = s.world.Vault("kv-prod"), s.world.Env()
		s.version = s.vault.Set("db")
		s.options = keyvault.Options{Cloud: "public", Credential: "environment", Transport: s.world, Getenv: func(name string) string { return s.env[name] }}
		test(s)
		equal(s, s.world.Violations(), nil)
	})
}

func playAs(t *testing.T, name string, test func(*scene)) {
	t.Helper()
	t.Run(name, func(t *testing.T) { play(t, test) })
}

func (s *scene) list(id ref.Secret) ([]remote.Version, error) {
	if s.client == nil {
		s.client = must(keyvault.New(s.options))
	}
	return s.client.Versions(s.Context(), id)
}

// lists checks that kv-prod/db is listed as it is.
func (s *scene) lists() {
	s.Helper()
	got, err := s.list("kv-prod/db")
	if err != nil {
		s.Fatal(err)
	}
	equal(s, got, []remote.Version{{ID: s.version.ID, Created: s.version.Created, Updated: s.version.Updated, Enabled: true}})
}

// fails checks that listing kv-prod/db gives only a failure of that kind, which holds nothing secret.
func (s *scene) fails(kind remote.FailureKind, cause string) remote.Failure {
	s.Helper()
	got, err := s.list("kv-prod/db")
	f, ok := errors.AsType[*remote.Failure](err)
	if got != nil || !ok || f.Kind != kind || !strings.Contains(f.Cause, cause) {
		s.Fatalf("got %v and %#v, want a failure of kind %d about %q", got, err, kind, cause)
	}
	if strings.Contains(err.Error(), "planted") {
		s.Errorf("the failure holds a secret: %v", err)
	}
	return *f
}

func (s *scene) inject(op sim.Op, hook sim.Hook) (heal func()) {
	return s.world.Inject(sim.Fault{Op: op, Hook: hook})
}

type transport func(*http.Request) (*http.Response, error)

func (f transport) RoundTrip(req *http.Request) (*http.Response, error) { return f(req) }

func equal[T any](t testing.TB, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
