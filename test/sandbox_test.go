package test

import (
	"net"
	"os"
	"strings"
	"testing"

	"github.com/wobump/wobump/internal/sim/sandbox"
	"github.com/wobump/wobump/test/built"
)

// test/docs follows the manual through the sandbox. These are the paths that no page takes.
func TestSandboxControls(t *testing.T) {
	t.Parallel()
	s := runSandbox(t)
	for _, step := range []struct {
		command string
		status  int
		output  string
	}{
		{"sandbox", 2, "sandbox change VAULT/NAME"},
		{"sandbox help", 0, "sandbox change VAULT/NAME"},
		{"sandbox delete orders", 2, "sandbox change VAULT/NAME"},
		{"sandbox change kv-shop/typo", 1, sandbox.Healthy.Secret()},
		{"sandbox show typo", 1, sandbox.Healthy.Workspace},
		{"sandbox discard orders", 1, "No run waits in orders"},
		{"sandbox discard search", 0, "You have discarded run-"},
		{"sandbox show search", 0, "discarded"},
		{"sandbox show accounts", 0, "sent      version "},
		{"SANDBOX_ROLE=viewer sandbox api v1/caller", 0, `"name": "auditor"`},
		{"SANDBOX_ROLE=root wobump status", 2, "SANDBOX_ROLE must be"},
	} {
		p, err := s.Shell(t.Context(), step.command)
		must(t, err)
		wantExit(t, p, step.status, step.output)
		if strings.Contains(p.Log(), "planted-") {
			t.Errorf("%s shows a secret's value: %s", step.command, p.Log())
		}
	}
}

func TestInterruptedSandboxStopsItsServer(t *testing.T) {
	t.Parallel()
	s := runSandbox(t)
	log, err := os.ReadFile(s.Printed(`(?m)^ +log +(.+)`))
	must(t, err)
	address := s.Printed(`page +http://(.+)/`)
	if !strings.Contains(string(log), address) {
		t.Errorf("the log is not that of the server at %s:\n%s", address, log)
	}

	must(t, s.Signal(os.Interrupt))
	wantExit(t, s.Process, 0)
	if conn, err := new(net.Dialer).DialContext(t.Context(), "tcp", address); err == nil {
		defer conn.Close()
		t.Errorf("the server still listens at %s", address)
	}
}

func TestSandboxUsage(t *testing.T) {
	t.Parallel()
	for name, tc := range map[string]struct {
		args   []string
		status int
		output string
	}{
		"help":            {[]string{"--help"}, 0, "Usage:"},
		"no command":      {nil, 2, "Usage:"},
		"unknown command": {[]string{"play"}, 2, "Usage:"},
		"stray argument":  {[]string{"demo", "server"}, 2, "Usage:"},
		"no server":       {[]string{"run", "--server", "./absent"}, 1, "run make build"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			wantExit(t, spawnSandbox(t, nil, tc.args...), tc.status, tc.output)
		})
	}
}

func runSandbox(t *testing.T) sandbox.Visit {
	t.Helper()
	visit, err := sandbox.Enter(t.Context(), spawnSandbox(t, nil, "run", "--server", built.Binary(t, "server")))
	must(t, err)
	return visit
}
