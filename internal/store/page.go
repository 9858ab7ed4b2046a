package store

import (
	"fmt"
	"slices"
	"strings"
)

// MaxCount is where the count of a list stops, so that a page which polls never has a million rows counted.
const MaxCount = 10_000

// A Page asks for part of a list. A list that is narrowed to a [Period] can neither go backward nor be counted.
type Page struct {
	// Cursor is the Next of the page before, or with Backward the Previous of the page after. It is empty for the first page.
	Cursor   string
	Backward bool
	Limit    int
	// Count asks for the number of matches on all pages.
	Count bool
}

// A List is one page of records.
type List[T any] struct {
	Items []*T
	// Previous is empty on the first page, and Next on the last. A page without items has neither.
	Previous, Next string
	// Count is nil unless the page asked for it.
	Count *Count
}

// A Count says how many records match.
type Count struct {
	N int
	// Capped is set if there are more than N.
	Capped bool
}

func cappedCount(n int) *Count { return &Count{N: min(n, MaxCount), Capped: n > MaxCount} }

// pageOf takes the records in the order in which they were read, with one more than the page holds if there is one.
func pageOf[T any](read []*T, page Page, cursor func(*T) string) List[T] {
	if len(read) == 0 {
		return List[T]{}
	}
	found := List[T]{Items: read[:min(len(read), page.Limit)]}
	hasPrevious, hasNext := page.Cursor != "", len(read) > page.Limit
	if page.Backward {
		slices.Reverse(found.Items)
		hasPrevious, hasNext = hasNext, hasPrevious
	}
	if hasPrevious {
		found.Previous = cursor(found.Items[0])
	}
	if hasNext {
		found.Next = cursor(found.Items[len(found.Items)-1])
	}
	return found
}

// An order is how a list is sorted. A cursor holds a value for each of its columns, with a space between them.
type order struct {
	columns    []string
	descending bool
}

var (
	newestFirst = order{columns: []string{"id"}, descending: true}
	byID        = order{columns: []string{"id"}}
	bySecret    = order{columns: []string{"secret", "id"}}
)

// beyond returns a query for the rows beyond a page's cursor, the nearest first. It reads one more than the page holds, to
// learn whether another page follows.
func (f filter) beyond(page Page, columns, table string, by order) (query string, args []any) {
	comparison, direction := ">", " ASC"
	if by.descending != page.Backward {
		comparison, direction = "<", " DESC"
	}
	if page.Cursor != "" {
		values := make([]string, len(by.columns))
		copy(values, strings.SplitN(page.Cursor, " ", len(values)))
		f = f.and(fmt.Sprintf("(%s) %s (?%s)", strings.Join(by.columns, ", "), comparison, strings.Repeat(", ?", len(values)-1)), values...)
	}
	return f.first(columns, table, strings.Join(by.columns, direction+", ")+direction, page.Limit+1)
}

// count counts the rows that match any of some filters, which no row matches twice.
func (t tx) count(table string, matches ...filter) (*Count, error) {
	total := 0
	for _, match := range matches {
		var n int
		query := fmt.Sprintf(`SELECT COUNT(*) FROM (SELECT 1 FROM %s WHERE %s LIMIT %d) AS matches`, table, match.clause, MaxCount+1)
		if err := t.row(query, match.args...).Scan(&n); err != nil {
			return nil, err
		}
		total += n
	}
	return cappedCount(total), nil
}
