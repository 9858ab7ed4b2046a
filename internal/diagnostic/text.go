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
}

// opensWithoutBox reports whether a line begins a diagnostic as -no-color writes it. Nothing then tells Terraform's own
// lines from those that it quotes.
func opensWithoutBox(line []byte) bool {
	return bytes.HasPrefix(line, []byte("Error: ")) || bytes.HasPrefix(line, []byte("Warning: "))
}

// next takes a line, and returns what may be kept of the error that it completes, if any.
func (p *textParser) next(line []byte) (completed remote.Diagnostic) {
	if p.expects != none {
		if p.expects = p.take(string(line)); p.expects != none {
			return completed
		}
		completed = p.end()
	}
	if bytes.Contains(line, []byte(boxTop)) && string(colour.ReplaceAll(line, nil)) == boxTop {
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
	if left == "" {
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
		// A summary is bold until a reset, which tells its own blank lines from the gap.
		if !strings.HasSuffix(line, reset) {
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
