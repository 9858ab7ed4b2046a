//go:build full

package lab

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/wobump/wobump/api"
	"github.com/wobump/wobump/internal/sim"
)

// changePassword is change for a plain setup, whose password is a variable.
func (s *scene) changePassword() sim.Version {
	s.t.Helper()
	version := s.ChangeSecret(role)
	s.ws.SetVariable(sim.Variable{Key: "password", Value: version.Value, Sensitive: true})
	must(s.t, s.server.Announce(s.t.Context(), version))
	return version
}

// client runs the command line against the server, and returns its standard output.
func (s *scene) client(status int, args ...string) string {
	s.t.Helper()
	return s.command(status, append(args, "--server", s.server.URL)...)
}

// slowToRetry binds the role, and makes no ordinary retry while a test runs.
const slowToRetry = `bindings:
  - {secret: kv-prod/db-password, workspace: db-prod, variable: db_password_version, resources: [postgresql_role.app], retry_delay: 1h}`

func TestTargetedRunLandsWhereAnotherProviderLogsInWithThePassword(t *testing.T) {
	t.Parallel()
	for targeted, onError := range map[string]func(*scene){
		"on_drift": func(*scene) {},
		"never": func(s *scene) {
			s.await("the advice", func() bool {
				rotations, err := s.server.Rotations(s.t.Context(), role)
				return err == nil && len(rotations) > 0 && strings.Contains(rotations[0].Message, "wobump retry "+rotations[0].ID+" --targeted")
			})
			s.client(0, "retry", "--targeted", s.newest(role).ID)
		},
	} {
		t.Run(targeted, func(t *testing.T) {
			set := plain(files(t, "logs_in_beside.tf"))
			set.defaults, set.bindings = "targeted: "+targeted, slowToRetry
			s := play(t, set)

			version := s.changePassword()
			onError(s)
			s.wantApplied(role)
			s.wantPassword("app", version)
			runs := s.wantRuns(sim.RunErrored, sim.RunApplied)
			s.wantMessage(runs[0].Log, "password authentication failed")
			equal(t, "the targets", [][]string{runs[0].Targets, runs[1].Targets}, [][]string{nil, {role.Address}})
		})
	}
}

func TestAdviceWorksWhereTheRolesOwnProviderLogsInWithThePassword(t *testing.T) {
	t.Parallel()
	for advice, follow := range map[string]func(*scene, sim.Version){
		"another login": func(s *scene, _ sim.Version) { s.ws.DeleteVariable("as_app") },
		"by hand":       func(s *scene, version sim.Version) { s.sql("ALTER ROLE app PASSWORD '" + version.Value + "'") },
	} {
		t.Run(advice, func(t *testing.T) {
			set := plain(map[string]string{"role.tf": read(t, "testdata/logs_in_itself.tf")})
			set.defaults = "targeted: on_drift, retries: 1"
			s := play(t, set)
			s.ws.SetVariable(sim.Variable{Key: "as_app", Value: "true"})

			version := s.changePassword()
			failed := s.wantOutcome(role, api.StateFailed, "run_errored")
			s.wantMessage(failed.Message, advice)
			targeted := s.wantRuns(sim.RunErrored, sim.RunErrored)[1]
			equal(t, "the targets", targeted.Targets, []string{role.Address})
			s.wantMessage(targeted.Log, "password authentication failed")

			follow(s, version)
			must(t, s.server.Retry(t.Context(), failed.ID, api.RetryRequest{}))
			s.wantApplied(role)
			s.wantPassword("app", version)
		})
	}
}

func TestSecretThatAnErrorQuotesGoesNoFurther(t *testing.T) {
	t.Parallel()
	for stage, console := range map[string]bool{"plan": false, "apply": true} {
		t.Run(fmt.Sprintf("%s, console %t", stage, console), func(t *testing.T) {
			var hook receiver
			set := plain(files(t, "quotes_secret.tf"))
			set.workspace.ConsoleLogs, set.bindings = console, slowToRetry
			set.provision = func(s *scene) {
				s.apply()
				hook.subscribe(s)
			}
			s := play(t, set)
			s.ws.SetVariable(sim.Variable{Key: "fails_in", Value: stage})
			served := s.tap(sim.OpReadLog)

			version := s.changePassword()
			s.await("a notification", func() bool { return hook.text() != "" })
			equal(t, "whether the log that was served holds the secret", strings.Contains(served.text(), version.Value), true)

			rotation, notices := s.newest(role), hook.notices(t)
			where := "errored during the " + stage + ": at postgresql_role.app in role.tf line 1."
			s.wantMessage(rotation.Message, where)
			equal(t, "the notices", notices, []notice{{"rotation.errored", rotation.Message}})

			evidence := s.gather()
			evidence["notifications"] = []byte(hook.text())
			evidence["wobump show"] = []byte(s.client(0, "show", rotation.ID))
			evidence["wobump status"] = []byte(s.client(1, "status"))
			evidence["wobump audit"] = []byte(s.client(0, "audit"))
			s.wantMessage(string(evidence["wobump show"]), where)
			log := rotation.Workspace + "/" + s.ws.Runs()[0].ID + "." + stage + ".log"
			equal(t, "the places that hold the secret", evidence.Holding(version.Value), []string{log})
			delete(evidence, log)
			s.wantUnwritten(evidence, "unsupported sslmode")
		})
	}
}

// A transcript gathers the bodies of requests or replies.
type transcript struct {
	mu     sync.Mutex
	bodies []byte
}

func (t *transcript) add(body []byte) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.bodies = append(t.bodies, body...)
}

func (t *transcript) text() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return string(t.bodies)
}

// tap records what the stand-ins answer to an operation.
func (s *scene) tap(op sim.Op) *transcript {
	var replies transcript
	s.World.Inject(sim.Fault{Op: op, Hook: func(_ context.Context, act func() sim.Reply) (sim.Reply, error) {
		reply := act()
		replies.add(reply.Body)
		return reply, nil
	}})
	return &replies
}

// A receiver is a webhook channel.
type receiver struct{ transcript }

type notice struct{ Kind, Message string }

// subscribe makes it the channel of a server that is yet to start.
func (r *receiver) subscribe(s *scene) {
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, req *http.Request) {
		if body, err := io.ReadAll(req.Body); err == nil {
			r.add(body)
		}
	}))
	s.t.Cleanup(server.Close)
	s.Env = append(s.Env, "HOOK_URL="+server.URL, "HOOK_SECRET="+rand.Text()+rand.Text())
	s.configure("terraform:\n", "notifications: [{type: webhook, url: {env: HOOK_URL}, secret: {env: HOOK_SECRET}}]\nterraform:\n")
}

// notices returns those of the only notification.
func (r *receiver) notices(t *testing.T) []notice {
	t.Helper()
	var notification struct{ Data struct{ Notices []notice } }
	must(t, json.Unmarshal([]byte(r.text()), &notification))
	return notification.Data.Notices
}
