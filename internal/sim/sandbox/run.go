package sandbox

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// trickleInterval is the time between the changes that come by themselves.
const trickleInterval = 15 * time.Second

// runEstate has the server adopt only what is older than the estate's past, so that it starts with work to do.
func runEstate(ctx context.Context, paths Paths, out *printer) error {
	return withServer(newEstate, run, "--adopt-before", time.Now().Add(-estatePast).Format(time.RFC3339))(ctx, paths, out)
}

// run serves the controls and changes secrets until it is interrupted, or the server ends.
func run(ctx context.Context, box *Sandbox, server *Server, out *printer) error {
	if err := stir(ctx, box, server); err != nil {
		return err
	}
	envFile := filepath.Join(box.dir, "server.env")
	if err := os.WriteFile(envFile, []byte(strings.Join(box.Env, "\n")+"\n"), 0o600); err != nil {
		return fmt.Errorf("writing the server's environment: %w", err)
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return fmt.Errorf("starting the controls: %w", err)
	}
	controls := &http.Server{Handler: control{box, server}.routes(), ReadHeaderTimeout: patience}
	defer controls.Close()
	served := make(chan error, 1)
	go func() { served <- controls.Serve(listener) }()

	guide{out, box, server, "http://" + listener.Addr().String(), envFile}.print()
	trickle, lively := time.Tick(trickleInterval), estate.lively()
	for turn := 0; ; turn++ {
		select {
		case <-trickle:
			// The sweep finds a change whose event is lost, and a server that has gone is noticed below.
			_ = server.Announce(ctx, box.ChangeSecret(lively[turn%len(lively)]))
		case <-ctx.Done():
			return nil
		case err := <-served:
			return fmt.Errorf("serving the controls: %w", err)
		case <-server.exited:
			// Ctrl-C reaches the server too, which may act on it first.
			if ctx.Err() != nil || server.cmd.ProcessState.Success() {
				return nil
			}
			return server.exitError()
		}
	}
}
