package rotation

import (
	"fmt"
	"slices"
	"strings"
)

// keep returns a new list of the items that pass a test.
func keep[T any](items []T, test func(T) bool) []T {
	var kept []T
	for _, item := range items {
		if test(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

func last[T any](items []T, n int) []T { return items[max(0, len(items)-n):] }

// union returns each string of some lists once, in order.
func union(lists ...[]string) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(lists...))))
}

func containsAll(items, wanted []string) bool {
	return !slices.ContainsFunc(wanted, func(w string) bool { return !slices.Contains(items, w) })
}

// Some lists the first few items for a message, and counts the rest.
func Some(items []string, few int) string {
	if len(items) <= few {
		return strings.Join(items, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(items[:few], ", "), len(items)-few)
}
