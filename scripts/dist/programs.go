package main

import (
	"context"
	"errors"
	"os"
	"path"
	"path/filepath"
	"strings"
)

// folder is what a platform's archive is called, and what it unpacks to.
func (r release) folder(platform string) string {
	return "wobump_" + r.version + "_" + strings.Replace(platform, "/", "_", 1)
}

func (r release) archive(platform string) string {
	if strings.HasPrefix(platform, "windows/") {
		return r.folder(platform) + ".zip"
	}
	return r.folder(platform) + ".tar.gz"
}

// A program is a folder of cmd, and what its binary is called.
type program struct{ folder, name string }

// programsFor gives Windows only the command line.
func programsFor(goos string) []program {
	if goos == "windows" {
		return []program{{"wobump", "wobump.exe"}}
	}
	return []program{{"wobump", "wobump"}, {"sandbox", "wobump-sandbox"}, {"server", "wobump-server"}}
}

// programs builds a platform's binaries. They lie in bin, as in a checkout, since the README and
// the sandbox look for the server there.
func (r release) programs(ctx context.Context, scratch, platform string) ([]member, error) {
	var members []member
	add := func(name, source string, mode int64) error {
		content, err := os.ReadFile(source)
		members = append(members, member{path.Join(r.folder(platform), name), mode, content})
		return err
	}
	if err := errors.Join(add("LICENSE", "LICENSE", plain), add("README.md", "README.md", plain)); err != nil {
		return nil, err
	}
	goos, goarch, _ := strings.Cut(platform, "/")
	for _, p := range programsFor(goos) {
		binary := filepath.Join(scratch, p.name)
		if err := run(ctx, []string{"CGO_ENABLED=0", "GOOS=" + goos, "GOARCH=" + goarch},
			"go", "build", "-trimpath", "-buildvcs=false", "-ldflags", r.ldflags, "-o", binary, "./cmd/"+p.folder); err != nil {
			return nil, err
		}
		if err := add("bin/"+p.name, binary, executable); err != nil {
			return nil, err
		}
	}
	return members, nil
}
