// Command wobump-server rotates write-only secrets through HCP Terraform when they change in Azure Key Vault.
package main

import (
	"os"

	"github.com/wobump/wobump/internal/app"
	"github.com/wobump/wobump/internal/build"
	"github.com/wobump/wobump/internal/reader"
)

// These are set by the linker.
var version, commit string

func main() {
	reader.ServeChild()
	os.Exit(app.Main(build.Stamped(version, commit), os.Args[1:], os.Stdout, os.Stderr))
}
