//go:build full

package browser

import (
	"net/http"
	"sync"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

func TestSigningInAndOut(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	page := open(t, s.page)
	page.watch.expect("status of 401")

	page.press("wrong" + kb.Enter)
	page.see(".failure", "not one of the server's api.tokens")
	page.press("“quoted”" + kb.Enter)
	page.see(".failure", "Copy the token again")
	page.await("sessionStorage.length === 0")

	// A link that is followed before the sign-in is shown after it.
	page.visit("#/secrets/" + mail.Secret())
	page.signIn(" Bearer " + s.APIToken + " ")
	page.see("h1", mail.Secret())
	page.see(".caller", "oncall", "operator")
	page.do(chromedp.Reload())
	page.see("h1", mail.Secret())
	if page.watch.count(s.APIToken) > 0 || eval[bool](page, "localStorage.length > 0 || document.cookie !== '' || location.href.includes(%q)", s.APIToken) {
		t.Error("the token is in an address, a cookie or lasting storage")
	}

	page.click("button", "Sign out")
	page.see("h1", "Sign in")
	page.lacks("body", mail.Secret())
	page.await("sessionStorage.length === 0")
}

func TestTheSignInShowsThatItIsWaiting(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	proxy := s.behindProxy()
	page := open(t, proxy.page)
	page.watch.expect("status of 401")
	slow := make(chan struct{})
	release := sync.OnceFunc(func() { close(slow) })
	defer release()
	proxy.spoil.Store(&replyFault{func(*http.Response) error { <-slow; return nil }})

	page.press("wrong" + kb.Enter + kb.Enter)
	page.see("button[aria-disabled]", "Signing in…")
	release()
	page.see(".failure:not(:empty)")
	page.see("button:not([aria-disabled])", "Sign in")
	if n := page.watch.count("/v1/caller"); n != 1 {
		t.Errorf("the token was sent %d times", n)
	}
}

func TestATokenThatStopsWorkingLeadsBackToTheSignIn(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	page := s.operator()
	page.watch.expect("status of 401")
	page.visit("#/secrets/" + mail.Secret())
	page.click("button", "Rotate…")
	page.see("dialog")

	s.reconfigure("- {name: oncall", "# {name: oncall")
	page.see(".failure", "You were signed out")
	page.lacks("dialog[open]")
	page.see("#token:focus")
	page.signIn(s.AdminToken)
	page.see("h1", mail.Secret())
}

// The label of each button that changes something ends in an ellipsis.
func TestAViewerHasNoButtonsThatChangeAnything(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	failed := s.fail(mail)
	operator, viewer := s.operator(), signedIn(t, s.page, s.ViewerToken)
	for _, route := range []string{"#/", "#/rotations/" + failed.ID, "#/secrets/" + orders.Secret(), "#/bindings?workspace=mail"} {
		operator.visit(route)
		operator.see("main button", "…")
		viewer.visit(route)
		viewer.see("h1", operator.text("h1"))
		viewer.lacks("main button", "…")
	}
}

func TestATeamSeesItsOwnAndIsToldOfTheRest(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	failed := s.fail(mail)
	page := signedIn(t, s.page, s.TeamToken)
	page.see("main", "Nothing needs a person", "You see only the workspaces orders.")
	page.watch.expect("status of 404")
	page.see(".caller", "team · operator · orders")
	page.visit("#/rotations/" + failed.ID)
	page.see("main", "There is no rotation with this id")

	page.visit("#/secrets/" + orders.Secret())
	page.see(".callout", "1 consumer that you may not see")
	page.lacks("main", reports.Workspace)
	page.click("main button", "Rotate…")
	page.see("dialog", "1 binding", "does not rotate 1 consumer outside your workspaces")
	page.answer("leak")
	page.see("#notice", "1 consumer outside your workspaces may keep the old value")
}
