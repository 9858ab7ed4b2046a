package cli

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/wobump/wobump/internal/clients"
	"github.com/wobump/wobump/internal/config"
	"github.com/wobump/wobump/internal/lists"
	"github.com/wobump/wobump/internal/preflight"
)

type seedFlags struct {
	*preflightFlags
	code     *codeOptions
	all, yes bool
}

// A repeatedFlag keeps all its values, but reads as the last, as an ordinary flag does.
type repeatedFlag []string

func (f *repeatedFlag) Set(text string) error { *f = append(*f, text); return nil }
func (f *repeatedFlag) String() string        { return strings.Join(lists.Last(*f, 1), "") }
func (f *repeatedFlag) Type() string          { return "string" }

func (c *console) seedCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "seed {DIR | --all}",
		Short: "Create the missing counters in the workspaces",
		Long: `Creates each counter variable that a binding needs and its workspace does not
have. Run it after you add bindings, because the server never creates a
variable. With --all it reads the code of every bound workspace from HCP
Terraform. With DIR it reads one workspace's code from a checkout.

Each variable gets the value that the code gives it now. Plan-only runs first
check that this value changes nothing, and that each counter reaches a
*_wo_version argument. The command then shows the variables and asks you once.
It never overwrites a variable, and never creates a variable that holds anything
other than counters.

It needs no server, only the server's configuration file and a token for HCP
Terraform. If TFE_TOKEN is not set, it uses the token that Terraform itself
would use.

Exit status:
  0  Every workspace has all its counters.
  1  A counter is still missing or cannot be used, or the command failed.
  2  An argument, a flag or a setting is wrong.`,
		Example: `  wobump seed --all

  # In a pipeline: seed some workspaces without asking.
  wobump seed --all --workspace 'db-*' --yes --output json

  # Seed one workspace from a checkout.
  wobump seed ./infra --workspace db-prod --var-file prod.tfvars`,
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs),
	}
	flags := seedFlags{preflightFlags: addPreflightFlags(cmd), code: codeFlags(cmd)}
	cmd.Flags().BoolVar(&flags.all, "all", false, "seed every bound workspace, from its code in HCP Terraform")
	cmd.Flags().BoolVar(&flags.yes, "yes", false, "do not ask for confirmation; required without a terminal")
	var workspaces repeatedFlag
	workspace := cmd.Flag("workspace")
	workspace.Value = &workspaces
	workspace.Usage += "; with --all, seed only this workspace or pattern with * (repeatable)"
	cmd.MarkFlagsMutuallyExclusive("all", "var")
	cmd.MarkFlagsMutuallyExclusive("all", "var-file")
	output := outputFlag(cmd, asTable, asJSON)
	cmd.Args = func(cmd *cobra.Command, args []string) error {
		if flags.all && len(args) > 0 {
			return errors.New("--all reads each workspace's own code, so it takes no folder; to choose workspaces, give --workspace")
		} else if flags.all {
			return nil
		}
		return oneArgument("the folder of the workspace's root module, or --all")(cmd, args)
	}
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := flags.validate(); err != nil {
			return err
		}
		if flags.all {
			return c.seedAll(cmd.Context(), workspaces, flags, output.format)
		}
		return c.seedFolder(cmd.Context(), args[0], flags, output.format)
	}
	return cmd
}

func (c *console) seedAll(ctx context.Context, patterns []string, flags seedFlags, as format) error {
	seeds, cfg, err := c.newSeeds(flags)
	if err != nil {
		return err
	}
	wanted, err := workspacePatterns(patterns, cfg.Terraform.Names())
	if err != nil {
		return err
	}
	// A misspelt include must not look like an organization that has all its counters.
	for _, warning := range cfg.Warnings {
		c.err.warn(warning.String())
	}
	var seedings []*preflight.Seeding
	for _, seed := range seeds {
		prepared, err := seed.PrepareAll(ctx, wanted, cfg.Bindings)
		if err != nil {
			return err
		}
		seedings = append(seedings, prepared...)
	}
	if err := c.createAgreed(ctx, seeds, seedings, flags); err != nil {
		return err
	}
	result := newSeedAllResult(seedings)
	c.foundFault = !result.Passed
	return c.printResult(as, result, func() { c.out.seedings(result) })
}

func (c *console) seedFolder(ctx context.Context, dir string, flags seedFlags, as format) error {
	options, err := flags.code.options()
	if err != nil {
		return err
	}
	report, err := readCode(ctx, dir, options)
	if err != nil {
		return err
	}
	if report.Workspace == "" {
		return usagef("the code names no workspace; pass --workspace")
	}
	seeds, cfg, err := c.newSeeds(flags)
	if err != nil {
		return err
	}
	org, served := cfg.Terraform.Named(report.Organization)
	if !served {
		return usagef("the workspace %s is in the organization %q, but the configuration is for %q; add it to terraform.organizations, or pass --workspace ORGANIZATION/NAME",
			report.Workspace, report.Organization, strings.Join(cfg.Terraform.Names(), ", "))
	}
	seed := seeds[slices.IndexFunc(seeds, func(s preflight.Seed) bool { return s.Qualifier == org.Qualifier })]
	seeding, err := seed.Prepare(ctx, org.Qualifier.Qualify(report.Workspace), cfg.Bindings, report)
	if err != nil {
		return err
	}
	if err := c.createAgreed(ctx, seeds, []*preflight.Seeding{seeding}, flags); err != nil {
		return err
	}
	result := newSeedResult(seeding)
	c.foundFault = !result.Passed
	return c.printResult(as, result, func() { c.out.seeding(result) })
}

// newSeeds returns one for each organization.
func (c *console) newSeeds(flags seedFlags) (seeds []preflight.Seed, _ *config.Config, _ error) {
	cfg, err := c.loadConfiguration(config.ToCallTerraform, flags.config)
	if err != nil {
		return nil, nil, err
	}
	transport := clients.Transport(cfg.Config)
	for _, org := range cfg.Terraform.Organizations {
		terraform, err := c.terraform(org, transport)
		if err != nil {
			return nil, nil, err
		}
		seeds = append(seeds, preflight.Seed{
			Qualifier: org.Qualifier, Terraform: terraform, Reader: clients.Reader(terraform), Limits: flags.limits(cfg.Terraform, org), Progress: c.progress,
		})
	}
	return seeds, cfg.Config, nil
}

// createAgreed shows what is about to be created, and fails unless a person or --yes lets it go ahead.
func (c *console) createAgreed(ctx context.Context, seeds []preflight.Seed, seedings []*preflight.Seeding, flags seedFlags) error {
	unfinished := preflight.Unfinished(seedings)
	if len(unfinished) == 0 {
		return nil
	}
	if !flags.yes {
		// Show the variables that were refused before asking, since they may change the answer, and a "no" prints no
		// result.
		c.err.seedTable(newSeedAllResult(seedings).Workspaces, flags.all)
	}
	where := unfinished[0].Name
	if len(unfinished) > 1 {
		where = plural(len(unfinished), "workspace")
	}
	c.err.paragraph("", "Plan-only runs show that these variables change nothing in "+where+", and that each counter reaches a *_wo_version argument:")
	c.err.printf("\n")
	var variables int
	var hasMap bool
	for _, seeding := range unfinished {
		for _, n := range seeding.Ready() {
			variables++
			hasMap = hasMap || strings.HasPrefix(n.Variable.Value, "{")
			assignment := n.Name + " = " + n.Variable.Value
			if flags.all {
				assignment = seeding.Name + ": " + assignment
			}
			for line := range strings.SplitSeq(assignment, "\n") {
				c.err.printf("  %s\n", line)
			}
		}
	}
	c.err.printf("\n")
	if hasMap {
		c.err.paragraph("", "A map in the workspace replaces the whole map in the code. If you add a key to the code later, add it to the workspace's variable too.")
	}
	if !flags.yes {
		if agreed, err := c.confirm(ctx, "Create "+plural(variables, "variable")+"?"); !agreed {
			return cmp.Or(err, errors.New("nothing was created"))
		}
	}
	for _, seed := range seeds {
		seed.Create(ctx, seedings)
	}
	return nil
}
