package cli

import (
	"fmt"
	"strings"

	pretty "github.com/jedib0t/go-pretty/v6/table"
)

// A table has a line for each row, and under it any notes, which may be long.
type table struct {
	screen *screen
	writer pretty.Writer
	// notes are by line.
	notes [][]string
}

func (s *screen) table(header ...string) *table {
	t := &table{screen: s, writer: pretty.NewWriter()}
	t.writer.SetStyle(pretty.Style{Box: pretty.BoxStyle{PaddingRight: "  "}})
	if len(header) > 0 {
		cells := make([]any, len(header))
		for i, name := range header {
			cells[i] = s.paint(strong, strings.ToUpper(name))
		}
		t.row(cells...)
	}
	return t
}

// row shows an empty cell as a dash, so that the columns can be counted.
func (t *table) row(cells ...any) {
	row := make(pretty.Row, len(cells))
	for i, cell := range cells {
		if row[i] = fmt.Sprint(inertValue{cell}); row[i] == "" {
			row[i] = "-"
		}
	}
	t.writer.AppendRow(row)
	t.notes = append(t.notes, nil)
}

// note adds prose under the last row, unless it is empty.
func (t *table) note(prose string) {
	if last := len(t.notes) - 1; prose != "" {
		t.notes[last] = append(t.notes[last], prose)
	}
}

func (t *table) print() {
	for i, line := range strings.Split(t.writer.Render(), "\n")[:len(t.notes)] {
		fmt.Fprintln(t.screen, strings.TrimRight(line, " "))
		for _, note := range t.notes[i] {
			t.screen.paragraph("    ", note)
		}
	}
}
