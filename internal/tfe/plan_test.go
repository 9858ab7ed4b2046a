package tfe_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"github.com/wobump/wobump/internal/plan"
	"github.com/wobump/wobump/internal/property"
	"github.com/wobump/wobump/internal/remote"
	"github.com/wobump/wobump/internal/sim"
	"github.com/wobump/wobump/internal/tfe"
)

func (s *scene) plan(run remote.Run) (source plan.Source, err error) {
	err = s.client.Plan(s.Context(), run, func(served plan.Source) { source = served })
	return source, err
}

// readsTheBump checks that a run's plan arrives whole. Without its schemas, the attribute that
// turns unknown in it would be an unrelated change.
func (s *scene) readsTheBump(run remote.Run) {
	s.Helper()
	src := must(s.plan(run))
	equal(s, src.Counts, run.Counts)
	findings := must(plan.Read(src, nil)).Inspect([]plan.Bump{{Target: 2}})
	equal(s, findings, plan.Findings{Effects: []plan.Effect{{Delivered: []string{"postgresql_role.app"}}}})
}

// failsToRead checks that a run's plan is a failure, and that no part of it is returned.
func (s *scene) failsToRead(run remote.Run, kind remote.FailureKind) {
	s.Helper()
	src, err := s.plan(run)
	s.fails(err, kind)
	equal(s, src, plan.Source{})
}

// fullOnly leaves the full plan as the only one, and lets the client read it.
func (s *scene) fullOnly() {
	s.ws.Configure(func(c *sim.Settings) { c.RedactedPlan, c.Admin = sim.NeverServed, true })
	s.connect(func(o *tfe.Options) { o.FullPlans = true })
}

func TestTheRedactedPlanComesFirst(t *testing.T) {
	for name, serving := range map[string]sim.Serving{"redirected": sim.Redirected, "inline": sim.Inline} {
		playAs(t, name, func(s *scene) {
			s.fullOnly()
			s.ws.Configure(func(c *sim.Settings) { c.RedactedPlan = serving })
			s.readsTheBump(s.settled(s.createRun()))
			equal(s, len(s.world.Calls(sim.OpReadFullPlan, sim.OpReadSchemas)), 0)
		})
	}
}

func TestFullPlans(t *testing.T) {
	playAs(t, "with schemas", func(s *scene) {
		s.fullOnly()
		s.readsTheBump(s.settled(s.createRun()))
	})
	playAs(t, "without", func(s *scene) {
		s.fullOnly()
		s.inject(sim.OpReadSchemas, sim.Status(http.StatusNotFound))
		src := must(s.plan(s.settled(s.createRun())))
		equal(s, errOf(plan.Read(src, nil)), nil)
		equal(s, src.Schemas, nil)
	})
	playAs(t, "not for this token", func(s *scene) {
		s.fullOnly()
		s.ws.Configure(func(c *sim.Settings) { c.Admin = false })
		equal(s, must(s.plan(s.settled(s.createRun()))).JSON, nil)
		equal(s, len(s.world.Calls(sim.OpReadSchemas)), 0)
	})
	playAs(t, "not during an outage of the redacted one", func(s *scene) {
		s.fullOnly()
		s.inject(sim.OpReadRedactedPlan, sim.Status(http.StatusBadGateway))
		s.failsToRead(s.settled(s.createRun()), remote.Unclear)
		equal(s, len(s.world.Calls(sim.OpReadFullPlan)), 0)
	})
	playAs(t, "not if its schemas fail", func(s *scene) {
		s.fullOnly()
		s.inject(sim.OpReadSchemas, sim.Status(http.StatusBadGateway))
		s.failsToRead(s.settled(s.createRun()), remote.Unclear)
	})
}

func TestAbsentPlans(t *testing.T) {
	for op, statuses := range map[sim.Op][]int{sim.OpReadRedactedPlan: {204, 403, 404, 422}, sim.OpReadBlob: {204, 404}} {
		for _, status := range statuses {
			playAs(t, fmt.Sprint(op, "/", status), func(s *scene) {
				s.ws.Configure(func(c *sim.Settings) { c.Admin = true })
				s.inject(op, sim.Status(status))
				equal(s, len(must(s.plan(s.settled(s.createRun()))).JSON), 0)
				equal(s, len(s.world.Calls(sim.OpReadFullPlan)), 0)
			})
		}
	}
	playAs(t, "a run without one", func(s *scene) {
		equal(s, must(s.plan(remote.Run{})), plan.Source{})
		equal(s, len(s.world.Calls()), 0)
	})
}

func TestFailedDownloads(t *testing.T) {
	redirect := func(location string) sim.Hook {
		return sim.Answer(http.StatusTemporaryRedirect, "", "Location", location)
	}
	tests := []struct {
		name string
		op   sim.Op
		hook sim.Hook
		kind remote.FailureKind
	}{
		{"a bad token", sim.OpReadRedactedPlan, sim.Status(401), remote.Denied},
		{"throttled", sim.OpReadRedactedPlan, sim.Status(429), remote.Throttled},
		{"the API hangs", sim.OpReadRedactedPlan, sim.NeverAnswer, remote.Unclear},
		{"a link without TLS", sim.OpReadRedactedPlan, redirect("http://archivist.terraform.io/planted"), remote.Unclear},
		{"a malformed link", sim.OpReadRedactedPlan, redirect("https://a b/planted"), remote.Unclear},
		{"no link", sim.OpReadRedactedPlan, redirect(""), remote.Unclear},
		{"the link has expired", sim.OpReadBlob, sim.Answer(403, "planted"), remote.Unclear},
		{"the store fails", sim.OpReadBlob, sim.Status(500), remote.Unclear},
		{"the store hangs up", sim.OpReadBlob, sim.LoseReply, remote.Unclear},
		{"the store hangs", sim.OpReadBlob, sim.NeverAnswer, remote.Unclear},
		{"the store leaves TLS", sim.OpReadBlob, redirect("http://archivist.terraform.io/planted"), remote.Unclear},
		{"the store redirects for ever", sim.OpReadBlob, redirect("/v1/object/planted"), remote.Unclear},
	}
	for _, tt := range tests {
		playAs(t, tt.name, func(s *scene) {
			s.inject(tt.op, tt.hook)
			s.failsToRead(s.settled(s.createRun()), tt.kind)
			equal(s, len(s.world.Calls(sim.OpReadRedactedPlan)), 1)
		})
	}
}

func TestLinksGetNoTokenAndNoOtherLink(t *testing.T) {
	play(t, func(s *scene) {
		next := map[string]string{
			"/api/v2/plans/plan-1/json-output-redacted": "/planted-first", // On the API's own host.
			"/planted-first": "https://store.test/planted-second",
		}
		var headers []http.Header
		s.intercept(func(req *http.Request) (*http.Response, error) {
			headers = append(headers, req.Header)
			if link, ok := next[req.URL.Path]; ok {
				return response(http.StatusTemporaryRedirect, http.NoBody, http.Header{"Location": {link}}), nil
			}
			return response(http.StatusOK, strings.NewReader("the plan"), nil), nil
		})
		equal(s, string(must(s.plan(remote.Run{PlanID: "plan-1"})).JSON), "the plan")
		equal(s, headers[1:], []http.Header{{}, {}})
	})
}

// withBody runs a test twice: with a body served inline, and with it behind a link.
func withBody(t *testing.T, body func(context.Context) io.Reader, test func(*scene, remote.Run)) {
	t.Helper()
	withBodyOfLength(t, -1, body, test)
}

func withBodyOfLength(t *testing.T, length int64, body func(context.Context) io.Reader, test func(*scene, remote.Run)) {
	t.Helper()
	for name, host := range map[string]string{"inline": "app.terraform.io", "linked": "store.test"} {
		playAs(t, name, func(s *scene) {
			s.intercept(func(req *http.Request) (*http.Response, error) {
				if req.URL.Host != host {
					return response(http.StatusTemporaryRedirect, http.NoBody, http.Header{"Location": {"https://" + host + "/planted"}}), nil
				}
				res := response(http.StatusOK, body(req.Context()), nil)
				res.ContentLength = length
				return res, nil
			})
			test(s, remote.Run{PlanID: "plan-1"})
		})
	}
}

type reader func([]byte) (int, error)

func (f reader) Read(p []byte) (int, error) { return f(p) }

func TestACutOffPlanIsNoPlan(t *testing.T) {
	withBody(t, func(context.Context) io.Reader {
		return io.MultiReader(strings.NewReader(`{"planted`), iotest.ErrReader(io.ErrUnexpectedEOF))
	}, func(s *scene, run remote.Run) { s.failsToRead(run, remote.Unclear) })
}

func TestAStalledPlanEndsAtItsDeadline(t *testing.T) {
	withBody(t, func(ctx context.Context) io.Reader {
		return io.MultiReader(strings.NewReader(`{"planted`), reader(func([]byte) (int, error) {
			<-ctx.Done()
			return 0, ctx.Err()
		}))
	}, func(s *scene, run remote.Run) {
		start := time.Now()
		s.failsToRead(run, remote.Unclear)
		equal(s, time.Since(start), 2*time.Minute)
	})
}

func TestAnEndlessPlanIsTooLarge(t *testing.T) {
	withBody(t, func(context.Context) io.Reader {
		return reader(func(p []byte) (int, error) { return len(p), nil })
	}, func(s *scene, run remote.Run) {
		src := must(s.plan(run))
		if _, err := plan.Read(src, nil); !errors.Is(err, plan.ErrTooLarge) {
			s.Errorf("Read = %v, want ErrTooLarge", err)
		}
	})
}

func TestAPlanShortOfItsLengthIsNoPlan(t *testing.T) {
	withBodyOfLength(t, 100, func(context.Context) io.Reader { return strings.NewReader(`{"planted": 1}`) },
		func(s *scene, run remote.Run) { s.failsToRead(run, remote.Unclear) })
}

func TestAPlanAnnouncedAsTooLargeIsNotDownloaded(t *testing.T) {
	withBodyOfLength(t, plan.MaxSize+1, func(context.Context) io.Reader {
		return iotest.ErrReader(errors.New("the body was read"))
	}, func(s *scene, run remote.Run) {
		if _, err := plan.Read(must(s.plan(run)), nil); !errors.Is(err, plan.ErrTooLarge) {
			s.Errorf("Read = %v, want ErrTooLarge", err)
		}
	})
}

// The count of bytes allocated is the whole process's, so this test is not parallel.
func TestDownloadingTheLargestPlanAllocatesLittleMore(t *testing.T) {
	for length, most := range map[int64]float64{plan.MaxSize: 1.1, -1: 1.2} {
		withBodyOfLength(t, length, func(context.Context) io.Reader {
			return io.LimitReader(reader(func(p []byte) (int, error) { return len(p), nil }), plan.MaxSize)
		}, func(s *scene, run remote.Run) {
			allocated := property.Allocated(func() { equal(s, len(must(s.plan(run)).JSON), plan.MaxSize) })
			multiple := float64(allocated) / plan.MaxSize
			s.Logf("allocated %.2f times its size", multiple)
			if multiple > most {
				s.Errorf("with Content-Length %d, want at most %.1f", length, most)
			}
		})
	}
}
