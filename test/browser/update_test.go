//go:build full

package browser

import (
	"testing"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/wobump/wobump/api"
)

func TestAnUpdateKeepsTheFocusTheSelectionAndWhatIsTyped(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	s.World.Workspace(reports.Workspace).DeleteVariable(reports.Variable)
	s.change(orders, api.StateApplied)
	page := s.operator()
	page.see(".troubles li:only-child", "blocked", "reports")
	page.click(".plot summary")
	page.click(".troubles .message")
	page.tabTo("Retry…")
	eval[chromedp.Void](page, "window.focused = document.activeElement; getSelection().selectAllChildren(%s)", find(".troubles .message"))
	selected := eval[string](page, "getSelection().toString()")

	// A more urgent rotation appears above it in the list.
	held := s.hold(mail)
	page.see(".troubles li:first-child", "held")
	page.await("document.activeElement === focused && focused.isConnected")
	if got := eval[string](page, "getSelection().toString()"); got != selected || got == "" {
		t.Errorf("the selection is %q, and was %q", got, selected)
	}
	page.see(".plot details[open]")

	page.press(" ")
	page.see("dialog textarea:focus")
	page.press("half a rea")
	must(t, s.World.Workspace(mail.Workspace).Confirm(held.RunID))
	page.see(".troubles li:only-child", "blocked")
	page.press("son")
	page.await("document.activeElement.value === 'half a reason'")
}

func TestReorderingKeepsTheFocusWhereverItIs(t *testing.T) {
	t.Parallel()
	page := open(t, newScene(t).page)
	faults := eval[[]string](page, `(async () => {
		const [{h}, {patch}] = await Promise.all([import('./assets/dom.js'), import('./assets/patch.js')]);
		const buttons = (keys) => [...keys].map((key) => h('button', {'data-key': key}, key));
		const parent = document.querySelector('main'), faults = [];
		for (const order of ['abc', 'acb', 'bac', 'bca', 'cab', 'cba', 'xcyb', 'c', '']) {
			for (const focus of [0, 1, 2]) {
				parent.replaceChildren(...buttons('abc'));
				const focused = parent.children[focus];
				focused.focus();
				patch(parent, buttons(order));
				if (parent.textContent !== order || order.includes(focused.textContent) !== (document.activeElement === focused)) {
					faults.push(order + ' with the focus on ' + focused.textContent);
				}
			}
		}
		return faults;
	})()`)
	for _, fault := range faults {
		t.Errorf("wrong order, or lost focus: %s", fault)
	}
}

func TestWithoutTheServerThePageSaysThatItIsOutOfDate(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	page := s.operator()
	page.watch.expect("net::ERR_")
	page.see("h1", "Nothing needs a person")
	page.lacks("#stale p")

	s.server.Stop()
	page.see("#stale", "Out of date", "cannot be reached")
	page.see("h1", "Nothing needs a person")
	page.await("document.title.startsWith('Out of date')")
	page.look("stale")

	var err error
	s.server, err = s.Start(chromium, "--listen", s.server.URL[len("http://"):])
	must(t, err)
	s.fail(mail)
	page.see("h1", "1 binding needs a person")
	page.lacks("#stale p")
}

func TestTheBannerDoesNotHideTheFocusedControl(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	s.change(orders, api.StateApplied)
	page, proxy := s.operatorBehindProxy()
	page.do(chromedp.EmulateViewport(390, 400))
	page.visit("#/secrets/" + orders.Secret())
	const isInSight = `((box) => box.top >= document.getElementById('stale').getBoundingClientRect().bottom)(document.activeElement.getBoundingClientRect())`

	eval[chromedp.Void](page, "%s.focus(); document.activeElement.scrollIntoView()", find("[aria-label=Consumers] button"))
	proxy.spoil.Store(&replyFault{badGateway})
	page.see("#stale", "Out of date")
	page.await(isInSight)

	eval[chromedp.Void](page, "[...document.querySelectorAll('main a')].at(-1).focus()")
	for eval[bool](page, "Boolean(document.activeElement.closest('main'))") {
		page.await(isInSight)
		page.do(chromedp.KeyEvent(kb.Tab, chromedp.KeyModifiers(kb.ModifierShift)))
	}
}

func TestAHiddenTabAsksForNothing(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	hidden, visible := s.operator(), s.operator()
	hidden.setWindow(browser.WindowStateMinimized)
	hidden.await("document.hidden")
	before := hidden.watch.count("/v1/")

	// Once the other tab has updated, this one would have done so too.
	rounds := visible.watch.count("/v1/caller")
	s.fail(mail)
	visible.until("two more rounds", func() bool { return visible.watch.count("/v1/caller") >= rounds+2 })
	if after := hidden.watch.count("/v1/"); after != before {
		t.Errorf("the hidden tab made %d calls", after-before)
	}

	hidden.setWindow(browser.WindowStateNormal)
	hidden.see("h1", "1 binding needs a person")
}

func (t *tab) setWindow(state browser.WindowState) {
	t.tb.Helper()
	window, err := chromedp.Call(t.ctx, browser.GetWindowForTarget, browser.GetWindowForTargetParams{})
	must(t.tb, err)
	_, err = chromedp.Call(t.ctx, browser.SetWindowBounds, browser.SetWindowBoundsParams{WindowID: window.WindowID, Bounds: &browser.Bounds{WindowState: state}})
	must(t.tb, err)
}
