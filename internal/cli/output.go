package cli

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"regexp"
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
	asHTML  format = "html"
	asYAML  format = "yaml"
	asDiff  format = "diff"
)

// A formatFlag is the flag --output.
type formatFlag struct {
	format
	choices []string
}

// outputFlag gives a command --output. The first of the choices is the default.
func outputFlag(cmd *cobra.Command, choices ...format) *formatFlag {
	o := &formatFlag{format: choices[0]}
	for _, choice := range choices {
		o.choices = append(o.choices, string(choice))
	}
	cmd.Flags().VarP(o, "output", "o", "the form of the result")
	registerCompletion(cmd, "output", cobra.FixedCompletions(o.choices, cobra.ShellCompDirectiveNoFileComp))
	return o
}

func (o *formatFlag) String() string { return string(o.format) }
func (o *formatFlag) Type() string   { return strings.Join(o.choices, "|") }

func (o *formatFlag) Set(text string) error {
	text = strings.ToLower(strings.TrimSpace(text))
	if !slices.Contains(o.choices, text) {
		return fmt.Errorf("choose one of %s", strings.Join(o.choices, ", "))
	}
	o.format = format(text)
	return nil
}

// registerCompletion panics if the flag does not exist. That is a programming error, and every run would show it.
func registerCompletion(cmd *cobra.Command, flag string, with cobra.CompletionFunc) {
	if err := cmd.RegisterFlagCompletionFunc(flag, with); err != nil {
		panic(err)
	}
}

// printResult prints a command's result as JSON if --output asks for that, and otherwise calls printText.
func (c *console) printResult(as format, result any, printText func()) error {
	if as == asJSON {
		return printJSON(c.out, result)
	}
	printText()
	return nil
}

// printJSON prints indented JSON. It writes every character that a terminal could act on as a \u
// escape, even where JSON does not require that.
func printJSON(out *printer, value any) error {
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
	_, err := fmt.Fprint(out, shown.String())
	return err
}

// A column is the header of a CSV column, and how to get its cell from a row.
type column[T any] struct {
	name string
	cell func(T) string
}

// formulaStart matches text that a spreadsheet would run as a formula. It also looks after each semicolon, because
// Excel splits cells there in locales whose decimal mark is a comma.
var formulaStart = regexp.MustCompile(`(^|;)([\s\pZ"]*[=+\-@＝＋－＠])`)

func printCSV[T any](out *printer, columns []column[T], rows []T) error {
	records := make([][]string, len(rows)+1)
	for _, c := range columns {
		records[0] = append(records[0], c.name)
		for i, row := range rows {
			records[i+1] = append(records[i+1], formulaStart.ReplaceAllString(escapeControls(c.cell(row)), "$1'$2"))
		}
	}
	return csv.NewWriter(out).WriteAll(records)
}
