package cli

import (
	"cmp"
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

// waitOptions are the flags --wait and --timeout.
type waitOptions struct {
	enabled bool
	timeout time.Duration
}

func waitFlags(cmd *cobra.Command) *waitOptions {
	w := &waitOptions{}
	cmd.Flags().BoolVar(&w.enabled, "wait", false, "wait until every rotation has landed or needs a fix, and print a receipt")
	cmd.Flags().DurationVar(&w.timeout, "timeout", 30*time.Minute, "with --wait, how long to wait; the server continues after that")
	cmd.PreRunE = func(cmd *cobra.Command, _ []string) error {
		timeoutIsUsable := w.enabled && w.timeout > 0
		if cmd.Flags().Changed("timeout") && !timeoutIsUsable {
			return errors.New("--timeout needs --wait, and must be greater than zero")
		}
		return nil
	}
	return w
}

// poll calls ask until that is done, fails for good, or runs out of time. Temporary errors, as during
// a restart of the server, are retried, with one warning for each outage.
func (c *console) poll(ctx context.Context, timeout time.Duration, ask func(context.Context) (done bool, err error)) (timedOut bool, _ error) {
	limited, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	var inOutage bool
	for pause := firstPoll; limited.Err() == nil; pause = min(pause+pause/4, longestPoll) {
		done, err := ask(limited)
		switch {
		case err == nil && done:
			return false, nil
		case err == nil, limited.Err() != nil:
		case !isTemporary(err):
			return false, err
		case !inOutage:
			c.err.warn("Trying again after this error: " + err.Error())
		}
		inOutage = err != nil
		select {
		case <-limited.Done():
		case <-time.After(pause):
		}
	}
	return ctx.Err() == nil, ctx.Err()
}

// waitAndPrint waits for the rotations if --wait is given, and prints the result even if the waiting fails.
func (c *console) waitAndPrint(ctx context.Context, server serverClient, p *requestProgress, wait *waitOptions, result rotateResult, as format) (err error) {
	if wait.enabled {
		err = c.waitForRotations(ctx, server, p, wait.timeout)
	}
	result.Rotations, result.Applied = p.rotations(), p.appliedCount() == len(p.bindings)
	missed := missedByRotations(result.Rotations...)
	if wait.enabled && err == nil && missed.count > 0 {
		err = fmt.Errorf("every rotation landed, but the old value remains in %s; send the new value there by hand, and then add a binding so that the next rotation does it", plural(missed.count, "use"))
	}
	if result.OutOfScope = max(result.OutOfScope, api.OutOfScope(result.Rotations)); result.OutOfScope > 0 {
		text := outOfScopeText(result.OutOfScope, p.secret)
		if wait.enabled {
			err = errors.Join(err, errors.New(text))
		} else {
			c.err.warn(text)
		}
	}
	return cmp.Or(c.printResult(as, result, func() {
		if wait.enabled {
			c.printOutcome(result, p, c.codeNotes(ctx, server, p))
		} else {
			c.printRequested(p)
		}
		c.printMissed(missed)
	}), err)
}

// codeNotes returns each binding's [codeNote] by its id. The bindings are read anew, since the server may have read the
// code again for the rotation.
func (c *console) codeNotes(ctx context.Context, server serverClient, p *requestProgress) map[string]string {
	if p.appliedCount() == 0 {
		return nil
	}
	bindings, err := server.bindings(ctx, api.ListBindingsParams{Secret: p.secret, Findings: new(true)})
	if err != nil {
		c.err.warn("The command could not check whether the code matches the bindings. To check: " + statusOf(p.secret))
	}
	notes := map[string]string{}
	for _, b := range bindings {
		notes[b.ID] = codeNote(b)
	}
	return notes
}

// waitForRotations prints each step of each rotation until no more will follow. It returns an error unless all have landed.
func (c *console) waitForRotations(ctx context.Context, server serverClient, p *requestProgress, timeout time.Duration) error {
	c.printProgress(p)
	timedOut, err := c.poll(ctx, timeout, func(ctx context.Context) (bool, error) {
		err := p.refresh(ctx, server)
		c.printProgress(p)
		return p.isFinal(), err
	})
	missing := fmt.Sprintf("%d of %s did not land", len(p.bindings)-p.appliedCount(), plural(len(p.bindings), "rotation"))
	goesOn := "Only the waiting has ended, and the server continues. To follow it: " + statusOf(p.secret)
	switch {
	case timedOut:
		return fmt.Errorf("%s within %s. %s", missing, shortDuration(timeout), goesOn)
	case errors.Is(err, context.Canceled):
		return fmt.Errorf("interrupted. %s", goesOn)
	case err != nil:
		return fmt.Errorf("%w\n%s", err, goesOn)
	case p.appliedCount() < len(p.bindings):
		return errors.New(missing)
	}
	return nil
}

// printProgress prints a line for each binding whose state, reason or run has changed since the last call.
func (c *console) printProgress(p *requestProgress) {
	var workspaces, counters int
	for _, b := range p.bindings {
		workspaces, counters = max(workspaces, len(b.workspace)), max(counters, len(b.counter))
	}
	for _, b := range p.bindings {
		r := b.rotation
		now := withReason(r.State, r.Reason) + r.RunID
		if now == b.lastPrinted {
			continue
		}
		b.lastPrinted = now
		c.err.printf("%s  %s  %s\n", c.err.styled(faint, time.Now().UTC().Format("15:04:05Z")),
			fmt.Sprintf("%-*s  %-*s", workspaces, b.workspace, counters, b.counter), c.err.state(r.State, r.Reason))
		if needsExplaining(r) && p.explained.admit(withReason(r.State, r.Reason)) {
			const underWorkspace = "           "
			c.err.paragraph(underWorkspace, r.Message)
			if link := runLink(r); link != "" {
				c.err.paragraph(underWorkspace, link)
			}
		}
	}
}

// routineReasons are the normal steps of a rotation, which are printed without their message.
var routineReasons = []reason.Code{
	reason.Checking, reason.Debounce, reason.Queued, reason.Planning, reason.Applying, reason.AwaitingVersion, reason.AwaitingProducer,
}

// needsExplaining reports whether a rotation is not taking its usual course.
func needsExplaining(r api.Rotation) bool {
	return r.State != api.StateApplied && !slices.Contains(routineReasons, reason.Code(r.Reason))
}
