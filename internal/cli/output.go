package cli

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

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
	cmd.Flags().VarP(o, "output", "o", "the `format` of the result: "+strings.Join(o.choices, ", "))
	registerCompletion(cmd, "output", cobra.FixedCompletions(o.choices, cobra.ShellCompDirectiveNoFileComp))
	return o
}

func (o *formatFlag) String() string { return string(o.format) }
func (o *formatFlag) Type() string   { return "format" }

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
	var encoded strings.Builder
	encoder := json.NewEncoder(&encoded)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return err
	}
	out.printLines(encoded.String(), escapeJSON)
	return nil
}

func escapeJSON(line string) string {
	if isPlain(line) {
		return line
	}
	var shown strings.Builder
	for _, r := range line {
		if strconv.IsGraphic(r) {
			shown.WriteRune(r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&shown, `\u%04x`, unit)
		}
	}
	return shown.String()
}

// A column is the header of a CSV column, and how to get its cell from a row.
type column[T any] struct {
	name string
	cell func(T) string
}

// formulaStart matches text that a spreadsheet would run as a formula. It also looks after each semicolon, because
// Excel splits cells there in locales whose decimal mark is a comma.
var formulaStart = regexp.MustCompile(`(^|;)([\s\pZ"]*[=+\-@＝＋－＠])`)

// csvCell makes a text safe to show, and to open in a spreadsheet.
func csvCell(raw string) string {
	cell := escapeControls(raw)
	// Nearly every cell passes this, and the regular expression would take most of a long result's time.
	if first, _ := utf8.DecodeRuneInString(cell); (unicode.IsLetter(first) || unicode.IsDigit(first)) && !strings.Contains(cell, ";") {
		return cell
	}
	return formulaStart.ReplaceAllString(cell, "$1'$2")
}

func printCSV[T any](out *printer, columns []column[T], rows []T) error {
	records := make([][]string, len(rows)+1)
	for i := range records {
		records[i] = make([]string, len(columns))
	}
	for j, c := range columns {
		records[0][j] = c.name
		for i, row := range rows {
			records[i+1][j] = csvCell(c.cell(row))
		}
	}
	return csv.NewWriter(out).WriteAll(records)
}
