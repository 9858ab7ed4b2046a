package cli

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/wobump/wobump/internal/clients"
	"github.com/wobump/wobump/internal/config"
	"github.com/wobump/wobump/internal/lists"
	"github.com/wobump/wobump/internal/preflight"
	"github.com/wobump/wobump/internal/ref"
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
		Short: "Create the missing counters, with the values that the code has",
		Long: `Creates each variable that a workspace's bindings need and the workspace lacks, with the whole
value that the code gives it now. Plan-only runs first show that the value changes nothing, and
that its counters reach their write-only arguments.

--all does every bound workspace, from the code that each runs. DIR does one, from a checkout.

It shows what it will do and asks first, once. It never overwrites a variable, and refuses one that
holds anything but counters. It needs no server, and uses the server's token for HCP Terraform or,
if TFE_TOKEN is not set, Terraform's own.

The exit status is 1 unless each workspace ends up with every counter.`,
		Example: `  wobump seed --all
  wobump seed --all --workspace 'db-*' --yes --output json
  wobump seed ./infra --config wobump.yaml --workspace db-prod --var-file prod.tfvars --yes`,
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs),
	}
	flags := seedFlags{preflightFlags: addPreflightFlags(cmd), code: codeFlags(cmd)}
	cmd.Flags().BoolVar(&flags.all, "all", false, "seed every bound workspace, from its own code")
	cmd.Flags().BoolVar(&flags.yes, "yes", false, "do not ask")
	var workspaces repeatedFlag
	workspace := cmd.Flag("workspace")
	workspace.Value = &workspaces
	workspace.Usage += "; with --all, only this one, where * stands for any text and the flag may be repeated"
	cmd.MarkFlagsMutuallyExclusive("all", "var")
	cmd.MarkFlagsMutuallyExclusive("all", "var-file")
	output := outputFlag(cmd, asTable, asJSON)
	cmd.Args = func(cmd *cobra.Command, args []string) error {
		if flags.all && len(args) > 0 {
			return errors.New("--all reads each workspace's own code, so it takes no folder; narrow it with --workspace")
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
	seed, cfg, err := c.newSeed(flags)
	if err != nil {
		return err
	}
	wanted, err := workspacePatterns(patterns, cfg.Terraform.Organization)
	if err != nil {
		return err
	}
	// A misspelt include must not look like an organization that has all its counters.
	for _, warning := range cfg.Warnings {
		c.err.warn(warning.String())
	}
	seedings, err := seed.PrepareAll(ctx, wanted, cfg.Bindings)
	if err != nil {
		return err
	}
	if err := c.createAgreed(ctx, seed, seedings, flags); err != nil {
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
	seed, cfg, err := c.newSeed(flags)
	if err != nil {
		return err
	}
	if report.Organization != "" && !strings.EqualFold(report.Organization, cfg.Terraform.Organization) {
		return usagef("the workspace %s is in the organization %q, but the configuration is for %q; use that organization's configuration, or pass --workspace ORGANIZATION/NAME",
			report.Workspace, report.Organization, cfg.Terraform.Organization)
	}
	ref, err := ref.ParseWorkspace(report.Workspace, cfg.Terraform.Organization)
	if err != nil {
		return usagef("the workspace: %w", err)
	}
	seeding, err := seed.Prepare(ctx, ref, cfg.Bindings, report)
	if err != nil {
		return err
	}
	if err := c.createAgreed(ctx, seed, []*preflight.Seeding{seeding}, flags); err != nil {
		return err
	}
	result := newSeedResult(seeding)
	c.foundFault = !result.Passed
	return c.printResult(as, result, func() { c.out.seeding(result) })
}

func (c *console) newSeed(flags seedFlags) (preflight.Seed, *config.Config, error) {
	cfg, err := c.loadConfiguration(config.ToCallTerraform, flags.config)
	if err != nil {
		return preflight.Seed{}, nil, err
	}
	terraform, err := c.terraform(cfg.Terraform, clients.Transport(cfg.Config))
	if err != nil {
		return preflight.Seed{}, nil, err
	}
	return preflight.Seed{Terraform: terraform, Reader: clients.Reader(terraform), Limits: flags.limits(cfg.Terraform), Progress: c.progress}, cfg.Config, nil
}

// createAgreed shows what is about to be created, and fails unless a person or --yes lets it go ahead.
func (c *console) createAgreed(ctx context.Context, seed preflight.Seed, seedings []*preflight.Seeding, flags seedFlags) error {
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
	c.err.printf("These variables change nothing in %s, and plan-only runs show that their counters are wired:\n\n", where)
	var variables int
	for _, seeding := range unfinished {
		for _, n := range seeding.Ready() {
			variables++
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
	c.err.paragraph("", "The workspace's copy replaces the code's value whole. From then on, add a new key in the workspace.")
	if !flags.yes {
		if agreed, err := c.confirm(ctx, "Create "+plural(variables, "variable")+"?"); !agreed {
			return cmp.Or(err, errors.New("nothing was created"))
		}
	}
	seed.Create(ctx, seedings)
	return nil
}
