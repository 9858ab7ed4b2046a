//go:build full

package bench

import (
	"context"
	"fmt"
	"os"
	"regexp"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/wobump/wobump/test/browser"
)

// views are those of the page, by the names that route.js gives them. They come last, and so in the storm.
var views = []struct{ name, address, shows string }{
	{"overview", "#/", "have yet to land"},
	{"bindings", "#/bindings", "{secret}"},
	{"bindings", "#/bindings?search={last}", "{last}"},
	{"secret", "#/secrets/{secret}", "{workspace}"},
	{"rotations", "#/rotations", "{workspace}"},
	{"uses", "#/uses", "match"},
	{"rotation", "#/rotations/{rotation}", "{secret}"},
}

// The views join the survey only under the build tag, since Chromium's client takes long to compile.
func init() { //nolint:gochecknoinits // See above.
	var tab context.Context
	first := func(v *surveyor) { tab = v.openPage() }
	for _, view := range views {
		probes = append(probes, probe{does: "view " + view.name + " " + view.address, first: first, act: func(v *surveyor) {
			v.visit(tab, view.address, view.shows)
			v.visit(tab, "#/nowhere", "no such page")
		}})
		first = nil
	}
}

// openPage signs in at a view that asks the server for nothing else.
func (v *surveyor) openPage() context.Context {
	tab, stop, err := browser.StartChromium(session, tools+"/chromium")
	must(v.b, err)
	v.b.Cleanup(stop)
	must(v.b, chromedp.Do(tab, chromedp.EmulateViewport(1280, 800), chromedp.Navigate(v.server.URL+"/#/nowhere")))
	v.visit(tab, "#/nowhere", "Sign in")
	must(v.b, chromedp.Do(tab, chromedp.KeyEvent(v.APIToken+kb.Enter)))
	v.visit(tab, "#/nowhere", "no such page")
	return tab
}

// visit follows a link, and returns once a text has been painted.
func (v *surveyor) visit(tab context.Context, address, shows string) {
	ctx, cancel := context.WithTimeout(tab, time.Minute)
	defer cancel()
	_, err := chromedp.Run(ctx, chromedp.Evaluate[chromedp.Void](fmt.Sprintf(`new Promise((done) => {
		const look = () => (document.querySelector('main')?.textContent.includes(%q) ? setTimeout(done) : requestAnimationFrame(look));
		location.hash = %q;
		requestAnimationFrame(look);
	})`, v.fill(shows), v.fill(address)), chromedp.EvalAwaitPromise))
	if err != nil {
		v.b.Fatalf("waiting for %s to show %q: %v", address, shows, err)
	}
}

func TestEveryViewHasAProbe(t *testing.T) {
	routes, err := os.ReadFile("../../internal/web/assets/route.js")
	names := regexp.MustCompile(`(?m)^  (\w+): /\^`).FindAllStringSubmatch(string(routes), -1)
	if len(names) == 0 {
		t.Fatalf("route.js names no view: %v", err)
	}
	for _, name := range names {
		requireProbe(t, "view "+name[1])
	}
}
