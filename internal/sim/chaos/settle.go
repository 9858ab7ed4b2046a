package chaos

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/wobump/wobump/api"
	"github.com/wobump/wobump/internal/sim"
)

// restTime allows for a server's longest backoff, and for the minute in which run lists are counted.
const restTime = 3 * time.Minute

var errRestless = fmt.Errorf("the servers did not come to rest within %s", restTime)

// An ending is how things stood when they were last looked at.
type ending struct {
	Histories []History
	Audit     []api.AuditEntry
}

// awaitRest returns once nothing has been under way or missing for a whole sweep, which would bring
// any second bump to light. A change that is still missing when ctx ends is left to the judge.
func (r *round) awaitRest(ctx context.Context) (end ending, err error) {
	busyAt, bumps, unrest := time.Now(), 0, errors.New("no replica leads")
	for leader, _ := r.cluster.await(ctx); leader != nil && pause(ctx, sampleInterval); leader, _ = r.cluster.await(ctx) {
		now, err := r.look(ctx, leader)
		if ctx.Err() != nil {
			break
		}
		if unrest = err; err == nil {
			end, unrest = now, underWay(now.Histories)
		}
		verdict := Judge(end.Histories)
		if unrest != nil || len(verdict.Lost) > 0 || verdict.Bumps != bumps {
			busyAt, bumps = time.Now(), verdict.Bumps
		}
		if time.Since(busyAt) > sweepInterval+time.Second {
			end.Audit, err = leader.Audit(ctx)
			return end, err
		}
	}
	if cause := context.Cause(ctx); !errors.Is(cause, errRestless) {
		return end, cause
	}
	if from := r.cluster.next(); from != nil {
		end.Audit, _ = from.Audit(context.WithoutCancel(ctx)) // It is only for whoever looks into the failure.
	}
	if unrest == nil && len(Judge(end.Histories).Lost) > 0 {
		return end, nil
	}
	return end, errors.Join(errRestless, unrest)
}

// look reads /v1 before the stand-ins, so that they have seen all that it reports.
func (r *round) look(ctx context.Context, from *replica) (ending, error) {
	shown, err := from.Bindings(ctx)
	if err != nil {
		return ending{}, err
	}
	rotations, err := from.AllRotations(ctx)
	if err != nil {
		return ending{}, err
	}
	histories := r.traffic.known()
	for i := range histories {
		h := &histories[i]
		h.Shown = find(shown, h.Binding)
		h.Rotations = slices.DeleteFunc(slices.Clone(rotations), func(r api.Rotation) bool { return r.BindingID != h.Shown.ID })
		h.observeSends(r.box.World, r.fleet)
		h.Writes = r.tap.writesOf(h.Binding)
		h.Runs = r.box.World.Workspace(h.Binding.Workspace).Runs()
	}
	for i, h := range histories {
		for _, other := range histories {
			if other.Binding.Workspace == h.Binding.Workspace && other.Binding != h.Binding {
				histories[i].LoweredBeside = append(histories[i].LoweredBeside, other.lowerings()...)
			}
		}
	}
	return ending{Histories: histories}, nil
}

// underWay names something that has yet to end by itself.
func underWay(histories []History) error {
	holds := map[string]string{} // the reason, by run
	for _, h := range histories {
		for _, r := range h.Rotations {
			if r.State == api.StateHeld {
				holds[r.RunID] = r.Reason
			}
		}
	}
	stopped := map[string]bool{} // the workspaces that rightly wait for a person
	for _, h := range histories {
		for _, run := range h.Runs {
			switch {
			case run.Finished:
			case holds[run.ID] == "":
				return fmt.Errorf("%s in %s is still %s", run.ID, h.Binding.Workspace, run.Status)
			case holds[run.ID] == "unrelated_changes" && h.carriesLowering(run, histories):
				stopped[h.Binding.Workspace] = true
			}
		}
	}
	for _, h := range histories {
		for _, r := range h.Rotations {
			// A manual rotation takes the place of a held run.
			waits := stopped[h.Binding.Workspace] && r.Reason == "earlier_run" && (r.Trigger != "manual" || r.To != nil) ||
				h.awaitsPeer(r.Reason, histories)
			if (r.State == api.StatePending || r.State == api.StateRunning) && !waits {
				return fmt.Errorf("rotation %s in %s is still %s (%s)", r.ID, r.Workspace, r.State, r.Reason)
			}
		}
	}
	return nil
}

// carriesLowering reports whether a run changes the binding's resource, and the counter was lowered
// between the run's targets and its creation. A server must have seen any earlier lowering, and
// mended it unless the counter is a producer's or was frozen.
func (h History) carriesLowering(run sim.Run, all []History) bool {
	var bumped time.Time
	for _, other := range all {
		for _, w := range other.Writes {
			if other.Binding.Workspace == h.Binding.Workspace && w.Value > other.highest(w.At) && w.At.After(bumped) && w.At.Before(run.Created) {
				bumped = w.At
			}
		}
	}
	if h.Binding.Produces() || slices.ContainsFunc(h.Freezes, func(f Freeze) bool { return f.Sent.Before(run.Created) && f.Until.After(bumped) }) {
		bumped = time.Time{}
	}
	return slices.Contains(run.Changed, h.Binding.Address) &&
		slices.ContainsFunc(h.lowerings(), func(w Write) bool { return w.At.After(bumped) && w.At.Before(run.Created) })
}
