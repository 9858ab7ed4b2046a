//go:build full

package release

import (
	"archive/zip"
	"bytes"
	"debug/pe"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

const (
	folder  = "wobump_" + version + "_linux_" + runtime.GOARCH
	archive = folder + ".tar.gz"
	chart   = "wobump-1.2.3.tgz"
	// provider is the start of the provider's file name, which the platform completes.
	provider = "providers/wobump.internal/wobump/wobump/terraform-provider-wobump_1.2.3_"

	windowsFolder = "wobump_" + version + "_windows_amd64"
)

// makeDist returns the folder that make dist fills.
func makeDist(t *testing.T, source string) string {
	t.Helper()
	makeStamped(t, source, "dist", "PLATFORMS=windows/amd64 linux/"+runtime.GOARCH, "HELM="+tool(t, "helm"))
	return filepath.Join(source, "dist")
}

func TestDist(t *testing.T) {
	t.Parallel()
	dist := makeDist(t, copySource(t))

	t.Run("the checksums match", func(t *testing.T) {
		equal(t, "sha256sum", run(t, dist, "env", "LC_ALL=C", "sha256sum", "--strict", "--check", "SHA256SUMS"), strings.Join([]string{
			chart, archive, provider + "linux_" + runtime.GOARCH + ".zip", windowsFolder + ".zip", provider + "windows_amd64.zip",
		}, ": OK\n")+": OK")
	})

	t.Run("the archive rotates a secret", func(t *testing.T) {
		t.Parallel()
		dir := t.TempDir()
		names := strings.ReplaceAll(run(t, dir, "tar", "-xvzf", filepath.Join(dist, archive)), folder+"/", "")
		equal(t, "its files", names, "LICENSE\nREADME.md\nbin/wobump\nbin/wobump-sandbox\nbin/wobump-server")
		dir = filepath.Join(dir, folder)
		equal(t, "--version", run(t, dir, "bin/wobump-server", "--version"), versionLine)
		equal(t, "--version", run(t, dir, "bin/wobump", "--version"), strings.Replace(versionLine, "-server", "", 1))
		wantRotation(t, dir)
	})

	for _, program := range []string{"terraform", "tofu"} {
		t.Run("the mirror serves "+program, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			run(t, dir, "tar", "-xzf", filepath.Join(dist, archive))
			wantProviderWorks(t, tool(t, program), filepath.Join(dist, "providers"), filepath.Join(dir, folder, "bin/wobump-server"))
		})
	}

	t.Run("Windows gets the command line", func(t *testing.T) {
		zipped, err := zip.OpenReader(filepath.Join(dist, windowsFolder+".zip"))
		must(t, err)
		defer zipped.Close()
		program, err := fs.ReadFile(zipped, windowsFolder+"/bin/wobump.exe")
		must(t, err)
		header, err := pe.NewFile(bytes.NewReader(program))
		must(t, err)
		equal(t, "its machine", header.Machine, pe.IMAGE_FILE_MACHINE_AMD64)
	})

	t.Run("the chart names the image of its version", func(t *testing.T) {
		rendered := run(t, root, "env", "KUBECONFIG="+os.DevNull, tool(t, "helm"), "template", "wobump", filepath.Join(dist, chart),
			"--values", "deploy/helm/wobump/ci/sqlite-values.yaml", "--set", "image.repository=example.com/wobump,image.tag=,image.digest=")
		for _, want := range []string{"example.com/wobump:" + version, "wobump-1.2.3"} {
			if !strings.Contains(rendered, want) {
				t.Errorf("the chart renders no %s:\n%s", want, rendered)
			}
		}
	})

	t.Run("a later checkout elsewhere gives the same bytes", func(t *testing.T) {
		t.Parallel()
		source := copySource(t)
		run(t, source, "chmod", "-R", "go=", ".")
		gitInit(t, source)
		stale := filepath.Join(source, "dist/wobump-0.0.1.tgz")
		write(t, stale, nil, 0o600)

		again := makeDist(t, source)
		equal(t, "SHA256SUMS", string(read(t, again+"/SHA256SUMS")), string(read(t, dist+"/SHA256SUMS")))
		if _, err := os.Stat(stale); err == nil {
			t.Error("an earlier release's file is still there")
		}
	})
}
