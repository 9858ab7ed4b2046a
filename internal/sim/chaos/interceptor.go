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

// interceptedOps are the calls into which a fault can be injected.
var interceptedOps = []sim.Op{
	sim.OpListVersions, sim.OpReadWorkspace, sim.OpListVariables, sim.OpUpdateVariable,
	sim.OpCreateRun, sim.OpReadRun, sim.OpListRuns, sim.OpReadRedactedPlan, sim.OpApplyRun,
}

// An interceptor is the only hook on the stand-ins, because a call goes to just one. It records every write of a
// variable, and passes each call to a one-time hook if one is waiting for it.
type interceptor struct {
	world *sim.World

	mu     sync.Mutex
	hooks  []*oneTimeHook
	writes map[string][]Write // by variable, whose names differ across the fleet
}

// A oneTimeHook takes the next call of one kind.
type oneTimeHook struct {
	op   sim.Op
	hook sim.Hook
}

// newInterceptor gives every call about a subject in reserved to that subject's hook, and to no one-time hook.
func newInterceptor(world *sim.World, reserved map[string]sim.Hook) *interceptor {
	t := &interceptor{world: world, writes: map[string][]Write{}}
	for subject, hook := range reserved {
		t.inject(sim.OpUpdateVariable, subject, hook)
		t.inject("", subject, hook)
	}
	for _, op := range interceptedOps {
		t.inject(op, "", func(ctx context.Context, act func() sim.Reply) (sim.Reply, error) {
			if waiting := t.take(func(tr *oneTimeHook) bool { return tr.op == op }); waiting != nil {
				return waiting.hook(ctx, act)
			}
			return act(), nil
		})
	}
	return t
}

func (t *interceptor) inject(op sim.Op, subject string, hook sim.Hook) {
	t.world.Inject(sim.Fault{Op: op, Subject: subject, Hook: func(ctx context.Context, act func() sim.Reply) (sim.Reply, error) {
		if op == sim.OpUpdateVariable {
			act = t.recordingWrite(act)
		}
		return hook(ctx, act)
	}})
}

// addHook adds a one-time hook. remove takes it away, and reports whether it was still unused.
func (t *interceptor) addHook(op sim.Op, hook sim.Hook) (remove func() bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	set := &oneTimeHook{op, hook}
	t.hooks = append(t.hooks, set)
	return func() bool { return t.take(func(tr *oneTimeHook) bool { return tr == set }) != nil }
}

func (t *interceptor) take(match func(*oneTimeHook) bool) *oneTimeHook {
	t.mu.Lock()
	defer t.mu.Unlock()
	i := slices.IndexFunc(t.hooks, match)
	if i < 0 {
		return nil
	}
	taken := t.hooks[i]
	t.hooks = slices.Delete(t.hooks, i, i+1)
	return taken
}

func (t *interceptor) removeHooks() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.hooks = nil
}

// recordingWrite wraps act. It holds the lock while that runs, so that writes are recorded in the order in which they
// happen.
func (t *interceptor) recordingWrite(act func() sim.Reply) func() sim.Reply {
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
			t.record(written.Data.Attributes.Key, written.Data.Attributes.Value)
		}
		return reply
	}
}

func (t *interceptor) record(variable string, value int64) {
	t.writes[variable] = append(t.writes[variable], Write{value, time.Now()})
}

// lower puts a counter back to where it started, as a person might. It reports whether it had been raised.
func (t *interceptor) lower(b sandbox.Binding) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	ws, first := t.world.Workspace(b.Workspace), sim.Variable{Key: b.Variable, Value: strconv.Itoa(firstNumber)}
	if ws.Variable(b.Variable) == first {
		return false
	}
	ws.SetVariable(first)
	t.record(b.Variable, firstNumber)
	return true
}

func (t *interceptor) writesOf(b sandbox.Binding) []Write {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.Clone(t.writes[b.Variable])
}
