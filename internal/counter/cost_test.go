package counter_test

import (
	"errors"
	"runtime/debug"
	"strings"
	"testing"

	"github.com/wobump/wobump/internal/counter"
	"github.com/wobump/wobump/internal/property"
)

// An awkward neighbour of the counter is one piece, repeated to fill the value.
type awkward struct{ open, piece, close string }

var awkwardNeighbours = map[string]awkward{
	"parentheses":        {"", "(", ""},
	"lists":              {"", "[", ""},
	"maps":               {"", "{a=", ""},
	"calls":              {"", "f(", ""},
	"indexes":            {"", "a[", ""},
	"templates":          {"", `"${`, ""},
	"heredocs":           {"", "<<E\n${", ""},
	"brackets mismatch":  {"", "[(],", ""},
	"negations":          {"", "-", "1"},
	"conditions":         {"", "1?1:", "1"},
	"directives":         {`"`, "%{if a}", `"`},
	"a sum":              {"", "1+", "1"},
	"attributes":         {"a", ".b", ""},
	"splats":             {"a", ".*", ""},
	"namespaces":         {"", "a::", "f()"},
	"interpolations":     {`"`, "${1}", `"`},
	"dollar signs":       {`"`, "$", `"`},
	"escaped templates":  {`"`, "%%{", `"`},
	"short lines":        {"<<-E\n", " a\n", "E\n"},
	"a certificate":      {"<<E\n", strings.Repeat("x", 64) + "\n", "E\n"},
	"open comments":      {"[", "/* ", "]"},
	"digits":             {"", "9", ""},
	"numeric keys":       {"{", "1e300=1,", "}"},
	"syntax errors":      {"{", "a=\n", "}"},
	"combining accents":  {`{"`, "\u0301\u0327", `"=1}`},
	"JSON, many members": {`{`, `"a":1,`, `"a":1}`},
}

func (a awkward) value(size int) string {
	return `{"b":1,"a":` + a.open + strings.Repeat(a.piece, (size-32)/len(a.piece)) + a.close + "}"
}

// costsInProportion goes by the bytes allocated, which are the process's, so its caller is not parallel.
func costsInProportion(t *testing.T, size int) {
	// The parser takes about 1,300 for each byte of a plain list.
	const mostPerByte = 2500
	// The test crashes if anything recurses once for each piece.
	defer debug.SetMaxStack(debug.SetMaxStack(size * 32))
	for name, neighbour := range awkwardNeighbours {
		var n int64
		var err error
		allocated := property.Allocated(func() { n, err = read(neighbour.value(size), key("b")) })
		if perByte := allocated / uint64(size); perByte > mostPerByte {
			t.Errorf("%s: Read allocated %d bytes for each of the value's", name, perByte)
		}
		if n != 1 && !errors.Is(err, counter.ErrNotInteger) {
			t.Errorf("%s: Read = %d, %v", name, n, err)
		}
	}
}

func BenchmarkAwkwardValues(b *testing.B) {
	for name, neighbour := range awkwardNeighbours {
		b.Run(name, func(b *testing.B) {
			value := neighbour.value(256 << 10)
			b.ReportAllocs()
			for b.Loop() {
				_, _ = read(value, key("b"))
			}
		})
	}
}
