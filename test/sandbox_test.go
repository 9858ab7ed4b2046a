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
	s := runSandbox(t)
	var changed struct{ Version string }
	must(t, json.Unmarshal([]byte(s.paste("This one lands", http.StatusOK)), &changed))
	s.paste("This one meets drift", http.StatusOK)
	s.paste("This one is wired to nothing", http.StatusOK)
	s.awaitRotation(sandbox.Healthy, "event", api.StateApplied, "")
	s.awaitRotation(sandbox.Drifted, "event", api.StateHeld, "unrelated_changes")
	s.awaitRotation(sandbox.Unwired, "event", api.StateFailed, "no_effect")

	if shown := s.paste("The counter", http.StatusOK); !strings.Contains(shown, `"secret_version": "`+changed.Version+`"`) {
		t.Errorf("the workspace does not show that version %s was sent:\n%s", changed.Version, shown)
	}
	var page api.BindingPage
	must(t, json.Unmarshal([]byte(s.paste("The status", http.StatusOK)), &page))
	for b, want := range map[sandbox.Binding]api.Status{
		sandbox.Healthy: api.StatusCurrent, sandbox.Drifted: api.StatusBehind, sandbox.Unwired: api.StatusBehind,
	} {
		if !slices.ContainsFunc(page.Bindings, func(got api.Binding) bool { return got.Secret == b.Secret() && got.Status == want }) {
			t.Errorf("%s is not %s", b.Secret(), want)
		}
	}

	s.paste("Either confirm", http.StatusOK)
	s.paste("Raise the counter", http.StatusAccepted)
	s.awaitRotation(sandbox.Drifted, "event", api.StateApplied, "")
	s.awaitRotation(sandbox.Healthy, "manual", api.StateApplied, "")
}

func TestSandboxHasSomethingOfEveryKindForTheCommandLine(t *testing.T) {
	t.Parallel()
	s := runSandbox(t)
	want := []string{
		"behind unrelated_changes", "behind run_errored", "behind variable_sensitive", "behind frozen",
		"behind never_delivered", "broken terraform_too_old", "broken secret_pinned", "current ", "adopted ",
	}
	must(t, s.process.Await(t.Context(), fmt.Sprintf("bindings that are %q", want), func() (bool, error) {
		var page api.BindingPage
		err := json.Unmarshal([]byte(s.paste("The status", http.StatusOK)), &page)
		missing := slices.Clone(want)
		for _, b := range page.Bindings {
			missing = slices.DeleteFunc(missing, func(kind string) bool { return kind == string(b.Status)+" "+b.Reason })
		}
		return len(missing) == 0, err
	}))
	must(t, s.process.Await(t.Context(), "uses of every status", func() (bool, error) {
		var page api.UsePage
		err := json.Unmarshal([]byte(s.paste("Every use", http.StatusOK)), &page)
		missing := []api.UseStatus{
			api.UseStatusBound, api.UseStatusUnbound, api.UseStatusNoCounter, api.UseStatusInState, api.UseStatusIgnored, api.UseStatusUnread,
		}
		for _, use := range page.Uses {
			missing = slices.DeleteFunc(missing, func(status api.UseStatus) bool { return status == use.Status })
		}
		return len(missing) == 0, err
	}))

	wantExit(t, s.shell("Who is behind"), 1, "unrelated_changes", "terraform_too_old")
	check := s.shell("Every fault")
	wantExit(t, s.shell("Renew a password"), 0, "sql-warehouse", "dashboards")
	wantExit(t, s.shell("What the auditor asks"), 0, "sql-warehouse", "dashboards")
	wantExit(t, check, 1, "variable_sensitive", "terraform_too_old")
}

func TestSandboxLeadsFromSecretsInStateToARotation(t *testing.T) {
	t.Parallel()
	s := runSandbox(t)
	report := s.shell("1. See")
	wantExit(t, report, 1)
	wantInREADME(t, report.Log())

	wantExit(t, s.shell("2. Mend"), 0)
	if run := s.paste("Commit that folder", http.StatusOK); !strings.Contains(run, "module.drivers.postgresql_role.this") {
		t.Errorf("the commit's run does not change the role: %s", run)
	}
	wantExit(t, s.shell("3. Write"), 1, "4 new")
	wantExit(t, s.shell("4. Create", "--yes"), 1, "4 created", "0 not created. 1 of those that exist cannot be used.", "variable_sensitive")
	wantExit(t, s.shell("5. Check"), 0, "2 passed")

	// A version from before the server has the binding is adopted, and starts no run.
	must(t, s.process.Await(t.Context(), "the server to take the binding up", func() (bool, error) {
		return strings.Contains(s.paste("The status of each", http.StatusOK), "kv-logistics/drivers-db-password"), nil
	}))
	var changed struct{ Secret, Version string }
	must(t, json.Unmarshal([]byte(s.paste("Earlier states", http.StatusOK)), &changed))
	must(t, s.process.Await(t.Context(), "the new version to be applied", func() (bool, error) {
		var page api.RotationPage
		err := json.Unmarshal([]byte(s.paste("The rotations", http.StatusOK)), &page)
		return slices.ContainsFunc(page.Rotations, func(r api.Rotation) bool {
			return r.SecretVersion == changed.Version && r.State == api.StateApplied
		}), err
	}))
	wantExit(t, s.shell("Within seconds"), 0, "applied")
}

// wantInREADME checks that the README's report has only lines of the real one, in their order. It may leave some out, wrap
// them, and give another time.
func wantInREADME(t *testing.T, report string) {
	t.Helper()
	readme, err := os.ReadFile("../README.md")
	must(t, err)
	shown := regexp.MustCompile("(?s)```text\n(.*?)```").FindSubmatch(readme)
	if shown == nil {
		t.Fatal("the README shows no report")
	}
	plain := func(text string) string {
		return strings.Join(strings.Fields(regexp.MustCompile(`\d{4}-\S+Z`).ReplaceAllString(text, "TIME")), " ")
	}
	rest := plain(report)
	for line := range strings.Lines(string(shown[1])) {
		var found bool
		if _, rest, found = strings.Cut(rest, plain(line)); !found {
			t.Fatalf("the README has the line\n%swhich does not follow in the report:\n%s", line, report)
		}
	}
}

func TestSandboxDiscardsOnlyAHeldRun(t *testing.T) {
	t.Parallel()
	s := runSandbox(t)
	s.paste("Or discard", http.StatusConflict)

	s.paste("This one meets drift", http.StatusOK)
	s.awaitRotation(sandbox.Drifted, "event", api.StateHeld, "unrelated_changes")
	s.paste("Or discard", http.StatusOK)
	s.awaitRotation(sandbox.Drifted, "event", api.StateFailed, "run_discarded")
}

func TestSandboxNamesItsSecretsAfterATypo(t *testing.T) {
	t.Parallel()
	status, body := curl(t, runSandbox(t).command("This one lands")+"-typo")
	if status != http.StatusNotFound || !strings.Contains(body, sandbox.Healthy.Secret()) {
		t.Errorf("got %d %q, want 404 with the secrets that exist", status, body)
	}
}

func TestInterruptedSandboxStopsItsServer(t *testing.T) {
	t.Parallel()
	s := runSandbox(t)
	log, err := os.ReadFile(s.find(`server's log +(.+)`))
	must(t, err)
	address := s.find(`API +http://(.+)`)
	if !strings.Contains(string(log), address) {
		t.Errorf("the log is not that of the server at %s:\n%s", address, log)
	}

	must(t, s.process.Signal(os.Interrupt))
	wantExit(t, s.process, 0)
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

// A runningSandbox is known to the test only by what it has printed.
type runningSandbox struct {
	t       *testing.T
	process *sandbox.Process
}

func runSandbox(t *testing.T) runningSandbox {
	t.Helper()
	p := spawnSandbox(t, nil, "run", "--server", built.Binary(t, "server"))
	_, err := p.AwaitLine(t.Context(), "Ctrl-C")
	must(t, err)
	return runningSandbox{t, p}
}

// find returns what a pattern's group matches in the output.
func (s runningSandbox) find(pattern string) string {
	s.t.Helper()
	match := regexp.MustCompile(pattern).FindStringSubmatch(s.process.Log())
	if match == nil {
		s.t.Fatalf("the sandbox printed nothing like %s", pattern)
	}
	return match[1]
}

// command returns the line under the comment that starts with purpose.
func (s runningSandbox) command(purpose string) string {
	s.t.Helper()
	return s.find(`# ` + purpose + `.*\n +(.+)`)
}

func (s runningSandbox) paste(purpose string, want int) string {
	s.t.Helper()
	line := s.command(purpose)
	status, body := curl(s.t, line)
	if status != want {
		s.t.Fatalf("%s\ngot %d, want %d: %s", line, status, want, body)
	}
	if strings.Contains(body, "planted-") {
		s.t.Errorf("%s\nshows a secret's value: %s", line, body)
	}
	return body
}

// shell starts one of the lines that call wobump, after the one that leads to the sandbox's folder.
func (s runningSandbox) shell(purpose string, flags ...string) *sandbox.Process {
	s.t.Helper()
	env := []string{"PATH=" + os.Getenv("PATH")}
	line := strings.Join(append([]string{s.command("First go"), "&&", s.command(purpose)}, flags...), " ")
	p, err := sandbox.Spawn(s.t.Context(), s.t.TempDir(), env, "sh", "-c", line)
	must(s.t, err)
	return p
}

func (s runningSandbox) awaitRotation(b sandbox.Binding, trigger string, state api.State, reason string) {
	s.t.Helper()
	what := fmt.Sprintf("the %s rotation of %s to be %s %s", trigger, b.Secret(), state, reason)
	must(s.t, s.process.Await(s.t.Context(), what, func() (bool, error) {
		var page api.RotationPage
		err := json.Unmarshal([]byte(s.paste("The rotations", http.StatusOK)), &page)
		return slices.ContainsFunc(page.Rotations, func(r api.Rotation) bool {
			return r.Secret == b.Secret() && r.Trigger == trigger && r.State == state && r.Reason == reason
		}), err
	}))
}
