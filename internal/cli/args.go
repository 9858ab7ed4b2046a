package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"
)

// one takes exactly one argument, and trims it.
func one(what string) cobra.PositionalArgs {
	return func(_ *cobra.Command, args []string) error {
		if len(args) != 1 || strings.TrimSpace(args[0]) == "" {
			return fmt.Errorf("give one argument: %s", what)
		}
		args[0] = strings.TrimSpace(args[0])
		return nil
	}
}

// given returns nil for a flag that was left out. One that is empty, as from an unset variable,
// goes to the server, which refuses it.
func given(cmd *cobra.Command, name string) *string {
	if flag := cmd.Flag(name); flag.Changed {
		return new(flag.Value.String())
	}
	return nil
}
