package cli

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/spf13/cobra"
)

// A format is a value of --output.
type format string

const (
	asTable format = "table"
	asJSON  format = "json"
	asCSV   format = "csv"
	asYAML  format = "yaml"
)

// An output is the flag --output.
type output struct {
	format
	choices []string
}

// outputFlag gives a command --output. The first of the choices is the default.
func outputFlag(cmd *cobra.Command, choices ...format) *output {
	o := &output{format: choices[0]}
	for _, choice := range choices {
		o.choices = append(o.choices, string(choice))
	}
	cmd.Flags().VarP(o, "output", "o", "the form of the result")
	complete(cmd, "output", cobra.FixedCompletions(o.choices, cobra.ShellCompDirectiveNoFileComp))
	return o
}

func (o *output) String() string { return string(o.format) }
func (o *output) Type() string   { return strings.Join(o.choices, "|") }

func (o *output) Set(text string) error {
	text = strings.ToLower(strings.TrimSpace(text))
	if !slices.Contains(o.choices, text) {
		return fmt.Errorf("choose one of %s", strings.Join(o.choices, ", "))
	}
	o.format = format(text)
	return nil
}

// complete panics if there is no such flag, which any run of the program would show.
func complete(cmd *cobra.Command, flag string, with cobra.CompletionFunc) {
	if err := cmd.RegisterFlagCompletionFunc(flag, with); err != nil {
		panic(err)
	}
}

// printJSON also escapes what JSON allows as it is and a terminal may act on. The value stays the same.
func printJSON[T any](s *screen, value T) error {
	var encoded, shown strings.Builder
	encoder := json.NewEncoder(&encoded)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return err
	}
	for _, r := range encoded.String() {
		if r == '\n' || strconv.IsGraphic(r) {
			shown.WriteRune(r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&shown, `\u%04x`, unit)
		}
	}
	_, err := fmt.Fprint(s, shown.String())
	return err
}
