package cli

import (
	"bufio"
	"context"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jedib0t/go-pretty/v6/progress"
	"golang.org/x/term"
)

// progress shows on standard error how far a stage has come. Call step for each of total pieces of work, from any
// goroutine, and done before anything else is printed.
func (c *console) progress(label string, total int) (step, done func()) {
	switch {
	case total == 0:
		return func() {}, func() {}
	case c.err.width == 0:
		return c.progressLines(label, total)
	}
	return c.progressBar(label, total)
}

const (
	// firstProgressLine is how long a stage is silent, so that a quick command adds nothing to a pipeline's log.
	firstProgressLine = 2 * time.Second
	nextProgressLine  = 15 * time.Second
)

// progressLines prints a line even if no step was made since the last, which shows that the command is alive.
func (c *console) progressLines(label string, total int) (step, done func()) {
	var steps atomic.Int64
	var printing sync.WaitGroup
	began, ended := time.Now(), make(chan struct{})
	printLine := func() {
		c.err.printf("%s: %d of %d after %s\n", label, steps.Load(), total, time.Since(began).Round(time.Second))
	}
	printing.Go(func() {
		for wait := firstProgressLine; ; wait = nextProgressLine {
			select {
			case <-time.After(wait):
				printLine()
			case <-ended:
				if wait != firstProgressLine {
					printLine()
				}
				return
			}
		}
	})
	return func() { steps.Add(1) }, func() {
		close(ended)
		printing.Wait()
	}
}

func (c *console) progressBar(label string, total int) (step, done func()) {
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
		return false, usagef("there is no terminal to ask for confirmation; pass --yes to continue without asking")
	}
	c.err.printf("%s Type yes to continue: ", question)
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
