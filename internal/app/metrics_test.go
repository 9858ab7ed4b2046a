package app_test

import (
	"io"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/sim"
)

// A scrape has each series' value, by its name and labels as Prometheus writes them.
type scrape map[string]float64

func (s *scene) scrape() scrape {
	s.t.Helper()
	req, err := http.NewRequestWithContext(s.t.Context(), http.MethodGet, "http://wobump/metrics", nil)
	check(s.t, err)
	res, err := (&http.Transport{DialContext: s.server.scrapes.dial, DisableKeepAlives: true}).RoundTrip(req)
	check(s.t, err)
	defer res.Body.Close()
	page, err := io.ReadAll(res.Body)
	check(s.t, err)
	equal(s.t, "status of a scrape", res.StatusCode, http.StatusOK)
	values := scrape{}
	for line := range strings.Lines(string(page)) {
		if end := strings.LastIndex(line, " "); line[0] != '#' {
			values[line[:end]], err = strconv.ParseFloat(strings.TrimSpace(line[end:]), 64)
			check(s.t, err)
		}
	}
	return values
}

// wantMetrics checks some series, which are named without wobump_.
func (s *scene) wantMetrics(want scrape) {
	s.t.Helper()
	all, got := s.scrape(), scrape{}
	for series := range want {
		if value, ok := all["wobump_"+series]; ok {
			got[series] = value
		}
	}
	equal(s.t, "metrics", got, want)
}

func (c scrape) series() []string { return slices.Sorted(maps.Keys(c)) }

// checkConditionsAreListed holds record.Conditions against what has really happened in a scene.
func (s *scene) checkConditionsAreListed() {
	if s.server == nil {
		return
	}
	transitions := slices.DeleteFunc(s.scrape().series(), func(series string) bool { return !strings.HasPrefix(series, "wobump_rotation_transitions_total") })
	for _, c := range record.Conditions() {
		transitions = slices.DeleteFunc(transitions, func(series string) bool {
			return strings.HasSuffix(series, `{reason="`+string(c.Reason)+`",state="`+string(c.State)+`"}`)
		})
	}
	equal(s.t, "conditions that were not listed", transitions, nil)
}

func TestMetricsFollowARotation(t *testing.T) {
	play(t, func(s *scene) {
		b := s.db()
		s.bind("api", "app-prod", 1).ws.DeleteVariable("api_version")
		s.start()
		s.wantMetrics(scrape{
			`leader`: 1, `database_up`: 1, `bindings{status="adopted"}`: 1, `bindings{status="broken"}`: 1, `oldest_behind_age_seconds`: 0,
			`outgoing_calls_total{destination="key_vault",result="refused"}`: 0,
			`outgoing_calls_total{destination="key_vault",result="ok"}`:      float64(s.calls(sim.OpChallenge, sim.OpListVersions, sim.OpListMoreVersions)),
			`outgoing_calls_total{destination="entra",result="ok"}`:          float64(s.calls(sim.OpDiscoverInstance, sim.OpDiscoverTenant, sim.OpIssueToken)),
		})

		b.drift(true)
		event := b.change()
		s.pass(20 * time.Second)
		s.deliver(event)
		s.pass(10 * time.Minute)
		s.wantMetrics(scrape{
			`events_total{result="stored"}`: 1, `http_requests_total{code="200",route="/webhooks/eventgrid"}`: 1,
			`bindings{status="behind"}`: 1, `rotations{reason="unrelated_changes",state="held"}`: 1, `oldest_behind_age_seconds`: 620,
			`change_to_applied_seconds_count{trigger="event"}`: 0,
		})

		check(t, b.ws.Confirm(b.lastRun().ID))
		s.pass(aWhile)
		s.wantMetrics(scrape{
			`bindings{status="behind"}`: 0, `bindings{status="current"}`: 1, `rotations{reason="unrelated_changes",state="held"}`: 0, `oldest_behind_age_seconds`: 0,
			`rotation_transitions_total{reason="unrelated_changes",state="held"}`: 1, `rotation_transitions_total{reason="",state="applied"}`: 1,
			// It counts from the change, not from its late event.
			`change_to_applied_seconds_sum{trigger="event"}`: (b.last().FinishedAt.Sub(b.last().CreatedAt) + 20*time.Second).Seconds(),
		})
	})
}

func TestATryAtMendingDoesNotResetTheTimeBehind(t *testing.T) {
	for name, story := range map[string]func(*binding){
		"a failure":      func(b *binding) { b.unwire(); b.rotate() },
		"a cancellation": func(b *binding) { b.deliver(b.change()); b.pass(time.Second); b.post("cancel", "", http.StatusOK) },
	} {
		t.Run(name, func(t *testing.T) {
			play(t, func(s *scene) {
				b := s.db()
				s.start()
				story(b)
				since := b.shown().Since
				s.pass(time.Hour)
				b.drift(true)
				b.ask(false)
				s.pass(aWhile)
				equal(t, "since", b.shown().Since, since)
				s.wantMetrics(scrape{`oldest_behind_age_seconds`: time.Since(since).Seconds()})
			})
		})
	}
}

func TestALoweredCounterIsNoChange(t *testing.T) {
	play(t, func(s *scene) {
		b := s.db()
		s.start()
		b.setCounter(3)
		s.pass(3 * time.Hour)
		b.rotate()
		s.wantMetrics(scrape{`change_to_applied_seconds_bucket{trigger="event",le="30"}`: 1})
	})
}

func TestMetricsShowWhatIsAmiss(t *testing.T) {
	play(t, func(s *scene) {
		b := s.db()
		s.start()
		started := float64(time.Now().Unix() - 10)
		s.world.Inject(sim.Fault{Op: sim.OpReadWorkspace, Times: 2, Hook: sim.Status(http.StatusTooManyRequests)})
		s.world.Inject(sim.Fault{Op: sim.OpListVariables, Times: 1, Hook: sim.LoseReply})
		heal := s.world.Inject(sim.Fault{Op: sim.OpListVersions, Hook: sim.Status(http.StatusBadGateway)})
		b.ask(false)
		s.send(http.MethodPost, "/webhooks/eventgrid", "[]", bearer("wrong"))
		s.top = []string{"no_such_key: 1"}
		s.reload()
		s.pass(time.Hour)
		s.wantMetrics(scrape{
			`outgoing_calls_total{destination="terraform",result="throttled"}`: 2, `outgoing_calls_total{destination="terraform",result="unanswered"}`: 1,
			`outgoing_calls_total{destination="key_vault",result="failed"}`: float64(s.calls(sim.OpListVersions) - 1),
			`http_requests_total{code="401",route="/webhooks/eventgrid"}`:   1, `bindings{status="unknown"}`: 1,
			`last_sweep_success_timestamp_seconds`: started, `config_last_reload_successful`: 0, `config_last_reload_success_timestamp_seconds`: started,
		})

		heal()
		s.top = nil
		s.reload()
		s.pass(aSweep)
		s.wantMetrics(scrape{`config_last_reload_successful`: 1, `bindings{status="unknown"}`: 0})
		if age := float64(time.Now().Unix()) - s.scrape()["wobump_last_sweep_success_timestamp_seconds"]; age > 300 {
			s.t.Errorf("the last sweep is %v s old", age)
		}
	})
}

func TestAnUnreadableDatabaseGivesNoZeros(t *testing.T) {
	play(t, func(s *scene) {
		s.db()
		s.start()
		s.alterDatabase(`ALTER TABLE bindings RENAME TO gone`)
		got := s.scrape()
		s.alterDatabase(`ALTER TABLE gone RENAME TO bindings`)
		_, counted := got[`wobump_bindings{status="behind"}`]
		equal(s.t, "bindings are counted", counted, false)
		equal(s.t, "database_up and leader", []float64{got["wobump_database_up"], got["wobump_leader"]}, []float64{0, 1})
		s.wantMetrics(scrape{`database_up`: 1})
	})
}

func TestCallersCannotAddSeries(t *testing.T) {
	play(t, func(s *scene) {
		s.start()
		probe := func(text string) {
			s.send(http.MethodGet, "/"+text, "")
			s.send(http.MethodGet, "/v1/rotations/"+text, "", bearer(viewerToken))
			s.send(strings.ToUpper(text), "/healthz", "")
			s.bind(text, text, 1)
			s.reload()
			s.bindings[len(s.bindings)-1].rotate()
		}
		probe("first")
		before := s.scrape().series()
		probe("second")
		equal(s.t, "series", slices.DeleteFunc(s.scrape().series(), func(series string) bool { return slices.Contains(before, series) }), nil)
	})
}
