//go:build full

package browser

import (
	"bytes"
	"io"
	"net/http"
	"net/url"
	"testing"

	"github.com/chromedp/chromedp/kb"
)

const markup = `<img src=x onerror="document.title='run'"><b>bold</b> &amp; </textarea><script>alert(1)</script>`

func TestAReasonContainingHTMLStaysText(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	s.freeze("orders", markup)
	page := s.operator()
	wantText := func(selector string) {
		t.Helper()
		page.see(selector, markup)
		page.lacks("main :is(img, b, script)")
	}
	wantText(".callout .message")

	page.visit("#/secrets/" + mail.Secret())
	page.click("button", "Rotate…")
	page.answer(markup + kb.Enter + "a second line, https://elsewhere.example/runs/run-elsewhere")
	page.see(".outcome", "applied")
	wantText(".timeline .message")
	page.see(".timeline .message", "\na second line")
	page.lacks(".timeline a", "elsewhere")

	page.visit("#/bindings?search=" + url.QueryEscape(markup))
	page.await("document.querySelector('input').value === %q", markup)
}

func TestOnlyAWebAddressBecomesALink(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	held := s.hold(mail)
	proxy := s.behindProxy()
	page := signedIn(t, proxy.page, s.APIToken)
	page.visit("#/rotations/" + held.ID)
	page.see("a[target=_blank][rel~=noopener]", held.RunID)

	proxy.spoil.Store(&replyFault{func(reply *http.Response) error {
		defer reply.Body.Close()
		body, err := io.ReadAll(reply.Body)
		reply.Header.Del("Content-Length")
		reply.Body = io.NopCloser(bytes.NewReader(bytes.ReplaceAll(body, []byte("https:"), []byte("javascript:"))))
		return err
	}})
	page.see(".timeline", "javascript://")
	page.lacks(`a:not([href^="#/"])`)
	page.see(".facts", held.RunID)
}
