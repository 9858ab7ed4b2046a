// Command wobump-server rotates write-only secrets through HCP Terraform when they change in Azure Key Vault.
package main

import (
	"os"

	"github.com/wobump/wobump/internal/app"
)

// version is set by the linker.
var version = "dev"

func main() {
	os.Exit(app.Main(version, os.Args[1:], os.Stdout, os.Stderr))
}
