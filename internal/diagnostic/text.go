package diagnostic

import (
	"bytes"
	"regexp"
	"strconv"
	"strings"

	"github.com/wobump/wobump/internal/remote"
)

const (
	boxTop = "╷"
	bold   = "\x1b[1m"
	reset  = "\x1b[0m"
)

var (
	colour   = regexp.MustCompile(`\x1b\[[0-9;]*m`)
	margin   = regexp.MustCompile(`^(?:\x1b\[[0-9;]*m)*│(?:\x1b\[0m)? ?(?:\x1b\[0m)?`)
	withLine = regexp.MustCompile(`^  with (.+),$`)
	onLine   = regexp.MustCompile(`^  on (.+?) line (\d{1,9})(?:, in .+)?:$`)
)

// A part is a line of an error that is written as text:
//
//	╷
//	│ Error: the heading, with a summary
//	│ that may have more lines
//	│
//	│   with the.address,
//	│   on place.tf line 7, in resource "the" "address":
type part int

const (
	none part = iota
	heading
	moreSummary
	gap
	address
	place
)

// A textParser follows an error line by line, and stops at the first that is not the part which comes next. Terraform puts
// a margin before each line in a box, so nothing that it quotes there can begin another error.
type textParser struct {
	expects part
	seen    remote.Diagnostic
	// unboxed is set from the first diagnostic without a box, as -no-color writes them.
	unboxed bool
}

// exhausted reports whether the rest of the log cannot be trusted. Without a box, nothing shows where quoted text ends.
func (p *textParser) exhausted() bool { return p.unboxed && p.expects == none }

// next takes a line, and returns what may be kept of the error that it completes, if any.
func (p *textParser) next(line []byte) (completed remote.Diagnostic) {
	if p.expects != none {
		if p.expects = p.take(string(line)); p.expects != none {
			return completed
		}
		completed = p.end()
	}
	switch {
	case p.unboxed:
	case bytes.HasPrefix(line, []byte("Error: ")), bytes.HasPrefix(line, []byte("Warning: ")):
		p.unboxed, p.expects = true, heading
		p.expects = p.take(string(line))
	case bytes.Contains(line, []byte(boxTop)) && string(colour.ReplaceAll(line, nil)) == boxTop:
		p.expects = heading
	}
	return completed
}

// end returns what may be kept of the error so far, and forgets it.
func (p *textParser) end() remote.Diagnostic {
	kept := keep(p.seen)
	p.seen = remote.Diagnostic{}
	return kept
}

// take reads the part that is expected, and returns the one that follows it.
func (p *textParser) take(line string) part {
	left := margin.FindString(line)
	if left == "" && !p.unboxed {
		return none
	}
	line = line[len(left):]
	text := colour.ReplaceAllString(line, "")
	switch p.expects {
	case heading:
		summary, isError := strings.CutPrefix(text, "Error: ")
		if !isError {
			return none
		}
		// A summary is bold to its end, which tells its own blank lines from the gap.
		if strings.Contains(line, bold) && !strings.HasSuffix(line, reset) {
			return moreSummary
		}
		p.seen.Summary = summary
		return gap
	case moreSummary:
		if !strings.HasSuffix(line, reset) {
			return moreSummary
		}
		return gap
	case gap:
		if text == "" {
			return address
		}
	case address:
		if with := withLine.FindStringSubmatch(text); with != nil {
			p.seen.Address = with[1]
			return place
		}
		fallthrough
	default:
		if on := onLine.FindStringSubmatch(text); on != nil {
			p.seen.File = on[1]
			p.seen.Line, _ = strconv.Atoi(on[2]) // The pattern admits only numbers that fit.
		}
	}
	return none
}
