//go:build full

// Package browser tries the page in a real Chromium, against the real server and the stand-ins.
package browser

import (
	"context"
	"flag"
	"log"
	"os"
	"slices"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/wobump/wobump/test/built"
)

// chromium is shared. Each tab has a profile of its own in it.
var chromium context.Context

func TestMain(m *testing.M) {
	// The tests mostly wait for the page's next update, so more of them fit than there are cores.
	if err := flag.Set("test.parallel", "4"); err != nil {
		log.Fatal(err)
	}
	allocator, stop := chromedp.NewExecAllocator(context.Background(), slices.Concat(chromedp.DefaultExecAllocatorOptions[:], []chromedp.ExecAllocatorOption{
		chromedp.ExecPath("../../.tools/real/chromium"),
		chromedp.DisableGPU,
		chromedp.Flag("hide-scrollbars", true),
		// It reaches nothing but loopback, whatever it would like to look up.
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("disable-quic", true),
		chromedp.Flag("no-proxy-server", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
		// Chromium's own sandbox refuses root.
		chromedp.Flag("no-sandbox", os.Geteuid() == 0),
	})...)
	chromium, _ = chromedp.NewContext(allocator)
	if err := chromedp.Do(chromium); err != nil {
		stop()
		log.Fatalf("starting Chromium: %v; run scripts/real-tools chromium", err)
	}
	built.Main(m, "../..", "sandbox")
	if err := chromedp.Cancel(chromium); err != nil {
		log.Printf("closing Chromium: %v", err)
	}
	stop()
}

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}
