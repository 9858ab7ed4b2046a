//go:build full

package browser

import (
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
)

// A watch notes what a tab asks for, and all that should never happen in one.
type watch struct {
	base string

	mu         sync.Mutex
	requests   []string
	complaints []string
	expected   []string
}

func (w *watch) note(event any) {
	w.mu.Lock()
	defer w.mu.Unlock()
	switch e := event.(type) {
	case *network.EventRequestWillBeSent:
		w.requests = append(w.requests, e.Request.URL+e.Request.URLFragment)
		if !strings.HasPrefix(e.Request.URL, w.base) {
			w.complaints = append(w.complaints, "a request for "+e.Request.URL)
		}
	case *log.EventEntryAdded: // Chromium reports a violation of the content security policy as a log entry.
		isExpected := slices.ContainsFunc(w.expected, func(text string) bool { return strings.Contains(e.Entry.Text, text) })
		if (e.Entry.Level == log.EntryLevelError || e.Entry.Level == log.EntryLevelWarning) && !isExpected {
			w.complaints = append(w.complaints, e.Entry.Text+" "+e.Entry.URL)
		}
	case *runtime.EventExceptionThrown:
		w.complaints = append(w.complaints, (&chromedp.ExceptionError{ExceptionDetails: e.ExceptionDetails}).Error())
	case *runtime.EventConsoleAPICalled:
		w.complaints = append(w.complaints, "a call of console."+string(e.Type))
	}
}

// expect allows the line that Chromium logs for a request which the test means to fail.
func (w *watch) expect(text string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.expected = append(w.expected, text)
}

func (w *watch) takeComplaints() []string {
	w.mu.Lock()
	defer w.mu.Unlock()
	taken := w.complaints
	w.complaints = nil
	return taken
}

// count returns how many requests had a text in their address.
func (w *watch) count(text string) (n int) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, address := range w.requests {
		if strings.Contains(address, text) {
			n++
		}
	}
	return n
}

// It also shows that the watch, which every test relies on, sees a violation.
func TestThePolicyRefusesMarkupInlineStylesAndOtherOrigins(t *testing.T) {
	t.Parallel()
	other := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("another origin was called") }))
	defer other.Close()
	page := open(t, newScene(t).page)

	for script, directive := range map[string]string{
		`document.body.innerHTML = '<b>bold</b>'`:           "TrustedHTML",
		`document.body.setAttribute('style', 'color: red')`: "style-src",
		`await fetch('` + other.URL + `')`:                  "connect-src",
	} {
		eval[chromedp.Void](page, "(async () => { %s })().catch(() => {})", script)
		page.until("a complaint about "+directive, func() bool {
			return strings.Contains(strings.Join(page.watch.takeComplaints(), "\n"), directive)
		})
	}
	page.watch.expect("Content Security Policy")
	page.lacks("b")
	page.watch.takeComplaints()
}
