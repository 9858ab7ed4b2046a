package reader_test

import (
	"context"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/wobump/wobump/internal/code"
	"github.com/wobump/wobump/internal/remote"
	"github.com/wobump/wobump/internal/sim"
)

// An attempt is the outcome of one Read, with how long that took on the scene's clock.
type attempt struct {
	err  error
	took time.Duration
}

// readInTurn starts a Read for each caller, a second apart, and waits for them all. The archives need no evaluation.
func (s *scene) readInTurn(urgency ...code.Urgency) []attempt {
	attempts := make([]attempt, len(urgency))
	var all sync.WaitGroup
	for i := range urgency {
		in, start := s.upload(sim.Archive("x")), time.Now()
		all.Go(func() { attempts[i] = attempt{errOf(s.reader.Read(s.Context(), in, urgency[i])), time.Since(start)} })
		time.Sleep(time.Second)
	}
	all.Wait()
	return attempts
}

func (s *scene) slowStore(delay time.Duration) {
	s.world.Inject(sim.Fault{Op: sim.OpReadArchive, Hook: func(ctx context.Context, act func() sim.Reply) (sim.Reply, error) {
		select {
		case <-time.After(delay):
			return act(), nil
		case <-ctx.Done():
			return sim.Reply{}, ctx.Err()
		}
	}})
}

func TestUrgentCallersGoFirst(t *testing.T) {
	play(t, func(s *scene) {
		s.slowStore(4500 * time.Millisecond)
		s.readInTurn(code.Background, code.Background, code.AwaitedButSlow, code.Background, code.Awaited)
		var order []string
		for _, call := range s.world.Calls(sim.OpReadArchive) {
			order = append(order, call.Subject)
		}
		equal(s, "the order", order, []string{"ws1", "ws5", "ws3", "ws2", "ws4"})
	})
}

func TestAStoreThatHangsDelaysEachUrgentCallerBy25Seconds(t *testing.T) {
	play(t, func(s *scene) {
		s.world.Inject(sim.Fault{Op: sim.OpReadArchive, Hook: sim.NeverAnswer})
		for _, a := range s.readInTurn(slices.Repeat([]code.Urgency{code.Awaited}, 40)...) {
			s.fails(a.err, remote.Unclear, "no answer in time")
			equal(s, "the delay", a.took, 25*time.Second)
		}
	})
}

func TestAQueueThatMovesMakesNobodyGiveUp(t *testing.T) {
	play(t, func(s *scene) {
		s.slowStore(20 * time.Second)
		for _, a := range s.readInTurn(code.Awaited, code.Awaited, code.Awaited, code.Background) {
			equal(s, "the error", a.err, nil)
		}
	})
}

func TestADownloadThatHangsGivesWayToAnUrgentCaller(t *testing.T) {
	play(t, func(s *scene) {
		s.world.Inject(sim.Fault{Op: sim.OpReadArchive, Subject: "ws1", Hook: sim.NeverAnswer})
		attempts := s.readInTurn(code.Background, code.Awaited)
		s.fails(attempts[0].err, remote.Throttled, "gave way")
		equal(s, "the urgent caller's error", attempts[1].err, nil)
		equal(s, "its delay", attempts[1].took, 5*time.Second)
	})
}

func TestTheDownloadsOfOneReadShareTheirTime(t *testing.T) {
	play(t, func(s *scene) {
		s.publish("1.0.0", sending("db"))
		s.slowStore(13 * time.Second)
		s.fails(errOf(s.reader.Read(s.Context(), s.upload(calling(role, "")), code.Awaited)), remote.Unclear, "no answer in time")
	})
}

func TestACallerThatLeavesTheQueueBlocksNobody(t *testing.T) {
	play(t, func(s *scene) {
		s.slowStore(2 * time.Second)
		in := s.upload(sim.Archive("x"))
		go s.reader.Read(s.Context(), in, code.Background) //nolint:errcheck // It only holds the turn.
		synctest.Wait()
		ctx, cancel := context.WithTimeout(s.Context(), time.Second)
		defer cancel()
		s.fails(errOf(s.reader.Read(ctx, in, code.Awaited)), remote.Unclear, "canceled")
		s.shows(s.read(in), "not a .tar.gz")
	})
}
