package chaos

import (
	"context"
	"syscall"
	"time"

	"github.com/wobump/wobump/internal/sim"
)

const (
	lease = 10 * time.Second
	// triggerTimeout is how long a fault waits for the call or the transaction that should trigger it.
	triggerTimeout = 8 * time.Second
)

// outsideWrites are the calls that change something in HCP Terraform. A crash around one is the hardest to recover
// from.
var outsideWrites = []sim.Op{sim.OpUpdateVariable, sim.OpCreateRun, sim.OpApplyRun}

// A processFault is a signal that kills, terminates or stalls a server.
type processFault struct {
	name   string
	signal syscall.Signal
	// A stall lasts at least this long, and at most three seconds more.
	stall time.Duration
}

var (
	kill       = processFault{"kill -9", syscall.SIGKILL, 0}
	terminate  = processFault{"SIGTERM", syscall.SIGTERM, 0}
	shortStall = processFault{"SIGSTOP within the lease", syscall.SIGSTOP, time.Second}
	longStall  = processFault{"SIGSTOP past the lease", syscall.SIGSTOP, lease + 2*time.Second}
)

// A processFaults signals the servers, one at a time. It waits for the cluster to recover after each.
type processFaults struct {
	*round
	random random
}

func (s processFaults) run(ctx context.Context) {
	var faults []func()
	add := func(strike func(ctx context.Context, fault processFault, length time.Duration), kinds ...processFault) {
		for _, fault := range kinds {
			faults = append(faults, func() {
				strike(ctx, fault, s.random.between(fault.stall, fault.stall+3*time.Second))
				s.cluster.await(ctx)
			})
		}
	}
	add(s.atLeader, kill, terminate, terminate, shortStall, longStall)
	add(s.atCall, kill, kill, terminate, shortStall, longStall, longStall)
	add(s.inTransaction, kill, longStall)
	add(s.atFollower, kill, terminate, longStall)
	s.random.repeatShuffled(ctx, faults, time.Second, 5*time.Second)
}

func (s processFaults) atLeader(ctx context.Context, fault processFault, length time.Duration) {
	if leader, _ := s.cluster.await(ctx); leader != nil {
		s.signalLeader(leader, fault, length, "")
		fault.resumeAfter(ctx, leader, length)
	}
}

func (s processFaults) atFollower(ctx context.Context, fault processFault, length time.Duration) {
	if _, follower := s.cluster.await(ctx); follower != nil {
		s.signal(follower, fault, "a follower")
		fault.resumeAfter(ctx, follower, length)
	}
}

// atCall signals the leader while it waits for the reply to a write. The write takes effect either at once or after
// the stall, and so perhaps after the next leader has repeated it.
func (s processFaults) atCall(ctx context.Context, fault processFault, length time.Duration) {
	op, late := outsideWrites[s.random.IntN(len(outsideWrites))], s.random.oneIn(2)
	leader, _ := s.cluster.await(ctx)
	if leader == nil {
		return
	}
	over := make(chan struct{})
	remove := s.interceptor.addHook(op, func(_ context.Context, act func() sim.Reply) (sim.Reply, error) {
		defer close(over)
		if _, leading := leader.Terms(); !leading {
			return act(), nil
		}
		s.signalLeader(leader, fault, length, ", at an outgoing write")
		if late {
			fault.resumeAfter(ctx, leader, length)
		} else {
			defer fault.resumeAfter(ctx, leader, length)
		}
		return act(), nil
	})
	trigger, cancel := context.WithTimeout(ctx, triggerTimeout)
	defer cancel()
	select {
	case <-over:
	case <-trigger.Done():
		if !remove() {
			<-over
		}
	}
}

// inTransaction signals the leader while it holds locks in the database.
func (s processFaults) inTransaction(ctx context.Context, fault processFault, length time.Duration) {
	leader, _ := s.cluster.await(ctx)
	if leader == nil {
		return
	}
	trigger, cancel := context.WithTimeout(ctx, triggerTimeout)
	defer cancel()
	// The database may be down, or the moment may not come.
	if leader.StallWhen(trigger, func() (bool, error) { return s.database.MidWrite(trigger, leader.name) }) == nil {
		s.signalLeader(leader, fault, length, ", in a transaction")
		fault.resumeAfter(ctx, leader, length)
	}
}

// signalLeader records for how long no replica can lead: until the leader is back or has given up its lease, or that ends.
func (s processFaults) signalLeader(leader *replica, fault processFault, length time.Duration, when string) {
	switch fault {
	case kill:
		length = lease
	case terminate:
		length = time.Second
	}
	s.journal.addOutage(min(length, lease))
	s.signal(leader, fault, "the leader"+when)
}

func (s processFaults) signal(r *replica, fault processFault, whom string) {
	if fault.signal != syscall.SIGSTOP {
		r.endedBy.Store(&fault)
	}
	// It fails only if the process has ended by itself, which the cluster notes.
	if r.Signal(fault.signal) == nil {
		s.journal.announce(fault.name+": "+whom, r.String())
	}
}

// resumeAfter ends a stall after its length, or as soon as the round ends.
func (fault processFault) resumeAfter(ctx context.Context, r *replica, length time.Duration) {
	if fault.signal == syscall.SIGSTOP {
		pause(ctx, length)
		_ = r.Signal(syscall.SIGCONT) // It fails only if the process has ended.
	}
}
