package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/wobump/wobump/api"
	"github.com/wobump/wobump/internal/reason"
)

const (
	firstPoll   = 200 * time.Millisecond
	longestPoll = 2 * time.Second
)

// waiting is the flags --wait and --timeout.
type waiting struct {
	wanted  bool
	timeout time.Duration
}

func waitFlags(cmd *cobra.Command) *waiting {
	w := &waiting{}
	cmd.Flags().BoolVar(&w.wanted, "wait", false, "follow until all has landed, and print a receipt")
	cmd.Flags().DurationVar(&w.timeout, "timeout", 30*time.Minute, "how long --wait waits")
	cmd.PreRunE = func(cmd *cobra.Command, _ []string) error {
		if cmd.Flags().Changed("timeout") && (!w.wanted || w.timeout <= 0) {
			return errors.New("--timeout goes with --wait, and must be above zero")
		}
		return nil
	}
	return w
}

var errOutOfTime = errors.New("the time is up")

// poll asks until it is done. It outlasts a restart of the server, and says so once.
func (c *console) poll(ctx context.Context, patience time.Duration, ask func(context.Context) (done bool, err error)) error {
	ctx, cancel := context.WithTimeoutCause(ctx, patience, errOutOfTime)
	defer cancel()
	var outage error
	for pause := firstPoll; ctx.Err() == nil; pause = min(pause+pause/4, longestPoll) {
		done, err := ask(ctx)
		switch {
		case ctx.Err() != nil && err != nil:
			continue
		case !passes(err) && (err != nil || done):
			return err
		case err != nil && outage == nil:
			c.err.warn("Trying again, since " + err.Error())
		}
		outage = err
		select {
		case <-ctx.Done():
		case <-time.After(pause):
		}
	}
	if cause := context.Cause(ctx); errors.Is(cause, errOutOfTime) {
		return errors.Join(outage, cause)
	}
	return ctx.Err()
}

// follow prints each step of each rotation until all have settled. It returns an error unless all have landed.
func (c *console) follow(ctx context.Context, server remote, p *pursuit, timeout time.Duration) error {
	c.tell(p)
	err := c.poll(ctx, timeout, func(ctx context.Context) (bool, error) {
		err := p.refresh(ctx, server)
		c.tell(p)
		return p.settled(), err
	})
	missing := fmt.Sprintf("%d of %s did not land", len(p.tracks)-p.applied(), count(len(p.tracks), "rotation"))
	const goesOn = "the server goes on, and wobump status shows how far it is"
	switch {
	case errors.Is(err, errOutOfTime):
		return fmt.Errorf("%s within %s; %s", missing, span(timeout), goesOn)
	case errors.Is(err, context.Canceled):
		return fmt.Errorf("interrupted; %s", goesOn)
	case err != nil:
		return fmt.Errorf("%w\nOnly the waiting has ended: %s", err, goesOn)
	case p.applied() < len(p.tracks):
		return errors.New(missing)
	}
	return nil
}

// tell prints a line for each track whose condition is news.
func (c *console) tell(p *pursuit) {
	var workspaces, counters int
	for _, t := range p.tracks {
		workspaces, counters = max(workspaces, len(t.workspace)), max(counters, len(t.counter))
	}
	for _, t := range p.tracks {
		r := t.shown()
		now := condition(r.State, r.Reason) + r.RunID
		if now == t.told {
			continue
		}
		t.told = now
		c.err.printf("%s  %s  %s\n", c.err.paint(faint, time.Now().UTC().Format("15:04:05Z")),
			fmt.Sprintf("%-*s  %-*s", workspaces, t.workspace, counters, t.counter), c.err.state(r.State, r.Reason))
		for _, prose := range explanation(r) {
			c.err.paragraph("           ", prose)
		}
	}
}

// routine are the reasons that need no explaining.
var routine = []reason.Code{
	reason.Checking, reason.Debounce, reason.Queued, reason.Planning, reason.Applying, reason.AwaitingVersion, reason.AwaitingProducer,
}

// shown stands in for the rotation that a consumer has yet to get.
func (t *track) shown() api.Rotation {
	if t.rotation == nil {
		return api.Rotation{Workspace: t.workspace, State: api.StatePending, Reason: string(reason.AwaitingProducer)}
	}
	return *t.rotation
}

// explanation is empty while a rotation takes its usual course.
func explanation(r api.Rotation) []string {
	switch {
	case r.State == api.StateApplied, slices.Contains(routine, reason.Code(r.Reason)):
		return nil
	case r.State == api.StateHeld:
		return []string{r.Message, r.RunURL}
	}
	return []string{r.Message}
}
