package sandbox

import (
	"context"
	"fmt"
	"net"
	"net/http"
)

// run serves the controls until it is interrupted, or the server ends.
func run(ctx context.Context, box *Sandbox, server *Server, out *printer) error {
	if _, err := server.AwaitAdoption(ctx); err != nil {
		return err
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return fmt.Errorf("starting the controls: %w", err)
	}
	controls := &http.Server{Handler: control{box, server}.routes(), ReadHeaderTimeout: patience}
	defer controls.Close()
	served := make(chan error, 1)
	go func() { served <- controls.Serve(listener) }()

	printGuide(out, box, server, "http://"+listener.Addr().String())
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

func printGuide(out *printer, box *Sandbox, server *Server, controls string) {
	out.paragraph("The real wobump server is running. Azure and HCP Terraform are stand-ins on this machine, " +
		"which you work through the controls. Paste the commands below into another terminal.")
	out.heading("Where things are")
	out.fact("API", "%s", server.URL)
	out.fact("controls", "%s", controls)
	out.fact("server's log", "%s", server.LogFile)
	out.fact("configuration", "%s", box.ConfigFile)

	const get, post = "curl -sS ", "curl -sS -X POST "
	authorized := get + "-H 'Authorization: Bearer " + box.APIToken + "' "

	out.heading("Change a secret, which also delivers its event")
	out.command("This one lands", post+controls+"/secrets/"+Healthy.Secret())
	out.command("This one meets drift, and is held", post+controls+"/secrets/"+Drifted.Secret())
	out.command("This one is wired to nothing, and fails", post+controls+"/secrets/"+Unwired.Secret())

	out.heading("Look at the result, which takes a few seconds")
	out.command("The rotations, newest first", authorized+server.URL+"/v1/rotations")
	out.command("The status of each binding", authorized+server.URL+"/v1/bindings")
	out.command("The counter, the runs and what was sent, as HCP Terraform has them", get+controls+"/workspaces/"+Healthy.Workspace)

	out.heading("Decide on the held run, as a person would in HCP Terraform")
	out.command("Either confirm it, which also ends the drift", post+controls+"/workspaces/"+Drifted.Workspace+"/confirm")
	out.command("Or discard it", post+controls+"/workspaces/"+Drifted.Workspace+"/discard")

	out.heading("Rotate by hand")
	out.command("Raise the counter although the secret has not changed", fmt.Sprintf(
		`%s-H 'Content-Type: application/json' -d '{"secret":%q,"reason":"trying it out"}' %s/v1/rotations`,
		authorized, Healthy.Secret(), server.URL))

	out.paragraph("Ctrl-C stops everything and removes the files.")
}
