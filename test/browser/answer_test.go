//go:build full

package browser

import (
	"errors"
	"net/http"
	"sync"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/wobump/wobump/api"
	"github.com/wobump/wobump/internal/sim"
)

const mayHaveArrived = "may have arrived"

// spoilChanges applies a fault to the reply to each POST, which the server has carried out by then.
func (f *faultyProxy) spoilChanges(edit func(*http.Response) error) {
	f.spoil.Store(&replyFault{func(reply *http.Response) error {
		if reply.Request.Method != http.MethodPost {
			return nil
		}
		return edit(reply)
	}})
}

func badGateway(*http.Response) error { return errors.New("lost") }

func gatewayTimeout(reply *http.Response) error {
	reply.StatusCode = http.StatusGatewayTimeout
	return cutShort(reply)
}

func cutShort(reply *http.Response) error {
	defer reply.Body.Close()
	reply.Header.Del("Content-Length")
	reply.Body = http.NoBody
	return nil
}

// hangUp drops the connection. Chromium may then send the request again by itself.
func hangUp(reply *http.Response) error {
	defer reply.Body.Close()
	panic(http.ErrAbortHandler)
}

// operatorBehindProxy opens a tab in which requests are meant to fail.
func (s *scene) operatorBehindProxy() (*tab, *faultyProxy) {
	s.tb.Helper()
	proxy := s.behindProxy()
	page := signedIn(s.tb, proxy.page, s.APIToken)
	page.watch.expect("Failed to load resource")
	return page, proxy
}

// wantAudited checks how many entries of the audit trail have an action.
func (s *scene) wantAudited(action string, want int) {
	s.tb.Helper()
	trail, err := s.server.Audit(s.tb.Context())
	must(s.tb, err)
	got := 0
	for _, e := range trail {
		if e.Action == action {
			got++
		}
	}
	if got != want {
		s.tb.Errorf("the audit trail has %s %d times, want %d", action, got, want)
	}
}

func TestRotatingAgainAfterALostAnswerRotatesNothingTwice(t *testing.T) {
	t.Parallel()
	reopen := func(page *tab) {
		page.click("main button", "Rotate…")
		page.see("dialog", mayHaveArrived)
		page.answer("other words")
	}
	for name, tt := range map[string]struct {
		fault func(*http.Response) error
		again func(*tab)
	}{
		"a 502, then another reason": {badGateway, func(page *tab) { page.click("textarea"); page.answer(", really") }},
		"a 504, then a new dialog":   {gatewayTimeout, func(page *tab) { page.press(kb.Escape); reopen(page) }},
		"no answer, then a reload":   {hangUp, func(page *tab) { page.do(chromedp.Reload()); reopen(page) }},
		"half an answer, then other options": {cutShort, func(page *tab) {
			page.click("dialog label", "Targeted")
			page.click("dialog button.primary")
		}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newScene(t)
			page, proxy := s.operatorBehindProxy()
			page.visit("#/secrets/" + mail.Secret())
			page.click("main button", "Rotate…")
			proxy.spoilChanges(tt.fault)
			page.answer("leaked")
			page.see("dialog", mayHaveArrived, "safe to send")
			// Until it has landed, a second request might join the rotation with or without the key.
			page.see("[aria-label=Consumers] .badge.good")
			proxy.spoil.Store(nil)
			tt.again(page)
			page.see("#notice", "Your earlier request did arrive")
			s.wantAudited("rotation.requested", 1)

			page.visit("#/secrets/" + mail.Secret())
			page.click("main button", "Rotate…")
			page.answer("leaked again")
			page.see("#notice", "wobump accepted")
			s.wantAudited("rotation.requested", 2)
		})
	}
}

func TestARetryThatArrivedIsNotRepeatedThoughItFailedAgain(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	failed := s.fail(mail)
	s.World.Workspace(mail.Workspace).FailApplies(sim.ApplyFailure{Times: 1})
	page, proxy := s.operatorBehindProxy()
	page.visit("#/rotations/" + failed.ID)
	page.click("main button", "Retry…")
	// From the retry on, no answer comes, so the page cannot find out what happened.
	proxy.spoilChanges(func(reply *http.Response) error {
		proxy.spoil.Store(&replyFault{badGateway})
		return badGateway(reply)
	})
	page.answer("")
	page.see("dialog", mayHaveArrived, "safe to send")
	page.click("dialog button.primary")
	page.see("dialog .failure", "not sent")
	page.look("lost-answer")
	must(t, s.server.Await(t.Context(), "the second failure", func() (bool, error) {
		rotations, err := s.server.Rotations(t.Context(), mail)
		return err == nil && rotations[0].State == api.StateFailed && rotations[0].RunID != failed.RunID, err
	}))

	page.press(kb.Escape)
	page.await("!document.querySelector('dialog')")
	proxy.spoil.Store(nil)
	page.do(chromedp.Reload())
	page.click("main button", "Retry…")
	page.see("dialog", "oncall already retried", "now failed")
	page.lacks("dialog button.primary")
	s.wantAudited("rotation.retried", 1)

	page.press(kb.Escape)
	page.click("main button", "Retry…")
	page.answer("")
	page.see(".outcome", "applied")
}

// The browser's own second try is refused with 409, which only means that its first arrived.
func TestACancelWhoseAnswerIsLostIsReportedAsDone(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	s.freeze("mail", "a migration")
	pending := s.change(mail, api.StatePending)
	page, proxy := s.operatorBehindProxy()
	page.visit("#/rotations/" + pending.ID)
	page.click("main button", "Cancel…")
	proxy.spoilChanges(func(reply *http.Response) error {
		proxy.spoil.Store(nil)
		return hangUp(reply)
	})
	page.answer("")
	page.see("dialog", "oncall already canceled")
	page.lacks("dialog .failure:not(:empty)")
}

func TestTheOutcomeShowsAfterTheDialogIsClosed(t *testing.T) {
	t.Parallel()
	arrive := func(*http.Response) error { return nil }
	for name, tt := range map[string]struct {
		leave   func(*tab)
		then    func(*http.Response) error
		outcome string
	}{
		"Escape, then success":       {func(page *tab) { page.press(kb.Escape) }, arrive, "wobump accepted"},
		"the button, then no answer": {func(page *tab) { page.click("dialog button", "Close") }, badGateway, mayHaveArrived},
		"a link, then success":       {func(page *tab) { page.visit("#/bindings") }, arrive, "wobump accepted"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newScene(t)
			page, proxy := s.operatorBehindProxy()
			slow := make(chan struct{})
			release := sync.OnceFunc(func() { close(slow) })
			defer release()
			proxy.spoilChanges(func(reply *http.Response) error {
				<-slow
				return tt.then(reply)
			})
			page.visit("#/secrets/" + mail.Secret())
			page.click("main button", "Rotate…")
			page.answer("leaked")
			page.see("dialog button.primary", "Sending…")
			tt.leave(page)
			page.see("#notice", "Rotate "+mail.Secret(), "Still sending")
			route := eval[string](page, "location.hash")

			release()
			page.see("#notice", "Rotate "+mail.Secret(), tt.outcome)
			page.lacks("#notice", "Still sending")
			if got := eval[string](page, "location.hash"); got != route {
				t.Errorf("the page went from %s to %s", route, got)
			}
			page.visit("#/rotations")
			page.see("#notice", tt.outcome)
			page.look("notice")
			page.click("#notice button", "Dismiss")
			page.await("document.getElementById('notice').innerText === ''")
		})
	}
}

func TestANoticeEndsWithItsViewOrItsSignIn(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	page := s.operator()
	for _, leave := range []func(){func() { page.visit("#/bindings") }, func() { page.click("button", "Sign out") }} {
		page.visit("#/secrets/" + mail.Secret())
		page.click("main button", "Rotate…")
		page.answer("leaked")
		page.see(".timeline")
		page.see("#notice", "1 rotation")
		leave()
		page.lacks("#notice", "1 rotation")
	}
}
