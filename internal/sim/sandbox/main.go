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

const usage = `Usage: wobump-sandbox demo|run [--server PATH]

Runs wobump-server against stand-ins for Azure and HCP Terraform, on loopback only.

  demo           show three rotations, and fail if one does not go as it should
  run            keep everything running until Ctrl-C, and print commands to try
  --server PATH  the server's binary (default ` + defaultBinary + `)
`

const defaultBinary = "bin/wobump-server"

// A command is given a server that has just started.
type command func(ctx context.Context, box *Sandbox, server *Server, out *printer) error

// Main is the whole of wobump-sandbox. It returns the exit status: 0 for success, 1 after a
// failure, 2 for wrong usage.
func Main(args []string, stdout, stderr io.Writer) int {
	flags := flag.NewFlagSet("wobump-sandbox", flag.ContinueOnError)
	flags.SetOutput(stderr)
	flags.Usage = func() { fmt.Fprint(stderr, usage) }
	binary := flags.String("server", defaultBinary, "")

	// Flags may stand on either side of the command.
	err := flags.Parse(args)
	cmd := map[string]command{"demo": demo, "run": run}[flags.Arg(0)]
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

	// Left alone, a closed terminal or pipe would end this process without its clean-up.
	// SIGPIPE cannot be a reason to stop, since any client that hangs up raises it too.
	signal.Ignore(syscall.SIGPIPE)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	if err := execute(ctx, cmd, *binary, newPrinter(stdout)); err != nil {
		if ctx.Err() != nil {
			err = context.Cause(ctx)
		}
		fmt.Fprintln(stderr, "\nwobump-sandbox:", err)
		return 1
	}
	return 0
}

func execute(ctx context.Context, cmd command, binary string, out *printer) (err error) {
	box, err := New(ctx, binary)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, box.Close()) }()
	server, err := box.Start(ctx)
	if errors.Is(err, os.ErrNotExist) {
		return fmt.Errorf("%w; run make build, or name the binary with --server", err)
	}
	if err != nil {
		return err
	}
	if err := cmd(ctx, box, server, out); err != nil {
		return server.withLogTail(err)
	}
	return nil
}
