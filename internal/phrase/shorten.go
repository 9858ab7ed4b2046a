package phrase

import "strings"

// Shorten cuts out the middle of a text that has too many bytes, since a message ends with its remedy.
func Shorten(text string, size int) string {
	if len(text) <= size {
		return text
	}
	return strings.ToValidUTF8(text[:size/2]+" … "+text[len(text)-size/2:], "")
}
