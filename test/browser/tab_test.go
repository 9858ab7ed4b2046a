//go:build full

package browser

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// patience bounds each action and each wait. It outlasts the page's longest pause.
const patience = 60 * time.Second

// A tab is used as a person would: by real clicks and keys, and by what it shows.
type tab struct {
	tb    testing.TB
	ctx   context.Context
	watch *watch
}

// open loads the page. The test fails if the browser complains of it, or it calls another address.
func open(tb testing.TB, base string) *tab {
	tb.Helper()
	w := &watch{base: base}
	ctx, closeTab := chromedp.NewContext(chromium, chromedp.WithNewBrowserContext(), chromedp.WithListener(w.note))
	must(tb, chromedp.Do(ctx))
	t := &tab{tb, ctx, w}
	tb.Cleanup(func() {
		for _, complaint := range w.takeComplaints() {
			tb.Errorf("the browser complained: %s", complaint)
		}
		closeTab()
	})
	t.do(chromedp.EmulateViewport(1280, 800), chromedp.Navigate(base))
	t.see("h1", "Sign in")
	return t
}

func signedIn(tb testing.TB, base, token string) *tab {
	tb.Helper()
	t := open(tb, base)
	t.signIn(token)
	return t
}

func (t *tab) signIn(token string) {
	t.tb.Helper()
	t.press(token + kb.Enter)
	t.see(".updated", "Updated")
}

func run[T any](t *tab, action chromedp.Action[T]) T {
	t.tb.Helper()
	ctx, cancel := context.WithTimeout(t.ctx, patience)
	defer cancel()
	result, err := chromedp.Run(ctx, action)
	must(t.tb, err)
	return result
}

func (t *tab) do(steps ...chromedp.Action[chromedp.Void]) {
	t.tb.Helper()
	run(t, chromedp.Steps(steps...))
}

func eval[T any](t *tab, format string, args ...any) T {
	t.tb.Helper()
	return run(t, chromedp.Evaluate[T](fmt.Sprintf(format, args...), chromedp.EvalAwaitPromise))
}

// await returns once an expression is true.
func (t *tab) await(format string, args ...any) {
	t.tb.Helper()
	expression := fmt.Sprintf(format, args...)
	t.until(expression, func() bool { return eval[bool](t, "Boolean(%s)", expression) })
}

func (t *tab) until(what string, happened func() bool) {
	t.tb.Helper()
	for tick, deadline := time.Tick(50*time.Millisecond), time.After(patience); !happened(); {
		select {
		case <-tick:
		case <-deadline:
			t.tb.Fatalf("waited in vain for %s. The page shows:\n%s", what, t.text("body"))
		}
	}
}

// find is an expression for the first element that matches a selector and shows all the texts.
func find(selector string, texts ...string) string {
	quoted := make([]string, len(texts))
	for i, text := range texts {
		quoted[i] = strconv.Quote(text)
	}
	return fmt.Sprintf("[...document.querySelectorAll(%q)].find((e) => [%s].every((text) => e.innerText.includes(text)))", selector, strings.Join(quoted, ", "))
}

func (t *tab) see(selector string, texts ...string) {
	t.tb.Helper()
	t.await("%s", find(selector, texts...))
}

// lacks fails the test if such an element is there now.
func (t *tab) lacks(selector string, texts ...string) {
	t.tb.Helper()
	if eval[bool](t, "Boolean(%s)", find(selector, texts...)) {
		t.tb.Errorf("the page has %s %q:\n%s", selector, texts, t.text("body"))
	}
}

func (t *tab) text(selector string) string {
	t.tb.Helper()
	return eval[string](t, "%s?.innerText ?? ''", find(selector))
}

func (t *tab) click(selector string, texts ...string) {
	t.tb.Helper()
	t.see(selector, texts...)
	at := eval[struct{ X, Y float64 }](t, `((e) => {
		e.scrollIntoView({block: 'center'});
		const box = e.getClientRects()[0];
		return {X: box.x + box.width / 2, Y: box.y + box.height / 2};
	})(%s)`, find(selector, texts...))
	t.do(chromedp.MouseClickXY(at.X, at.Y))
}

// press sends keys to whatever has the focus.
func (t *tab) press(keys string) {
	t.tb.Helper()
	t.do(chromedp.KeyEvent(keys))
}

// tabTo presses Tab until what has the focus shows a text.
func (t *tab) tabTo(text string) {
	t.tb.Helper()
	for range 40 {
		if t.press(kb.Tab); strings.Contains(t.text(":focus"), text) {
			return
		}
	}
	t.tb.Fatalf("Tab does not reach %q:\n%s", text, t.text("body"))
}

// visit follows a link to a route, such as #/bindings.
func (t *tab) visit(route string) {
	t.tb.Helper()
	eval[chromedp.Void](t, `location.hash === %[1]q || new Promise((done) => {
		addEventListener('hashchange', () => done(), {once: true});
		location.hash = %[1]q;
	})`, route)
	t.see("main:not([aria-busy])")
}

// answer fills in the dialog that is opening, and sends it.
func (t *tab) answer(reason string) {
	t.tb.Helper()
	t.see("dialog textarea:focus")
	t.press(reason)
	t.click("dialog button.primary")
}
