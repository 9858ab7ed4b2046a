package app_test

import (
	"testing"

	"github.com/wobump/wobump/api"
)

func TestEveryReplyAndTheMetricsHaveAMissedUse(t *testing.T) {
	play(t, func(s *scene) {
		reports := s.bind("db", "reports", 3)
		reports.unfiled = true
		reports.ship(codeWith())
		b := s.coded()
		s.freeze("*", 0)

		ctx, client := s.t.Context(), s.api()
		listed, err := api.Answer[api.UsePage](client.ListUses(ctx, &api.ListUsesParams{Missed: new(true)}))
		check(s.t, err)
		equal(s.t, "missed uses", len(listed.Uses), 1)
		opened := b.ask(false)
		canceled, err := api.Answer[api.Rotation](client.CancelRotation(ctx, opened.ID, api.CancelRequest{}))
		check(s.t, err)
		one, err := api.Answer[api.Rotation](client.GetRotation(ctx, opened.ID))
		check(s.t, err)
		for name, r := range map[string]api.Rotation{"opened": opened, "canceled": canceled, "shown": one, "listed": b.last(), "behind": s.rotateBehind("")[0]} {
			equal(s.t, "missed by the rotation as "+name, r.Missed, listed.Uses)
			equal(s.t, "their count as "+name, r.MissedCount, 1)
		}
		equal(s.t, "missed by the binding", b.shown().Missed, listed.Uses)

		summary, err := api.Answer[api.Summary](client.GetSummary(ctx))
		check(s.t, err)
		equal(s.t, "summary", summary, api.Summary{Bindings: api.StatusCounts{Behind: 1}, Uses: api.UseCounts{Bound: 1, Unbound: 1}, MissedCount: 1})
		s.wantMetrics(scrape{
			`bindings_by_code{code="matches"}`: 1, `bindings_by_code{code="unread"}`: 0,
			`uses{status="unbound"}`: 1, `uses{status="in_state"}`: 0, "missed_uses": 1,
		})
	})
}
