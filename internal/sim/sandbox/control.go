package sandbox

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/wobump/wobump/internal/sim"
)

// control does over HTTP what a person would do in the Azure portal and in HCP Terraform. It answers in plain text.
type control struct {
	box    *Sandbox
	server *Server
}

// A workspaceHandler serves a request about one of the sandbox's workspaces.
type workspaceHandler func(http.ResponseWriter, *http.Request, *sim.Workspace)

func (c control) routes() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("POST /secrets/{name...}", c.changeSecret)
	mux.Handle("GET /workspaces/{name}", c.inWorkspace(showWorkspace))
	mux.Handle("POST /workspaces/{name}/commit", c.inWorkspace(c.commit))
	mux.Handle("POST /workspaces/{name}/confirm", c.inWorkspace(decide("confirmed", (*sim.Workspace).Confirm)))
	mux.Handle("POST /workspaces/{name}/discard", c.inWorkspace(decide("discarded", (*sim.Workspace).Discard)))
	return mux
}

// named returns the one of names that the path has. If there is none, it answers 404 with those that exist.
func named(w http.ResponseWriter, r *http.Request, names []string) (string, bool) {
	name := strings.ToLower(r.PathValue("name"))
	if !slices.Contains(names, name) {
		slices.Sort(names)
		http.Error(w, "The sandbox has only "+strings.Join(slices.Compact(names), ", ")+".", http.StatusNotFound)
		return "", false
	}
	return name, true
}

func (c control) inWorkspace(handle workspaceHandler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var names []string
		for _, ws := range c.box.World.Workspaces() {
			names = append(names, ws.Name())
		}
		if name, ok := named(w, r, names); ok {
			handle(w, r, c.box.World.Workspace(name))
		}
	}
}

func (c control) changeSecret(w http.ResponseWriter, r *http.Request) {
	var secrets []string
	for _, ws := range c.box.World.Workspaces() {
		for _, resource := range ws.Resources() {
			if resource.Secret != "" {
				secrets = append(secrets, resource.Secret)
			}
		}
	}
	secret, ok := named(w, r, secrets)
	if !ok {
		return
	}
	vault, name, _ := strings.Cut(secret, "/")
	version := c.box.World.Vault(vault).Set(name)
	if err := c.server.Announce(r.Context(), version); err != nil {
		http.Error(w, fmt.Sprintf("The secret has changed, but wobump was not told: %v.", err), http.StatusBadGateway)
		return
	}
	reply(w, "%s has a new version: %s", secret, version.ID)
}

// commit makes the workspace's folder its configuration, and answers once a person's run has applied that.
func (c control) commit(w http.ResponseWriter, r *http.Request, ws *sim.Workspace) {
	var id string
	files, err := c.box.readRepository(ws)
	if err == nil {
		id, err = ws.Commit(files)
	}
	if err != nil {
		http.Error(w, fmt.Sprintf("Nothing was committed: %v.", err), http.StatusUnprocessableEntity)
		return
	}
	if poll(r.Context(), waitTimeout, func() (bool, error) { return ws.Run(id).Finished, nil }) != nil {
		http.Error(w, "The code is committed, and its run waits behind another. Confirm or discard that one.", http.StatusConflict)
		return
	}
	run := ws.Run(id)
	if run.Err != nil {
		http.Error(w, fmt.Sprintf("The code is committed, and its run has errored: %v.", run.Err), http.StatusUnprocessableEntity)
		return
	}
	reply(w, "The code is committed, and %s has applied it.\nChanged: %s", run.ID, changes(run))
}

// showWorkspace names the version that each resource was sent, and never its value.
func showWorkspace(w http.ResponseWriter, _ *http.Request, ws *sim.Workspace) {
	var lines []string
	for _, v := range ws.Variables() {
		lines = append(lines, fmt.Sprintf("variable  %s = %s", v.Key, v.Value))
	}
	for _, run := range ws.Runs() {
		lines = append(lines, fmt.Sprintf("run       %s, %s: %s", run.ID, run.Status, changes(run)))
	}
	for _, send := range ws.Sends() {
		lines = append(lines, fmt.Sprintf("sent      version %s to %s", send.SecretVersion, send.Address))
	}
	reply(w, "%s", cmp.Or(strings.Join(lines, "\n"), ws.Name()+" has no variable and no run."))
}

func changes(run sim.Run) string { return cmp.Or(strings.Join(run.Changed, ", "), "nothing") }

// decide acts on the run that waits for confirmation. A workspace has at most one.
func decide(decision string, act func(ws *sim.Workspace, runID string) error) workspaceHandler {
	return func(w http.ResponseWriter, _ *http.Request, ws *sim.Workspace) {
		runs := ws.Runs()
		i := slices.IndexFunc(runs, func(run sim.Run) bool { return run.Confirmable })
		if i < 0 {
			http.Error(w, "No run waits in "+ws.Name()+". Change a secret that it uses, and give the plan a few seconds.", http.StatusConflict)
			return
		}
		if err := act(ws, runs[i].ID); err != nil {
			http.Error(w, err.Error(), http.StatusConflict)
			return
		}
		reply(w, "You have %s %s in %s.", decision, runs[i].ID, ws.Name())
	}
}

func reply(w http.ResponseWriter, format string, args ...any) {
	w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	fmt.Fprintf(w, format+"\n", args...) //nolint:gosec // The reply is plain text, which no browser runs.
}
