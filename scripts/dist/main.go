// Command dist is what make dist runs. It gathers each archive's files in a staging folder, and packs that.
package main

import (
	"context"
	"crypto/sha256"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

const (
	staging = "dist/.staging"
	// mirror is where Terraform looks for the provider when dist/providers is a filesystem mirror.
	mirror = "providers/wobump.internal/wobump/wobump"
)

var (
	validVersion  = regexp.MustCompile(`^\w[\w.-]{0,99}$`)
	validPlatform = regexp.MustCompile(`^(linux|darwin|windows)/[a-z0-9]+$`)
)

type release struct {
	version, ldflags, helm string
	platforms              []string
}

func main() {
	log.SetFlags(0)
	var r release
	flag.StringVar(&r.version, "version", "", "the `version` to name the files after")
	flag.StringVar(&r.ldflags, "ldflags", "", "the linker's `flags`")
	flag.StringVar(&r.helm, "helm", "helm", "the `program` that packages the chart")
	flag.Parse()
	r.platforms = slices.Compact(slices.Sorted(slices.Values(flag.Args())))
	must(r.check())
	must(os.RemoveAll("dist"))

	sums := []string{publish(r.stageChart())}
	for _, platform := range r.platforms {
		goos, goarch, _ := strings.Cut(platform, "/")
		sums = append(sums, publish(r.stagePrograms(goos, goarch)))
		sums = append(sums, publish(r.stageProvider(goos, goarch)))
	}
	// The checksums come last, so a release that has them is complete.
	write("dist/SHA256SUMS", []byte(strings.Join(sums, "")))
}

func (r release) check() error {
	if !validVersion.MatchString(r.version) {
		return fmt.Errorf("%q cannot be a file's name and an image's tag; set VERSION to something like v1.2.3", r.version)
	}
	if len(r.platforms) == 0 || slices.ContainsFunc(r.platforms, func(p string) bool { return !validPlatform.MatchString(p) }) {
		return fmt.Errorf("cannot build for %q; set PLATFORMS to something like 'linux/amd64 darwin/arm64'", r.platforms)
	}
	return nil
}

// stageChart unpacks what helm package makes, since that holds the files' times and so differs from build to build.
func (r release) stageChart() (archive string) {
	archive = "wobump-" + chartVersion(r.version) + ".tgz"
	run(r.helm, "package", "deploy/helm/wobump", "--version", chartVersion(r.version), "--app-version", r.version, "--destination", staging)
	run("tar", "-xzf", filepath.Join(staging, archive), "-C", staging)
	must(os.Remove(filepath.Join(staging, archive)))
	return archive
}

// stagePrograms puts them in bin, as in a checkout, since the README and the sandbox look for the server there.
func (r release) stagePrograms(goos, goarch string) (archive string) {
	folder := fmt.Sprintf("wobump_%s_%s_%s", r.version, goos, goarch)
	stageFile("LICENSE", folder)
	stageFile("README.md", folder)
	r.build(goos, goarch, "cmd/wobump", folder+"/bin/wobump")
	if goos == "windows" {
		return folder + ".zip" // Windows gets only the command line.
	}
	r.build(goos, goarch, "cmd/sandbox", folder+"/bin/wobump-sandbox")
	r.build(goos, goarch, "cmd/server", folder+"/bin/wobump-server")
	return folder + ".tar.gz"
}

func (r release) stageProvider(goos, goarch string) (archive string) {
	version := providerVersion(r.version)
	stageFile("LICENSE", "")
	r.build(goos, goarch, "provider", "terraform-provider-wobump_v"+version)
	return fmt.Sprintf("%s/terraform-provider-wobump_%s_%s_%s.zip", mirror, version, goos, goarch)
}

func (r release) build(goos, goarch, source, name string) {
	if goos == "windows" {
		name += ".exe"
	}
	out, err := filepath.Abs(filepath.Join(staging, name))
	must(err)
	run("env", "CGO_ENABLED=0", "GOOS="+goos, "GOARCH="+goarch, "go", "-C", source, "build", "-trimpath", "-buildvcs=false", "-ldflags", r.ldflags, "-o", out)
}

func stageFile(name, folder string) {
	content, err := os.ReadFile(name)
	must(err)
	write(filepath.Join(staging, folder, name), content)
}

// publish moves the staged files into an archive in dist, and returns its line of SHA256SUMS.
func publish(archive string) string {
	content := pack(os.DirFS(staging), filepath.Ext(archive))
	write("dist/"+archive, content)
	must(os.RemoveAll(staging))
	log.Println("dist/" + archive)
	return fmt.Sprintf("%x  %s\n", sha256.Sum256(content), archive)
}

func write(name string, content []byte) {
	must(os.MkdirAll(filepath.Dir(name), 0o755)) //nolint:gosec // A release is public.
	must(os.WriteFile(name, content, 0o644))     //nolint:gosec // A release is public.
}

func run(command ...string) {
	if output, err := exec.CommandContext(context.Background(), command[0], command[1:]...).CombinedOutput(); err != nil { //nolint:gosec // The user names the program.
		log.Fatalf("dist: %s: %v\n%s", strings.Join(command, " "), err, output)
	}
}

func must(err error) {
	if err != nil {
		log.Fatal("dist: ", err)
	}
}
