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
		Long: `wobump raises the *_wo_version counter in an HCP Terraform workspace when its Azure Key Vault
secret changes. This command sets bindings up, and operates the server.

The exit status is 0 for good, 1 for a finding or a failure, and 2 for wrong usage.`,
		Example: `  wobump scan ./infra > draft.yaml && mv draft.yaml bindings.d/infra.yaml
  wobump rotate kv-prod/db-password --reason "pasted into a ticket" --wait
  wobump audit --since 90d --output csv`,
		Version:       c.build.String(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetVersionTemplate("wobump {{.Version}}\n")
	addGroup(root, "Set up, with no server:",
		c.discoverCommand(),
		c.migrateCommand(),
		c.scanCommand(),
		c.checkCommand(),
		c.seedCommand(),
	)

	addGroup(root, "Operate a server, which --server or WOBUMP_SERVER names, with the token in WOBUMP_API_TOKEN:",
		c.statusCommand(),
		c.usesCommand(),
		c.rotateCommand(),
		c.showCommand(),
		c.retryCommand(),
		c.cancelCommand(),
		c.freezeCommand(),
		c.unfreezeCommand(),
		c.auditCommand(),
		c.reportCommand(),
	)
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
		begun, err = true, fmt.Errorf("writing the result: %w", c.out.failure)
	case err == nil && c.foundFault:
		return 1
	case err == nil:
		return 0
	case ctx.Err() != nil && errors.Is(err, context.Canceled):
		err = errors.New("interrupted")
	}
	c.err.printf("%s ", c.err.styled(bad, "Error:"))
	for line := range strings.Lines(strings.TrimSpace(err.Error())) {
		c.err.printf("%s\n", strings.ReplaceAll(strings.TrimSuffix(line, "\n"), "\t", "  "))
	}
	if _, wrong := errors.AsType[usageError](err); wrong || !begun {
		c.err.printf("See %s --help.\n", cmd.CommandPath())
		return 2
	}
	return 1
}
