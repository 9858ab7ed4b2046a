package app

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/wobump/wobump/internal/build"
)

// Main is the whole of wobump-server. It returns the exit status: 0 after a clean stop, 1 after a
// failure, 2 for wrong usage.
func Main(info build.Info, args []string, stdout, stderr io.Writer) int {
	line := commandLine{options: Options{Version: info.Version, Commit: info.Commit, LookupEnv: os.LookupEnv, Log: stderr}}
	switch err := line.parse(args); {
	case errors.Is(err, flag.ErrHelp):
		fmt.Fprint(stdout, Help())
		return 0
	case err != nil:
		fmt.Fprintf(stderr, "%v\nSee wobump-server --help.\n", err)
		return 2
	case line.showVersion:
		fmt.Fprintln(stdout, "wobump-server", info)
		return 0
	}
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM, os.Interrupt)
	defer stop()
	// A second signal ends the process at once.
	context.AfterFunc(ctx, stop)
	var err error
	switch {
	case line.onlyCheck:
		err = checkConfig(line.options, stdout)
	case line.importFile != nil:
		err = importSQLite(ctx, line.options, *line.importFile, stdout)
	default:
		err = serve(ctx, line.options)
	}
	if err != nil {
		fmt.Fprintln(stderr, err)
		return 1
	}
	return 0
}

func serve(ctx context.Context, options Options) (err error) {
	hangUps := make(chan os.Signal, 1)
	signal.Notify(hangUps, syscall.SIGHUP)
	defer signal.Stop(hangUps)

	a, err := New(ctx, options)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, a.Close()) }()
	return a.Run(ctx, hangUps)
}
