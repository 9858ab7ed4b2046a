package bench

import (
	"fmt"
	"testing"
	"time"

	"github.com/wobump/wobump/internal/sim"
	"github.com/wobump/wobump/internal/sim/postgres"
	"github.com/wobump/wobump/internal/sim/sandbox"
)

const (
	nearby  = 2 * time.Millisecond
	distant = 20 * time.Millisecond
)

// startPostgres returns a server, and the URL of an empty database on it.
func startPostgres(b *testing.B) (*postgres.Server, string) {
	b.Helper()
	database, err := postgres.Start(session, tools+"/postgresql")
	must(b, err)
	b.Cleanup(func() { must(b, database.Close()) })
	url, err := database.CreateDatabase(session)
	must(b, err)
	return database, url
}

// playOnLink returns a scene at rest, whose database lies behind a link that has no delay yet.
func playOnLink(b *testing.B, set setup) (*scene, *postgres.Link) {
	b.Helper()
	database, url := startPostgres(b)
	link, err := database.StartLink(session)
	must(b, err)
	b.Cleanup(link.Stop)
	s := newScene(b, set)
	s.Env = append(s.Env, "WOBUMP_DATABASE="+link.URL(url))
	s.start()
	s.awaitAdoption()
	return s, link
}

// BenchmarkDistance plays the same storm three times, with PostgreSQL ever further away.
func BenchmarkDistance(b *testing.B) {
	s, link := playOnLink(b, setup{
		world: sim.Options{RunSlots: unreachedLimit, PlanDuration: time.Second, ApplyDuration: time.Second},
		fleet: sandbox.FleetSpec{Secrets: shrunk(200), Workspaces: shrunk(100)}, maxRuns: unreachedLimit,
	})
	at := func(roundTrip time.Duration) time.Duration {
		link.SetRoundTrip(roundTrip)
		return s.timeStorm()
	}
	reference := at(0)
	note(fmt.Sprintf("distance: a storm of %d, with PostgreSQL on loopback", len(s.fleet)), seconds(reference))
	for _, c := range []struct {
		roundTrip time.Duration
		target    float64
	}{{nearby, 1.1}, {distant, 2}} {
		before := link.RoundTrips()
		took := at(c.roundTrip)
		ratio := took.Seconds() / reference.Seconds()
		judge(fmt.Sprintf("  %s away, over that", c.roundTrip), fmt.Sprintf("%.2f (%s)", ratio, seconds(took)), fmt.Sprintf("at most %g", c.target), ratio <= c.target)
		note("    round trips a rotation, on all connections", fmt.Sprintf("%.1f", float64(link.RoundTrips()-before)/float64(len(s.fleet))))
	}
}

// BenchmarkRestart asks for two rotations as soon as a restarted server is ready, while all its routine work is due.
func BenchmarkRestart(b *testing.B) {
	s, link := playOnLink(b, setup{
		world: sim.Options{PlanDuration: time.Second, ApplyDuration: time.Second}, fleet: fullFleet(), spares: 1,
	})
	link.SetRoundTrip(distant)
	last := len(s.fleet) - 1
	s.timeLanding(s.fleet[0]) // The first one pays for connections.
	usual := s.timeLanding(s.fleet[last-1])

	s.server.Stop()
	s.start()
	s.await("the server to lead", func() bool { return !s.leadingSince(s.server).IsZero() })
	asked := time.Now()
	s.rotateByHand(s.spares[0])
	answer := time.Since(asked)
	landing := s.timeLanding(s.fleet[last])

	judge(fmt.Sprintf("restart: with %d bindings and PostgreSQL %s away, a manual rotation is answered in", len(s.fleet), distant),
		seconds(answer), "at most 1 s", answer <= time.Second)
	note("  its run is created after", seconds(s.awaitRun(s.spares[0]).Created.Sub(asked)))
	ratio := landing.Seconds() / usual.Seconds()
	judge("  an event lands, over its usual time", fmt.Sprintf("%.2f (%s over %s)", ratio, seconds(landing), seconds(usual)), "at most 2", ratio <= 2)
}

// timeLanding returns the time from a change to the server's calling it applied.
func (s *scene) timeLanding(binding sandbox.Binding) time.Duration {
	s.b.Helper()
	began := time.Now()
	s.rotate(binding)
	rotations, err := s.server.Rotations(session, binding)
	must(s.b, err)
	return rotations[0].FinishedAt.Sub(began)
}
