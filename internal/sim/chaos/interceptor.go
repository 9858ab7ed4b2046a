package chaos

import (
	"context"
	"encoding/json"
	"net/http"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/wobump/wobump/internal/sim"
	"github.com/wobump/wobump/internal/sim/sandbox"
)

// tapped are the calls that can meet a fault.
var tapped = []sim.Op{
	sim.OpListVersions, sim.OpReadWorkspace, sim.OpListVariables, sim.OpUpdateVariable,
	sim.OpCreateRun, sim.OpReadRun, sim.OpListRuns, sim.OpReadRedactedPlan, sim.OpApplyRun,
}

// A tap stands before the stand-ins. A call goes to only one of their hooks, so the tap is that
// hook: it notes every write of a variable, and passes calls on to the traps.
type tap struct {
	world *sim.World

	mu     sync.Mutex
	traps  []*trap
	writes map[string][]Write // by variable, whose names differ across the fleet
}

// A trap takes the next call of one kind.
type trap struct {
	op   sim.Op
	hook sim.Hook
}

func newTap(world *sim.World) *tap {
	t := &tap{world: world, writes: map[string][]Write{}}
	for _, op := range tapped {
		world.Inject(sim.Fault{Op: op, Hook: func(ctx context.Context, act func() sim.Reply) (sim.Reply, error) {
			if op == sim.OpUpdateVariable {
				act = t.noting(act)
			}
			if sprung := t.take(func(tr *trap) bool { return tr.op == op }); sprung != nil {
				return sprung.hook(ctx, act)
			}
			return act(), nil
		}})
	}
	return t
}

// arm sets a trap. disarm reports whether it was still set.
func (t *tap) arm(op sim.Op, hook sim.Hook) (disarm func() bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	set := &trap{op, hook}
	t.traps = append(t.traps, set)
	return func() bool { return t.take(func(tr *trap) bool { return tr == set }) != nil }
}

func (t *tap) take(match func(*trap) bool) *trap {
	t.mu.Lock()
	defer t.mu.Unlock()
	i := slices.IndexFunc(t.traps, match)
	if i < 0 {
		return nil
	}
	taken := t.traps[i]
	t.traps = slices.Delete(t.traps, i, i+1)
	return taken
}

func (t *tap) disarmAll() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.traps = nil
}

// noting holds the lock while it acts, so that the notes are in the order of the writes.
func (t *tap) noting(act func() sim.Reply) func() sim.Reply {
	return func() sim.Reply {
		t.mu.Lock()
		defer t.mu.Unlock()
		reply := act()
		var written struct {
			Data struct {
				Attributes struct {
					Key   string `json:"key"`
					Value int64  `json:"value,string"`
				} `json:"attributes"`
			} `json:"data"`
		}
		if reply.Status == http.StatusOK && json.Unmarshal(reply.Body, &written) == nil {
			t.note(written.Data.Attributes.Key, written.Data.Attributes.Value)
		}
		return reply
	}
}

func (t *tap) note(variable string, value int64) {
	t.writes[variable] = append(t.writes[variable], Write{value, time.Now()})
}

// lower puts a counter back to where it started, as a person might. It reports whether it had been raised.
func (t *tap) lower(b sandbox.Binding) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	ws, first := t.world.Workspace(b.Workspace), sim.Variable{Key: b.Variable, Value: strconv.Itoa(firstNumber)}
	if ws.Variable(b.Variable) == first {
		return false
	}
	ws.SetVariable(first)
	t.note(b.Variable, firstNumber)
	return true
}

func (t *tap) writesOf(b sandbox.Binding) []Write {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.Clone(t.writes[b.Variable])
}
