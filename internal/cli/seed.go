package cli

import (
	"context"
	"errors"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/wobump/wobump/internal/clients"
	"github.com/wobump/wobump/internal/config"
	"github.com/wobump/wobump/internal/lists"
	"github.com/wobump/wobump/internal/preflight"
	"github.com/wobump/wobump/internal/ref"
)

type seedResult struct {
	Workspace string           `json:"workspace"`
	Passed    bool             `json:"passed"`
	Variables []seededVariable `json:"variables"`
	RunURLs   []string         `json:"run_urls"`
}

type seededVariable struct {
	Name     string            `json:"name"`
	Outcome  preflight.Outcome `json:"outcome"`
	Value    string            `json:"value"`
	HCL      bool              `json:"hcl"`
	Findings []findingResult   `json:"findings"`
}

func (c *console) seedCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "seed DIR",
		Short: "Create a workspace's missing counters, with the values that its code has",
		Long: `Creates each variable that the bindings of DIR's workspace need and the workspace lacks, with the
whole value that the code gives it now. Plan-only runs first show that the value changes nothing,
and that its counters reach their write-only arguments.

It shows what it will do and asks first. It never overwrites a variable, and refuses one that holds
anything but counters. It needs no server, and uses the server's token for HCP Terraform.

The exit status is 1 unless the workspace ends up with every counter.`,
		Example: `  wobump seed ./infra --config wobump.yaml
  wobump seed ./infra --config wobump.yaml --workspace db-prod --var-file prod.tfvars --yes`,
		Args:              oneArgument("the folder of the workspace's root module"),
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs),
	}
	flags, code := addPreflightFlags(cmd), codeFlags(cmd)
	yes := cmd.Flags().Bool("yes", false, "do not ask")
	output := outputFlag(cmd, asTable, asJSON)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		seed, seeding, err := c.prepareSeed(cmd.Context(), args[0], flags, code)
		if err != nil {
			return err
		}
		if len(seeding.Ready()) > 0 {
			if err := c.confirmSeed(cmd.Context(), seeding, *yes); err != nil {
				return err
			}
			seed.Create(cmd.Context(), seeding)
		}
		result := newSeedResult(seeding)
		c.foundFault = !result.Passed
		return c.printResult(output.format, result, func() { c.printSeed(result) })
	}
	return cmd
}

func (c *console) prepareSeed(ctx context.Context, dir string, flags *preflightFlags, code *codeOptions) (seed preflight.Seed, _ *preflight.Seeding, err error) {
	if err := flags.validate(); err != nil {
		return seed, nil, err
	}
	options, err := code.options()
	if err != nil {
		return seed, nil, err
	}
	report, err := readCode(ctx, dir, options)
	if err != nil {
		return seed, nil, err
	}
	if report.Workspace == "" {
		return seed, nil, usagef("the code names no workspace; pass --workspace")
	}
	cfg, err := config.LoadFor(config.ToCallTerraform, flags.config, os.LookupEnv)
	if err != nil {
		return seed, nil, err
	}
	if report.Organization != "" && !strings.EqualFold(report.Organization, cfg.Terraform.Organization) {
		return seed, nil, usagef("the workspace %s is in the organization %q, but the configuration is for %q; use that organization's configuration, or pass --workspace ORGANIZATION/NAME",
			report.Workspace, report.Organization, cfg.Terraform.Organization)
	}
	ref, err := ref.ParseWorkspace(report.Workspace, cfg.Terraform.Organization)
	if err != nil {
		return seed, nil, usagef("the workspace: %w", err)
	}
	seed = preflight.Seed{Limits: flags.limits(cfg.Terraform), Progress: c.progress}
	if seed.Terraform, err = c.terraform(cfg.Terraform, clients.Transport(cfg.Config)); err != nil {
		return seed, nil, err
	}
	seeding, err := seed.Prepare(ctx, ref, cfg.Bindings, report)
	return seed, seeding, err
}

// confirmSeed shows what is about to be created, and fails unless a person or --yes lets it go ahead.
func (c *console) confirmSeed(ctx context.Context, seeding *preflight.Seeding, yes bool) error {
	if !yes {
		// Show the variables that were refused before asking, since they may change the answer, and a "no" prints no
		// result.
		printVariables(c.err, newSeedResult(seeding).Variables)
	}
	c.err.printf("Plan-only runs show that these variables change nothing in %s, and that their counters are wired:\n\n", seeding.Workspace.Name)
	for _, n := range seeding.Ready() {
		for line := range strings.SplitSeq(n.Name+" = "+n.Variable.Value, "\n") {
			c.err.printf("  %s\n", line)
		}
	}
	c.err.printf("\n")
	c.err.paragraph("", "The workspace's copy replaces the code's value whole. From then on, add a new key in the workspace.")
	if yes {
		return nil
	}
	agreed, err := c.confirm(ctx, "Create "+plural(len(seeding.Ready()), "variable")+"?")
	if err == nil && !agreed {
		return errors.New("nothing was created")
	}
	return err
}

func newSeedResult(seeding *preflight.Seeding) seedResult {
	result := seedResult{Workspace: seeding.Workspace.Name, RunURLs: append([]string{}, seeding.RunURLs...)}
	for _, n := range seeding.Needs {
		result.Variables = append(result.Variables, seededVariable{n.Name, n.Outcome, n.Variable.Value, n.Variable.HCL, findingResults(n.Findings)})
	}
	result.Passed = lists.All(seeding.Needs, func(n *preflight.Need) bool { return n.Findings.Pass() })
	return result
}

func (c *console) printSeed(result seedResult) {
	printVariables(c.out, result.Variables)
	n := map[preflight.Outcome]int{}
	for _, v := range result.Variables {
		n[v.Outcome]++
	}
	c.out.printf("%s in %s: %d created, %d there already, %d not created.\n",
		plural(len(result.Variables), "variable"), result.Workspace, n[preflight.Created], n[preflight.Exists], n[preflight.NotCreated])
}

func printVariables(out *printer, variables []seededVariable) {
	colours := map[preflight.Outcome]colour{preflight.Created: good, preflight.NotCreated: bad}
	t := out.table("outcome", "variable")
	for _, v := range variables {
		t.row(out.styled(colours[v.Outcome], string(v.Outcome)), v.Name)
		for _, f := range v.Findings {
			t.note(string(f.Severity) + "/" + f.Reason + ": " + f.Message)
			t.note(f.RunURL)
		}
	}
	t.print()
	out.printf("\n")
}
