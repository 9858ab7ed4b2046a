//go:build full

// Package browser tries the page in a real Chromium, against the real server and the stand-ins.
package browser

import (
	"context"
	"fmt"
	"os"
	"slices"

	"github.com/chromedp/chromedp"
)

// StartChromium returns the first tab of a browser that reaches nothing but loopback, and a function that closes it.
func StartChromium(ctx context.Context, program string) (tab context.Context, stop func(), err error) {
	allocator, kill := chromedp.NewExecAllocator(ctx, slices.Concat(chromedp.DefaultExecAllocatorOptions[:], []chromedp.ExecAllocatorOption{
		chromedp.ExecPath(program),
		chromedp.DisableGPU,
		chromedp.Flag("hide-scrollbars", true),
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("disable-quic", true),
		// Each window would otherwise start a renderer for its address bar, which costs more than a short test does.
		chromedp.Flag("disable-features", "Translate,WebUIOmniboxPopup,WebUIOmniboxAimPopup"),
		chromedp.Flag("no-proxy-server", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
		// Chromium's own sandbox refuses root.
		chromedp.Flag("no-sandbox", os.Geteuid() == 0),
	})...)
	tab, _ = chromedp.NewContext(allocator)
	if err := chromedp.Do(tab); err != nil {
		kill()
		return nil, nil, fmt.Errorf("starting Chromium: %w; run scripts/real-tools chromium", err)
	}
	return tab, func() {
		_ = chromedp.Cancel(tab) // A browser that does not close when asked is killed.
		kill()
	}, nil
}
