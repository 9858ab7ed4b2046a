// Command wobump-sandbox runs wobump-server against stand-ins for Azure and HCP Terraform.
package main

import (
	"os"

	"github.com/wobump/wobump/internal/sim/sandbox"
)

func main() {
	os.Exit(sandbox.Main(os.Args[1:], os.Stdout, os.Stderr))
}
