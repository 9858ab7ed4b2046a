package cli

import (
	"os"

	"github.com/spf13/cobra"

	"github.com/wobump/wobump/internal/auth"
	"github.com/wobump/wobump/internal/clients"
	"github.com/wobump/wobump/internal/config"
	"github.com/wobump/wobump/internal/login"
	"github.com/wobump/wobump/internal/tfe"
)

// shell returns what the environment gives a command that calls HCP Terraform.
func shell() config.Command {
	return config.Command{
		LookupEnv: os.LookupEnv,
		FindToken: func(host string) (auth.Credential, error) { return login.Token(host, os.Environ()) },
	}
}

// organizationFlags name an organization for a command that needs no configuration file.
type organizationFlags struct{ config.Command }

func addOrganizationFlags(cmd *cobra.Command) *organizationFlags {
	f := &organizationFlags{shell()}
	cmd.Flags().StringVar(&f.Organization, "organization", "", "the organization's `name` (default $TFE_ORGANIZATION, or $TF_CLOUD_ORGANIZATION)")
	cmd.Flags().StringVar(&f.Address, "address", "", "the `URL` of Terraform Enterprise (default $TFE_ADDRESS, $TF_CLOUD_HOSTNAME, or https://app.terraform.io)")
	return f
}

// configuration returns the defaults, with the address, the organization and the token. Its error is a usage error.
func (f *organizationFlags) configuration() (*config.Config, error) {
	cfg, err := f.WithoutFile()
	if err != nil {
		return nil, usageError{err}
	}
	return cfg, nil
}

// fullRateTerraform returns a client that uses the whole rate limit, for a command that only reads.
func (c *console) fullRateTerraform(cfg *config.Config, org config.Organization) (*tfe.Client, error) {
	return clients.Terraform(org, clients.Transport(cfg), "wobump-cli/"+c.build.Version)
}
