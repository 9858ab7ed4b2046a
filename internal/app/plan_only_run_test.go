package app_test

import (
	"context"
	"fmt"
	"strconv"
	"testing"

	"github.com/wobump/wobump/internal/auth"
	"github.com/wobump/wobump/internal/remote"
	"github.com/wobump/wobump/internal/sim"
	"github.com/wobump/wobump/internal/tfe"
)

// planOnlyRun makes a plan-only run with the server's own token, as wobump check --wiring does.
func (b *binding) planOnlyRun(number int64) {
	client, err := tfe.New(tfe.Options{
		Address: sim.TerraformAddress, Organization: sim.Organization, Token: auth.FromEnv("TFE_TOKEN", sim.TerraformToken), RateLimit: 14, Transport: b.world,
	})
	check(b.t, err)
	_, err = client.CreatePlanOnlyRun(context.Background(), b.ws.ID(), "wobump check --wiring", []remote.RunValue{{Name: b.variable, Literal: strconv.FormatInt(number, 10)}})
	check(b.t, err)
}

func TestPlanOnlyRunsDoNotConfuseTheServer(t *testing.T) {
	for _, shown := range []bool{false, true} {
		t.Run(fmt.Sprint("shown: ", shown), func(t *testing.T) {
			play(t, func(s *scene) {
				b := s.db()
				b.ws.Configure(func(set *sim.Settings) { set.ShowsPlanOnly = shown })
				s.start()

				// They raise no counter's highest value, and keep no run waiting.
				b.planOnlyRun(1007)
				s.before(sim.OpReadRedactedPlan, func() { b.planOnlyRun(1007) })
				b.rotate()
				b.want("applied 8")
				b.wantLanded(8)

				// One whose plan has the very target proves nothing.
				b.drift(true)
				b.rotate()
				check(s.t, b.ws.Discard(b.last().RunID))
				s.pass(aWhile)
				b.planOnlyRun(9)
				s.pass(2 * aSweep)
				b.want("applied 8", "failed/run_discarded 9")
				equal(s.t, "discards and cancels", s.calls(sim.OpDiscardRun, sim.OpCancelRun), 0)
			})
		})
	}
}
