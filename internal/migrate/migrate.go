// Package migrate rewrites Terraform code so that its secrets leave state, and wobump can rotate them.
package migrate

import "github.com/wobump/wobump/internal/scan"

// A Migration is a rewrite that has not been written.
type Migration struct {
	Findings Findings
}

// Plan works out the rewrite of some root modules.
func Plan(...scan.Root) (*Migration, error) { return &Migration{}, nil }
