package leader_test

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"go.uber.org/goleak"
	"go.uber.org/zap"
	"go.uber.org/zap/zaptest/observer"

	"github.com/wobump/wobump/internal/leader"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// A database holds the lease as the store does, whose own tests hold it to that.
type database struct {
	mu     sync.Mutex
	term   leader.Term
	endsAt time.Time
}

// A link is how a replica's calls fare.
type link func(ctx context.Context, act func() error) error

func direct(_ context.Context, act func() error) error { return act() }
func refused(context.Context, func() error) error      { return errors.New("connection refused") }

func unanswered(ctx context.Context, _ func() error) error {
	<-ctx.Done()
	return ctx.Err()
}

// A replica stands for election, and does nothing in its terms.
type replica struct {
	leader.Candidate
	db   *database
	link atomic.Pointer[link]
	// epoch is that of the term that it works in, or 0.
	epoch atomic.Int64
	// cannotLead makes each of its terms fail at once.
	cannotLead atomic.Bool
	stop       func()
}

func (r *replica) connect(l link) { r.link.Store(&l) }

func (r *replica) change(ctx context.Context, fn func(*database) bool) error {
	return (*r.link.Load())(ctx, func() error {
		r.db.mu.Lock()
		defer r.db.mu.Unlock()
		if !fn(r.db) {
			return leader.ErrNotLeading
		}
		return nil
	})
}

func (r *replica) Claim(ctx context.Context, holder string, length time.Duration) (term leader.Term, err error) {
	err = r.change(ctx, func(db *database) bool {
		if db.term.Holder != holder && db.endsAt.After(time.Now()) {
			return false
		}
		term = leader.Term{Holder: holder, Epoch: db.term.Epoch + 1}
		db.term, db.endsAt = term, time.Now().Add(length)
		return true
	})
	return term, err
}

func (r *replica) Renew(ctx context.Context, term leader.Term, length time.Duration) error {
	return r.change(ctx, func(db *database) bool {
		if db.term == term {
			db.endsAt = time.Now().Add(length)
		}
		return db.term == term
	})
}

func (r *replica) lead(ctx context.Context, term leader.Term) error {
	if r.cannotLead.Load() {
		return errors.New("the bindings could not be stored")
	}
	r.epoch.Store(term.Epoch)
	defer r.epoch.Store(0)
	<-ctx.Done()
	return nil
}

// An election is two replicas, of which the first leads at the start.
type election struct {
	*testing.T
	first, second *replica
	// errors are those that either has logged.
	errors *observer.ObservedLogs
}

func elect(t *testing.T, script func(election)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		db := &database{}
		core, logged := observer.New(zap.ErrorLevel)
		start := func() *replica {
			r, stopped := &replica{db: db}, make(chan struct{})
			r.connect(direct)
			ctx, cancel := context.WithCancel(t.Context())
			r.stop = func() { cancel(); <-stopped }
			go func() { defer close(stopped); r.Run(ctx, r, zap.New(core), r.lead) }()
			t.Cleanup(r.stop)
			synctest.Wait()
			return r
		}
		e := election{t, start(), start(), logged}
		e.pass(time.Second)
		e.want(1, 0)
		script(e)
	})
}

// pass moves the clock, and checks all along that no two may call out.
func (e election) pass(d time.Duration) {
	e.Helper()
	for range d / (50 * time.Millisecond) {
		time.Sleep(50 * time.Millisecond)
		synctest.Wait()
		if e.first.Leads() && e.second.Leads() {
			e.Fatal("both lead")
		}
	}
}

// want checks the epoch that each works in, and that only one who works may call out.
func (e election) want(first, second int64) {
	e.Helper()
	for r, want := range map[*replica]int64{e.first: first, e.second: second} {
		if r.epoch.Load() != want || r.Leads() != (want > 0) {
			e.Fatalf("epochs %d and %d, leading %t and %t; want %d and %d", e.first.epoch.Load(), e.second.epoch.Load(), e.first.Leads(), e.second.Leads(), first, second)
		}
	}
}

func TestLeaderStaysThroughAShortOutage(t *testing.T) {
	elect(t, func(e election) {
		e.pass(time.Minute)
		e.first.connect(refused)
		e.pass(5 * time.Second)
		e.first.connect(direct)
		e.pass(time.Minute)
		e.want(1, 0)
	})
}

func TestStopHandsOverAtOnce(t *testing.T) {
	elect(t, func(e election) {
		e.first.stop()
		e.pass(300 * time.Millisecond)
		e.want(0, 2)
	})
}

func TestLeaderThatIsCutOffStopsBeforeItsLeaseEnds(t *testing.T) {
	for name, fault := range map[string]link{"refused": refused, "unanswered": unanswered} {
		t.Run(name, func(t *testing.T) {
			elect(t, func(e election) {
				e.first.connect(fault)
				e.pass(7 * time.Second)
				e.want(0, 0)
				e.pass(2300 * time.Millisecond)
				e.want(0, 2)
				e.first.connect(direct)
				e.pass(time.Minute)
				e.want(0, 2)
			})
		})
	}
}

func TestStalledLeaderMayNotCallEvenIfItsRenewalSucceeded(t *testing.T) {
	elect(t, func(e election) {
		e.first.connect(func(_ context.Context, act func() error) error {
			e.first.connect(direct)
			defer time.Sleep(20 * time.Second)
			return act()
		})
		e.pass(15 * time.Second)
		if e.first.Leads() || e.first.epoch.Load() != 1 {
			e.Fatal("the stalled replica should not know yet that its term is over, and still not lead")
		}
		e.pass(6 * time.Second)
		e.want(0, 2)
	})
}

func TestLeaderLeadsAgainAfterALongOutage(t *testing.T) {
	elect(t, func(e election) {
		e.second.stop()
		e.first.connect(refused)
		e.pass(time.Minute)
		e.want(0, 0)
		e.first.connect(direct)
		e.pass(300 * time.Millisecond)
		e.want(2, 0)
	})
}

func TestLeaderStopsOnceItsLeaseHasGone(t *testing.T) {
	elect(t, func(e election) {
		// As when the database is restored, or its clock jumps.
		db := e.first.db
		db.mu.Lock()
		db.term = leader.Term{Holder: "another", Epoch: 1}
		db.mu.Unlock()
		e.pass(time.Second)
		e.want(0, 0)
	})
}

func TestReplicaThatCannotLeadLetsAnother(t *testing.T) {
	elect(t, func(e election) {
		e.second.cannotLead.Store(true)
		e.first.connect(refused)
		e.pass(15 * time.Second)
		e.first.connect(direct)
		e.pass(3 * time.Second)
		if e.first.epoch.Load() == 0 || e.second.Leads() {
			e.Fatal("the replica that can lead does not")
		}
		if e.errors.FilterMessageSnippet("could not start leading").Len() == 0 {
			e.Error("the other has not said why it does not")
		}
	})
}

func TestAReplicaThatCannotClaimSaysSoEveryMinute(t *testing.T) {
	elect(t, func(e election) {
		e.second.connect(refused)
		e.pass(150 * time.Second)
		if got := e.errors.Len(); got != 3 {
			e.Errorf("%d errors were logged, want 3", got)
		}
	})
}
