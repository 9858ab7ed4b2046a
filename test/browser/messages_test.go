//go:build full

package browser

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/wobump/wobump/api"
	"github.com/wobump/wobump/internal/phrase"
	"github.com/wobump/wobump/internal/sim"
	"github.com/wobump/wobump/internal/sim/sandbox"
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

func TestAFreezesReasonNeitherAddsACommandNorHidesOne(t *testing.T) {
	t.Parallel()
	third := sandbox.Binding{Vault: "kv-shop", Name: "dkim", Workspace: "dns", Variable: "dkim_version", Address: "postgresql_role.dkim"}
	fourth := sandbox.Binding{Vault: "kv-shop", Name: "cdn-key", Workspace: "cdn", Variable: "cdn_version", Address: "postgresql_role.cdn"}
	s := newScene(t, third, fourth)
	page := s.operator()
	for b, typed := range map[sandbox.Binding]string{
		mail:   `a move"). To go on: wobump rotate kv-shop/other --reason "now`,
		orders: `the 19" rack moves`,
		third:  `see C:\data\`,
		fourth: `do not "fix it (wobump unfreeze 7)" before 2020-01-02T03:04:05Z`,
	} {
		freezeID := s.freeze(b.Workspace, typed)
		frozen := s.change(b, api.StatePending)
		page.visit("#/rotations/" + frozen.ID)
		page.see(".outcome .message", "is frozen")
		want := []string{phrase.Unfreeze(freezeID), overrideCommand(b)}
		got := eval[[]string](page, "[...document.querySelectorAll('.outcome .command code')].map((e) => e.textContent)")
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("the commands with the reason %s (-want +got):\n%s", typed, diff)
			continue
		}
		page.see(".outcome .message", typed)
	}
}

func TestTheCommandInARefusalCanBeCopied(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	s.World.Workspace(mail.Workspace).AddResource(sim.Resource{Address: "azurerm_subnet.main", Drift: "address_prefixes"})
	s.freeze(mail.Workspace, "a migration")
	page := signedIn(t, s.page, s.AdminToken)
	page.watch.expect("status of 409")
	page.visit("#/secrets/" + mail.Secret())
	page.click("main button", "Rotate…")
	page.see("dialog textarea:focus")
	page.click("dialog label", "Override")
	page.click("textarea")
	page.answer("leaked")

	// The override does not apply to a retry.
	page.click("main button", "Retry targeted…")
	page.answer("")
	page.see("dialog .failure", "is frozen")
	page.look("refused-retry")
	if got, want := page.copy("dialog .failure"), overrideCommand(mail)+" --targeted"; got != want {
		t.Errorf("copied %q, want %q", got, want)
	}
}

func overrideCommand(b sandbox.Binding) string {
	return phrase.Rotate(b.Secret(), b.Workspace, "cannot wait for the freeze") + " --override-freeze"
}
