// Package built builds the project's binaries for the tests that run them as processes.
package built

import (
	"context"
	"fmt"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"
)

// What the built server reports.
const (
	Version = "0.0.0-test"
	Commit  = "0123abc"
)

var root, binDir string

// Main builds the server and some more folders of cmd, and runs the tests. projectRoot is the path
// from the tests' folder to go.mod's.
func Main(m *testing.M, projectRoot string, more ...string) {
	root = projectRoot
	if err := buildAndRun(m, more); err != nil {
		log.Fatal(err)
	}
}

func buildAndRun(m *testing.M, more []string) (err error) {
	if binDir, err = os.MkdirTemp("", "wobump-test-"); err != nil {
		return err
	}
	defer os.RemoveAll(binDir)
	build := exec.CommandContext(context.Background(), "go", "build", "-buildvcs=false", "-o", binDir, //nolint:gosec // The folder is our own.
		"-ldflags", "-w -X main.version="+Version+" -X main.commit="+Commit, "./cmd/server")
	for _, name := range more {
		build.Args = append(build.Args, "./cmd/"+name)
	}
	build.Dir = root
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
	for _, source := range []string{"api", "cmd", "internal", "go.mod"} {
		if err := filepath.WalkDir(filepath.Join(root, source), func(_ string, _ fs.DirEntry, err error) error { return err }); err != nil {
			return err
		}
	}
	return nil
})

// Binary returns the path of what was built from a folder of cmd.
func Binary(t *testing.T, name string) string {
	t.Helper()
	if err := watchSources(); err != nil {
		t.Fatal(err)
	}
	return filepath.Join(binDir, name)
}
