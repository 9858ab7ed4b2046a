package bench

import (
	"cmp"
	"slices"
	"strconv"
	"time"

	"github.com/wobump/wobump/internal/sim"
)

func (s *scene) callsSince(since time.Time) []sim.Call {
	return slices.DeleteFunc(s.World.Calls(), func(c sim.Call) bool { return c.Time.Before(since) })
}

func toAzure(c sim.Call) bool {
	return slices.Contains([]sim.Op{
		sim.OpDiscoverInstance, sim.OpDiscoverTenant, sim.OpIssueToken, sim.OpChallenge, sim.OpListSecrets, sim.OpListVersions, sim.OpListMoreVersions,
	}, c.Op)
}

// toTerraform leaves out a plan's download, which is from another host and counts against no limit.
func toTerraform(c sim.Call) bool {
	return !toAzure(c) && c.Op != sim.OpReadBlob && c.Op != sim.OpReadArchive
}

func only(calls []sim.Call, keep func(sim.Call) bool) []sim.Call {
	return slices.DeleteFunc(slices.Clone(calls), func(c sim.Call) bool { return !keep(c) })
}

// noteByOp adds a row for each kind of call, the most frequent first.
func noteByOp(calls []sim.Call) {
	var ops []sim.Op
	counts := map[sim.Op]int{}
	for _, c := range calls {
		if counts[c.Op]++; counts[c.Op] == 1 {
			ops = append(ops, c.Op)
		}
	}
	slices.SortStableFunc(ops, func(a, b sim.Op) int { return cmp.Compare(counts[b], counts[a]) })
	for _, op := range ops {
		note("    "+string(op), strconv.Itoa(counts[op]))
	}
}
