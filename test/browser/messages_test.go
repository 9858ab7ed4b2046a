//go:build full

package browser

import (
	"testing"

	"github.com/wobump/wobump/api"
	"github.com/wobump/wobump/internal/sim"
)

func TestTheTimelineShowsWhoConfirmedAHeldRun(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	held := s.hold(mail)
	page := s.operator()
	page.visit("#/rotations/" + held.ID)
	page.see(".timeline li", "held")
	page.lacks(".timeline li", "confirmed")

	must(t, s.World.Workspace(mail.Workspace).Confirm(held.RunID))
	page.see(".timeline li", "Terraform sent the secret")
	page.see(".timeline li", "confirmed in HCP Terraform", sim.PersonUserName)
	if n := eval[int](page, "[...document.querySelectorAll('.timeline li')].filter((li) => li.textContent.includes('confirmed')).length"); n != 1 {
		t.Errorf("the timeline shows %d confirmations, want 1", n)
	}
}

func TestAFrozenRotationShowsTheReasonAsTyped(t *testing.T) {
	t.Parallel()
	const typed = `the "big" move of C:\data <b>👩` + "\u200d" + `💻</b>`
	s := newScene(t)
	s.freeze(mail.Workspace, typed+"\nticket 12")
	frozen := s.change(mail, api.StatePending)
	page := s.operator()
	page.visit("#/rotations/" + frozen.ID)
	page.see(".timeline li", "is frozen", typed+" ticket 12")
	page.lacks(".timeline b")
}
