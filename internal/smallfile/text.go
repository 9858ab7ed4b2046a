package smallfile

import (
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Text returns content as UTF-8 without a byte order mark. Windows editors write that mark, and
// PowerShell writes UTF-16. Content without a mark is returned as it is.
func Text(content []byte) []byte {
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), content) // The decoders replace bad bytes, and never fail.
	return text
}
