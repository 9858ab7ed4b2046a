package cli

import (
	"encoding/csv"
	"regexp"
)

// A column is one of a CSV file.
type column[T any] struct {
	name string
	cell func(T) string
}

// formula finds where a spreadsheet would begin one. That is also after a semicolon, at which
// Excel splits a line wherever the comma is the decimal mark.
var formula = regexp.MustCompile(`(^|;)([\s\pZ"]*[=+\-@＝＋－＠])`)

func printCSV[T any](s *screen, columns []column[T], rows []T) error {
	records := make([][]string, len(rows)+1)
	for _, c := range columns {
		records[0] = append(records[0], c.name)
		for i, row := range rows {
			records[i+1] = append(records[i+1], formula.ReplaceAllString(inert(c.cell(row)), "$1'$2"))
		}
	}
	return csv.NewWriter(s).WriteAll(records)
}
