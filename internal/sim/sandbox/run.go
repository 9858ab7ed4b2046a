package sandbox

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"time"
)

// changeInterval is the time between the sandbox's own changes of a secret.
const changeInterval = 15 * time.Second

// runWithSamples tells the server to adopt only versions that are older than the samples' changes, so that it starts
// with work to do.
func runWithSamples(ctx context.Context, paths Paths, out *printer) error {
	return withServer(newWithSamples, run, "--adopt-before", time.Now().Add(-sampleHistory).Format(time.RFC3339))(ctx, paths, out)
}

// run serves the controls and changes secrets until it is interrupted, or the server ends.
func run(ctx context.Context, box *Sandbox, server *Server, out *printer) error {
	if err := startFrozenRotation(ctx, box, server); err != nil {
		return err
	}
	if err := errors.Join(box.writeRepositories(), box.writeCommand(server)); err != nil {
		return fmt.Errorf("preparing the sandbox's folder: %w", err)
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return fmt.Errorf("starting the controls: %w", err)
	}
	controls := &http.Server{Handler: control{box, server}.routes(), ReadHeaderTimeout: waitTimeout}
	defer controls.Close()
	served := make(chan error, 1)
	go func() { served <- controls.Serve(listener) }()

	guide{out, box, server, "http://" + listener.Addr().String()}.print()
	ticks, changing := time.Tick(changeInterval), samples.changingBindings()
	for turn := 0; ; turn++ {
		select {
		case <-ticks:
			// The sweep finds a change whose event is lost, and a server that has gone is noticed below.
			_ = server.Announce(ctx, box.ChangeSecret(changing[turn%len(changing)]))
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
