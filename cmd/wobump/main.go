// Command wobump sets bindings up, and operates a wobump server.
package main

import (
	"os"

	"github.com/wobump/wobump/internal/build"
	"github.com/wobump/wobump/internal/cli"
	"github.com/wobump/wobump/internal/reader"
)

// These are set by the linker.
var version, commit string

func main() {
	reader.ServeChild()
	os.Exit(cli.Main(build.Stamped(version, commit), os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}
