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

// settleTime allows for a server's longest backoff, and for the one-minute window of the rate limit on listing runs.
const settleTime = 3 * time.Minute

var errNotSettled = fmt.Errorf("the servers did not come to rest within %s", settleTime)

// A snapshot is the state of every binding at one time, with the outages so far and the audit trail.
type snapshot struct {
	At        time.Time
	Outages   []Outage
	Histories []History
	Audit     []api.AuditEntry
}

// awaitSettled returns once nothing has been under way or missing for a whole sweep, which is long enough for a second
// bump to show. A change that is still missing when ctx ends is no error here, since [Judge] reports it.
func (r *round) awaitSettled(ctx context.Context) (end snapshot, err error) {
	busyAt, bumps, unsettled := time.Now(), 0, errors.New("no replica leads")
	for leader, _ := r.cluster.await(ctx); leader != nil && pause(ctx, sampleInterval); leader, _ = r.cluster.await(ctx) {
		now, err := r.takeSnapshot(ctx, leader)
		if ctx.Err() != nil {
			break
		}
		if unsettled = err; err == nil {
			end, unsettled = now, underWay(now.Histories)
		}
		verdict := Judge(end.Histories)
		if unsettled != nil || len(verdict.Lost) > 0 || verdict.Bumps != bumps {
			busyAt, bumps = time.Now(), verdict.Bumps
		}
		if time.Since(busyAt) > sweepInterval+time.Second {
			end.Audit, err = leader.Audit(ctx)
			return end, err
		}
	}
	if cause := context.Cause(ctx); !errors.Is(cause, errNotSettled) {
		return end, cause
	}
	if from := r.cluster.next(); from != nil {
		end.Audit, _ = from.Audit(context.WithoutCancel(ctx)) // It is only for whoever looks into the failure.
	}
	if unsettled == nil && len(Judge(end.Histories).Lost) > 0 {
		return end, nil
	}
	return end, errors.Join(errNotSettled, unsettled)
}

// takeSnapshot reads the API before the stand-ins, so that they have seen everything that it reports.
func (r *round) takeSnapshot(ctx context.Context, from *replica) (snapshot, error) {
	shown, err := from.Bindings(ctx)
	if err != nil {
		return snapshot{}, err
	}
	rotations, err := from.AllRotations(ctx)
	if err != nil {
		return snapshot{}, err
	}
	histories := r.traffic.known()
	for i := range histories {
		h := &histories[i]
		h.Spared = slices.Contains(r.trouble.spared, h.Binding)
		h.Shown = find(shown, h.Binding)
		h.Rotations = slices.DeleteFunc(slices.Clone(rotations), func(r api.Rotation) bool { return r.BindingID != h.Shown.ID })
		h.observeSends(r.box.World, r.fleet)
		h.Writes = r.interceptor.writesOf(h.Binding)
		h.Runs = r.box.World.Workspace(h.Binding.Workspace).Runs()
	}
	for i, h := range histories {
		for _, other := range histories {
			if other.Binding.Workspace == h.Binding.Workspace && other.Binding != h.Binding {
				histories[i].LoweredBeside = append(histories[i].LoweredBeside, other.lowerings()...)
			}
		}
	}
	return snapshot{At: time.Now(), Outages: r.journal.readOutages(), Histories: histories}, nil
}

// underWay returns an error that names a run or a rotation which should still end by itself, or nil if there is none.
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
			replacesHeldRun := r.Trigger == "manual" && r.To == nil
			behindHeldRun := stopped[h.Binding.Workspace] && r.Reason == "earlier_run" && !replacesHeldRun
			waits := behindHeldRun || h.awaitsPeer(r.Reason, histories)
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
			isBumpHere := other.Binding.Workspace == h.Binding.Workspace && w.Value > other.highestWritten(w.At)
			if isBumpHere && w.At.After(bumped) && w.At.Before(run.Created) {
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
