package migrate

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"

	"github.com/wobump/wobump/internal/lists"
)

// An editor gathers the changes to some files. It changes ranges of their bytes, since writing a file out through hclwrite would
// also respace the lines that nobody touched.
type editor struct {
	splices map[*file][]splice
	// made drops an edit that is asked for again, as it is for each scope of a module.
	made map[fileSplice]bool
}

// A splice puts text in the place of some bytes. Its line ends are made those of the file.
type splice struct {
	start, end int
	text       string
}

type fileSplice struct {
	*file
	splice
}

func newEditor() editor { return editor{map[*file][]splice{}, map[fileSplice]bool{}} }

func (e editor) splice(f *file, s splice) {
	if key := (fileSplice{f, s}); !e.made[key] {
		e.made[key], e.splices[f] = true, append(e.splices[f], s)
	}
}

func (e editor) replace(f *file, r hcl.Range, text string) { e.splice(f, replacement(r, text)) }

func replacement(r hcl.Range, text string) splice { return splice{r.Start.Byte, r.End.Byte, text} }

// removal takes out a nested block, with the empty lines before it. Its comments stay, each on a line of its own.
func removal(text []byte, block hcl.Range) splice {
	s := splice{start: len(bytes.TrimRight(text[:block.Start.Byte], " \t\r\n")), end: nextLine(text, block.End.Byte), text: "\n"}
	tokens, _ := hclsyntax.LexConfig(text[s.start:s.end], "", hcl.InitialPos) // The file has been parsed.
	for _, token := range tokens {
		if token.Type == hclsyntax.TokenComment {
			s.text += indentAt(text, block.Start.Byte) + strings.TrimSpace(string(token.Bytes)) + "\n"
		}
	}
	return s
}

// insertLines takes the offset at which a line starts, or the file ends.
func (e editor) insertLines(f *file, at int, lines string) {
	if at > 0 && f.text[at-1] != '\n' {
		e.splice(f, splice{at, at, "\n"})
	}
	e.splice(f, splice{at, at, lines})
}

// set gives a block an argument. A new one follows after, if that is not nil, and else the block's last.
func (e editor) set(b *block, name, value string, after *argument) {
	if a := b.argument(name); a != nil {
		e.replace(b.file, a.Expr.Range(), value)
		return
	}
	text, own := b.file.text, lists.Keep(b.arguments, func(a *argument) bool { return a.within == "" })
	indent, line := indentAt(text, b.TypeRange.Start.Byte)+"  ", name+" = "+value+"\n"
	if open := b.OpenBraceRange.End.Byte; !restOfLine.Match(text[open:]) {
		// The block is on one line, where it can have only one argument.
		for _, a := range own {
			e.splice(b.file, splice{startOfSpaces(text, a.SrcRange.Start.Byte), a.SrcRange.Start.Byte, "\n" + indent})
		}
		closing := b.CloseBraceRange.Start.Byte
		e.splice(b.file, splice{startOfSpaces(text, closing), closing, "\n"})
		e.splice(b.file, splice{closing, closing, indent + line})
		return
	}
	last := b.OpenBraceRange
	if len(own) > 0 {
		last = cmp.Or(after, own[len(own)-1]).SrcRange
		indent = indentAt(text, last.Start.Byte)
	}
	e.insertLines(b.file, nextLine(text, last.End.Byte), indent+line)
}

// restOfLine matches spaces and comments, up to and with the end of a line.
var restOfLine = regexp.MustCompile(`\A(?:[ \t]|/\*(?:[^*]|\*+[^*/])*\*+/)*(?:(?:#|//)[^\n]*)?(?:\r?\n|\z)`)

// nextLine takes the offset at which an argument or a block ends.
func nextLine(text []byte, at int) int { return at + len(restOfLine.Find(text[at:])) }

func startOfSpaces(text []byte, at int) int { return len(bytes.TrimRight(text[:at], " \t")) }

func indentAt(text []byte, at int) string {
	line := text[bytes.LastIndexByte(text[:at], '\n')+1 : at]
	return string(line[:len(line)-len(bytes.TrimLeft(line, " \t"))])
}

// apply returns the new text of each file. One that was formatted is formatted again, which aligns the new lines with their
// neighbours.
func (e editor) apply() map[*file][]byte {
	texts := map[*file][]byte{}
	for f, splices := range e.splices {
		if texts[f] = spliced(f.text, 0, len(f.text), splices); bytes.Equal(hclwrite.Format(f.text), f.text) {
			texts[f] = hclwrite.Format(texts[f])
		}
	}
	return texts
}

// spliced returns a range of a file's text after some splices within it. Those at one offset keep their order.
func spliced(text []byte, start, end int, splices []splice) (result []byte) {
	lineEnds := strings.NewReplacer()
	if first, _, _ := bytes.Cut(text, []byte("\n")); bytes.HasSuffix(first, []byte("\r")) {
		lineEnds = strings.NewReplacer("\r\n", "\r\n", "\n", "\r\n")
	}
	byOffset := func(a, b splice) int { return cmp.Or(a.start-b.start, a.end-b.end) }
	for _, s := range slices.SortedStableFunc(slices.Values(splices), byOffset) {
		result, start = append(append(result, text[start:s.start]...), lineEnds.Replace(s.text)...), s.end
	}
	return append(result, text[start:end]...)
}
