//go:build full

// Package release tests what users get from make build, make dist and make image. Each is made in
// a copy of the source, on this machine's Go caches.
package release

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const (
	root = "../.."

	version     = "v1.2.3"
	commit      = "0123456789abcdef0123456789abcdef01234567"
	versionLine = "wobump-server " + version + " (commit " + commit + ")"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

// tool returns the path of a program that scripts/real-tools has gathered.
func tool(t *testing.T, name string) string {
	t.Helper()
	path, err := filepath.Abs(filepath.Join(root, ".tools/real", name))
	must(t, err)
	if _, err := os.Stat(path); err != nil {
		t.Fatalf("%v; run scripts/real-tools %s", err, name)
	}
	return path
}

// environment is ours, without what the make or the git that started these tests has set.
func environment() []string {
	return slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return strings.HasPrefix(name, "GIT_") || slices.Contains([]string{"MAKEFLAGS", "MAKELEVEL", "VERSION", "COMMIT"}, name)
	})
}

// run returns the standard output of a command that must succeed.
func run(t *testing.T, dir string, command ...string) string {
	t.Helper()
	var stderr strings.Builder
	cmd := exec.CommandContext(t.Context(), command[0], command[1:]...)
	cmd.Dir, cmd.Env, cmd.Stderr = dir, environment(), &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s%s", strings.Join(command, " "), err, out, &stderr)
	}
	return strings.TrimSpace(string(out))
}

// makeStamped runs make with the tests' version and commit.
func makeStamped(t *testing.T, dir string, args ...string) {
	t.Helper()
	run(t, dir, append([]string{"make", "VERSION=" + version, "COMMIT=" + commit}, args...)...)
}

func write(t *testing.T, path string, content []byte, mode fs.FileMode) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o755))
	must(t, os.WriteFile(path, content, mode))
}

func read(t *testing.T, path string) []byte {
	t.Helper()
	content, err := os.ReadFile(path)
	must(t, err)
	return content
}

func digest(t *testing.T, path string) string {
	t.Helper()
	return fmt.Sprintf("%x", sha256.Sum256(read(t, path)))
}

// copySource returns a new folder with the working tree, less git's own files and what it ignores.
func copySource(t *testing.T) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "wobump")
	// An empty repository does the listing, so the tree need not be one itself.
	empty := t.TempDir()
	run(t, empty, "git", "init")
	names := run(t, root, "git", "--git-dir", empty+"/.git", "--work-tree", ".", "ls-files", "-z", "--others", "--exclude-standard")
	for name := range strings.SplitSeq(strings.TrimSuffix(names, "\x00"), "\x00") {
		info, err := os.Stat(filepath.Join(root, name))
		must(t, err)
		write(t, filepath.Join(dir, name), read(t, filepath.Join(root, name)), info.Mode())
	}
	return dir
}

// gitInit makes a folder a repository with all that it holds in one commit.
func gitInit(t *testing.T, dir string) {
	t.Helper()
	run(t, dir, "git", "init")
	run(t, dir, "git", "add", "--all")
	run(t, dir, "git", "-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "--allow-empty", "--no-gpg-sign", "--message", "test")
}

// wantRotation runs the demo with the binaries in a folder's bin. The demo checks each step against
// the stand-ins.
func wantRotation(t *testing.T, dir string) {
	t.Helper()
	if story := run(t, dir, "bin/wobump-sandbox", "demo"); !strings.Contains(story, "postgresql_role.orders got version") {
		t.Errorf("the demo tells of no rotation:\n%s", story)
	}
}
