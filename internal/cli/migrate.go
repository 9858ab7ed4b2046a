package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/diff"
	"github.com/spf13/cobra"

	"github.com/wobump/wobump/internal/code"
	"github.com/wobump/wobump/internal/migrate"
	"github.com/wobump/wobump/internal/phrase"
	"github.com/wobump/wobump/internal/preflight"
	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/scan"
)

type migrateResult struct {
	Written  bool             `json:"written"`
	Files    []string         `json:"files"`
	Secrets  []ref.Secret     `json:"secrets_to_rotate"`
	Staying  []ref.Secret     `json:"secrets_still_in_state"`
	Findings migrate.Findings `json:"findings"`
}

type migrateFlags struct {
	*organizationFlags
	code       *codeOptions
	workspaces []string
	vaults     *[]string
}

func (c *console) migrateCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "migrate DIR...",
		Short: "Rewrite Terraform code to take secrets out of state",
		Long: `Rewrites Terraform code so that its Key Vault secrets leave the state and can be
rotated. A data source that feeds an ordinary argument becomes an ephemeral
resource, a write-only argument and a counter. A hard-coded *_wo_version
argument becomes a counter. It rewrites only code that "wobump scan" can then
bind.

It prints a diff, and edits the files only with --write. For each use that it
leaves unchanged, it says why and what to do. Each DIR is a root module. If
several root modules share a module, give them all in one command.

It needs only a checkout, and runs no code. With --organization it also reads
the workspace's variables, and needs the same token for HCP Terraform as "wobump
discover".

Exit status:
  0  No use is left unchanged.
  1  A use is left unchanged, or the command failed.
  2  An argument, a flag or a setting is wrong.`,
		Example: `  wobump migrate ./infra

  # Use the workspace's variables, and edit the files.
  wobump migrate ./infra --organization acme --workspace db-prod --write

  # Migrate two root modules that share a module.
  wobump migrate envs/dev envs/prod --var-file example.tfvars --write`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) == 0 || slices.Contains(args, "") {
				return errors.New("name the folder of a root module")
			}
			return nil
		},
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs),
	}
	flags := migrateFlags{organizationFlags: addOrganizationFlags(cmd), code: variableFlags(cmd), vaults: vaultFlag(cmd)}
	cmd.Flag("organization").Usage = "read the workspace's variables from the organization with this `name`; needs --workspace"
	cmd.Flags().StringArrayVar(&flags.workspaces, "workspace", nil, "the `workspace` that runs the code; with several folders, give it once for each, in the same order")
	registerCompletion(cmd, "workspace", cobra.NoFileCompletions)
	cmd.MarkFlagsMutuallyExclusive("organization", "var")
	cmd.MarkFlagsMutuallyExclusive("organization", "var-file")
	write := cmd.Flags().Bool("write", false, "edit the files, instead of only printing the diff")
	output := outputFlag(cmd, asDiff, asJSON)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		roots, err := c.rootsToMigrate(cmd.Context(), args, flags)
		if err != nil {
			return err
		}
		migration, err := untilInterrupted(cmd.Context(), func() (*migrate.Migration, error) { return migrate.Plan(roots...) })
		if err == nil && *write {
			err = migration.Write()
		}
		if err != nil {
			return err
		}
		c.foundFault = len(migration.Findings.With(migrate.Left)) > 0
		result := migrateResult{
			Written: *write && len(migration.Files) > 0, Files: []string{}, Findings: append(migrate.Findings{}, migration.Findings...),
			Secrets: append([]ref.Secret{}, migration.Secrets...), Staying: append([]ref.Secret{}, migration.StillInState...),
		}
		for _, f := range migration.Files {
			result.Files = append(result.Files, f.Name)
		}
		return c.printResult(output.format, result, func() {
			c.printDiff(migration.Files)
			c.printMigration(result)
		})
	}
	return cmd
}

func (c *console) rootsToMigrate(ctx context.Context, dirs []string, flags migrateFlags) (roots []scan.Root, err error) {
	if len(flags.workspaces) > len(dirs) {
		return nil, usagef("there are more workspaces than folders; give each folder at most one --workspace")
	}
	if online := flags.Organization != ""; online && len(flags.workspaces) == 0 || !online && flags.Address != "" {
		return nil, usagef("to read a workspace's variables, give both --organization and --workspace")
	}
	for i, dir := range dirs {
		var workspace *string
		if i < len(flags.workspaces) {
			workspace = &flags.workspaces[i]
		}
		options, err := flags.code.optionsFor(workspace)
		if err != nil {
			return nil, err
		}
		if options.Vaults, err = vaultNames(*flags.vaults); err != nil {
			return nil, err
		}
		if flags.Organization != "" && workspace != nil {
			if options.Run, err = c.runInputs(ctx, flags.organizationFlags, *workspace); err != nil {
				return nil, err
			}
		}
		roots = append(roots, scan.Folder(dir, options))
	}
	return roots, nil
}

func (c *console) runInputs(ctx context.Context, flags *organizationFlags, name string) (*code.Inputs, error) {
	cfg, err := flags.configuration()
	if err != nil {
		return nil, err
	}
	workspace, err := cfg.Terraform.Names().ParseWorkspace(name)
	if err != nil {
		return nil, usagef("--workspace %s is not in the organization %s", name, cfg.Terraform.First().Name)
	}
	terraform, err := c.fullRateTerraform(cfg, cfg.Terraform.First())
	if err != nil {
		return nil, err
	}
	return preflight.InputsToMigrate(ctx, terraform, preflight.Limits{PollInterval: cfg.Terraform.PollInterval}, workspace)
}

// printDiff keeps tabs and the line ends, so that the lines are those of the files. It escapes whatever else a terminal would act on.
func (c *console) printDiff(files []migrate.File) {
	colours := map[byte]colour{'+': good, '-': bad, '@': faint}
	for _, f := range files {
		for line := range strings.Lines(string(diff.Diff(f.Name, f.Before, f.Name, f.After))) {
			text := strings.TrimRight(line, "\r\n")
			var shown []string
			for part := range strings.SplitSeq(text, "\t") {
				shown = append(shown, string(c.out.styled(colours[line[0]], part)))
			}
			fmt.Fprint(c.out, strings.Join(shown, "\t")+line[len(text):])
		}
	}
}

func (c *console) printMigration(result migrateResult) {
	colours := map[migrate.Outcome]colour{migrate.Moved: good, migrate.Left: bad, migrate.Note: caution}
	labels := map[migrate.Outcome]string{migrate.Moved: "change", migrate.Left: "left for you", migrate.Note: "note"}
	for _, outcome := range []migrate.Outcome{migrate.Moved, migrate.Note, migrate.Left} {
		for _, f := range result.Findings.With(outcome) {
			c.err.printf("%s: %s: %s (%s)\n", f.Where(), c.err.styled(colours[outcome], labels[outcome]), f.Address, f.Reason)
			c.err.paragraph("    ", f.Message)
			if f.Remedy != "" {
				c.err.paragraph("    ", "What to do: "+f.Remedy)
			}
		}
	}
	moved, left, files := len(result.Findings.With(migrate.Moved)), len(result.Findings.With(migrate.Left)), plural(len(result.Files), "file")
	switch {
	case moved+left == 0:
		c.err.printf("There is nothing to migrate.\n")
	case moved == 0:
		c.err.printf("\n0 moved, %d left. No file needs a change.\n", left)
	case !result.Written:
		c.err.printf("\n%d to move, %d left. Nothing was written. To edit %s, add --write.\n", moved, left, files)
	default:
		c.err.printf("\n%d moved, %d left. Edited %s.\n", moved, left, files)
		c.err.printf("Next:\n")
		c.err.paragraph("  ", "1. Commit the change, and apply it with Terraform 1.11 or later. Check that the plan replaces no resource.")
		c.err.paragraph("  ", "2. Write the bindings: wobump discover --bindings bindings.d")
		c.err.paragraph("  ", "3. Create the counters: wobump seed --all")
	}
	if len(result.Secrets) > 0 {
		c.err.paragraph("", "Earlier versions of the state will still hold "+phrase.List(result.Secrets, 10)+". When the bindings are in place, write a new version of each secret to the vault.")
	}
	if len(result.Staying) > 0 {
		c.err.paragraph("", "The state will still hold "+phrase.List(result.Staying, 10)+", because some uses were left unchanged. Fix those uses before you rotate. "+
			"A new version changes their resources too, and Terraform replaces a virtual machine whose password changes.")
	}
}
