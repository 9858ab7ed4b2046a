//go:build full

package release

import (
	"bytes"
	"debug/elf"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/wobump/wobump/api"
	"github.com/wobump/wobump/internal/sim/sandbox"
)

const image = "localhost/wobump:test"

func TestImage(t *testing.T) {
	t.Parallel()
	b := newBuilder(t)
	starter := filepath.Join(t.TempDir(), "server")
	box, err := sandbox.New(t.Context(), starter)
	must(t, err)
	t.Cleanup(func() { must(t, box.Close()) })

	// The stand-ins' CA reaches the server only as the Go image's roots would.
	roots := read(t, filepath.Join(filepath.Dir(box.ConfigFile), "ca.pem"))
	settings := regexp.MustCompile(`(?m)^ca_file:.*$`).ReplaceAll(read(t, box.ConfigFile), nil)

	source := copySource(t)
	makeStamped(t, source, "image", "build", "ENGINE="+b.program, "IMAGE="+image, "IMAGE_FLAGS="+b.standIn(run(t, root, "go", "env", "GOROOT"), roots))
	config := b.config(image)
	equal(t, "the user", config.User, "65532:65532")
	equal(t, "the entrypoint", strings.Join(config.Entrypoint, " "), "/wobump-server")
	equal(t, "the version's label", config.Labels["org.opencontainers.image.version"], version)
	equal(t, "the commit's label", config.Labels["org.opencontainers.image.revision"], commit)

	container := b.run("from", "--pull-never", image)
	files := b.files(container)
	equal(t, "--version", b.run("run", container, "/wobump-server", "--version"), versionLine)
	equal(t, "the digest, beside that of make build", digest(t, files+"/wobump-server"), digest(t, source+"/bin/wobump-server"))
	wantStatic(t, files+"/wobump-server")

	// With no flag, the server looks for its configuration, and makes its database, where it starts.
	mounted := filepath.Join(t.TempDir(), "wobump.yaml")
	write(t, mounted, settings, 0o644)
	must(t, os.Chmod(mounted, 0o644))
	write(t, starter, fmt.Appendf(nil, "#!/bin/sh\nexec '%s' run --env '%s' --volume '%s:/var/lib/wobump/wobump.yaml:ro' '%s' /wobump-server\n",
		b.program, strings.Join(box.Env, "' --env '"), mounted, container), 0o700)
	wantService(t, box)

	owners := b.run("run", "--volume", tool(t, "busybox")+":/busybox:ro", container,
		"/busybox", "stat", "-c", "%u:%g %a", "/var/lib/wobump/wobump.db", "/wobump-server", "/tmp")
	if !regexp.MustCompile(`^65532:65532 \d+\n0:0 755\n0:0 1777$`).MatchString(owners) {
		t.Errorf("want the user to own the database and not the binary, and an open /tmp; got:\n%s", owners)
	}
}

// wantService starts the sandbox's server, and has it rotate a secret.
func wantService(t *testing.T, box *sandbox.Sandbox) {
	t.Helper()
	server, err := box.Start(t.Context())
	must(t, err)
	defer func() {
		server.Stop()
		if t.Failed() {
			t.Log(server.Log())
		}
	}()
	must(t, server.AwaitReadiness(t.Context(), http.StatusOK))
	_, err = server.AwaitAdoption(t.Context())
	must(t, err)
	must(t, server.Announce(t.Context(), box.ChangeSecret(sandbox.Healthy)))
	rotation, err := server.AwaitOutcome(t.Context(), sandbox.Healthy)
	must(t, err)
	equal(t, "the rotation", rotation.State, api.StateApplied)

	server.Stop()
	if _, err := server.Client.GetHealthWithResponse(t.Context()); err == nil {
		t.Error("the server has outlived its container")
	}
}

func wantStatic(t *testing.T, path string) {
	t.Helper()
	binary, err := elf.NewFile(bytes.NewReader(read(t, path)))
	must(t, err)
	if slices.ContainsFunc(binary.Progs, func(p *elf.Prog) bool { return p.Type == elf.PT_INTERP || p.Type == elf.PT_DYNAMIC }) {
		t.Error("the server is linked dynamically")
	}
}

// Compiling for another platform takes minutes, so a script stands in for go and records the platform.
func TestImageForAnotherPlatformNeedsNoEmulator(t *testing.T) {
	t.Parallel()
	platform := "linux/arm64"
	if runtime.GOARCH == "arm64" {
		platform = "linux/amd64"
	}
	goRoot := t.TempDir()
	write(t, goRoot+"/bin/go", []byte("#!/bin/sh\nprintf %s $GOOS/$GOARCH >/rootfs/wobump-server\n"), 0o755)
	b := newBuilder(t)
	makeStamped(t, copySource(t), "image", "ENGINE="+b.program, "IMAGE="+image, "IMAGE_FLAGS=--platform "+platform+" "+b.standIn(goRoot, nil))

	equal(t, "the image's platform", b.run("inspect", "--type", "image", "--format", "{{.OCIv1.OS}}/{{.OCIv1.Architecture}}", image), platform)
	files := b.files(b.run("from", "--pull-never", "--platform", platform, image))
	equal(t, "the compiler's platform", string(read(t, files+"/wobump-server")), platform)
}

func TestContextHoldsOnlySource(t *testing.T) {
	t.Parallel()
	source := copySource(t)
	private := []string{
		"wobump.db", "wobump.yaml", "token", ".env", ".git/config", ".tools/real/terraform", "bin/wobump-server", "deploy/azure/terraform.tfstate",
		"api/token", "cmd/server/wobump.yaml", "cmd/server/wobump.db-wal", "internal/wobump.db", "internal/app/token", "internal/store/migrations/token",
	}
	for _, name := range private {
		write(t, filepath.Join(source, name), []byte("private"), 0o600)
	}
	write(t, source+"/Dockerfile", []byte("FROM scratch\nCOPY . /\n"), 0o600)
	b := newBuilder(t)
	b.run("build", "--pull-never", "--tag", image, source)

	context := os.DirFS(b.files(b.run("from", "--pull-never", image)))
	_, err := fs.Stat(context, "internal/app/main.go")
	must(t, err)
	for _, name := range private {
		if _, err := fs.Stat(context, name); err == nil {
			t.Errorf("%s reaches the builder; narrow .dockerignore", name)
		}
	}
}
