package sandbox

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"slices"
	"time"

	"github.com/wobump/wobump/api"
	"github.com/wobump/wobump/internal/sim"
)

// runWithSamples tells the server to adopt only versions that are older than the samples' changes, so that it starts
// with work to do.
func runWithSamples(ctx context.Context, paths Paths, out *printer) error {
	return withServer(newWithSamples, run, "--adopt-before", time.Now().Add(-sampleHistory).Format(time.RFC3339))(ctx, paths, out)
}

// run serves the controls until it is interrupted, or the server ends. Nothing changes unless a person asks, so
// every sandbox shows what the manual shows.
func run(ctx context.Context, box *Sandbox, server *Server, out *printer) error {
	out.paragraph("Starting the real wobump server, with stand-ins for Azure and HCP Terraform. This takes a few seconds.")
	if err := awaitFirstWork(ctx, box, server); err != nil {
		return err
	}
	if err := startFrozenRotation(ctx, box, server); err != nil {
		return err
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return fmt.Errorf("starting the controls: %w", err)
	}
	controls := &http.Server{Handler: control{box, server}.routes(), ReadHeaderTimeout: waitTimeout}
	defer controls.Close()
	served := make(chan error, 1)
	go func() { served <- controls.Serve(listener) }()
	if err := errors.Join(box.writeRepositories(), box.writeCommands(server, "http://"+listener.Addr().String())); err != nil {
		return fmt.Errorf("preparing the sandbox's folder: %w", err)
	}

	printGuide(out, box, server)
	select {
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

// awaitFirstWork returns once the server has checked every binding, read every workspace's code, found the change
// that was never sent, and taken each rotation as far as it goes without a person.
func awaitFirstWork(ctx context.Context, box *Sandbox, server *Server) error {
	unseen := func(b api.Binding) bool { return b.Status == api.StatusUnknown || b.WorkspaceID == "" }
	neverSent := func(b api.Binding) bool { return b.Reason == "never_delivered" }
	underWay := func(r api.Rotation) bool { return r.State == api.StatePending || r.State == api.StateRunning }
	return server.Await(ctx, "the server to finish its first work", func() (bool, error) {
		bindings, errBindings := server.Bindings(ctx)
		rotations, errRotations := server.AllRotations(ctx)
		uses, errUses := server.Uses(ctx)
		unread := func(ws *sim.Workspace) bool {
			// Every workspace but the producer's has a use, so one without any has yet to be read.
			return ws.Name() != producer.Workspace && !slices.ContainsFunc(uses, func(use api.Use) bool { return use.Workspace == ws.Name() })
		}
		busy := slices.ContainsFunc(bindings, unseen) || slices.ContainsFunc(rotations, underWay) || slices.ContainsFunc(box.World.Workspaces(), unread)
		return !busy && slices.ContainsFunc(bindings, neverSent), errors.Join(errBindings, errRotations, errUses)
	})
}

// startFrozenRotation freezes some workspaces, and changes one of their secrets.
func startFrozenRotation(ctx context.Context, box *Sandbox, server *Server) error {
	reply, err := server.Admin.CreateFreezeWithResponse(ctx, api.FreezeRequest{
		Workspace: new(teamWorkspaces), Until: new(time.Now().Add(48 * time.Hour).Truncate(time.Hour)),
		Reason: "No changes to payments until the books are closed.",
	})
	if err == nil && reply.JSON201 == nil {
		err = statusError(reply.Status(), reply.Body)
	}
	if err != nil {
		return fmt.Errorf("freezing: %w", err)
	}
	if err := server.Announce(ctx, box.ChangeSecret(frozen)); err != nil {
		return err
	}
	return server.Await(ctx, "the change to wait for the freeze", func() (bool, error) {
		rotations, err := server.Rotations(ctx, frozen)
		return len(rotations) > 0 && !slices.ContainsFunc(rotations, func(r api.Rotation) bool { return r.Reason != "frozen" }), err
	})
}
