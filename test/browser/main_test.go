//go:build full

package browser

import (
	"context"
	"flag"
	"log"
	"testing"

	"github.com/wobump/wobump/test/built"
)

// chromium is shared. Each tab has a profile of its own in it.
var chromium context.Context

func TestMain(m *testing.M) {
	// The tests mostly wait for the page's next update, so more of them fit than there are cores.
	if err := flag.Set("test.parallel", "4"); err != nil {
		log.Fatal(err)
	}
	tab, stop, err := StartChromium(context.Background(), "../../.tools/real/chromium")
	if err != nil {
		log.Fatal(err)
	}
	defer stop()
	chromium = tab
	built.Main(m, "../..", "sandbox")
}

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}
