package bench

import (
	"encoding/json"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/wobump/wobump/internal/sim"
	"github.com/wobump/wobump/internal/sim/sandbox"
)

// BenchmarkTakeover ends the leader of three replicas, a few times in each way.
func BenchmarkTakeover(b *testing.B) {
	const replicas, tries = 3, 3
	_, url := startPostgres(b)
	c := &cluster{scene: newScene(b, setup{world: instant, fleet: fullFleet(), rateLimit: unreachedLimit}), databaseURL: url}
	for range replicas {
		c.addReplica()
	}
	c.awaitAdoption()

	slowest := func(signal syscall.Signal) (took time.Duration) {
		for range shrunk(tries) {
			took = max(took, c.endLeader(signal))
		}
		return took
	}
	killed, terminated := slowest(syscall.SIGKILL), slowest(syscall.SIGTERM)
	judge("takeover: from kill -9 to the next leader's first call", seconds(killed), "at most 15 s", killed <= 15*time.Second)
	judge("  from SIGTERM", seconds(terminated), "at most 2 s", terminated <= 2*time.Second)
}

// A cluster is a scene with several servers on one PostgreSQL database.
type cluster struct {
	*scene
	databaseURL string
	replicas    []*sandbox.Server
}

func (c *cluster) addReplica() {
	c.b.Helper()
	c.start("--database", c.databaseURL)
	c.replicas = append(c.replicas, c.server)
}

// endLeader returns the time from the signal to another replica's first call out. An event gives
// that one a reason to call, and has to land. Afterwards three replicas are running and idle again.
func (c *cluster) endLeader(signal syscall.Signal) time.Duration {
	c.b.Helper()
	leader, _ := c.awaitLeader()
	c.replicas = slices.DeleteFunc(c.replicas, func(r *sandbox.Server) bool { return r == leader })
	c.server = c.replicas[0]
	version := c.ChangeSecret(c.fleet[0])

	signaled := time.Now()
	must(c.b, leader.Signal(signal))
	must(c.b, c.server.Announce(session, version))
	_, since := c.awaitLeader()
	// A call does not say who made it, but the old leader makes none in the new term.
	var calls []sim.Call
	c.await("the new leader to call out", func() bool { calls = c.callsSince(since); return len(calls) > 0 })
	if since.Before(signaled.Truncate(time.Millisecond)) {
		c.b.Fatal("another replica was leading before the signal")
	}

	c.awaitApplied(c.fleet[0], version)
	c.addReplica()
	c.awaitRest()
	return calls[0].Time.Sub(signaled)
}

// awaitLeader also returns when the leader's term began.
func (c *cluster) awaitLeader() (leader *sandbox.Server, since time.Time) {
	c.b.Helper()
	c.await("a replica to lead", func() bool {
		return slices.ContainsFunc(c.replicas, func(r *sandbox.Server) bool {
			leader, since = r, c.leadingSince(r)
			return !since.IsZero()
		})
	})
	return leader, since
}

// leadingSince reads a replica's log. It returns the zero time for a follower.
func (s *scene) leadingSince(replica *sandbox.Server) (since time.Time) {
	s.b.Helper()
	for line := range strings.Lines(replica.Log()) {
		switch {
		case strings.Contains(line, `"msg":"no longer leading"`):
			since = time.Time{}
		case strings.Contains(line, `"msg":"leading"`) && strings.HasSuffix(line, "\n"):
			var entry struct{ Time string }
			err := json.Unmarshal([]byte(line), &entry)
			must(s.b, err)
			since, err = time.Parse("2006-01-02T15:04:05.000Z0700", entry.Time)
			must(s.b, err)
		}
	}
	return since
}
