// Package test tests the built binaries as processes, against the stand-ins. Rules that need no
// process are tested beside their code.
package test

import (
	"context"
	"flag"
	"fmt"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"
)

const (
	module       = "github.com/wobump/wobump"
	builtVersion = "0.0.0-test"
)

var binDir string

func TestMain(m *testing.M) {
	if err := buildAndRun(m); err != nil {
		log.Fatal(err)
	}
}

func buildAndRun(m *testing.M) (err error) {
	// These tests mostly wait, so the number of cores is the wrong default. -parallel still wins.
	if err := flag.Set("test.parallel", "12"); err != nil {
		return err
	}
	if binDir, err = os.MkdirTemp("", "wobump-test-"); err != nil {
		return err
	}
	defer os.RemoveAll(binDir)
	build := exec.CommandContext(context.Background(), "go", "build", "-buildvcs=false", "-o", binDir,
		"-ldflags", "-w -X main.version="+builtVersion, module+"/cmd/server", module+"/cmd/sandbox")
	if output, err := build.CombinedOutput(); err != nil {
		return fmt.Errorf("building the binaries: %w\n%s", err, output)
	}
	m.Run()
	return nil
}

// watchSources makes go test drop its cached result when a source of the binaries changes. The
// cache knows nothing of a child's build, but does note what a running test looks at. Importing the
// server's packages would not cover the mains, which cannot be imported.
var watchSources = sync.OnceValue(func() error {
	for _, root := range []string{"../api", "../cmd", "../internal", "../go.mod"} {
		if err := filepath.WalkDir(root, func(_ string, _ fs.DirEntry, err error) error { return err }); err != nil {
			return err
		}
	}
	return nil
})

// binary returns the path of what was built from a folder of cmd.
func binary(t *testing.T, name string) string {
	t.Helper()
	must(t, watchSources())
	return filepath.Join(binDir, name)
}
