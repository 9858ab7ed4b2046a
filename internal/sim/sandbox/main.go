package sandbox

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"
)

const usage = `Usage: wobump-sandbox demo|run|demo-real [--server PATH]

Runs wobump-server against stand-ins for Azure and HCP Terraform, on loopback only.

  demo            show three rotations, and fail if one does not go as it should
  run             keep an organization running until Ctrl-C, to try the page and the commands on
  demo-real       rotate the password of a real PostgreSQL role with the real Terraform

  --server PATH   the server's binary (default ` + defaultBinary + `)
  --tools DIR     for demo-real: what scripts/real-tools has gathered (default ` + defaultTools + `)
  --examples DIR  for demo-real: the project's examples (default ` + defaultExamples + `)
`

const (
	defaultBinary   = "bin/wobump-server"
	defaultTools    = ".tools/real"
	defaultExamples = "examples"
)

// Paths say where the things are that a sandbox or a lab runs.
type Paths struct {
	Server   string // the binary
	Tools    string // what scripts/real-tools has gathered
	Examples string
}

type command func(context.Context, Paths, *printer) error

// Main is the whole of wobump-sandbox. It returns the exit status: 0 for success, 1 after a
// failure, 2 for wrong usage.
func Main(args []string, stdout, stderr io.Writer) int {
	if len(args) > 0 && args[0] == "control" {
		return workControls(args[1:], stdout, stderr)
	}
	flags := flag.NewFlagSet("wobump-sandbox", flag.ContinueOnError)
	flags.SetOutput(stderr)
	flags.Usage = func() { fmt.Fprint(stderr, usage) }
	var paths Paths
	flags.StringVar(&paths.Server, "server", defaultBinary, "")
	flags.StringVar(&paths.Tools, "tools", defaultTools, "")
	flags.StringVar(&paths.Examples, "examples", defaultExamples, "")

	// Flags may stand on either side of the command.
	err := flags.Parse(args)
	cmd := map[string]command{"demo": withServer(New, demo), "run": runWithSamples, "demo-real": demoReal}[flags.Arg(0)]
	if err == nil && cmd != nil {
		err = flags.Parse(flags.Args()[1:])
	}
	switch {
	case errors.Is(err, flag.ErrHelp):
		return 0
	case err != nil:
		return 2
	case cmd == nil || flags.NArg() > 0:
		flags.Usage()
		return 2
	}

	// By default a closed terminal or pipe would end this process without its clean-up. SIGPIPE is ignored, and does
	// not stop the sandbox, because any client that hangs up raises it too.
	signal.Ignore(syscall.SIGPIPE)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	if err := cmd(ctx, paths, newPrinter(stdout)); err != nil {
		if ctx.Err() != nil {
			err = context.Cause(ctx)
		}
		fmt.Fprintln(stderr, "\nwobump-sandbox:", err)
		return 1
	}
	return 0
}

// withServer returns a command that prepares a sandbox, starts a server with args, and then calls play.
func withServer(
	prepare func(ctx context.Context, binary string) (*Sandbox, error),
	play func(context.Context, *Sandbox, *Server, *printer) error,
	args ...string,
) command {
	return func(ctx context.Context, paths Paths, out *printer) (err error) {
		box, err := prepare(ctx, paths.Server)
		if err != nil {
			return err
		}
		defer func() { err = errors.Join(err, box.Close()) }()
		server, err := box.Start(ctx, args...)
		if err != nil {
			return err
		}
		if err := play(ctx, box, server, out); err != nil {
			return server.withLogTail(err)
		}
		return nil
	}
}
