package cli

import (
	"context"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/wobump/wobump/internal/clients"
	"github.com/wobump/wobump/internal/config"
	"github.com/wobump/wobump/internal/discover"
	"github.com/wobump/wobump/internal/preflight"
	"github.com/wobump/wobump/internal/ref"
)

type discoverFlags struct {
	*organizationFlags
	config, bindings, azureCredential string
	workspaces, projects, tags        []string
}

var azureCredentials = []string{"environment", "managed-identity", "azure-cli"}

func (c *console) discoverCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "discover",
		Short: "Find an organization's secrets, and write their bindings",
		Long: `Reads the code and the variables of each workspace in HCP Terraform. It reports
which Key Vault secrets are in Terraform's state, and the next step for each use
of a secret. Run it first when you set up wobump. It changes nothing in HCP
Terraform, and never reads state.

With --bindings, it also writes the missing bindings to a folder, and keeps your
edits to the files there. If the current folder has a wobump.yaml, it uses the
settings in that file. Otherwise it writes a new wobump.yaml.

It needs no server and no configuration file, only a token for HCP Terraform. It
looks for the token in TFE_TOKEN, then in the host's TF_TOKEN_ variable, then in
the file that "terraform login" writes. With an Azure credential (the AZURE_*
variables, or --azure-credential), it also reports which uses do not have the
newest version of their secret.

Exit status:
  0  Nothing needs doing. With --bindings: no binding is new, changed or gone,
     no use is behind, and every workspace and vault was read.
  1  Something needs doing or could not be read, or the command failed.
  2  An argument, a flag or a setting is wrong.`,
		Example: `  wobump discover --organization acme

  # Write the bindings.
  wobump discover --organization acme --bindings bindings.d

  # Read only one team's production workspaces.
  wobump discover --organization acme --project payments --tag env=prod

  # Also check what is behind, and write a page to share.
  wobump discover --organization acme --azure-credential azure-cli --output html > secrets.html`,
		Args: noArguments,
	}
	flags := discoverFlags{organizationFlags: addOrganizationFlags(cmd)}
	cmd.Flags().StringVar(&flags.config, "config", "", "take the settings, the bindings and ignore_uses from the server's configuration `file`")
	cmd.Flags().StringVar(&flags.azureCredential, "azure-credential", "", "also check which uses are behind, with this `kind` of credential: "+strings.Join(azureCredentials, ", "))
	cmd.Flags().StringArrayVar(&flags.workspaces, "workspace", nil, "read only this `workspace`: a name, a pattern with *, or a ws- id (repeatable)")
	cmd.Flags().StringArrayVar(&flags.projects, "project", nil, "read only the workspaces in this `project` (repeatable)")
	cmd.Flags().StringArrayVar(&flags.tags, "tag", nil, "read only the workspaces with this `tag`: a name or key=value (repeatable; a workspace must have every tag)")
	registerCompletion(cmd, "config", cobra.FixedCompletions([]string{"yaml", "yml"}, cobra.ShellCompDirectiveFilterFileExt))
	registerCompletion(cmd, "azure-credential", cobra.FixedCompletions(azureCredentials, cobra.ShellCompDirectiveNoFileComp))
	addBindingsFlag(cmd, &flags.bindings)
	output := outputFlag(cmd, asTable, asJSON, asCSV, asHTML)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if cmd.Flags().Changed("config") && flags.config == "" {
			return usagef("--config is empty; name the server's configuration file")
		}
		if cmd.Flags().Changed("bindings") {
			return c.discoverBindings(cmd.Context(), flags, output.format)
		}
		cfg, org, err := flags.load(flags.Load)
		if err != nil {
			return err
		}
		report, err := c.runDiscover(cmd.Context(), flags, cfg, org)
		if err != nil {
			return err
		}
		c.foundFault = !report.Passed()
		return c.printDiscovery(output.format, report)
	}
	return cmd
}

func (c *console) runDiscover(ctx context.Context, flags discoverFlags, cfg *config.Config, org config.Organization) (_ *discover.Report, err error) {
	if names := cfg.Terraform.Names(); len(names) > 1 && flags.Organization == "" {
		c.err.warn("This covers only the organization " + org.Name + ". Run the command again with --organization for each of the others: " + strings.Join(names[1:], ", ") + ".")
	}
	scope := discover.Scope{Organization: org.Name, Qualifier: org.Qualifier, Address: org.Address, Config: flags.config, CreatedAt: time.Now().UTC().Truncate(time.Second)}
	scope.WritesBindings = flags.bindings != ""
	if scope.Selection, err = flags.selection(org); err != nil {
		return nil, err
	}
	vault, err := flags.vault(cfg)
	if err != nil {
		return nil, err
	}
	scope.CheckedBehind = vault != nil
	terraform, err := c.fullRateTerraform(cfg, org)
	if err != nil {
		return nil, err
	}
	return preflight.Discovery{
		Terraform: terraform, TokenSource: org.Token.String(), Reader: clients.Reader(terraform), Vault: vault, Scope: scope,
		Configured: discover.Configured{Bindings: cfg.Bindings, IgnoreUses: cfg.IgnoreUses},
		Limits:     preflight.Limits{PollInterval: cfg.Terraform.PollInterval}, Progress: c.progress,
	}.Run(ctx)
}

// load returns the configuration, and the one of its organizations that the flags choose.
func (f discoverFlags) load(loadFile func(config.Purpose, string) (config.Located, error)) (_ *config.Config, org config.Organization, _ error) {
	if f.config == "" {
		cfg, err := f.configuration()
		if err != nil {
			return nil, org, err
		}
		return cfg, cfg.Terraform.First(), nil
	}
	cfg, err := loadFile(config.ToCallTerraform, f.config)
	if err != nil {
		return nil, org, err
	}
	// A token that the shell keeps for one host must not reach the file's other one.
	first, address := cfg.Terraform.First(), strings.Trim(f.NamedAddress(), " /")
	org, served := cfg.Terraform.Named(strings.Trim(f.Organization, " /"))
	if !served || address != "" && !strings.EqualFold(address, org.Address) {
		return nil, org, usagef("%s is for the organization %s at %s; leave out --address, --organization, TFE_HOSTNAME and TF_CLOUD_HOSTNAME, or work in another folder",
			f.config, first.Name, first.Address)
	}
	return cfg.Config, org, nil
}

// selection refuses an empty value, as from an unset shell variable, which would widen the report to everything.
func (f discoverFlags) selection(org config.Organization) (discover.Selection, error) {
	alone := ref.Organizations{org.Name}
	workspaces, err := workspacePatterns(f.workspaces, alone)
	s := discover.Selection{Projects: f.projects, Tags: f.tags}
	if err != nil {
		return s, err
	}
	for _, pattern := range workspaces {
		s.Workspaces = append(s.Workspaces, org.Qualifier.Qualify(ref.Workspace(alone.Spell(pattern)).Bare()))
	}
	if slices.Contains(f.projects, "") {
		return s, usagef("--project is empty; give a project's name or its prj- id")
	}
	for _, tag := range f.tags {
		if key, value, isPair := strings.Cut(tag, "="); strings.Trim(key, ", ") == "" || isPair && value == "" {
			return s, usagef("--tag %q is incomplete; give a tag's name, or key=value", tag)
		}
	}
	return s, nil
}

// vault returns nil unless somebody has chosen an Azure credential, so that no identity is used by accident.
func (f discoverFlags) vault(cfg *config.Config) (preflight.Vault, error) {
	azure := cfg.Azure
	if f.azureCredential != "" {
		if azure.Credential = f.azureCredential; !slices.Contains(azureCredentials, azure.Credential) {
			return nil, usagef("--azure-credential: choose one of %s", strings.Join(azureCredentials, ", "))
		}
	}
	switch err := f.CheckAzure(azure, "--azure-credential"); {
	case err == nil:
		return clients.Vault(azure, clients.Transport(cfg), os.LookupEnv)
	case f.azureCredential != "":
		return nil, usageError{err}
	}
	return nil, nil
}
