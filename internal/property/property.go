// Package property helps tests that must hold for every input. It configures rapid, and measures allocation.
package property

import (
	"flag"
	"math/rand/v2"
	"os"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// Main runs a package's tests. Each property tries the given number of cases, and the same ones every time, unless a
// flag or a RAPID_ variable says otherwise.
func Main(m *testing.M, checks int) {
	for name, value := range map[string]string{"seed": "1", "checks": strconv.Itoa(checks), "nofailfile": "true"} {
		if os.Getenv("RAPID_"+strings.ToUpper(name)) != "" {
			continue
		}
		if err := flag.Set("rapid."+name, value); err != nil {
			panic(err)
		}
	}
	m.Run()
}

// Fuzz lets the fuzzer supply a property's random choices. The seeds are long because rapid skips an input that is too
// short for all of them.
func Fuzz(f *testing.F, holds func(*rapid.T)) {
	source := rand.NewChaCha8([32]byte{})
	for range 4 {
		choices := make([]byte, 64<<10)
		_, _ = source.Read(choices) // It cannot fail.
		f.Add(choices)
	}
	f.Fuzz(rapid.MakeFuzz(holds))
}
