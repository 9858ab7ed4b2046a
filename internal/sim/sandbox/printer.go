package sandbox

import (
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/mitchellh/go-wordwrap"
	"golang.org/x/term"
)

// A style is the parameter of an ANSI escape sequence.
type style string

const (
	bold   style = "1"
	dim    style = "2"
	red    style = "1;31"
	green  style = "1;32"
	yellow style = "1;33"
)

const (
	minWidth   = 50
	maxWidth   = 100
	indent     = "   "
	labelWidth = 15
)

// A printer lays text out for a terminal.
type printer struct {
	out    io.Writer
	width  uint
	colour bool
}

func newPrinter(out io.Writer) *printer {
	p := &printer{out: out, width: maxWidth}
	if file, ok := out.(*os.File); ok {
		// Only a terminal has a size.
		if width, _, err := term.GetSize(int(file.Fd())); err == nil {
			p.width = uint(min(max(width, minWidth), maxWidth))
			p.colour = os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
		}
	}
	return p
}

func (p *printer) paint(s style, text string) string {
	if !p.colour {
		return text
	}
	return "\x1b[" + string(s) + "m" + text + "\x1b[0m"
}

// wrap breaks text that starts at a column, and indents its later lines to there.
func (p *printer) wrap(column uint, text string) string {
	return strings.ReplaceAll(wordwrap.WrapString(text, p.width-column), "\n", fmt.Sprintf("\n%*s", column, ""))
}

func (p *printer) heading(text string) {
	fmt.Fprintf(p.out, "\n%s\n", p.paint(bold, p.wrap(0, text)))
}

func (p *printer) paragraph(text string) {
	fmt.Fprintf(p.out, "\n%s\n", p.wrap(0, text))
}

// row prints text beside a label.
func (p *printer) row(s style, label, text string) {
	label = fmt.Sprintf("%-*s", labelWidth, label)
	fmt.Fprintln(p.out, indent+p.paint(s, label)+p.wrap(uint(len(indent))+labelWidth, text))
}

// fact prints a row whose label is the source of its text.
func (p *printer) fact(source, format string, args ...any) {
	p.row(dim, source, fmt.Sprintf(format, args...))
}

// command is never wrapped, and its purpose is a comment, so that both can be pasted.
func (p *printer) command(purpose, line string) {
	fmt.Fprintf(p.out, "%s%s\n%s%s\n", indent, p.paint(dim, "# "+purpose), indent, line)
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}
