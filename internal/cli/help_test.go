package cli

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
)

var shellWord = regexp.MustCompile(`"[^"]*"|'[^']*'|\S+`)

// argumentsOf returns the words of an example's first command, after "wobump".
func argumentsOf(example string) (args []string) {
	for _, word := range shellWord.FindAllString(strings.ReplaceAll(example, "$id", "42"), -1)[1:] {
		if slices.Contains([]string{"|", ">", "&&"}, word) {
			break
		}
		args = append(args, strings.Trim(word, `"'`))
	}
	return args
}

func TestEveryExampleParses(t *testing.T) {
	root := Commands()
	for _, documented := range append(root.Commands(), root) {
		var parsed int
		for line := range strings.Lines(documented.Example) {
			if line = strings.TrimSpace(line); line == "" || strings.HasPrefix(line, "#") {
				continue
			}
			parsed++
			if !strings.HasPrefix(line, documented.CommandPath()) {
				t.Errorf("%s is no example of %s", line, documented.CommandPath())
			}
			cmd, rest, err := Commands().Find(argumentsOf(line))
			if err = cmp.Or(err, cmd.ParseFlags(rest), cmd.ValidateArgs(cmd.Flags().Args()), cmd.ValidateFlagGroups()); err != nil {
				t.Errorf("%s: %v", line, err)
			}
		}
		if parsed == 0 {
			t.Errorf("%s has no example", documented.CommandPath())
		}
	}
}

func TestEveryHelpSaysWhatItNeedsAndFitsATerminal(t *testing.T) {
	for _, cmd := range Commands().Commands() {
		for _, part := range []string{"It needs ", "\nExit status:\n"} {
			if !strings.Contains(cmd.Long, part) {
				t.Errorf("the help of %s lacks %q", cmd.Name(), part)
			}
		}
		for line := range strings.SplitSeq(cmd.Long, "\n") {
			if len(line) > 80 {
				t.Errorf("the help of %s has a line of %d columns: %s", cmd.Name(), len(line), line)
			}
		}
	}
}

func TestEveryFlagThatAHelpNamesExists(t *testing.T) {
	// These belong to other commands, which the help quotes.
	quoted := regexp.MustCompile(`"wobump[^"]*"`)
	for _, cmd := range Commands().Commands() {
		for _, name := range flagsIn(quoted.ReplaceAllString(cmd.Long, ""), cmd) {
			if cmd.Flag(name) == nil {
				t.Errorf("the help of %s names --%s, which it does not have", cmd.Name(), name)
			}
		}
	}
}

func flagsIn(text string, cmd *cobra.Command) (names []string) {
	for _, match := range regexp.MustCompile(`--([a-z][a-z-]*)`).FindAllStringSubmatch(text+cmd.Flags().FlagUsages(), -1) {
		names = append(names, match[1])
	}
	return names
}
