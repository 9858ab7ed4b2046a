package tfe_test

import (
	"errors"
	"io"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/wobump/wobump/internal/auth"
	"github.com/wobump/wobump/internal/remote"
	"github.com/wobump/wobump/internal/sim"
	"github.com/wobump/wobump/internal/tfe"
)

// A scene is a client and the stand-in that it calls, with one workspace.
type scene struct {
	*testing.T
	world  *sim.World
	ws     *sim.Workspace
	client *tfe.Client
}

// play runs a test on a clock of its own, and fails it if the client misbehaves.
func play(t *testing.T, test func(*scene)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		s := &scene{T: t, world: sim.New(sim.Options{})}
		s.ws = s.world.AddWorkspace(sim.WorkspaceSpec{
			Name:      "db-prod",
			Variables: []sim.Variable{{Key: "db_version", Value: "2"}},
			Resources: []sim.Resource{{Address: "postgresql_role.app", Variable: "db_version", Version: 1, Unknown: "etag"}},
		})
		s.connect(func(*tfe.Options) {})
		test(s)
		equal(s, s.world.Violations(), nil)
	})
}

func playAs(t *testing.T, name string, test func(*scene)) {
	t.Helper()
	t.Run(name, func(t *testing.T) { play(t, test) })
}

// connect replaces the client.
func (s *scene) connect(edit func(*tfe.Options)) {
	options := tfe.Options{
		Address: sim.TerraformAddress, Organization: sim.Organization, Token: auth.FromEnv("TFE_TOKEN", sim.TerraformToken),
		RateLimit: 28, Transport: s.world, UserAgent: "wobump/test",
	}
	edit(&options)
	s.client = must(tfe.New(options))
}

// intercept puts a function between the client and the stand-in.
func (s *scene) intercept(f transport) { s.connect(func(o *tfe.Options) { o.Transport = f }) }

type transport func(*http.Request) (*http.Response, error)

func (f transport) RoundTrip(req *http.Request) (*http.Response, error) { return f(req) }

func (s *scene) inject(op sim.Op, hook sim.Hook) { s.world.Inject(sim.Fault{Op: op, Hook: hook}) }

func response(status int, body io.Reader, header http.Header) *http.Response {
	return &http.Response{StatusCode: status, Header: header, Body: io.NopCloser(body)}
}

func (s *scene) createRun() string {
	return must(s.client.CreateRun(s.Context(), s.ws.ID(), remote.RunRequest{Message: "marker"})).ID
}

// settled returns a run once it has gone as far as it goes by itself.
func (s *scene) settled(id string) remote.Run {
	time.Sleep(time.Minute)
	return must(s.client.Run(s.Context(), id))
}

// fails checks that err is a failure of that kind and holds nothing secret.
func (s *scene) fails(err error, kind remote.FailureKind) remote.Failure {
	s.Helper()
	f, ok := errors.AsType[*remote.Failure](err)
	if !ok || f.Kind != kind {
		s.Fatalf("got %#v, want a failure of kind %d", err, kind)
	}
	if text := err.Error(); strings.Contains(text, "planted") || strings.Contains(text, "://") {
		s.Errorf("the failure holds a secret or a link: %s", text)
	}
	return *f
}

func equal[T any](t testing.TB, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.IgnoreUnexported(remote.Variable{})); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func errOf[T any](_ T, err error) error { return err }
