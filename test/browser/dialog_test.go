//go:build full

package browser

import (
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/wobump/wobump/api"
)

const acknowledge = "I have read"

type point struct{ X, Y float64 }

func (t *tab) middleOf(selector string, texts ...string) point {
	t.tb.Helper()
	t.see(selector, texts...)
	return eval[point](t, "((box) => ({X: box.x + box.width / 2, Y: box.y + box.height / 2}))(%s.getBoundingClientRect())", find(selector, texts...))
}

func (t *tab) tap(at point) {
	t.tb.Helper()
	for _, touch := range []input.DispatchTouchEventParams{
		{Type: input.DispatchTouchEventTypeTouchStart, TouchPoints: []*input.TouchPoint{{X: at.X, Y: at.Y}}},
		{Type: input.DispatchTouchEventTypeTouchEnd, TouchPoints: []*input.TouchPoint{}},
	} {
		_, err := chromedp.Call(t.ctx, input.DispatchTouchEvent, touch)
		must(t.tb, err)
	}
}

// The test holds the dialog's timer, so that the second tap is early however slow the machine is.
func TestTheSecondTapOfADoubleTapDoesNothing(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	failed := s.fail(mail)
	page := s.operator()
	page.visit("#/rotations/" + failed.ID)
	page.do(chromedp.EmulateViewport(390, 844, chromedp.EmulateMobile, chromedp.EmulateTouch))
	eval[chromedp.Void](page, `{
		const start = setTimeout;
		window.held = [];
		window.setTimeout = (work, delay, ...rest) => (delay >= 400 && delay <= 1000 ? held.push(work) : start(work, delay, ...rest));
	}`)

	page.tap(page.middleOf("main button", "Retry…"))
	for _, control := range []string{"dialog input[type=checkbox]", "dialog button.primary", "dialog button"} {
		page.tap(page.middleOf(control))
	}
	rounds := page.watch.count("/v1/caller")
	page.until("another round", func() bool { return page.watch.count("/v1/caller") > rounds })
	s.wantAudited("rotation.retried", 0)
	page.lacks("dialog :checked")

	eval[chromedp.Void](page, "held.forEach((work) => work())")
	page.tap(page.middleOf("dialog button.primary"))
	page.see(".outcome", "applied")
}

func TestADialogSaysThatItsRunWasDiscarded(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	held := s.hold(mail)
	page := s.operator()
	page.click("main button", "Retry targeted…")
	page.see("dialog", "discards the held run")
	page.see("dialog textarea:focus")
	page.press("the drift can wait")

	must(t, s.World.Workspace(mail.Workspace).Discard(held.RunID))
	page.see("dialog .changes", "No longer true: The rotation is held", "New: The rotation is failed (run_discarded)")
	page.lacks("dialog", "discards the held run")
	page.click("dialog button.primary")
	page.see("dialog .changes :user-invalid")
	s.wantAudited("rotation.retried", 0)
	page.look("changed")

	page.click("dialog label", acknowledge)
	page.click("dialog button.primary")
	page.see("#notice", "wobump accepted the retry")
	page.visit("#/rotations/" + held.ID)
	page.see(".timeline", "the drift can wait")
}

func TestADialogChecksAgainJustBeforeItSends(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	page := s.operator()
	page.visit("#/secrets/" + orders.Secret())
	page.click("main button", "Rotate…")
	page.see("dialog", "2 bindings")
	eval[chromedp.Void](page, "import('./assets/poll.js').then((poll) => poll.stopPolling())")

	s.freeze("orders", "a migration")
	s.freeze("mail", "of no concern here")
	page.answer("leaked")
	page.see("dialog .changes li:only-child", "New: orders is frozen", "a migration")
	page.see("dialog .failure", "not sent")

	// Having read of one change does not cover the next.
	page.click("dialog label", acknowledge)
	s.reconfigure(reports.Entry(), "")
	must(t, s.server.Await(t.Context(), "the binding's removal", func() (bool, error) {
		bindings, err := s.server.Bindings(t.Context())
		return len(bindings) == 2, err
	}))
	page.click("dialog button.primary")
	page.see("dialog .changes", "No longer true:", "in reports")
	page.see("dialog .failure", "not sent")
	s.wantAudited("rotation.requested", 0)

	page.click("dialog label", acknowledge)
	page.click("dialog button.primary")
	page.see("#notice", "1 rotation")
}

func TestADialogWhoseRequestNoLongerAppliesCannotBeSent(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	held := s.hold(mail)
	page := s.operator()
	page.click("main button", "Retry targeted…")
	page.see("dialog button.primary")
	must(t, s.World.Workspace(mail.Workspace).Confirm(held.RunID))
	page.see("dialog", "The rotation is now applied")
	page.lacks("dialog button.primary")
	page.press(kb.Escape)

	s.freeze("orders", "a migration")
	pending := s.change(orders, api.StatePending)
	page.visit("#/rotations/" + pending.ID)
	page.click("main button", "Cancel…")
	page.see("dialog button.primary")
	s.reconfigure(orders.Entry(), "")
	page.see("dialog", "The rotation is now canceled (binding_removed)")
	page.lacks("dialog button.primary")
}

func TestADialogSaysThatSomebodyElseBeganARenewal(t *testing.T) {
	t.Parallel()
	producer := mail
	producer.Workspace, producer.Renew = "mail-server", "{}"
	s := newScene(t, producer)
	must(t, s.World.Workspace(producer.Workspace).Lock())
	first, second := s.operator(), signedIn(t, s.page, s.AdminToken)
	for _, page := range []*tab{first, second} {
		page.visit("#/secrets/" + mail.Secret())
		page.click("main button", "Rotate…")
		page.see("dialog button.primary")
	}
	first.answer("leaked")
	first.see("#notice", "wobump accepted")

	const underWay = "is already being renewed"
	second.see("dialog .changes", "New:", underWay)
	second.press(kb.Escape)
	second.click("main button", "Rotate…")
	second.see("dialog", underWay)
}
