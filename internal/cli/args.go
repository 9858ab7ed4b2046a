package cli

import (
	"fmt"
	"regexp"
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

// idForm keeps an id one part of a route's path.
var idForm = regexp.MustCompile(`^[\w-]+$`)

func oneID(what string) cobra.PositionalArgs {
	return cobra.MatchAll(one(what), func(_ *cobra.Command, args []string) error {
		if args[0] = strings.ToLower(args[0]); !idForm.MatchString(args[0]) {
			return fmt.Errorf("%q is not %s", args[0], what)
		}
		return nil
	})
}

// given returns nil for a flag that was left out. One that is empty, as from an unset variable,
// goes to the server, which refuses it.
func given(cmd *cobra.Command, name string) *string {
	if flag := cmd.Flag(name); flag.Changed {
		return new(flag.Value.String())
	}
	return nil
}
