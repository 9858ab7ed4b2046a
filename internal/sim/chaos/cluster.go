package chaos

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/wobump/wobump/internal/sim/postgres"
	"github.com/wobump/wobump/internal/sim/sandbox"
)

const (
	replicas     = 3
	restartDelay = 500 * time.Millisecond
	pollInterval = 100 * time.Millisecond
)

// A replica is one server process.
type replica struct {
	*sandbox.Server
	name string
	// endedBy is the fault that was injected to end it, if any.
	endedBy atomic.Pointer[processFault]
}

func (r *replica) String() string { return fmt.Sprintf("%s, pid %d", r.name, r.PID()) }

// A cluster keeps its replicas running, as Kubernetes would.
type cluster struct {
	box         *sandbox.Sandbox
	databaseURL string
	journal     *journal

	mu   sync.Mutex
	live []*replica
	turn int
}

// supervise starts one replica whenever it is not running, until ctx ends.
func (c *cluster) supervise(ctx context.Context, name string) {
	for ok := true; ok; ok = pause(ctx, restartDelay) {
		// A start fails while the database is down. If it always fails, the round never settles, and that is reported.
		if server, err := c.box.Start(ctx, "--database", postgres.Named(c.databaseURL, name)); err == nil {
			c.watch(ctx, &replica{Server: server, name: name})
		}
	}
}

// watch keeps a replica in the live list until it ends, and reports an unexpected exit.
func (c *cluster) watch(ctx context.Context, r *replica) {
	c.mu.Lock()
	c.live = append(c.live, r)
	c.mu.Unlock()

	status, _ := r.Wait(ctx) // It fails only when ctx ends.
	switch endedBy := r.endedBy.Load(); {
	case ctx.Err() != nil:
	case endedBy == nil:
		c.journal.addViolation(fmt.Sprintf("%s ended by itself, with exit status %d", r, status))
	case *endedBy == terminate && status != 0:
		c.journal.addViolation(fmt.Sprintf("%s answered SIGTERM with exit status %d", r, status))
	}

	c.mu.Lock()
	defer c.mu.Unlock()
	c.live = slices.DeleteFunc(c.live, func(other *replica) bool { return other == r })
}

func (c *cluster) running() []*replica {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Clone(c.live)
}

// next returns the live replicas in turn, stalled or not, as a load balancer would. It is nil if there is none.
func (c *cluster) next() *replica {
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.live) == 0 {
		return nil
	}
	c.turn++
	return c.live[c.turn%len(c.live)]
}

// await returns the leader and a follower once all replicas run and one leads, or nil if ctx ends first.
func (c *cluster) await(ctx context.Context) (leader, follower *replica) {
	for ok := true; ok; ok = pause(ctx, pollInterval) {
		var servers []*sandbox.Server
		live := slices.DeleteFunc(c.running(), func(r *replica) bool { return r.endedBy.Load() != nil })
		for _, r := range live {
			servers = append(servers, r.Server)
		}
		if i := slices.Index(servers, sandbox.Leader(servers...)); i >= 0 && len(live) == replicas {
			return live[i], live[(i+1)%replicas]
		}
	}
	return nil, nil
}
