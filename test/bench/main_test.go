// Package bench measures the built server against its targets, behind the stand-ins' proxy. make
// bench runs it; go test alone only compiles it.
//
// Each benchmark plays its scene once and adds rows to one table. A missed target is a row like
// any other. Only a scene that goes wrong fails.
package bench

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"runtime"
	"syscall"
	"testing"
	"text/tabwriter"
)

const tools = "../../.tools/real"

var (
	binary = flag.String("server", "../../bin/wobump-server", "the server `binary` to measure")
	shrink = flag.Int("shrink", 1, "divide every size by this, for a quick try")
	bare   = flag.String("bare", "", "measure nothing, and serve the bare handler at this `address`")
)

// session ends at an interrupt, so that a scene still stops its processes and removes its files.
var session context.Context

func TestMain(m *testing.M) {
	flag.Parse()
	if *bare != "" {
		log.Fatal(serveBare(*bare))
	}
	if *shrink < 1 {
		log.Fatal("-shrink must be at least 1")
	}
	var stop context.CancelFunc
	session, stop = signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	m.Run()
	printTable()
}

// shrunk returns the size to use in place of a full one.
func shrunk(size int) int { return max(1, size / *shrink) }

type row struct{ measure, figure, target, verdict string }

var table []row

// note adds a figure that has no target.
func note(measure, figure string) { table = append(table, row{measure: measure, figure: figure}) }

// judge adds a figure that has one.
func judge(measure, figure, target string, met bool) {
	verdict := "MISSED"
	if met {
		verdict = "met"
	}
	table = append(table, row{measure, figure, target, verdict})
}

func printTable() {
	if len(table) == 0 {
		return
	}
	fmt.Printf("\n%s/%s, %d cores, which the server shares with the stand-ins and the load.\n", runtime.GOOS, runtime.GOARCH, runtime.NumCPU())
	if *shrink > 1 {
		fmt.Printf("Sizes are divided by %d, so the verdicts do not count.\n", *shrink)
	}
	out := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(out, "\nMEASURE\tFIGURE\tTARGET\tVERDICT")
	for _, r := range table {
		fmt.Fprintf(out, "%s\t%s\t%s\t%s\n", r.measure, r.figure, r.target, r.verdict)
	}
	_ = out.Flush()
	fmt.Println()
}

func must(b *testing.B, err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}
