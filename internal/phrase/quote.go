package phrase

import (
	"strings"
	"unicode"
)

// Quote puts somebody's text between quotation marks, as it was typed and on [OneLine].
func Quote(text string) string { return `"` + OneLine(text) + `"` }

// OneLine puts a space in place of each character that could break a line, control a terminal, or reorder the text around it.
func OneLine(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp, unicode.Bidi_Control) {
			return ' '
		}
		return r
	}, text)
}
