package test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/wobump/wobump/api"
	"github.com/wobump/wobump/test/built"
)

func TestDemoPasses(t *testing.T) {
	t.Parallel()
	// Each of these would stop the server, if it inherited them.
	env := []string{"WOBUMP_LISTEN=nonsense", "TFE_ADDRESS=nonsense", "TFE_ORGANIZATION=other"}
	demo := spawnSandbox(t, env, "demo", "--server", built.Binary(t, "server"))

	wantExit(t, demo, 0, "stand-ins", "A binding says", "changed 0 variables and started 0 runs", "postgresql_role.orders got version",
		"held (unrelated_changes)", "azurerm_network_security_rule.admin", "failed (no_effect)",
		"blocked (wrong_secret)", "kv-shop/prod-billing-password", "Every step passed its checks.")
	for text, what := range map[string]string{"planted-": "a secret's value", "\x1b": "colour outside a terminal"} {
		if strings.Contains(demo.Log(), text) {
			t.Errorf("the demo prints %s", what)
		}
	}
}

func TestDemoFailsWithAServerThatDoesNotDoTheWork(t *testing.T) {
	t.Parallel()
	// reconfigured runs the real server with another apply setting.
	reconfigured := func(apply string) string {
		return fmt.Sprintf(`sed 's/apply: guarded/apply: %s/' "$2" >"$2.edited" && exec '%s' --config "$2.edited"`, apply, built.Binary(t, "server"))
	}
	for name, tc := range map[string]struct {
		script string
		want   []string
	}{
		"it does not start": {
			script: "echo out of order; exit 3",
			want:   []string{"exit status 3", "out of order"},
		},
		"it only claims success": {
			script: fmt.Sprintf(`echo '{"msg":"started","listen":"%s"}'; exec sleep 60`, startAlwaysAppliedAPI(t)),
			want:   []string{"step 2", `the counter is "1", and should be "2"`, "the number of runs is 0, and should be 1"},
		},
		"it applies nothing": {
			script: reconfigured("manual"),
			want:   []string{"step 2", `the run's status is "planned", and should be "applied"`, `"msg":"run.`},
		},
		"it applies drift": {
			script: reconfigured("always"),
			want:   []string{"step 3", `the run's status is "applied", and should be "planned"`, `"msg":"run.confirmed"`},
		},
	} {
		t.Run(name, func(t *testing.T) {
			server := filepath.Join(t.TempDir(), "server")
			must(t, os.WriteFile(server, []byte("#!/bin/sh\n"+tc.script+"\n"), 0o700))
			t.Parallel()
			wantExit(t, spawnSandbox(t, nil, "demo", "--server", server), 1, tc.want...)
		})
	}
}

// startAlwaysAppliedAPI returns the address of an API that takes every event and calls every rotation applied.
func startAlwaysAppliedAPI(t *testing.T) string {
	t.Helper()
	adopted := api.Binding{Status: api.StatusAdopted, WorkspaceID: "ws-1"}
	body, err := json.Marshal(struct {
		Bindings  []api.Binding  `json:"bindings"`
		Rotations []api.Rotation `json:"rotations"`
	}{[]api.Binding{adopted, adopted, adopted, adopted}, []api.Rotation{{State: api.StateApplied}}})
	must(t, err)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		_, _ = w.Write(body) // The demo reports a reply that it did not get.
	}))
	t.Cleanup(server.Close)
	return server.Listener.Addr().String()
}

func TestInterruptedDemoFailsAndCleansUp(t *testing.T) {
	t.Parallel()
	demo := spawnSandbox(t, nil, "demo", "--server", built.Binary(t, "server"))
	_, err := demo.AwaitLine(t.Context(), "has a new version")
	must(t, err)

	must(t, demo.Signal(os.Interrupt))
	wantExit(t, demo, 1, "interrupt")
}
