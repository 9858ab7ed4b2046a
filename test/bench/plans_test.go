package bench

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/wobump/wobump/internal/sim"
	"github.com/wobump/wobump/internal/sim/sandbox"
)

// A planShape makes a plan large with a text, which goes in after a piece of the plan's own.
type planShape struct {
	name, after        string
	open, piece, close string
	// sized is set if the download has a Content-Length.
	sized bool
}

const unchangedResource = `{"address":"local_file.a","mode":"managed","type":"local_file","change":{"actions":["no-op"],"before":{"content":"`

var planShapes = []planShape{
	{name: "many small resources", after: `"resource_changes":[`, piece: unchangedResource + `a"},"after":{"content":"a"}}},`, sized: true},
	{name: "one huge resource, of unknown length", after: `"resource_changes":[`, open: unchangedResource, piece: "some text ", close: `"}}},`},
	{name: "a huge prior_state, of unknown length", after: `{`, open: `"prior_state":{"values":[`, piece: `{"name":"a","values":{"size":1}},`, close: `{}]},`},
}

// BenchmarkPlans has ten runs' plans served at the same moment, each just below the limit.
func BenchmarkPlans(b *testing.B) {
	const plans = 10
	length := shrunk(63 << 20)
	for i, shape := range planShapes {
		b.Run(strconv.Itoa(i), func(b *testing.B) {
			s := play(b, setup{world: instant, fleet: sandbox.FleetSpec{Secrets: plans, Workspaces: plans}, maxRuns: plans, debounce: "0s"})
			one := s.peakWithPlans(s.fleet[:1], shape, length)
			all := s.peakWithPlans(s.fleet, shape, length)
			judge(fmt.Sprintf("plans: peak memory with %d of %d MiB: %s", plans, length>>20, shape.name), all.String(), "at most 300 MiB", all <= 300)
			note("  with one", one.String())
		})
	}
}

// peakWithPlans lands a rotation of each binding. No plan is served before all have been asked for.
func (s *scene) peakWithPlans(bindings sandbox.Fleet, shape planShape, length int) size {
	s.b.Helper()
	filling := []byte(shape.open + strings.Repeat(shape.piece, length/len(shape.piece)) + shape.close)
	var asked atomic.Int64
	together := make(chan struct{})
	defer s.World.Inject(sim.Fault{Op: sim.OpReadBlob, Hook: func(ctx context.Context, act func() sim.Reply) (sim.Reply, error) {
		reply := act()
		before, rest, found := bytes.Cut(reply.Body, []byte(shape.after))
		if !found {
			s.b.Errorf("the plan has no %s", shape.after)
		}
		if reply.Body = slices.Concat(before, []byte(shape.after), filling, rest); shape.sized {
			reply.Header.Set("Content-Length", strconv.Itoa(len(reply.Body)))
		}
		if int(asked.Add(1)) == len(bindings) {
			close(together)
		}
		select {
		case <-together:
			return reply, nil
		case <-ctx.Done():
			return sim.Reply{}, ctx.Err()
		}
	}})()

	versions := make([]sim.Version, len(bindings))
	for i, binding := range bindings {
		versions[i] = s.ChangeSecret(binding)
	}
	must(s.b, s.server.Announce(session, versions...))
	for i, binding := range bindings {
		s.awaitApplied(binding, versions[i])
	}
	if int(asked.Load()) < len(bindings) {
		s.b.Fatal("not every plan was made large")
	}
	return s.memory(peakResident)
}
