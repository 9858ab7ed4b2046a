package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
)

// errFound ends a command that has printed its findings: the status is 1, and nothing is added.
var errFound = errors.New("something was found")

// A usageError is a fault of the command line itself.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// exit runs the command that the arguments name, and gives its error a status.
func (c *console) exit(ctx context.Context, root *cobra.Command) int {
	// Cobra's own errors have no type, but all come before the command begins.
	var begun bool
	for _, cmd := range root.Commands() {
		run := cmd.RunE
		cmd.RunE = func(cmd *cobra.Command, args []string) error {
			begun = true
			return run(cmd, args)
		}
	}
	cmd, err := root.ExecuteContextC(ctx)
	switch {
	case c.out.failure != nil:
		begun, err = true, fmt.Errorf("writing the result: %w", c.out.failure)
	case err == nil:
		return 0
	case errors.Is(err, errFound):
		return 1
	case ctx.Err() != nil && errors.Is(err, context.Canceled):
		err = errors.New("interrupted")
	}
	c.err.printf("%s ", c.err.paint(bad, "Error:"))
	for line := range strings.Lines(strings.TrimSpace(err.Error())) {
		c.err.printf("%s\n", strings.ReplaceAll(strings.TrimSuffix(line, "\n"), "\t", "  "))
	}
	if _, wrong := errors.AsType[usageError](err); wrong || !begun {
		c.err.printf("See %s --help.\n", cmd.CommandPath())
		return 2
	}
	return 1
}
