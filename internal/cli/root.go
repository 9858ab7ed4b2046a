// Package cli is the wobump command. Each subcommand reads its flags and prints a result. The work itself is done by
// the server, or by packages scan and preflight.
//
// Results go to standard output, and everything else to standard error. Both are written through a [printer], which
// escapes control characters, so that text from the server cannot act on a terminal.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/wobump/wobump/internal/build"
)

// The help lists each group's commands in the order in which people need them.
func init() { cobra.EnableCommandSorting = false }

// A console holds the input, the output and the build information that every command shares.
type console struct {
	build    build.Info
	in       io.Reader
	out, err *printer
	// foundFault makes the exit status 1 without an error message, since the result already shows the fault.
	foundFault bool
}

// Main is the whole of wobump. It returns the exit status: 0 for good, 1 for a finding or a
// failure, 2 for wrong usage.
func Main(info build.Info, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM, os.Interrupt)
	defer stop()
	// A second signal ends the process at once.
	context.AfterFunc(ctx, stop)

	c := &console{build: info, in: stdin, out: newPrinter(stdout), err: newPrinter(stderr)}
	root := c.rootCommand()
	root.SetArgs(args)
	root.SetOut(c.out)
	root.SetErr(c.err)
	addBuiltIns(root)
	return c.execute(ctx, root)
}

// Commands returns the root of the command tree, for generating the reference. The commands are not meant to be run.
func Commands() *cobra.Command {
	c := &console{out: newPrinter(io.Discard), err: newPrinter(io.Discard)}
	return c.rootCommand()
}

// addBuiltIns adds cobra's help and completion commands, changed so that a wrong argument gives status 2 instead of
// help and status 0. Call it after SetOut, because the completion command captures the writer.
func addBuiltIns(root *cobra.Command) {
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	for _, cmd := range root.Commands() {
		switch cmd.Name() {
		case "completion":
			cmd.RunE = func(*cobra.Command, []string) error { return usagef("name a shell: bash, zsh, fish or powershell") }
		case "help":
			cmd.RunE = func(_ *cobra.Command, args []string) error {
				topic, _, err := root.Find(args)
				if err != nil {
					return usageError{err}
				}
				topic.InitDefaultHelpFlag()
				return topic.Help()
			}
		}
	}
}

func (c *console) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "wobump",
		Short: "Rotate Terraform's write-only secrets, and see that they landed",
		Long: `Terraform sends a write-only secret again only when the *_wo_version argument
beside it changes. The wobump server does that for you: when a secret changes in
Azure Key Vault, it raises a counter in the HCP Terraform workspace and applies
a run. A binding says which secret raises which counter.

Use this command to set up the bindings, and to work with the server. Put the
server's URL in WOBUMP_SERVER and your token in WOBUMP_API_TOKEN. The commands
that set up bindings need no server.

Exit status:
  0  All is well.
  1  The command found a problem, or it failed.
  2  An argument, a flag or a setting is wrong.`,
		Example: `  # Is anything wrong?
  wobump status

  # A password has leaked, and you have written a new one to the vault.
  wobump rotate kv-prod/db-password --reason "pasted into a ticket" --wait

  # You are new here. What does the organization do with its secrets?
  wobump discover --organization acme`,
		Version:       c.build.String(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetVersionTemplate("wobump {{.Version}}\n")
	// Cobra does not wrap the descriptions of flags unless its template asks for that.
	root.SetUsageTemplate(strings.ReplaceAll(root.UsageTemplate(), ".FlagUsages ", ".FlagUsagesWrapped 80 "))
	addGroup(root, "See what is happening:", c.statusCommand(), c.showCommand(), c.usesCommand())
	addGroup(root, "Rotate a secret, or fix a rotation:", c.rotateCommand(), c.retryCommand(), c.cancelCommand())
	addGroup(root, "Pause rotations:", c.freezeCommand(), c.unfreezeCommand())
	addGroup(root, "Answer an auditor:", c.reportCommand(), c.auditCommand())
	addGroup(root, "Set up bindings (needs no server):", c.discoverCommand(), c.migrateCommand(), c.scanCommand(), c.seedCommand(), c.checkCommand())
	return root
}

func addGroup(root *cobra.Command, title string, commands ...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: title, Title: title})
	for _, cmd := range commands {
		cmd.GroupID = title
		root.AddCommand(cmd)
	}
}

// A usageError is a mistake in the arguments or flags. It gives exit status 2.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// execute runs the command that the arguments name, prints its error, and returns the exit status.
func (c *console) execute(ctx context.Context, root *cobra.Command) int {
	// Cobra's usage errors have no type to test for. They are told apart by coming before the command's RunE.
	var begun bool
	for _, cmd := range root.Commands() {
		run := cmd.RunE
		cmd.RunE = func(cmd *cobra.Command, args []string) error {
			begun = true
			return run(cmd, args)
		}
	}
	cmd, err := root.ExecuteContextC(ctx)
	switch {
	case c.out.failure != nil:
		begun, err = true, fmt.Errorf("the result could not be written: %w", c.out.failure)
	case err == nil && c.foundFault:
		return 1
	case err == nil:
		return 0
	case ctx.Err() != nil && errors.Is(err, context.Canceled):
		err = errors.New("interrupted")
	}
	lines := strings.Split(strings.ReplaceAll(strings.TrimSpace(inPlainWords(err).Error()), "\t", "  "), "\n")
	c.err.labelled(bad, "Error:", lines[0])
	for _, line := range lines[1:] {
		c.err.paragraph("", line)
	}
	if _, wrong := errors.AsType[usageError](err); wrong || !begun {
		c.err.printf("For help: %s --help\n", cmd.CommandPath())
		return 2
	}
	return 1
}
