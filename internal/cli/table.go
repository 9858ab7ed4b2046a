package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/jedib0t/go-pretty/v6/text"
)

const columnGap = "  "

// A table has a line for each row, and under it any notes, which may be long.
type table struct {
	printer *printer
	header  []string
	// rows include the header, if there is one.
	rows []tableRow
}

type tableRow struct {
	// cells have been escaped.
	cells []string
	notes []string
	// explanation is the message that explain was given for this row.
	explanation string
}

func (p *printer) table(header ...string) *table {
	t := &table{printer: p, header: header}
	if len(header) > 0 {
		cells := make([]any, len(header))
		for i, name := range header {
			cells[i] = p.styled(strong, strings.ToUpper(name))
		}
		t.row(cells...)
	}
	return t
}

// emptyCell is a dash, so that tools such as awk still find each column.
const emptyCell = "-"

func (t *table) row(cells ...any) {
	var row tableRow
	for _, cell := range cells {
		if raw, ok := cell.(string); ok {
			cell = onOneLine(raw)
		}
		row.cells = append(row.cells, cmp.Or(fmt.Sprint(escapedValue{cell}), emptyCell))
	}
	t.rows = append(t.rows, row)
}

// note adds prose under the last row, unless it is empty.
func (t *table) note(message string) {
	if last := &t.rows[len(t.rows)-1]; message != "" {
		last.notes = append(last.notes, message)
	}
}

// explain is note for a message that the row before may have had too.
func (t *table) explain(message string) {
	last := len(t.rows) - 1
	t.rows[last].explanation = message
	if message != "" && last > 0 && message == t.rows[last-1].explanation {
		message = "Same as above."
	}
	t.note(message)
}

// lines returns one for each row, without the notes.
func (t *table) lines() (lines []styledText) {
	widths := map[int]int{}
	for _, row := range t.rows {
		for i, cell := range row.cells {
			widths[i] = max(widths[i], text.StringWidthWithoutEscSequences(cell))
		}
	}
	for _, row := range t.rows {
		padded := make([]string, len(row.cells))
		for i, cell := range row.cells {
			padded[i] = text.Pad(cell, widths[i], ' ')
		}
		lines = append(lines, styledText(strings.TrimRight(strings.Join(padded, columnGap), " ")))
	}
	return lines
}

func (t *table) print() {
	p, lines := t.printer, t.lines()
	tooWide := func(line styledText) bool { return text.StringWidthWithoutEscSequences(string(line)) > p.width }
	p.buffered(func() {
		if p.width > 0 && len(t.header) > 0 && slices.ContainsFunc(lines, tooWide) {
			t.printAsRecords()
			return
		}
		for i, line := range lines {
			fmt.Fprintln(p, line)
			t.printNotes(t.rows[i])
		}
	})
}

// printAsRecords puts each column's name before its cell, for a terminal in which the columns would not line up.
func (t *table) printAsRecords() {
	p := t.printer
	for n, row := range t.rows[1:] {
		if n > 0 {
			fmt.Fprintln(p)
		}
		var line string
		for i, cell := range row.cells {
			field := string(p.styled(faint, t.header[i]+":")) + " " + cell
			switch {
			case cell == emptyCell:
			case line == "":
				line = field
			case text.StringWidthWithoutEscSequences(line+columnGap+field) > p.width:
				fmt.Fprintln(p, line)
				line = field
			default:
				line += columnGap + field
			}
		}
		fmt.Fprintln(p, line)
		t.printNotes(row)
	}
}

func (t *table) printNotes(row tableRow) {
	for _, note := range row.notes {
		t.printer.paragraph("    ", note)
	}
}
