package app_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/wobump/wobump/api"
	"github.com/wobump/wobump/internal/sim"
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
		// Only the list of uses suggests a binding.
		listed.Uses[0].SuggestedBinding = nil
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

// wantUses checks every use, as "workspace status".
func (s *scene) wantUses(want ...string) {
	s.t.Helper()
	res, err := s.api().ListUsesWithResponse(s.t.Context(), &api.ListUsesParams{})
	check(s.t, err)
	var got []string
	for _, use := range res.JSON200.Uses {
		got = append(got, use.Workspace+" "+string(use.Status))
	}
	equal(s.t, "uses", got, want)
}

func TestAUseThatRotationsMiss(t *testing.T) {
	play(t, func(s *scene) {
		channel := s.listen("webhook")
		reports := s.bind("db", "reports", 3)
		reports.unfiled = true
		reports.ship(codeWith())
		b := s.coded()
		s.wantUses("db-prod bound", "reports unbound")
		b.rotate()
		equal(t, "missed", len(b.last().Missed), 1)
		equal(t, "address", b.last().Missed[0].Address, reports.address)

		s.pass(aSweep)
		s.world.Inject(sim.Fault{Op: sim.OpReadArchive, Times: 1, Hook: sim.Status(http.StatusBadGateway)})
		reports.ship(codeWith("comment ", "name "))
		s.pass(aSweep)
		s.restart()
		s.pass(aSweep)
		channel.wantNotices("use.missed/unbound")

		s.top = append(s.top, `ignore_uses: [{workspace: "rep*"}]`)
		s.reload()
		s.pass(time.Second)
		s.wantUses("db-prod bound", "reports ignored")
		equal(t, "missed", len(b.last().Missed), 0)

		s.top, reports.unfiled = s.top[:len(s.top)-1], false
		s.reload()
		s.pass(time.Second)
		s.wantUses("db-prod bound", "reports bound")
		equal(t, "downloads", s.downloads(), 4)
	})
}

func TestUsesGoWithTheirWorkspace(t *testing.T) {
	for name, leave := range map[string]func(*binding){
		"that is deleted":         func(b *binding) { b.ws.Delete() },
		"that is renamed":         func(b *binding) { b.ws.Rename("old-reports") },
		"that is no longer named": func(b *binding) { b.terraform = []string{"workspaces: []"}; b.restart() },
	} {
		t.Run(name, func(t *testing.T) {
			play(t, func(s *scene) {
				s.terraform = []string{`workspaces: ["rep*"]`}
				reports := s.bind("db", "reports", 3)
				reports.unfiled = true
				s.world.AddWorkspace(sim.WorkspaceSpec{Name: "other", Code: codeWith()})
				s.coded()
				s.wantUses("db-prod bound", "reports unread")
				leave(reports)
				s.pass(aSweep)
				s.wantUses("db-prod bound")
			})
		})
	}
}
