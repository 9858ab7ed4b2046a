package app_test

import (
	"log"
	"runtime/debug"
	"testing"

	"go.uber.org/goleak"

	"github.com/wobump/wobump/internal/property"
	"github.com/wobump/wobump/internal/reader"
)

// A bubble fails on a goroutine that is left in it. goleak looks for any outside them.
func TestMain(m *testing.M) {
	reader.ServeChild()
	// The scenes make much garbage and keep little, so the default would collect many times a second.
	debug.SetGCPercent(800)
	property.Main(m, 4)
	if err := goleak.Find(); err != nil {
		log.Fatal(err)
	}
}
