package docs

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/mitchellh/go-wordwrap"
)

// An example is a command in a page's console block, with the output that the page shows for it.
type example struct {
	command, output string
	// start and end are the offsets of the output in the page.
	start, end int
}

var (
	consoleBlock = regexp.MustCompile("(?ms)^```console\n(.*?)^```$")
	prompt       = regexp.MustCompile(`(?m)^\$ (.*)\n`)
)

var (
	changingCommand = regexp.MustCompile(`sandbox (change|confirm|discard|commit)|wobump (rotate|retry|cancel|freeze|unfreeze|seed)|--write|--bindings`)
	readingFlag     = regexp.MustCompile(`--dry-run|--list|--help`)
)

func (e example) changesSomething() bool {
	return changingCommand.MatchString(e.command) && !readingFlag.MatchString(e.command)
}

func examples(page string) (all []example) {
	for _, block := range consoleBlock.FindAllStringSubmatchIndex(page, -1) {
		offset, text := block[2], page[block[2]:block[3]]
		prompts := prompt.FindAllStringSubmatchIndex(text, -1)
		for i, at := range prompts {
			end := len(text)
			if i+1 < len(prompts) {
				end = prompts[i+1][0]
			}
			all = append(all, example{text[at[2]:at[3]], text[at[1]:end], offset + at[1], offset + end})
		}
	}
	return all
}

const (
	idPattern = `[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}`
	// omission is a line that stands for any number of lines.
	omission = "..."
)

var (
	id = regexp.MustCompile(idPattern)
	// varying are the kinds of text that differ from one sandbox to the next. A page's text of one kind matches any other
	// of that kind.
	varying = []string{
		idPattern,
		`\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z| UTC)?)?`,
		`\d\d:\d\d:\d\dZ?`,
		`\b(?:run|ws|cv)-[0-9A-Za-z]{16}\b`,
		`\b[0-9a-f]{32}\b`,
		`\b[0-9a-f]{8}\b`,
		`127\.0\.0\.1:\d+`,
		// Days are left out, because a page's "90d" is a fact to check.
		`\b(?:\d+d)?(?:\d+(?:\.\d+)?(?:ms|[hms]))+\b`,
	}
	token = regexp.MustCompile(`(` + strings.Join(varying, `)|(`) + `)|\s+`)
)

// match reports whether got is the output that the page shows. Spaces and line breaks do not count, so that a page may
// wrap long lines. ids has the real id for each that the page shows.
func (e example) match(got string) (ids map[string]string, ok bool) {
	var parts []string
	for part := range strings.SplitSeq(strings.ReplaceAll("\n"+e.output, "\n"+omission+"\n", "\x00"), "\x00") {
		parts = append(parts, patternOf(strings.TrimSpace(part)))
	}
	found := regexp.MustCompile(`^` + strings.Join(parts, `(?s:.*?)`) + `$`).FindStringSubmatch(strings.TrimSpace(got))
	if found == nil {
		return nil, false
	}
	return pair(id.FindAllString(e.output, -1), found[1:]), true
}

// patternOf returns the pattern for some shown text, with a group for each id.
func patternOf(shown string) string {
	var pattern strings.Builder
	done := 0
	for _, at := range token.FindAllStringSubmatchIndex(shown, -1) {
		pattern.WriteString(regexp.QuoteMeta(shown[done:at[0]]))
		done = at[1]
		switch kind := slices.Index(at[2:], at[0]) / 2; {
		case strings.TrimSpace(shown[at[0]:at[1]]) == "":
			pattern.WriteString(`\s+`)
		case varying[kind] == idPattern:
			pattern.WriteString(`(` + idPattern + `)`)
		default:
			pattern.WriteString(varying[kind])
		}
	}
	return pattern.String() + regexp.QuoteMeta(shown[done:])
}

func pair(shown, actual []string) map[string]string {
	ids := map[string]string{}
	for i := range min(len(shown), len(actual)) {
		ids[shown[i]] = actual[i]
	}
	return ids
}

// pageWidth is about what GitHub shows of a block without scrolling.
const pageWidth = 110

// finalCommand matches a message that ends with a command to paste.
var finalCommand = regexp.MustCompile(`^(.*:) (wobump [a-z]+(?: .*[^.])?)$`)

// wrapped breaks the long lines of prose as wobump does on a terminal, where a final command gets its own line. Rows of
// tables stay whole.
func wrapped(output string) string {
	var page strings.Builder
	for line := range strings.Lines(output) {
		text := strings.TrimSpace(line)
		if len(line) > pageWidth && !strings.Contains(text, "  ") {
			indent, command := line[:len(line)-len(strings.TrimLeft(line, " "))], ""
			if parts := finalCommand.FindStringSubmatch(text); parts != nil {
				text, command = parts[1], "\n  "+parts[2]
			}
			line = indent + strings.ReplaceAll(wordwrap.WrapString(text, uint(pageWidth-len(indent)))+command, "\n", "\n"+indent)
		}
		page.WriteString(strings.TrimRight(line, " \n") + "\n")
	}
	return page.String()
}

func TestAnExampleMatchesOnlyItsOutput(t *testing.T) {
	const shownID, actualID = "01a2e12b-5a02-75aa-900b-4e391eda8615", "01a2e12c-0000-7000-8000-000000000000"
	for _, tt := range []struct {
		shown, got string
		want       bool
	}{
		{"", "", true},
		{"", "a warning\n", false},
		{"applied  1 -> 2\n", "applied 1 -> 2\n", true},
		{"applied  1 -> 2\n", "applied 1 -> 3\n", false},
		{"one\n  two\n", "one two\n", true},
		{"one\n", "one\ntwo\n", false},
		{"two\n", "one\ntwo\n", false},
		{"one\n...\nfour\n", "one\ntwo\nthree\nfour\n", true},
		{"...\ntwo\n...\n", "one\ntwo\nthree\n", true},
		{"...\nthree\n...\ntwo\n", "one\ntwo\nthree\n", false},
		{"3s ago, at 2027-01-04T14:47:24Z\n", "1m02s ago, at 2028-02-05T01:00:00Z\n", true},
		{"3s ago\n", "long ago\n", false},
		{"older than 90d\n", "older than 80d\n", false},
		{"run-GHujAsg1UA6oofsD\n", "run-P4EKjBREHq22aWuM\n", true},
		{"retry " + shownID + "\n", "retry " + actualID + "\n", true},
	} {
		ids, ok := example{output: tt.shown}.match(tt.got)
		if ok != tt.want || (strings.Contains(tt.shown, shownID) && ids[shownID] != actualID) {
			t.Errorf("%q against %q: got %t and %v, want %t", tt.shown, tt.got, ok, ids, tt.want)
		}
	}
}
