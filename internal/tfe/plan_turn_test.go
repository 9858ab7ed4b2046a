package tfe_test

import (
	"context"
	"io"
	"net/http"
	"path"
	"strconv"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/wobump/wobump/internal/plan"
	"github.com/wobump/wobump/internal/remote"
)

const (
	smallPlan = 8 << 20
	largePlan = smallPlan + 1
)

// ofSize returns a run whose plan [withTurnsTaken] serves with that many bytes.
func ofSize(size int) remote.Run { return remote.Run{PlanID: strconv.Itoa(size)} }

// withTurnsTaken runs a test, with and without Content-Length, while two large plans are being read. release ends that.
func withTurnsTaken(t *testing.T, test func(s *scene, release func())) {
	t.Helper()
	withTwoReaders(t, func(ctx context.Context) context.Context { return ctx }, test)
}

func withTwoReaders(t *testing.T, mark func(context.Context) context.Context, test func(s *scene, release func())) {
	t.Helper()
	for name, sized := range map[string]bool{"sized": true, "unsized": false} {
		playAs(t, name, func(s *scene) {
			s.intercept(func(req *http.Request) (*http.Response, error) {
				size := must(strconv.ParseInt(path.Base(path.Dir(req.URL.Path)), 10, 64))
				res := response(http.StatusOK, io.LimitReader(reader(func(p []byte) (int, error) { return len(p), req.Context().Err() }), size), nil)
				if res.ContentLength = -1; sized {
					res.ContentLength = size
				}
				return res, nil
			})
			var readers sync.WaitGroup
			held, release := context.WithCancel(s.Context())
			for range 2 {
				readers.Go(func() {
					equal(s, s.client.Plan(mark(s.Context()), ofSize(largePlan), func(plan.Source) { <-held.Done() }), nil)
				})
				synctest.Wait()
			}
			test(s, release)
			release()
			readers.Wait()
		})
	}
}

func TestASmallPlanNeverWaits(t *testing.T) {
	withTurnsTaken(t, func(s *scene, _ func()) { equal(s, len(must(s.plan(ofSize(smallPlan))).JSON), smallPlan) })
}

func TestALargePlanWaitsBeyondItsDeadline(t *testing.T) {
	withTurnsTaken(t, func(s *scene, release func()) {
		began := time.Now()
		time.AfterFunc(time.Hour, release)
		equal(s, len(must(s.plan(ofSize(largePlan))).JSON), largePlan)
		equal(s, time.Since(began) >= time.Hour, true)
	})
}

func TestAPlanThatStopsWaitingFreesNoTurn(t *testing.T) {
	withTurnsTaken(t, func(s *scene, _ func()) {
		for range 2 {
			ctx, cancel := context.WithTimeout(s.Context(), time.Minute)
			s.fails(s.client.Plan(ctx, ofSize(largePlan), func(plan.Source) { s.Error("a third large plan was read") }), remote.Unclear)
			cancel()
		}
	})
}

func TestPlansOfLowPriorityLeaveATurnFree(t *testing.T) {
	withTwoReaders(t, remote.WithLowPriority, func(s *scene, _ func()) { equal(s, len(must(s.plan(ofSize(largePlan))).JSON), largePlan) })
}
