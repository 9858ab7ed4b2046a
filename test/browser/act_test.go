//go:build full

package browser

import (
	"slices"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"github.com/wobump/wobump/api"
	"github.com/wobump/wobump/internal/sim"
	"github.com/wobump/wobump/internal/sim/sandbox"
)

func TestRetryingAFailedRotationByKeyboardAlone(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	s.fail(mail)
	page := s.operator()
	page.see(".troubles li", "failed", "run_errored", "Open the run")

	page.see("h1:focus")
	page.tabTo("Retry…")
	page.press(kb.Enter)
	page.see("dialog textarea:focus")
	page.press(kb.Escape)
	page.see("button:focus", "Retry…")

	page.press(" ")
	page.see("dialog textarea:focus")
	page.press("the database is back")
	page.tabTo("Retry")
	page.press(kb.Enter)
	page.see("#notice", "wobump accepted the retry")
	// The button is removed, and the keyboard focus must stay in the page.
	page.see("h1:focus", "Nothing needs a person")
	page.see(".plot")
	s.wantSent(mail)

	trail, err := s.server.Audit(t.Context())
	must(t, err)
	if !slices.ContainsFunc(trail, func(e api.AuditEntry) bool {
		return e.Action == "rotation.retried" && e.Actor == "oncall" && e.ManualReason == "the database is back"
	}) {
		t.Errorf("the audit trail lacks the retry: %+v", trail)
	}
}

func TestRetryingAHeldRotationLeavesTheDrift(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	held := s.hold(mail)
	page := s.operator()
	page.visit("#/rotations/" + held.ID)
	page.click("button", "Retry targeted…")
	page.answer("")
	page.see(".outcome", "applied")
	s.wantSent(mail)
	if s.World.Workspace(mail.Workspace).Resource("azurerm_subnet.main").Drift == "" {
		t.Error("the drift was applied")
	}
}

func TestOneTargetedRetryCoversEveryRotationOfTheHeldRun(t *testing.T) {
	t.Parallel()
	second := sandbox.Binding{Vault: "kv-shop", Name: "dkim", Workspace: "mail", Variable: "dkim_version", Address: "postgresql_role.dkim"}
	s := newScene(t, second)
	s.World.Workspace(mail.Workspace).AddResource(sim.Resource{Address: "azurerm_subnet.main", Drift: "address_prefixes"})
	// The rotations start together when the freeze ends, and so share a run.
	freezeID := s.freeze("mail", "a migration")
	s.change(mail, api.StatePending)
	first := s.change(second, api.StatePending)
	_, err := s.server.Client.EndFreezeWithResponse(t.Context(), freezeID, api.EndFreezeRequest{})
	must(t, err)

	page := s.operator()
	page.visit("#/rotations/" + first.ID)
	page.click("button", "Retry targeted…")
	page.see("dialog", "The run includes 2 rotations", mail.Secret())
	page.look("retry-targeted")
	page.answer("")
	page.see(".outcome", "applied")
	s.wantSent(mail)
	s.wantSent(second)
	s.wantAudited("rotation.retried", 2)
}

func TestRotatingListsEveryConsumerAndNeedsAReason(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	page := s.operator()
	page.watch.expect("status of 400")
	page.visit("#/secrets/" + orders.Secret())
	page.click("button", "Rotate…")
	page.see("dialog", "2 bindings", "orders", "reports", "does not create or revoke")

	page.answer("")
	page.see("textarea:user-invalid")
	page.answer(" ")
	page.see(".failure", "reason")
	page.lacks("dialog", mayHaveArrived)

	page.click("textarea")
	page.answer("leaked")
	page.see("h1", "Rotations")
	page.see("tbody tr", "applied", "reports", "manual, by oncall")

	if rotations, err := s.server.AllRotations(t.Context()); err != nil || len(rotations) != 2 {
		t.Errorf("got %d rotations (error %v), want one for each consumer", len(rotations), err)
	}
	s.wantSent(orders)
	s.wantSent(reports)
}

func TestRotatingASecretWithAProducerRenewsIt(t *testing.T) {
	t.Parallel()
	producer := mail
	producer.Workspace, producer.Renew = "mail-server", "{}"
	s := newScene(t, producer)
	page := s.operator()
	page.visit("#/secrets/" + mail.Secret())
	page.see("[aria-label=Producer]", "mail-server")
	page.click("[aria-label=Consumers] button", "Rotate here…")
	page.see("dialog", "rotate the whole secret")
	page.lacks("dialog", "write a new version")
	page.press(kb.Escape)
	page.click("[aria-label=Producer] button", "Rotate here…")
	page.see("dialog .touched ~ .touched", mail.Workspace)
	page.press(kb.Escape)
	page.click("button", "Rotate…")
	page.see("dialog", "1 binding ", "mail-server", "its consumers follow:")
	page.lacks("dialog", "does not create")
	page.answer("leaked")

	page.see("h1", "in mail-server")
	page.click(".facts a", mail.Secret())
	page.see("[aria-label=Consumers] .badge", "current")
	s.wantSent(mail)
}

func TestARenewalIsNotGreenUntilItsConsumersHaveLanded(t *testing.T) {
	t.Parallel()
	producer := orders
	producer.Workspace, producer.Renew = "db-server", "{}"
	s := newScene(t, producer)
	drifting := s.World.Workspace(reports.Workspace)
	drifting.AddResource(sim.Resource{Address: "azurerm_subnet.main", Drift: "address_prefixes"})
	page := s.operator()
	page.visit("#/secrets/" + orders.Secret())
	page.click("button", "Rotate…")
	page.answer("leaked")

	page.see("h1", "in db-server")
	page.see(".callout.outcome", "applied", "1 of 2 consumers")
	page.see("table", "reports", "held", "azurerm_subnet.main")
	page.lacks(".outcome.good, .outcome .good, .timeline .good")
	page.look("renewal")
	renewal := eval[string](page, "location.hash")
	lists := []string{"#/rotations", "#/rotations?workspace=db-server", "#/bindings?search=db-server", "#/secrets/" + orders.Secret()}
	for _, route := range lists {
		page.visit(route)
		page.see("tr", "db-server", "1 consumer behind")
		page.lacks("tr:has(td[data-label^=Stat] .good)", "db-server")
		page.lacks("tr:has(a[href$=orders])", "consumer behind")
	}
	page.look("secret-renewing")
	page.visit("#/")
	page.click(".plot summary")
	page.see(".plot tr", "db-server")
	page.lacks(".plot tr:has(.good)", "db-server")
	page.visit(renewal)

	held, err := s.server.AwaitOutcome(t.Context(), reports)
	must(t, err)
	must(t, drifting.Confirm(held.RunID))
	page.see(".outcome.good", "applied", "2 of 2 consumers")
	for _, route := range lists {
		page.visit(route)
		page.see("tr:has(td[data-label^=Stat] .good)", "db-server")
	}

	// A consumer that is held in the next renewal takes nothing away from this one.
	drifting.AddResource(sim.Resource{Address: "azurerm_subnet.second", Drift: "address_prefixes"})
	page.visit("#/secrets/" + orders.Secret())
	page.click("button", "Rotate…")
	page.answer("leaked again")
	page.see("table", "reports", "held", "azurerm_subnet.second")
	page.lacks(".outcome.good")
	page.visit(renewal)
	page.see(".outcome.good", "2 of 2 consumers")
	page.visit("#/rotations?workspace=db-server")
	page.see("tbody tr:first-child", "1 consumer behind")
	page.see("tbody tr:last-child .good")
}

func TestCancelingAndThenOverridingAFreeze(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	s.freeze("mail", "a migration")
	s.change(mail, api.StatePending)
	page := s.operator()
	page.see("h1", "1 change has yet to land")
	page.click(`[aria-label="Pending or running"] a`, "pending")
	page.click("button", "Cancel…")
	page.answer("the wrong key")
	page.see(".timeline li", "Canceled", "by oncall", "the wrong key")

	page.click("#bar a", "Overview")
	page.see(".troubles li", "behind", "canceled")
	page.click("button", "Rotate…")
	page.see("dialog", "mail is frozen", "a migration")
	page.lacks("dialog label", "Override")
	if n := s.Writes(mail); n != 0 {
		t.Errorf("the counter was written %d times", n)
	}

	admin := signedIn(t, s.page, s.AdminToken)
	admin.click("button", "Rotate…")
	admin.see("dialog textarea:focus")
	admin.click("dialog label", "Override")
	admin.click("textarea")
	admin.answer("the right key after all")
	admin.see(".outcome", "applied")
	s.wantSent(mail)
}

func TestRotatingAWorkspaceListsWhatTheSearchHides(t *testing.T) {
	t.Parallel()
	second := sandbox.Binding{Vault: "kv-shop", Name: "dkim", Workspace: "mail", Variable: "dkim_version", Address: "postgresql_role.dkim"}
	s := newScene(t, second)
	page := s.operator()
	page.visit("#/bindings?workspace=mail&search=dkim")
	page.lacks("tbody", mail.Secret())
	page.click("button", "Rotate this workspace…")
	page.see("dialog", "2 bindings", mail.Secret(), second.Secret())
	page.answer("a contractor has left")
	page.await(`document.querySelectorAll('[aria-label=Rotations] .badge.good').length === 2`)
	s.wantSent(mail)
	s.wantSent(second)
}
