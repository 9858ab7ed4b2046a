package eventgrid_test

import (
	"flag"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// The properties try the same cases on every run, unless a flag or a RAPID_ variable says otherwise.
func init() {
	for name, value := range map[string]string{"seed": "1", "checks": "200", "nofailfile": "true"} {
		if os.Getenv("RAPID_"+strings.ToUpper(name)) == "" {
			_ = flag.Set("rapid."+name, value)
		}
	}
}

// fuzzProperty lets the fuzzer make a property's choices. It skips an input that runs out of them,
// so the seeds are long.
func fuzzProperty(f *testing.F, property func(*rapid.T)) {
	source := rand.NewChaCha8([32]byte{})
	for range 4 {
		choices := make([]byte, 32<<10)
		_, _ = source.Read(choices)
		f.Add(choices)
	}
	f.Fuzz(rapid.MakeFuzz(property))
}
