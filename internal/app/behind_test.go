package app_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/wobump/wobump/api"
	"github.com/wobump/wobump/internal/sim"
)

// rotateBehind names every binding. An empty key is none.
func (s *scene) rotateBehind(key string) []api.Rotation {
	s.t.Helper()
	var params api.RotateBehindParams
	if key != "" {
		params.IdempotencyKey = &key
	}
	request := api.RotateBehindRequest{Reason: "first day"}
	for _, b := range s.listBindings(api.ListBindingsParams{}) {
		request.BindingIDs = append(request.BindingIDs, b.ID)
	}
	list, err := api.Answer[api.RotationList](s.api().RotateBehind(s.t.Context(), &params, request)) //nolint:bodyclose // Answer closes it.
	check(s.t, err)
	return list.Rotations
}

func TestRotatingWhatIsBehindKeepsToMaxRunsAndLeavesTheRest(t *testing.T) {
	play(t, func(s *scene) {
		s.terraform = []string{"max_runs: 2"}
		for i := range 6 {
			s.bind(fmt.Sprint("s", i), fmt.Sprint("app-", i), 1).ws.Configure(func(c *sim.Settings) { c.PlanDuration = time.Minute })
		}
		behind, healthy := s.bindings[:5], s.bindings[5]
		s.start()
		f := s.freeze("*", 0)
		for _, b := range behind {
			b.rotate()
			b.post("cancel", "", http.StatusOK)
		}
		s.unfreeze(f)
		s.pass(time.Second)

		equal(s.t, "rotations", len(s.rotateBehind("key")), len(behind))
		equal(s.t, "rotations for the same key", len(s.rotateBehind("key")), len(behind))
		equal(s.t, "rotations of a new request", len(s.rotateBehind("")), 0)
		s.pass(30 * time.Second)
		equal(s.t, "bumps while two runs plan", s.calls(sim.OpUpdateVariable), 2)

		s.pass(10 * time.Minute)
		for _, b := range behind {
			b.want("canceled", "applied 2")
			b.wantLanded(2)
		}
		last := behind[0].last()
		equal(s.t, "who asked", []string{last.Trigger, last.Actor, last.ManualReason}, []string{"manual", "oncall", "first day"})
		healthy.want()
		equal(s.t, "rotations once all have landed", len(s.rotateBehind("")), 0)
	})
}

func TestBadRequestsForWhatIsBehindAndForUses(t *testing.T) {
	play(t, func(s *scene) {
		s.db()
		s.start()
		const behind = "POST /v1/rotations/behind"
		for _, tt := range []struct{ request, body, says string }{
			{behind, `{"reason": "x"}`, "from 1 to 10000"},
			{behind, `{"reason": "x", "binding_ids": []}`, "from 1 to 10000"},
			{behind, `{"reason": "x", "binding_ids": [` + strings.Repeat(`"bnd-00000000000000000000", `, api.MaxBindingIDs) + `"a"]}`, "from 1 to 10000"},
			{behind, `{"reason": "x", "binding_ids": "a"}`, "a list of strings"},
			{behind, `{"binding_ids": ["a"]}`, "Give a reason"},
			{behind, `{"reason": "x", "binding_ids": ["a"], "override_freeze": true}`, "no other fields"},
			{"GET /v1/uses?status=missed", "", "bound, unbound"},
			{"GET /v1/uses?missed=1", "", "true or false"},
			{"GET /v1/uses?missed=", "", "present but empty"},
		} {
			method, path, _ := strings.Cut(tt.request, " ")
			res := s.send(method, path, tt.body, bearer(operatorToken))
			equal(s.t, tt.request+" "+tt.says, res.status, http.StatusBadRequest)
			contains(s.t, tt.request, res.problem.Detail, tt.says)
		}
	})
}
