package cli

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"

	"github.com/jedib0t/go-pretty/v6/text"
	"github.com/mitchellh/go-wordwrap"
	"golang.org/x/term"
)

// maxTextWidth keeps prose readable on a wide terminal.
const maxTextWidth = 120

// A screen is standard output or standard error.
type screen struct {
	w io.Writer
	// width is 0 unless it is a terminal.
	width  int
	colour bool
	// failure is that of the first write that failed.
	failure error
}

func newScreen(w io.Writer) *screen {
	s := &screen{w: w}
	if file, ok := w.(*os.File); ok && term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb" {
		width, _, _ := term.GetSize(int(file.Fd()))
		s.width, s.colour = cmp.Or(max(width, 0), 80), text.ANSICodesSupported && os.Getenv("NO_COLOR") == ""
	}
	return s
}

// Write is for what is inert already.
func (s *screen) Write(p []byte) (int, error) {
	n, err := s.w.Write(p)
	s.failure = cmp.Or(s.failure, err)
	return n, err
}

// printf makes each argument inert, so only the format breaks a line.
func (s *screen) printf(format string, args ...any) {
	shown := make([]any, len(args))
	for i, arg := range args {
		shown[i] = inertValue{arg}
	}
	fmt.Fprintf(s, format, shown...)
}

// paragraph prints prose under an indent. On a terminal it is wrapped; elsewhere it is one line, for grep.
func (s *screen) paragraph(indent, prose string) {
	prose = inert(prose)
	if s.width > 0 {
		prose = wordwrap.WrapString(prose, uint(max(min(s.width, maxTextWidth)-len(indent), 20)))
	}
	fmt.Fprintln(s, indent+strings.ReplaceAll(prose, "\n", "\n"+indent))
}

// warn prints what a person should know, though the command goes on.
func (s *screen) warn(prose string) { s.printf("%s %s\n", s.paint(caution, "Warning:"), prose) }

// A tone is what a colour means. The words always say it too.
type tone = text.Color

const (
	plain   tone = text.Reset
	good    tone = text.FgGreen
	caution tone = text.FgYellow
	bad     tone = text.FgRed
	strong  tone = text.Bold
	faint   tone = text.Faint
)

// painted text is inert but for its own colour.
type painted string

func (s *screen) paint(t tone, words string) painted {
	if !s.colour || t == plain {
		return painted(inert(words))
	}
	return painted(t.EscapeSeq() + inert(words) + text.EscapeReset)
}

// inert spells out whatever a terminal would act on instead of showing: escapes, line breaks, and
// the marks that reorder text.
func inert(words string) string {
	var shown strings.Builder
	for _, r := range words {
		if strconv.IsGraphic(r) {
			shown.WriteRune(r)
		} else {
			shown.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return shown.String()
}

// An inertValue formats as its value does, made inert.
type inertValue struct{ value any }

func (v inertValue) Format(f fmt.State, verb rune) {
	shown := fmt.Sprintf(fmt.FormatString(f, verb), v.value)
	if _, ok := v.value.(painted); !ok {
		shown = inert(shown)
	}
	fmt.Fprint(f, shown)
}
