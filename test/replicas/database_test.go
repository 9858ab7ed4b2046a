//go:build full

package replicas

import (
	"net/http"
	"strings"
	"testing"

	"github.com/wobump/wobump/internal/sim"
	"github.com/wobump/wobump/internal/sim/postgres"
	"github.com/wobump/wobump/internal/sim/sandbox"
)

func TestDatabaseOutageRefusesEventsAndLosesNothing(t *testing.T) {
	for name, end := range map[string]func(*postgres.Server){"stop": (*postgres.Server).Stop, "crash": (*postgres.Server).Crash} {
		t.Run(name, func(t *testing.T) {
			s := newScene(t, noSweep)
			leader, followers := s.cluster()
			servers := append([]*sandbox.Server{leader}, followers...)
			taken, answer := s.changeUpTo(sim.OpCreateRun, s.first, followers[0])

			// The reply with the new run arrives while the database is down, so the leader cannot store it.
			end(s.database)
			answer()
			refused := s.ChangeSecret(s.second)
			for _, server := range servers {
				if status, err := server.Grid.Attempt(t.Context(), refused.Event()); status != http.StatusServiceUnavailable {
					t.Errorf("the webhook answered %d (error %v), want 503", status, err)
				}
				must(t, server.AwaitReadiness(t.Context(), http.StatusServiceUnavailable))
			}

			must(t, s.database.Restart(t.Context()))
			for _, server := range servers {
				must(t, server.AwaitReadiness(t.Context(), http.StatusOK))
			}
			s.wantLandedOnce(followers[1], s.first, taken)
			must(t, followers[1].Announce(t.Context(), refused))
			s.wantLandedOnce(followers[1], s.second, refused)
		})
	}
}

// The scene looks for the password in every log. These are the starts that are likeliest to quote it.
func TestFailedStartDoesNotQuoteThePassword(t *testing.T) {
	s := newScene(t, noSweep)
	for _, url := range []string{
		strings.Replace(s.url, "@", "-wrong@", 1),
		strings.Replace(s.url, "/db_", "/missing_", 1),
		strings.Replace(s.url, "sslmode=disable", "sslmode=perhaps", 1),
		strings.Replace(s.url, "@", "%zz@", 1),
		s.url + "&password=" + s.database.Password + "&connect_timeout=soon",
	} {
		s.run(1, "--database", url)
	}
	s.database.Stop()
	s.run(1, "--database", s.url)
}
