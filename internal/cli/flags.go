package cli

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/xhit/go-str2duration/v2"

	"github.com/wobump/wobump/internal/phrase"
)

// noArguments does not quote the argument, which may be a pasted secret.
func noArguments(cmd *cobra.Command, args []string) error {
	if len(args) > 0 {
		return fmt.Errorf("%s takes only flags, and no argument", cmd.CommandPath())
	}
	return nil
}

// exclusiveFlags matches the end of cobra's error for two flags that exclude each other.
var exclusiveFlags = regexp.MustCompile(`; \[(\S+) (\S+)\] were all set$`)

// inPlainWords rewords that error, which speaks of groups of flags that no user knows.
func inPlainWords(err error) error {
	if names := exclusiveFlags.FindStringSubmatch(err.Error()); names != nil {
		return fmt.Errorf("--%s and --%s cannot be used together", names[1], names[2])
	}
	return err
}

// oneArgument requires exactly one argument, and trims it. what describes it in the error.
func oneArgument(what string) cobra.PositionalArgs {
	return func(_ *cobra.Command, args []string) error {
		if len(args) != 1 || strings.TrimSpace(args[0]) == "" {
			return fmt.Errorf("give one argument: %s", what)
		}
		args[0] = strings.TrimSpace(args[0])
		return nil
	}
}

// idPattern refuses characters such as "/", which would send the request to another route.
var idPattern = regexp.MustCompile(`^[\w-]+$`)

// oneIDArgument requires exactly one id. Its errors end with listCommand, which shows the ids.
func oneIDArgument(what, listCommand string) cobra.PositionalArgs {
	what += ". To list the ids: " + listCommand
	return cobra.MatchAll(oneArgument(what), func(_ *cobra.Command, args []string) error {
		if args[0] = strings.ToLower(args[0]); !idPattern.MatchString(args[0]) {
			return fmt.Errorf("%q is not %s", args[0], what)
		}
		return nil
	})
}

// optionalFlag returns nil for a flag that was left out. An empty value, as from an unset shell variable, is sent to
// the server, which refuses it: dropping it would widen the command to everything.
func optionalFlag(cmd *cobra.Command, name string) *string {
	if flag := cmd.Flag(name); flag.Changed {
		return new(flag.Value.String())
	}
	return nil
}

// A timeFlag takes a time, a day in UTC, or a distance from now. It is zero if left out.
type timeFlag struct {
	time.Time
	// future makes a distance such as 4h count forward from now, instead of back.
	future bool
	// endOfDay makes a day mean the midnight that ends it, instead of the one that begins it.
	endOfDay bool
}

func (f *timeFlag) Type() string { return "time" }

func (f *timeFlag) String() string {
	if f.IsZero() {
		return ""
	}
	return phrase.Time(f.Time)
}

// optional returns nil if the flag was left out.
func (f *timeFlag) optional() *time.Time {
	if f.IsZero() {
		return nil
	}
	return new(f.UTC())
}

// RFC 3339 can write only the times between these two in UTC.
var (
	firstTime = time.Date(0, time.January, 1, 0, 0, 0, 0, time.UTC)
	lastTime  = time.Date(10000, time.January, 1, 0, 0, 0, -1, time.UTC)
)

func (f *timeFlag) Set(text string) error {
	err := f.parse(strings.TrimSpace(text))
	switch {
	case err != nil:
	case f.Before(firstTime):
		f.Time = firstTime
	case f.After(lastTime):
		f.Time = lastTime
	case f.IsZero():
		// Otherwise the flag would count as left out.
		f.Time = f.Add(time.Nanosecond)
	}
	return err
}

func (f *timeFlag) parse(text string) (err error) {
	if f.Time, err = time.Parse(time.RFC3339, strings.ToUpper(text)); err == nil {
		return nil
	}
	if f.Time, err = time.Parse(time.DateOnly, text); err == nil {
		if f.endOfDay {
			f.Time = f.AddDate(0, 0, 1)
		}
		return nil
	}
	// Units stay case-sensitive, so that 3M, which its writer means as months, is not read as minutes.
	distance, err := str2duration.ParseDuration(text)
	if err != nil || distance <= 0 {
		return errors.New("give a day (2026-03-31), a time with its offset (2026-03-31T18:00:00+02:00), or a duration (90d, 4h)")
	}
	if !f.future {
		distance = -distance
	}
	f.Time = time.Now().Add(distance)
	return nil
}
