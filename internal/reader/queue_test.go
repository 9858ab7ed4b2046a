package reader_test

import (
	"context"
	"io"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/wobump/wobump/internal/reader"
	"github.com/wobump/wobump/internal/remote"
	"github.com/wobump/wobump/internal/sim"
)

// An attempt is the outcome of one Read, with how long that took on the scene's clock.
type attempt struct {
	err  error
	took time.Duration
}

// readInTurn starts a Read for each caller, a second apart, and waits for them all. The archives need no evaluation.
func (s *scene) readInTurn(urgent ...bool) []attempt {
	attempts := make([]attempt, len(urgent))
	var all sync.WaitGroup
	for i := range urgent {
		in, start := s.upload(sim.Archive("x")), time.Now()
		all.Go(func() { attempts[i] = attempt{errOf(s.reader.Read(s.Context(), in, urgent[i])), time.Since(start)} })
		time.Sleep(time.Second)
	}
	all.Wait()
	return attempts
}

func (s *scene) slowStore(delay time.Duration) {
	s.world.Inject(sim.Fault{Op: sim.OpReadArchive, Hook: sim.Slow(delay)})
}

// slowStreams is a store that answers at once, and then takes a while to send each archive.
type slowStreams struct {
	reader.Terraform
	delay time.Duration
	// late is the configuration that it takes 15 seconds to answer for.
	late  string
	asked atomic.Int64
}

func (s *slowStreams) Configuration(ctx context.Context, id string) (io.ReadCloser, error) {
	if s.asked.Add(1); id == s.late {
		time.Sleep(15 * time.Second)
	}
	return io.NopCloser(slowStream{ctx, s.delay}), nil
}

// A slowStream fails if its context ends first, and is otherwise no archive.
type slowStream struct {
	ctx   context.Context //nolint:containedctx // A reply's body has its request's context too.
	delay time.Duration
}

func (s slowStream) Read(p []byte) (int, error) {
	select {
	case <-time.After(s.delay):
		return copy(p, "this is not an archive"), io.EOF
	case <-s.ctx.Done():
		return 0, s.ctx.Err()
	}
}

func (s *scene) streamsTake(delay time.Duration) *slowStreams {
	store := &slowStreams{delay: delay}
	s.reader = reader.New(store)
	return store
}

func TestUrgentCallersGoFirst(t *testing.T) {
	play(t, func(s *scene) {
		s.streamsTake(5 * time.Second)
		var ends []time.Duration
		for i, a := range s.readInTurn(false, false, true, false, true) {
			ends = append(ends, (a.took+time.Duration(i)*time.Second)/time.Second)
		}
		equal(s, "the seconds at which they end", ends, []time.Duration{5, 20, 10, 25, 15})
	})
}

func TestAStoreThatHangsDelaysEachUrgentCallerBy25Seconds(t *testing.T) {
	for name, hang := range map[string]func(*scene){
		"before it answers": func(s *scene) { s.slowStore(time.Hour) },
		"while it streams":  func(s *scene) { s.streamsTake(time.Hour) },
	} {
		playAs(t, name, func(s *scene) {
			hang(s)
			for _, a := range s.readInTurn(slices.Repeat([]bool{true}, 40)...) {
				s.fails(a.err, remote.Unclear, "no answer in time")
				equal(s, "the delay", a.took, 25*time.Second)
			}
		})
	}
}

func TestAQueueThatMovesMakesNobodyGiveUp(t *testing.T) {
	play(t, func(s *scene) {
		store := s.streamsTake(20 * time.Second)
		for _, a := range s.readInTurn(true, true, true, false) {
			equal(s, "the error", a.err, nil)
		}
		equal(s, "requests, of which two follow a long wait", store.asked.Load(), 6)
	})
}

func TestAnAnswerThatIsAskedForAgainHasAllOfItsTime(t *testing.T) {
	play(t, func(s *scene) {
		store, in := s.streamsTake(8*time.Second), s.upload(sim.Archive("x"))
		store.late = in.Configuration
		late := make(chan error)
		go func() { late <- errOf(s.reader.Read(s.Context(), in, true)) }()
		s.readInTurn(true, true, true, true, true)
		equal(s, "the error", <-late, nil)
	})
}

func TestAWorkspaceThatAnswersSlowlyDelaysNoOther(t *testing.T) {
	play(t, func(s *scene) {
		s.world.Inject(sim.Fault{Subject: "ws1", Hook: sim.Slow(10 * time.Second)})
		attempts := s.readInTurn(true, false)
		equal(s, "the errors", []error{attempts[0].err, attempts[1].err}, []error{nil, nil})
		equal(s, "the delays", []time.Duration{attempts[0].took, attempts[1].took}, []time.Duration{20 * time.Second, 0})
	})
}

func TestASlowStreamGivesWayToAnUrgentCaller(t *testing.T) {
	play(t, func(s *scene) {
		s.streamsTake(10 * time.Second)
		attempts := s.readInTurn(false, true)
		s.fails(attempts[0].err, remote.Throttled, "let a rotation go first")
		equal(s, "the urgent caller's error", attempts[1].err, nil)
		equal(s, "its time", attempts[1].took, 15*time.Second)
	})
}

func TestTheDownloadsOfOneReadShareTheirTime(t *testing.T) {
	play(t, func(s *scene) {
		s.publish("1.0.0", sending("db"))
		s.slowStore(13 * time.Second)
		s.fails(errOf(s.reader.Read(s.Context(), s.upload(calling(role, "")), true)), remote.Unclear, "no answer in time")
	})
}

func TestACallerThatLeavesTheQueueBlocksNobody(t *testing.T) {
	play(t, func(s *scene) {
		s.streamsTake(2 * time.Second)
		in := s.upload(sim.Archive("x"))
		go s.reader.Read(s.Context(), in, false) //nolint:errcheck // It only holds the turn.
		synctest.Wait()
		ctx, cancel := context.WithTimeout(s.Context(), time.Second)
		defer cancel()
		s.fails(errOf(s.reader.Read(ctx, in, true)), remote.Unclear, "canceled")
		s.shows(s.read(in), "not a .tar.gz")
	})
}
