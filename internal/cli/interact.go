package cli

import (
	"bufio"
	"context"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/jedib0t/go-pretty/v6/progress"
	"golang.org/x/term"
)

// progress shows a bar on standard error, if that is a terminal. Call step for each of total
// pieces of work, from any goroutine, and done before anything else is printed.
func (c *console) progress(label string, total int) (step, done func()) {
	if c.err.width == 0 || total == 0 {
		return func() {}, func() {}
	}
	tracker := &progress.Tracker{Message: label, Total: int64(total)}
	bar := progress.NewWriter()
	bar.SetOutputWriter(c.err)
	bar.SetAutoStop(true)
	bar.SetUpdateFrequency(100 * time.Millisecond)
	bar.SetTrackerPosition(progress.PositionRight)
	bar.SetTerminalWidth(c.err.width)
	bar.Style().Visibility = progress.StyleVisibility{Tracker: true, Percentage: true, Value: true}
	bar.Style().Options.DoneString, bar.Style().Options.ErrorString = "done", "stopped"
	bar.AppendTracker(tracker)
	var rendering sync.WaitGroup
	rendering.Go(bar.Render)
	return func() { tracker.Increment(1) }, func() {
		if !tracker.IsDone() {
			tracker.MarkAsErrored()
		}
		rendering.Wait()
	}
}

// confirm asks a question, and reports whether the answer is "yes". Without a terminal it returns a usage error that
// points at --yes, so the calling command must have that flag.
func (c *console) confirm(ctx context.Context, question string) (bool, error) {
	if file, ok := c.in.(*os.File); !ok || !term.IsTerminal(int(file.Fd())) {
		return false, usagef("there is no terminal to ask on; pass --yes to go ahead")
	}
	c.err.printf("%s Only yes goes ahead: ", question)
	answer := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(c.in).ReadString('\n') // The end of the input is a no.
		answer <- line
	}()
	select {
	case line := <-answer:
		return strings.EqualFold(strings.TrimSpace(line), "yes"), nil
	case <-ctx.Done():
		c.err.printf("\n")
		return false, ctx.Err()
	}
}
