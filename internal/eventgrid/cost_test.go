package eventgrid_test

import (
	"strings"
	"testing"

	"github.com/wobump/wobump/internal/eventgrid"
	"github.com/wobump/wobump/internal/property"
)

// An awkward body is one piece, repeated to fill it.
type awkward struct{ open, piece, close string }

const ofInterest = `{"type":"` + newVersion + `",`

var awkwardBodies = map[string]awkward{
	"numbers":          {"[", "0,", "0]"},
	"tiny events":      {"[", `{"":0},`, "{}]"},
	"hints":            {"[", bareEvent(data) + ",", "{}]"},
	"deep events":      {"[", strings.Repeat("[", 9000) + strings.Repeat("]", 9000) + ",", "{}]"},
	"one key again":    {"{", `"data":{},`, `"":0}`},
	"members in data":  {ofInterest + `"data":"{`, `\"\":0,`, `\"\":0}"}`},
	"a long URL":       {ofInterest + `"data":{"Id":"https://`, "A", `"}}`},
	"a stammer":        {ofInterest + `"topic":"`, "/providers/microsoft.keyvault/vaults/a", `//"}`},
	"not UTF-8 at all": {`{"type":"`, "\xff", `"}`},
}

func (a awkward) body(size int) []byte {
	return []byte(a.open + strings.Repeat(a.piece, (size-len(a.open)-len(a.close))/len(a.piece)) + a.close)
}

// costsInProportion goes by the bytes allocated, which are the process's, so its caller is not parallel.
func costsInProportion(t *testing.T, size int) {
	for name, a := range awkwardBodies {
		mostPerByte := uint64(20)
		if name == "numbers" {
			mostPerByte = 100 // encoding/json allocates errors for each two-byte entry that is no object.
		}
		body := a.body(size)
		var err error
		allocated := property.Allocated(func() { _, err = eventgrid.Parse(body) })
		if perByte := allocated / uint64(size); err != nil || perByte > mostPerByte {
			t.Errorf("%s: Parse = %v, and allocated %d bytes for each of the body's", name, err, perByte)
		}
	}
}

func TestAwkwardBodiesCostInProportion(t *testing.T) { costsInProportion(t, 128<<10) }

func BenchmarkAwkwardBodies(b *testing.B) {
	for name, a := range awkwardBodies {
		b.Run(name, func(b *testing.B) {
			body := a.body(2 << 20)
			b.SetBytes(int64(len(body)))
			for b.Loop() {
				_, _ = eventgrid.Parse(body)
			}
		})
	}
}
