package cli

import (
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/wobump/wobump/internal/lists"
	"github.com/wobump/wobump/internal/phrase"
	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/scan"
)

type scanResult struct {
	Bindings []scan.Binding `json:"bindings"`
	Findings []scan.Finding `json:"findings"`
	Assumed  []string       `json:"assumed_variables"`
}

func (c *console) scanCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "scan DIR",
		Short: "Print the bindings for one folder of Terraform code",
		Long: `Reads a root module, and prints its bindings as YAML that the server can
include. For each *_wo_version argument it finds the variable that sets it, and
the Key Vault secret that it sends. For a whole organization, use "wobump
discover --bindings" instead.

If it cannot work out a binding, it says why on standard error, with the edit
that would fix it.

It needs only a checkout: no server and no token. It runs no code. If the code
uses modules from a registry or from Git, run "terraform get" first.

Exit status:
  0  Every binding was worked out. There may be warnings.
  1  A binding could not be worked out, or the command failed.
  2  An argument, a flag or a setting is wrong.`,
		Example: `  wobump scan ./infra > draft.yaml && mv draft.yaml bindings.d/infra.yaml

  # Name a vault that the code gets from a variable.
  wobump scan ./infra --vault var.key_vault_id=kv-prod

  # Read the code with the values of one workspace.
  wobump scan ./infra --workspace db-prod --var-file prod.tfvars`,
		Args:              oneArgument("the folder of a root module"),
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs),
	}
	code := codeFlags(cmd)
	vaults := vaultFlag(cmd)
	output := outputFlag(cmd, asYAML, asJSON)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		options, err := code.options()
		if err != nil {
			return err
		}
		if options.Vaults, err = vaultNames(*vaults); err != nil {
			return err
		}
		report, err := readCode(cmd.Context(), args[0], options)
		if err != nil {
			return err
		}
		c.foundFault = !report.Complete()
		if output.format == asJSON {
			return printJSON(c.out, scanResult{report.Bindings, report.Findings, report.Assumed})
		}
		return c.printScan(report)
	}
	return cmd
}

func readCode(ctx context.Context, dir string, options scan.Options) (*scan.Report, error) {
	return untilInterrupted(ctx, func() (*scan.Report, error) { return scan.Read(dir, options) })
}

// untilInterrupted returns at once on an interrupt. The work must write nothing, so that it is safe to abandon.
func untilInterrupted[T any](ctx context.Context, work func() (*T, error)) (*T, error) {
	var result *T
	done := make(chan error, 1)
	go func() {
		var err error
		result, err = work()
		done <- err
	}()
	select {
	case err := <-done:
		return result, err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// codeOptions are the flags of the commands that read Terraform code.
type codeOptions struct {
	cmd            *cobra.Command
	vars, varFiles []string
}

// codeFlags gives a command --workspace, --var and --var-file.
func codeFlags(cmd *cobra.Command) *codeOptions {
	cmd.Flags().String("workspace", "", "the `workspace` that runs the code (default: the workspace in the code's cloud block)")
	registerCompletion(cmd, "workspace", cobra.NoFileCompletions)
	return variableFlags(cmd)
}

// variableFlags gives a command --var and --var-file.
func variableFlags(cmd *cobra.Command) *codeOptions {
	o := &codeOptions{cmd: cmd}
	cmd.Flags().StringArrayVar(&o.vars, "var", nil, "a value for a root variable, as `NAME=VALUE`; overrides --var-file (repeatable)")
	cmd.Flags().StringArrayVar(&o.varFiles, "var-file", nil, "a .tfvars `file` with values for root variables (repeatable)")
	return o
}

func (o *codeOptions) options() (scan.Options, error) {
	return o.optionsFor(optionalFlag(o.cmd, "workspace"))
}

// optionsFor checks the flags, and a workspace if there is one. Its errors never quote a --var, which may hold a secret.
func (o *codeOptions) optionsFor(workspace *string) (scan.Options, error) {
	options := scan.Options{Vars: map[string]string{}, VarFiles: o.varFiles}
	if workspace != nil {
		if _, err := (ref.Organizations{}).ParseWorkspace(*workspace); err != nil {
			return options, usagef("--workspace: %w", err)
		}
		options.Workspace = *workspace
	}
	for _, assignment := range o.vars {
		name, value, ok := strings.Cut(assignment, "=")
		if name = strings.TrimPrefix(strings.TrimSpace(name), "var."); !ok || name == "" {
			return options, usagef("write --var as NAME=VALUE")
		}
		options.Vars[name] = value
	}
	return options, nil
}

func vaultFlag(cmd *cobra.Command) *[]string {
	return cmd.Flags().StringArray("vault", nil, "a vault's name, if the code does not show it, as `ADDRESS=NAME` (repeatable)")
}

func vaultNames(flags []string) (map[string]string, error) {
	names := map[string]string{}
	for _, flag := range flags {
		// Split at the last "=", because an instance key in the address may contain one.
		at := strings.LastIndex(flag, "=")
		address := strings.TrimSpace(flag[:max(at, 0)])
		if address == "" {
			return nil, usagef("write --vault as ADDRESS=NAME, such as var.key_vault_id=kv-prod")
		}
		secret, err := ref.NewSecret(flag[at+1:], "any")
		if err != nil {
			return nil, usagef("--vault %s: %w", address, err)
		}
		if other, repeated := names[address]; repeated && other != secret.Vault() {
			return nil, usagef("--vault %s is given two names; keep one", address)
		}
		names[address] = secret.Vault()
	}
	return names, nil
}

func (c *console) printScan(report *scan.Report) error {
	text, err := report.YAML()
	if err != nil {
		return err
	}
	for line := range strings.Lines(string(text)) {
		c.out.printf("%s\n", strings.TrimSuffix(line, "\n"))
	}
	if len(report.Findings) > 0 {
		c.printScanFindings(report)
	}
	if len(report.Bindings) == 0 && report.Complete() {
		c.err.warn("There is nothing to bind here. Check that this folder is the root module. If the workspace sets variables, give their values with --var or --var-file.")
	}
	return nil
}

// These keep the findings of any code to what a person can read. The JSON output has them all, in full.
const (
	maxFindings      = 100
	maxFindingText   = 1000
	maxFindingsBytes = 56 << 10
)

func (c *console) printScanFindings(report *scan.Report) {
	faults := lists.Keep(report.Findings, func(f scan.Finding) bool { return f.Severity == scan.Fault })
	warnings := lists.Keep(report.Findings, func(f scan.Finding) bool { return f.Severity != scan.Fault })
	findings, room := report.Findings, maxFindingsBytes
	if len(findings) > maxFindings {
		// Warnings must not crowd out the faults.
		findings = slices.Concat(faults, warnings)
	}
	for i, f := range findings {
		if i == maxFindings || room < 0 {
			c.err.printf("%s not shown. Add --output json to list them all.\n", plural(len(findings)-i, "more finding"))
			break
		}
		addresses, message, remedy := phrase.Shorten(inAddresses(f.Addresses), maxFindingText), phrase.Shorten(f.Message, maxFindingText), phrase.Shorten(f.Remedy, maxFindingText)
		severity := c.err.styled(map[scan.Severity]colour{scan.Fault: bad, scan.Warning: caution}[f.Severity], string(f.Severity))
		c.err.printf("%s: %s: %s%s\n", f.Where(), severity, f.Reason, addresses)
		c.err.paragraph("    ", message)
		c.err.paragraph("    ", "What to do: "+remedy)
		room -= len(f.Where()) + len(f.Reason) + len(addresses) + len(message) + len(remedy)
	}
	c.err.printf("%s, %s, %s.\n", plural(len(report.Bindings), "binding"), plural(len(faults), "fault"), plural(len(warnings), "warning"))
}

func inAddresses(addresses []string) string {
	if len(addresses) == 0 {
		return ""
	}
	return " in " + phrase.List(addresses, 1)
}
