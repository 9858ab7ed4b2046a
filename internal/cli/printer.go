package cli

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"os"
	"regexp"
	"strconv"
	"strings"

	"github.com/jedib0t/go-pretty/v6/text"
	"github.com/mitchellh/go-wordwrap"
	"golang.org/x/term"
)

// maxTextWidth keeps prose readable on a wide terminal.
const maxTextWidth = 120

// A printer writes to standard output or standard error, and escapes the text that it is given.
type printer struct {
	w io.Writer
	// width is 0 unless it is a terminal.
	width     int
	useColour bool
	// failure is the error of the first write that failed.
	failure error
}

func newPrinter(w io.Writer) *printer {
	p := &printer{w: w}
	if file, ok := w.(*os.File); ok && term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb" {
		width, _, _ := term.GetSize(int(file.Fd()))
		p.width, p.useColour = cmp.Or(max(width, 0), 80), text.ANSICodesSupported && os.Getenv("NO_COLOR") == ""
	}
	return p
}

// Write does not escape, so it is only for text that is already safe to show.
func (p *printer) Write(data []byte) (int, error) {
	n, err := p.w.Write(data)
	p.failure = cmp.Or(p.failure, err)
	return n, err
}

// buffered writes what printAll prints in large pieces, which a result of many lines needs.
func (p *printer) buffered(printAll func()) {
	direct, buffer := p.w, bufio.NewWriterSize(p.w, 64<<10)
	p.w = buffer
	printAll()
	p.w, p.failure = direct, cmp.Or(p.failure, buffer.Flush())
}

// printf escapes each argument, so only the format can hold a line break.
func (p *printer) printf(format string, args ...any) {
	shown := make([]any, len(args))
	for i, arg := range args {
		shown[i] = escapedValue{arg}
	}
	fmt.Fprintf(p, format, shown...)
}

// printLines prints a document, each of whose lines escape makes safe to show.
func (p *printer) printLines(document string, escape func(string) string) {
	p.buffered(func() {
		for line := range strings.Lines(document) {
			_, _ = io.WriteString(p, escape(strings.TrimRight(line, "\r\n"))+"\n") // The printer keeps the failure.
		}
	})
}

// paragraph prints prose under an indent. On a terminal it is wrapped; elsewhere it is one line, for grep.
func (p *printer) paragraph(indent, message string) {
	fmt.Fprintln(p, indent+strings.ReplaceAll(p.wrap(message, len(indent)), "\n", "\n"+indent))
}

// heading prints a paragraph in colour.
func (p *printer) heading(c colour, message string) {
	for line := range strings.SplitSeq(p.wrap(message, 0), "\n") {
		fmt.Fprintln(p, p.styled(c, line))
	}
}

// labelled prints a paragraph that starts with one word in colour.
func (p *printer) labelled(c colour, label, message string) {
	fmt.Fprintln(p, string(p.styled(c, label))+strings.TrimPrefix(p.wrap(label+" "+message, 0), label))
}

// warn prints what a person should know, though the command goes on.
func (p *printer) warn(message string) { p.labelled(caution, "Warning:", message) }

// finalCommand matches a message that ends with a command to paste. A sentence about wobump ends with a full stop instead.
var finalCommand = regexp.MustCompile(`^(.*:) (wobump [a-z]+(?: .*[^.])?)$`)

// wrap escapes a message, and on a terminal breaks it into lines. A final command stays whole, so that it can be pasted.
func (p *printer) wrap(message string, indent int) string {
	message = escapeControls(onOneLine(message))
	width := max(min(p.width, maxTextWidth)-indent, 20)
	if p.width == 0 || len(message) <= width {
		return message
	}
	if parts := finalCommand.FindStringSubmatch(message); parts != nil {
		return wrapProse(parts[1], width) + "\n  " + parts[2]
	}
	return wrapProse(message, width)
}

// innerCommand matches a command with an id or flags in the middle of a sentence. It may take one word too many.
var innerCommand = regexp.MustCompile(`wobump [a-z]+(?: [0-9a-f-]{36}| --[a-z-]+(?: [^- ]\S*)?)+`)

// wrapProse breaks no line inside a command. The text must be escaped, so that it cannot hold the glue itself.
func wrapProse(escaped string, width int) string {
	const glue = "\x00"
	glued := innerCommand.ReplaceAllStringFunc(escaped, func(command string) string { return strings.ReplaceAll(command, " ", glue) })
	return strings.ReplaceAll(wordwrap.WrapString(glued, uint(width)), glue, " ")
}

// onOneLine turns the line breaks and tabs that people type into spaces, which read better than escapes.
var onOneLine = strings.NewReplacer("\r\n", " ", "\n", " ", "\t", " ").Replace

// A colour is named for what it means. The text always says the same, for those who see no colour.
type colour = text.Color

const (
	plain   colour = text.Reset
	good    colour = text.FgGreen
	caution colour = text.FgYellow
	bad     colour = text.FgRed
	strong  colour = text.Bold
	faint   colour = text.Faint
)

// A styledText has been escaped already, and holds no control characters but those of its colour.
type styledText string

func (p *printer) styled(c colour, content string) styledText {
	if !p.useColour || c == plain || content == "" {
		return styledText(escapeControls(content))
	}
	return styledText(c.EscapeSeq() + escapeControls(content) + text.EscapeReset)
}

// escapeControls writes as Go escapes whatever a terminal would act on instead of showing: escape sequences, line
// breaks, and the characters that reorder text.
func escapeControls(raw string) string {
	if isPlain(raw) {
		return raw
	}
	var shown strings.Builder
	for _, r := range raw {
		if strconv.IsGraphic(r) || isJoiner(r) {
			shown.WriteRune(r)
		} else {
			shown.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return shown.String()
}

// isJoiner reports whether a character only joins or parts its neighbours, as in Persian words and in emoji.
func isJoiner(r rune) bool { return r == '\u200c' || r == '\u200d' }

// isPlain reports whether a text is all printable ASCII, as nearly all of a long result is.
func isPlain(raw string) bool {
	return !strings.ContainsFunc(raw, func(r rune) bool { return r < ' ' || r > '~' })
}

// An escapedValue formats like the value that it wraps, with control characters escaped.
type escapedValue struct{ value any }

func (v escapedValue) Format(f fmt.State, verb rune) {
	shown := fmt.Sprintf(fmt.FormatString(f, verb), v.value)
	if _, ok := v.value.(styledText); !ok {
		shown = escapeControls(shown)
	}
	fmt.Fprint(f, shown)
}
