package test

import (
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/wobump/wobump/api"
	"github.com/wobump/wobump/internal/sim/sandbox"
	"github.com/wobump/wobump/test/built"
)

func TestSandboxCommandsWork(t *testing.T) {
	t.Parallel()
	g := startGuide(t)
	var changed struct{ Version string }
	must(t, json.Unmarshal([]byte(g.paste("This one lands", http.StatusOK)), &changed))
	g.paste("This one meets drift", http.StatusOK)
	g.paste("This one is wired to nothing", http.StatusOK)
	g.awaitRotation(sandbox.Healthy, "event", api.StateApplied, "")
	g.awaitRotation(sandbox.Drifted, "event", api.StateHeld, "unrelated_changes")
	g.awaitRotation(sandbox.Unwired, "event", api.StateFailed, "no_effect")

	if shown := g.paste("The counter", http.StatusOK); !strings.Contains(shown, `"secret_version": "`+changed.Version+`"`) {
		t.Errorf("the workspace does not show that version %s was sent:\n%s", changed.Version, shown)
	}
	var page api.BindingPage
	must(t, json.Unmarshal([]byte(g.paste("The status", http.StatusOK)), &page))
	for b, want := range map[sandbox.Binding]api.Status{
		sandbox.Healthy: api.StatusCurrent, sandbox.Drifted: api.StatusBehind, sandbox.Unwired: api.StatusBehind,
	} {
		if !slices.ContainsFunc(page.Bindings, func(got api.Binding) bool { return got.Secret == b.Secret() && got.Status == want }) {
			t.Errorf("%s is not %s", b.Secret(), want)
		}
	}

	g.paste("Either confirm", http.StatusOK)
	g.paste("Raise the counter", http.StatusAccepted)
	g.awaitRotation(sandbox.Drifted, "event", api.StateApplied, "")
	g.awaitRotation(sandbox.Healthy, "manual", api.StateApplied, "")
}

func TestSandboxHasSomethingOfEveryKindForTheCommandLine(t *testing.T) {
	t.Parallel()
	g := startGuide(t)
	want := []string{
		"behind unrelated_changes", "behind run_errored", "behind variable_sensitive", "behind frozen",
		"broken terraform_too_old", "current ", "adopted ",
	}
	must(t, g.process.Await(t.Context(), fmt.Sprintf("bindings that are %q", want), func() (bool, error) {
		var page api.BindingPage
		err := json.Unmarshal([]byte(g.paste("The status", http.StatusOK)), &page)
		missing := slices.Clone(want)
		for _, b := range page.Bindings {
			missing = slices.DeleteFunc(missing, func(kind string) bool { return kind == string(b.Status)+" "+b.Reason })
		}
		return len(missing) == 0, err
	}))

	wantExit(t, g.shell("Who is behind"), 1, "unrelated_changes", "terraform_too_old")
	check := g.shell("Every fault")
	wantExit(t, g.shell("Renew a password"), 0, "sql-warehouse", "dashboards")
	wantExit(t, g.shell("What the auditor asks"), 0, "sql-warehouse", "dashboards")
	wantExit(t, check, 1, "variable_sensitive", "terraform_too_old")
}

func TestSandboxDiscardsOnlyAHeldRun(t *testing.T) {
	t.Parallel()
	g := startGuide(t)
	g.paste("Or discard", http.StatusConflict)

	g.paste("This one meets drift", http.StatusOK)
	g.awaitRotation(sandbox.Drifted, "event", api.StateHeld, "unrelated_changes")
	g.paste("Or discard", http.StatusOK)
	g.awaitRotation(sandbox.Drifted, "event", api.StateFailed, "run_discarded")
}

func TestSandboxNamesItsSecretsAfterATypo(t *testing.T) {
	t.Parallel()
	status, body := curl(t, startGuide(t).command("This one lands")+"-typo")
	if status != http.StatusNotFound || !strings.Contains(body, sandbox.Healthy.Secret()) {
		t.Errorf("got %d %q, want 404 with the secrets that exist", status, body)
	}
}

func TestInterruptedSandboxStopsItsServer(t *testing.T) {
	t.Parallel()
	g := startGuide(t)
	log, err := os.ReadFile(g.find(`server's log +(.+)`))
	must(t, err)
	address := g.find(`API +http://(.+)`)
	if !strings.Contains(string(log), address) {
		t.Errorf("the log is not that of the server at %s:\n%s", address, log)
	}

	must(t, g.process.Signal(os.Interrupt))
	wantExit(t, g.process, 0)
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

// A guide is a running sandbox, known only by what it has printed.
type guide struct {
	t       *testing.T
	process *sandbox.Process
}

func startGuide(t *testing.T) guide {
	t.Helper()
	p := spawnSandbox(t, nil, "run", "--server", built.Binary(t, "server"))
	_, err := p.AwaitLine(t.Context(), "Ctrl-C")
	must(t, err)
	return guide{t, p}
}

// find returns what a pattern's group matches in the output.
func (g guide) find(pattern string) string {
	g.t.Helper()
	match := regexp.MustCompile(pattern).FindStringSubmatch(g.process.Log())
	if match == nil {
		g.t.Fatalf("the sandbox printed nothing like %s", pattern)
	}
	return match[1]
}

// command returns the line under the comment that starts with purpose.
func (g guide) command(purpose string) string {
	g.t.Helper()
	return g.find(`# ` + purpose + `.*\n +(.+)`)
}

func (g guide) paste(purpose string, want int) string {
	g.t.Helper()
	line := g.command(purpose)
	status, body := curl(g.t, line)
	if status != want {
		g.t.Fatalf("%s\ngot %d, want %d: %s", line, status, want, body)
	}
	if strings.Contains(body, "planted-") {
		g.t.Errorf("%s\nshows a secret's value: %s", line, body)
	}
	return body
}

// shell starts one of the lines that call wobump, after the one that names the server.
func (g guide) shell(purpose string) *sandbox.Process {
	g.t.Helper()
	line := strings.Replace(g.command(purpose), "bin/wobump", `"$BINARY"`, 1)
	env := []string{"PATH=" + os.Getenv("PATH"), "BINARY=" + built.Binary(g.t, "wobump")}
	p, err := sandbox.Spawn(g.t.Context(), g.t.TempDir(), env, "sh", "-c", g.command("First name")+"\n"+line)
	must(g.t, err)
	return p
}

func (g guide) awaitRotation(b sandbox.Binding, trigger string, state api.State, reason string) {
	g.t.Helper()
	what := fmt.Sprintf("the %s rotation of %s to be %s %s", trigger, b.Secret(), state, reason)
	must(g.t, g.process.Await(g.t.Context(), what, func() (bool, error) {
		var page api.RotationPage
		err := json.Unmarshal([]byte(g.paste("The rotations", http.StatusOK)), &page)
		return slices.ContainsFunc(page.Rotations, func(r api.Rotation) bool {
			return r.Secret == b.Secret() && r.Trigger == trigger && r.State == state && r.Reason == reason
		}), err
	}))
}
