package cli

import (
	"context"
	"errors"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/wobump/wobump/api"
	"github.com/wobump/wobump/internal/clients"
	"github.com/wobump/wobump/internal/config"
	"github.com/wobump/wobump/internal/preflight"
)

type checkFlags struct {
	*preflightFlags
	offline, wiring bool
	workspaces      []string
}

func (c *console) checkCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check",
		Short: "Find the faults of every binding, and change nothing",
		Long: `Checks each binding's workspace, variable, code and secret, as the server would
before a rotation. It also lists the uses that rotations would miss. Run it
before you deploy a change to the bindings. A missed use or unread code does not
change the exit status.

With --wiring, it also starts a plan-only run in each workspace, with the
counters raised for that run only. The plan shows which resources each counter
reaches, and whether wobump would hold the run. No stored variable changes, and
nothing is applied.

It needs no server, only the server's configuration file, a token for HCP
Terraform and the Azure credential. If TFE_TOKEN is not set, it uses the token
that Terraform itself would use. With --offline it needs only the files.

Exit status:
  0  Every binding passes.
  1  Something has a fault or could not be checked, or the command failed.
  2  An argument, a flag or a setting is wrong.`,
		Example: `  wobump check

  # In a pull request: check only the files.
  wobump check --config wobump.yaml --offline

  # Try the counters of some workspaces in plan-only runs.
  wobump check --wiring --workspace 'db-*'`,
		Args: noArguments,
	}
	flags := checkFlags{preflightFlags: addPreflightFlags(cmd)}
	cmd.Flags().BoolVar(&flags.offline, "offline", false, "check only the configuration files, and call no service")
	cmd.Flags().BoolVar(&flags.wiring, "wiring", false, "also raise the counters in a plan-only run, to see what they reach")
	cmd.Flags().StringArrayVar(&flags.workspaces, "workspace", nil, "check only this `workspace`: a name, a pattern with *, or a ws- id (repeatable)")
	registerCompletion(cmd, "workspace", flags.configuredWorkspaces)
	cmd.MarkFlagsMutuallyExclusive("offline", "wiring")
	cmd.MarkFlagsMutuallyExclusive("offline", "workspace")
	output := outputFlag(cmd, asTable, asJSON)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		result, err := c.runCheck(cmd.Context(), flags)
		if err != nil {
			return err
		}
		c.foundFault = !result.Passed
		return c.printResult(output.format, result, func() { c.printCheck(result, flags.config) })
	}
	return cmd
}

func (f *preflightFlags) configuredWorkspaces(*cobra.Command, []string, string) (names []cobra.Completion, _ cobra.ShellCompDirective) {
	if cfg, err := config.LoadFor(config.ToRead, f.config, os.LookupEnv); err == nil {
		for _, b := range cfg.Bindings {
			names = append(names, string(b.Workspace))
		}
	}
	slices.Sort(names)
	return slices.Compact(names), cobra.ShellCompDirectiveNoFileComp
}

func (c *console) runCheck(ctx context.Context, flags checkFlags) (*checkResult, error) {
	if err := flags.validate(); err != nil {
		return nil, err
	}
	result := &checkResult{Mode: online, Bindings: []checkedBinding{}, Uses: []api.Use{}}
	purpose := config.ToCallBoth
	if flags.offline {
		result.Mode, purpose = offline, config.ToRead
	} else if flags.wiring {
		result.Mode = wiring
	}
	cfg, err := c.loadConfiguration(purpose, flags.config)
	faults, _ := errors.AsType[config.Faults](err)
	if faults != nil && !flags.offline {
		// If only the Azure credential is at fault, all but the secrets can still be checked.
		cfg, err = c.loadConfiguration(config.ToCallTerraform, flags.config)
	}
	if result.Configuration = fileFindings(preflight.Fault, faults); err != nil {
		return result, nil //nolint:nilerr // The result shows the faults.
	}
	result.Configuration = append(result.Configuration, fileFindings(preflight.Warning, cfg.Warnings)...)
	if flags.offline {
		result.Passed, result.Counts.Bindings = true, len(cfg.Bindings)
		return result, nil
	}
	report, err := c.checkOrganizations(ctx, cfg.Config, flags, faults == nil)
	if err != nil {
		return nil, err
	}
	result.addBindings(cfg, report.Results)
	result.addUses(report.Uses)
	// An interrupt may come after the last binding, and cut the list of uses short.
	result.Passed = faults == nil && result.Counts.Passed == result.Counts.Bindings && ctx.Err() == nil
	return result, nil
}

func (c *console) checkOrganizations(ctx context.Context, cfg *config.Config, flags checkFlags, withAzure bool) (all preflight.Report, err error) {
	check := preflight.Check{Others: cfg.Terraform.Workspaces, IgnoreUses: cfg.IgnoreUses, Wiring: flags.wiring, Progress: c.progress}
	if check.Workspaces, err = workspacePatterns(flags.workspaces, cfg.Terraform.Names()); err != nil {
		return all, err
	}
	transport := clients.Transport(cfg)
	if withAzure {
		if check.Vault, err = clients.Vault(cfg.Azure, transport, os.LookupEnv); err != nil {
			return all, err
		}
	}
	for _, org := range cfg.Terraform.Organizations {
		terraform, err := c.terraform(org, transport)
		if err != nil {
			return all, err
		}
		check.Qualifier, check.Terraform, check.Reader, check.Limits = org.Qualifier, terraform, clients.Reader(terraform), flags.limits(cfg.Terraform, org)
		report, err := check.Run(ctx, cfg.Bindings)
		if err != nil {
			return all, err
		}
		all.Results, all.Uses = append(all.Results, report.Results...), append(all.Uses, report.Uses...)
	}
	return all, nil
}
