package tfe_test

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/wobump/wobump/internal/auth"
	"github.com/wobump/wobump/internal/remote"
	"github.com/wobump/wobump/internal/sim"
	"github.com/wobump/wobump/internal/tfe"
)

// calls has each method of the client that reports every refusal, by the request that it makes.
var calls = map[sim.Op]func(*scene) error{
	sim.OpReadWorkspace: func(s *scene) error { return errOf(s.client.Workspace(s.Context(), "db-prod")) },
	sim.OpListVariables: func(s *scene) error { return errOf(s.client.Variables(s.Context(), s.ws.ID())) },
	sim.OpUpdateVariable: func(s *scene) error {
		return s.client.SetValue(s.Context(), s.ws.ID(), remote.Variable{ID: "var-1", Value: "planted-value"})
	},
	sim.OpCreateRun: func(s *scene) error { return errOf(s.client.CreateRun(s.Context(), s.ws.ID(), remote.RunRequest{})) },
	sim.OpReadRun:   func(s *scene) error { return errOf(s.client.Run(s.Context(), "run-1")) },
	sim.OpListRuns: func(s *scene) error {
		_, _, err := s.client.Runs(s.Context(), s.ws.ID(), 1)
		return err
	},
	sim.OpApplyRun:   func(s *scene) error { return s.client.Apply(s.Context(), "run-1", "") },
	sim.OpDiscardRun: func(s *scene) error { return s.client.Discard(s.Context(), "run-1", "") },
}

func TestEachFailureHasItsKindAndIsSentOnce(t *testing.T) {
	tests := []struct {
		hook  sim.Hook
		kind  remote.FailureKind
		cause string
	}{
		{sim.Answer(400, "planted"), remote.Refused, "HTTP 400"},
		{sim.Status(401), remote.Denied, "HTTP 401"},
		{sim.Status(403), remote.Forbidden, "HTTP 403"},
		{sim.Status(404), remote.Forbidden, "HTTP 404"},
		{sim.Status(408), remote.Unclear, "HTTP 408"},
		{sim.Status(409), remote.Conflict, "HTTP 409"},
		{sim.Answer(413, "planted"), remote.Refused, "HTTP 413"},
		{sim.Answer(422, "planted"), remote.Refused, "HTTP 422"},
		{sim.Status(429), remote.Throttled, "HTTP 429"},
		{sim.Answer(500, "planted"), remote.Unclear, "HTTP 500"},
		{sim.Status(503), remote.Unclear, "HTTP 503"},
		{sim.Answer(307, "", "Location", sim.TerraformAddress+"/planted"), remote.Unclear, "a redirect"},
		{sim.Answer(307, ""), remote.Unclear, "a redirect"},
		{sim.Answer(304, ""), remote.Unclear, "a redirect"},
		{sim.LoseReply, remote.Unclear, sim.ErrReplyLost.Error()},
		{sim.NeverAnswer, remote.Unclear, "no answer in time"},
	}
	for op, call := range calls {
		for _, tt := range tests {
			playAs(t, fmt.Sprint(op, "/", tt.cause), func(s *scene) {
				s.inject(op, tt.hook)
				if f := s.fails(call(s), tt.kind); !strings.Contains(f.Cause, tt.cause) {
					s.Errorf("the cause is %q", f.Cause)
				}
				equal(s, len(s.world.Calls()), 1)
			})
		}
	}
}

func TestAReplyThatSaysNothingIsUnclear(t *testing.T) {
	bodies := []string{``, `planted`, `{}`, `{"data": null}`, `{"data": "planted"}`, `{"data": {"type": "runs"}}`, `{"data": [{"id": "planted`}
	for _, op := range []sim.Op{sim.OpReadWorkspace, sim.OpListVariables, sim.OpCreateRun, sim.OpReadRun, sim.OpListRuns} {
		for _, body := range bodies {
			playAs(t, fmt.Sprint(op, "/", body), func(s *scene) {
				s.inject(op, sim.Answer(http.StatusOK, body))
				s.fails(calls[op](s), remote.Unclear)
			})
		}
	}
}

func TestACallEndsAtItsDeadline(t *testing.T) {
	for op, call := range calls {
		playAs(t, string(op), func(s *scene) {
			s.inject(op, sim.NeverAnswer)
			start := time.Now()
			s.fails(call(s), remote.Unclear)
			equal(s, time.Since(start), 30*time.Second)
		})
	}
}

func TestACanceledCallSaysSo(t *testing.T) {
	play(t, func(s *scene) {
		s.inject(sim.OpReadRun, sim.NeverAnswer)
		ctx, cancel := context.WithCancel(s.Context())
		time.AfterFunc(time.Second, cancel)
		equal(s, s.fails(errOf(s.client.Run(ctx, "run-1")), remote.Unclear).Cause, "reading the run: the call was canceled")
	})
}

func TestNewCallsNothing(t *testing.T) {
	play(t, func(s *scene) { equal(s, len(s.world.Calls()), 0) })
}

func TestNewNeedsAHost(t *testing.T) {
	for _, address := range []string{"", "app.terraform.io", "https://", "https://a b"} {
		if _, err := tfe.New(tfe.Options{Address: address, Transport: sim.New(sim.Options{})}); err == nil {
			t.Errorf("New took the address %q", address)
		}
	}
}

func TestAPathInTheAddressIsIgnored(t *testing.T) {
	play(t, func(s *scene) {
		s.connect(func(o *tfe.Options) { o.Address += "/app/acme/" })
		equal(s, must(s.client.Workspace(s.Context(), "db-prod")).URL, "https://app.terraform.io/app/acme/workspaces/db-prod")
		s.readsTheBump(s.settled(s.createRun()))
	})
}

func TestTheTokenFollowsItsFile(t *testing.T) {
	play(t, func(s *scene) {
		file := filepath.Join(s.TempDir(), "token")
		write := func(token string) { equal(s, os.WriteFile(file, []byte(token+"\n"), 0o600), nil) }
		self := func() (string, error) { return s.client.Self(s.Context()) }
		s.connect(func(o *tfe.Options) { o.Token = auth.FromFile(file) })

		s.fails(errOf(self()), remote.Throttled)
		s.fails(calls[sim.OpCreateRun](s), remote.Throttled)
		equal(s, len(s.world.Calls()), 0)

		write(sim.TerraformToken)
		equal(s, must(self()), sim.ServerUserID)
		equal(s, must(self()), sim.ServerUserID)
		equal(s, len(s.world.Calls(sim.OpReadAccount)), 1)

		s.world.SetTerraformToken("planted-second")
		s.fails(calls[sim.OpReadWorkspace](s), remote.Denied)
		write("planted-second")
		equal(s, calls[sim.OpReadWorkspace](s), nil)
		equal(s, must(self()), sim.ServerUserID)
		equal(s, len(s.world.Calls(sim.OpReadAccount)), 2)
	})
}

func TestSelf(t *testing.T) {
	playAs(t, "the server does not say", func(s *scene) {
		s.inject(sim.OpReadAccount, sim.Status(http.StatusNotFound))
		equal(s, must(s.client.Self(s.Context())), "")
	})
	playAs(t, "an outage is not remembered", func(s *scene) {
		s.world.Inject(sim.Fault{Times: 1, Hook: sim.Status(http.StatusBadGateway)})
		s.fails(errOf(s.client.Self(s.Context())), remote.Unclear)
		equal(s, must(s.client.Self(s.Context())), sim.ServerUserID)
	})
}
