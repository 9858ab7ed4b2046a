package app_test

import (
	"net/http"
	"testing"
	"time"
)

func TestReadyReplicaThatCannotStoreAStepIsNotSilent(t *testing.T) {
	play(t, func(s *scene) {
		s.mayLogErrors = true
		b := s.db()
		s.start()
		s.wantMetrics(scrape{`work_errors_total`: 0})
		s.alterDatabase(`CREATE TRIGGER refuse BEFORE INSERT ON rotations BEGIN SELECT RAISE(ABORT, 'not granted'); END`)
		s.deliver(b.change())
		s.pass(9500 * time.Millisecond)
		equal(t, "readiness", s.send(http.MethodGet, "/readyz", "").status, http.StatusOK)
		s.wantMetrics(scrape{`leader`: 1, `database_up`: 1, `work_errors_total`: 10})
		contains(t, "the log", s.logged("a step could not be stored, and will be repeated"), "not granted")
	})
}
