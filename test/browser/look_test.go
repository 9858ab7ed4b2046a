//go:build full

package browser

import (
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/wobump/wobump/internal/sim/sandbox"
	"github.com/wobump/wobump/test/built"
)

var screenshots = flag.String("screenshots", "", "write a picture of each view into this folder")

// The test takes the page's address and the token from what make sandbox prints, as a user would.
func TestEveryViewFitsItsScreenInLightAndDark(t *testing.T) {
	t.Parallel()
	guide, err := sandbox.Spawn(chromium, t.TempDir(), []string{"TMPDIR=" + t.TempDir()}, built.Binary(t, "sandbox"), "run", "--server", built.Binary(t, "server"))
	must(t, err)
	t.Cleanup(guide.Stop)
	_, err = guide.AwaitLine(t.Context(), "Ctrl-C")
	must(t, err)
	printed := regexp.MustCompile(`page +(http\S+)\n +operator +(\S+)`).FindStringSubmatch(guide.Log())
	if printed == nil {
		t.Fatalf("the sandbox printed no page with a token:\n%s", guide.Log())
	}

	page := open(t, printed[1])
	page.look("sign-in")
	page.signIn(printed[2])
	page.see("h1", "6 bindings and 4 missed uses need a person")
	page.see(".plot")
	if *screenshots != "" {
		page.await("document.querySelectorAll('.plot circle').length > 14")
	}
	page.look("overview")
	page.click(".troubles a", "Timeline")
	page.see(".timeline")
	page.look("rotation")
	for name, route := range map[string]string{"bindings": "#/bindings", "rotations": "#/rotations", "uses": "#/uses"} {
		page.visit(route)
		page.look(name)
	}
	page.visit("#/secrets/kv-data/warehouse-password")
	page.look("secret")
	page.click("button", "Rotate…")
	page.see("dialog")
	page.look("rotate")
	page.press(kb.Escape)
}

// look checks the view in each size and scheme, and leaves the tab as it found it.
func (t *tab) look(view string) {
	t.tb.Helper()
	for _, screen := range []struct {
		name          string
		width, height int64
	}{{"narrowest", 320, 640}, {"phone", 390, 844}, {"desktop", 1280, 800}} {
		t.do(chromedp.EmulateViewport(screen.width, screen.height))
		if eval[bool](t, "[document.documentElement, ...document.querySelectorAll('dialog')].some((e) => e.scrollWidth > e.clientWidth)") {
			t.tb.Errorf("%s is wider than the %s screen", view, screen.name)
		}
		for _, scheme := range []string{"dark", "light"} {
			_, err := chromedp.Call(t.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
				Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}},
			})
			must(t.tb, err)
			if faint := eval[[]string](t, "(%s)(%t)", faintTexts, scheme == "dark"); len(faint) > 0 {
				t.tb.Errorf("%s, %s: these have too little contrast, or the other scheme's colour: %q", view, scheme, faint)
			}
			if *screenshots != "" {
				name := filepath.Join(*screenshots, view+"-"+screen.name+"-"+scheme+".png")
				must(t.tb, os.WriteFile(name, run(t, chromedp.FullScreenshot(100)), 0o600))
			}
		}
	}
}

// faintTexts finds the texts whose contrast is below 4.5 to 1, as WCAG 2 reckons it. A canvas reads any form of colour.
const faintTexts = `(dark) => {
	const canvas = new OffscreenCanvas(1, 1).getContext('2d', {willReadFrequently: true});
	const luminance = (colour) => {
		canvas.fillStyle = colour;
		canvas.fillRect(0, 0, 1, 1);
		const [r, g, b] = [...canvas.getImageData(0, 0, 1, 1).data].map((v) => v / 255).map((v) => v <= 0.04045 ? v / 12.92 : ((v + 0.055) / 1.055) ** 2.4);
		return 0.2126 * r + 0.7152 * g + 0.0722 * b;
	};
	const behind = (e) => {
		const colour = getComputedStyle(e).backgroundColor;
		return colour === 'rgba(0, 0, 0, 0)' ? behind(e.parentElement) : luminance(colour);
	};
	if (behind(document.body) < 0.5 !== dark) return ['the background'];
	return [...document.querySelectorAll('body *')].filter((e) => {
		if (!e.checkVisibility() || ![...e.childNodes].some((node) => node.nodeValue?.trim())) return false;
		const pair = [luminance(getComputedStyle(e)[e instanceof SVGTextElement ? 'fill' : 'color']), behind(e)];
		return (Math.max(...pair) + 0.05) / (Math.min(...pair) + 0.05) < 4.5;
	}).map((e) => e.textContent);
}`
