package tfe_test

import (
	"context"
	"io"
	"net/http"
	"regexp"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"github.com/wobump/wobump/internal/remote"
	"github.com/wobump/wobump/internal/sim"
)

var modelError = []remote.Diagnostic{{Address: sim.ErrorAddress, File: sim.ErrorFile, Line: sim.ErrorLine}}

// erroredRun returns a run that has errored in its plan or its apply.
func (s *scene) erroredRun(stage remote.Stage) remote.Run {
	if stage == remote.StagePlan {
		s.ws.FailPlans(1)
	}
	s.ws.FailApplies(sim.ApplyFailure{Times: 1})
	return s.settled(s.ws.QueueRun(sim.RunSpec{AutoApply: true}))
}

// serveLog has the store answer with a body of the test's.
func (s *scene) serveLog(body io.Reader) {
	s.intercept(func(req *http.Request) (*http.Response, error) {
		if strings.HasPrefix(req.URL.Path, "/api/") {
			return s.world.RoundTrip(req)
		}
		return response(http.StatusOK, body, nil), nil
	})
}

// endless is a line without an end.
type endless struct{}

func (endless) Read(p []byte) (int, error) { return len(p), nil }

func TestDiagnosticsComeFromTheLogOfTheStageThatErrored(t *testing.T) {
	for form, console := range map[string]bool{"JSON": false, "text": true} {
		for _, stage := range []remote.Stage{remote.StagePlan, remote.StageApply} {
			playAs(t, form+" "+string(stage), func(s *scene) {
				s.ws.Configure(func(settings *sim.Settings) { settings.ConsoleLogs = console })
				equal(s, must(s.client.Diagnostics(s.Context(), s.erroredRun(stage))), modelError)
				equal(s, len(s.world.Calls(sim.OpReadLog)), 1)
			})
		}
	}
}

func TestDiagnosticsMakeNoCallForARunWithoutALog(t *testing.T) {
	play(t, func(s *scene) {
		for _, run := range []remote.Run{
			{ErroredIn: remote.StageOther, PlanID: "plan-1", ApplyID: "apply-1"},
			{ErroredIn: remote.StagePlan, ApplyID: "apply-1"},
			{ErroredIn: remote.StageApply, PlanID: "plan-1"},
		} {
			equal(s, must(s.client.Diagnostics(s.Context(), run)), nil)
		}
		equal(s, len(s.world.Calls()), 0)
	})
}

func TestDiagnosticsFailInTimeAndWithoutTheLink(t *testing.T) {
	linkTo := func(link string) sim.Hook {
		return func(_ context.Context, act func() sim.Reply) (sim.Reply, error) {
			reply := act()
			reply.Body = regexp.MustCompile(`https://[^"]*`).ReplaceAll(reply.Body, []byte(link))
			return reply, nil
		}
	}
	for name, tc := range map[string]struct {
		prepare func(*scene)
		want    string
	}{
		"the plan is not served": {func(s *scene) { s.inject(sim.OpReadPlan, sim.Status(404)) }, "finding the run's log: "},
		"it has no link":         {func(s *scene) { s.inject(sim.OpReadPlan, linkTo("")) }, "not an https URL"},
		"its link has no TLS":    {func(s *scene) { s.inject(sim.OpReadPlan, linkTo("http://store.invalid/planted")) }, "not an https URL"},
		"the store fails":        {func(s *scene) { s.inject(sim.OpReadLog, sim.Status(503)) }, "reading the run's log: HTTP 503"},
		"both calls are slow":    {func(s *scene) { s.inject("", sim.Slow(6*time.Second)) }, "reading the run's log: no answer"},
		"the log breaks off":     {func(s *scene) { s.serveLog(iotest.ErrReader(io.ErrUnexpectedEOF)) }, "could not be read"},
		"the log has no end":     {func(s *scene) { s.serveLog(endless{}) }, "it is over 1 GiB"},
	} {
		playAs(t, name, func(s *scene) {
			run := s.erroredRun(remote.StagePlan)
			tc.prepare(s)
			began := time.Now()
			_, err := s.client.Diagnostics(s.Context(), run)
			if err == nil || !strings.Contains(err.Error(), tc.want) || strings.Contains(err.Error(), "planted") {
				s.Errorf("got %v, want a failure with %q and no link", err, tc.want)
			}
			equal(s, time.Since(began) <= 10*time.Second, true)
		})
	}
}

func TestDiagnosticsOutlastALogThatBreaksOffAfterThem(t *testing.T) {
	play(t, func(s *scene) {
		run := s.erroredRun(remote.StagePlan)
		const line = `{"type":"diagnostic","diagnostic":{"severity":"error","summary":"Invalid index"}}` + "\n"
		s.serveLog(io.MultiReader(strings.NewReader(line), iotest.ErrReader(io.ErrUnexpectedEOF)))
		equal(s, must(s.client.Diagnostics(s.Context(), run)), []remote.Diagnostic{{Summary: "Invalid index"}})
	})
}
