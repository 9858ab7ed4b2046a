package test

import (
	"context"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/wobump/wobump/internal/sim/sandbox"
	"github.com/wobump/wobump/test/built"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// newSandbox returns a sandbox that fails the test if its stand-ins see a violation.
func newSandbox(t *testing.T) *sandbox.Sandbox {
	t.Helper()
	box, err := sandbox.New(t.Context(), built.Binary(t, "server"))
	must(t, err)
	t.Cleanup(func() {
		for _, violation := range box.World.Violations() {
			t.Errorf("violation: %s", violation)
		}
		must(t, box.Close())
	})
	return box
}

func start(t *testing.T, box *sandbox.Sandbox) *sandbox.Server {
	t.Helper()
	server, err := box.Start(t.Context())
	must(t, err)
	logOnFailure(t, server.Process)
	return server
}

// spawnSandbox runs wobump-sandbox, and fails the test if that leaves a file behind.
func spawnSandbox(t *testing.T, env []string, args ...string) *sandbox.Process {
	t.Helper()
	temp := t.TempDir()
	p, err := sandbox.Spawn(t.Context(), t.TempDir(), append(env, "TMPDIR="+temp), built.Binary(t, "sandbox"), args...)
	must(t, err)
	logOnFailure(t, p)
	t.Cleanup(func() {
		p.Stop()
		if left, err := os.ReadDir(temp); err != nil || len(left) > 0 {
			t.Errorf("the temporary folder holds %v (error %v), want nothing", left, err)
		}
	})
	return p
}

func logOnFailure(t *testing.T, p *sandbox.Process) {
	t.Cleanup(func() {
		if t.Failed() {
			t.Logf("%s:\n%s", p.LogFile, p.Log())
		}
	})
}

// wantExit waits for the process to end, and checks its status and what it wrote.
func wantExit(t *testing.T, p *sandbox.Process, status int, texts ...string) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	got, err := p.Wait(ctx)
	must(t, err)
	output := p.Log()
	if got != status {
		t.Errorf("exit status = %d, want %d, after:\n%s", got, status, output)
	}
	for _, text := range texts {
		if !strings.Contains(output, text) {
			t.Errorf("the output lacks %q:\n%s", text, output)
		}
	}
}

// appendConfig adds lines to the sandbox's configuration, which ends with its list of bindings.
// It returns the number of the first.
func appendConfig(t *testing.T, box *sandbox.Sandbox, lines string) int {
	t.Helper()
	old, err := os.ReadFile(box.ConfigFile)
	must(t, err)
	must(t, os.WriteFile(box.ConfigFile, []byte(string(old)+lines), 0o600))
	return strings.Count(string(old), "\n") + 1
}
