//go:build full

package browser

import (
	"errors"
	"net/http"
	"slices"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"github.com/wobump/wobump/api"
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
	page.see("#notice", "has not landed yet")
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

func TestRotatingListsEveryConsumerNeedsAReasonAndSurvivesALostAnswer(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	proxy := s.behindProxy()
	page := signedIn(t, proxy.page, s.APIToken)
	page.watch.expect("status of 502")
	page.watch.expect("status of 400")
	page.visit("#/secrets/" + orders.Secret())
	page.click("button", "Rotate…")
	page.see("dialog", "2 bindings", "orders", "reports", "neither makes nor revokes")

	page.answer("")
	page.see("textarea:user-invalid")
	page.answer(" ")
	page.see(".failure", "Give a reason")

	proxy.spoil.Store(&replyFault{func(reply *http.Response) error {
		if reply.Request.Method == http.MethodPost {
			return errors.New("lost")
		}
		return nil
	}})
	page.click("textarea")
	page.answer("leaked")
	page.see(".failure", "502")
	// Until they have a target, a second request would join these rotations with or without the key.
	page.await(`document.querySelectorAll('[aria-label=Consumers] .badge.good').length === 2`)
	proxy.spoil.Store(nil)
	page.click("dialog button.primary")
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
	page.lacks("dialog", "neither makes")
	page.answer("leaked")

	page.see("h1", "in mail-server")
	page.click(".facts a", mail.Secret())
	page.see("[aria-label=Consumers] .badge", "current")
	s.wantSent(mail)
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
	page.see("dialog", "Frozen now: mail")
	page.lacks("dialog label", "Override")
	if n := s.Writes(mail); n != 0 {
		t.Errorf("the counter was written %d times", n)
	}

	admin := signedIn(t, s.page, s.AdminToken)
	admin.click("button", "Rotate…")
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
