package chaos

import (
	"context"
	"syscall"
	"time"

	"github.com/wobump/wobump/internal/sim"
)

const (
	lease = 10 * time.Second
	// aimTime is how long a strike waits for the moment at which it is aimed.
	aimTime = 8 * time.Second
)

// outsideWrites are the calls around which a server must not lose its place.
var outsideWrites = []sim.Op{sim.OpUpdateVariable, sim.OpCreateRun, sim.OpApplyRun}

// A blow is something that is done to a process.
type blow struct {
	name   string
	signal syscall.Signal
	// A stall lasts at least this long, and at most three seconds more.
	stall time.Duration
}

var (
	kill       = blow{"kill -9", syscall.SIGKILL, 0}
	terminate  = blow{"SIGTERM", syscall.SIGTERM, 0}
	shortStall = blow{"SIGSTOP within the lease", syscall.SIGSTOP, time.Second}
	longStall  = blow{"SIGSTOP past the lease", syscall.SIGSTOP, lease + 2*time.Second}
)

// A striker deals blows, one at a time. Each waits until the cluster has got over the last.
type striker struct {
	*round
	dice dice
}

func (s striker) run(ctx context.Context) {
	var deck []func()
	add := func(strike func(ctx context.Context, b blow, length time.Duration), blows ...blow) {
		for _, b := range blows {
			deck = append(deck, func() {
				strike(ctx, b, s.dice.between(b.stall, b.stall+3*time.Second))
				s.cluster.await(ctx)
			})
		}
	}
	add(s.atLeader, kill, terminate, terminate, shortStall, longStall)
	add(s.atCall, kill, kill, terminate, shortStall, longStall, longStall)
	add(s.inTransaction, kill, longStall)
	add(s.atFollower, kill, terminate, longStall)
	s.dice.dealFrom(ctx, deck, time.Second, 5*time.Second)
}

func (s striker) atLeader(ctx context.Context, b blow, length time.Duration) {
	if leader, _ := s.cluster.await(ctx); leader != nil {
		s.hit(leader, b, "the leader")
		b.wearOff(ctx, leader, length)
	}
}

func (s striker) atFollower(ctx context.Context, b blow, length time.Duration) {
	if _, follower := s.cluster.await(ctx); follower != nil {
		s.hit(follower, b, "a follower")
		b.wearOff(ctx, follower, length)
	}
}

// atCall strikes while the leader waits for the reply to a write. That takes effect at once, or
// only when the blow has worn off, and so perhaps after the next leader has made it again.
func (s striker) atCall(ctx context.Context, b blow, length time.Duration) {
	op, late := outsideWrites[s.dice.IntN(len(outsideWrites))], s.dice.oneIn(2)
	leader, _ := s.cluster.await(ctx)
	if leader == nil {
		return
	}
	over := make(chan struct{})
	disarm := s.tap.arm(op, func(_ context.Context, act func() sim.Reply) (sim.Reply, error) {
		defer close(over)
		if _, leading := leader.Terms(); !leading {
			return act(), nil
		}
		s.hit(leader, b, "the leader, at an outgoing write")
		if late {
			b.wearOff(ctx, leader, length)
		} else {
			defer b.wearOff(ctx, leader, length)
		}
		return act(), nil
	})
	aim, cancel := context.WithTimeout(ctx, aimTime)
	defer cancel()
	select {
	case <-over:
	case <-aim.Done():
		if !disarm() {
			<-over
		}
	}
}

// inTransaction strikes while the leader holds locks in the database.
func (s striker) inTransaction(ctx context.Context, b blow, length time.Duration) {
	leader, _ := s.cluster.await(ctx)
	if leader == nil {
		return
	}
	aim, cancel := context.WithTimeout(ctx, aimTime)
	defer cancel()
	// The database may be down, or the moment may not come.
	if leader.StallWhen(aim, func() (bool, error) { return s.database.MidWrite(aim, leader.name) }) == nil {
		s.hit(leader, b, "the leader, in a transaction")
		b.wearOff(ctx, leader, length)
	}
}

func (s striker) hit(r *replica, b blow, whom string) {
	if b.signal != syscall.SIGSTOP {
		r.doom.Store(&b)
	}
	// It fails only if the process has ended by itself, which the cluster notes.
	if r.Signal(b.signal) == nil {
		s.journal.deal(b.name+": "+whom, r.String())
	}
}

// wearOff ends a stall after its length, or as soon as the round does.
func (b blow) wearOff(ctx context.Context, r *replica, length time.Duration) {
	if b.signal == syscall.SIGSTOP {
		pause(ctx, length)
		_ = r.Signal(syscall.SIGCONT) // As in hit.
	}
}
