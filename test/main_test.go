// Package test tests the built binaries as processes, against the stand-ins. Rules that need no
// process are tested beside their code.
package test

import (
	"flag"
	"log"
	"testing"

	"github.com/wobump/wobump/test/built"
)

func TestMain(m *testing.M) {
	// These tests mostly wait, so the number of cores is the wrong default. -parallel still wins.
	if err := flag.Set("test.parallel", "12"); err != nil {
		log.Fatal(err)
	}
	built.Main(m, "..", "sandbox", "wobump")
}
