package sandbox

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/wobump/wobump/internal/sim"
)

// control does over HTTP what a person would do in the Azure portal and in HCP Terraform.
type control struct {
	box    *Sandbox
	server *Server
}

// The replies have types of their own, because those of package sim hold secrets' values, which must not be served.
type (
	versionReply struct {
		Secret  string `json:"secret"`
		Version string `json:"version"`
	}
	workspaceReply struct {
		Workspace string            `json:"workspace"`
		Variables map[string]string `json:"variables"`
		Runs      []runReply        `json:"runs"`
		Sent      []sendReply       `json:"sent"`
	}
	runReply struct {
		ID      string        `json:"id"`
		Status  sim.RunStatus `json:"status"`
		Changes []string      `json:"changes,omitempty"`
	}
	sendReply struct {
		Address       string `json:"address"`
		SecretVersion string `json:"secret_version"`
		RunID         string `json:"run_id"`
	}
	decisionReply struct {
		RunID    string `json:"run_id"`
		Decision string `json:"decision"`
	}
)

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
	reply(w, versionReply{Secret: secret, Version: version.ID})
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
	reply(w, runReply{ID: run.ID, Status: run.Status, Changes: run.Changed})
}

func showWorkspace(w http.ResponseWriter, _ *http.Request, ws *sim.Workspace) {
	shown := workspaceReply{Workspace: ws.Name(), Variables: map[string]string{}, Runs: []runReply{}, Sent: []sendReply{}}
	for _, v := range ws.Variables() {
		shown.Variables[v.Key] = v.Value
	}
	for _, run := range ws.Runs() {
		shown.Runs = append(shown.Runs, runReply{ID: run.ID, Status: run.Status, Changes: run.Changed})
	}
	for _, send := range ws.Sends() {
		shown.Sent = append(shown.Sent, sendReply{Address: send.Address, SecretVersion: send.SecretVersion, RunID: send.RunID})
	}
	reply(w, shown)
}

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
		reply(w, decisionReply{RunID: runs[i].ID, Decision: decision})
	}
}

func reply[T versionReply | workspaceReply | runReply | decisionReply](w http.ResponseWriter, body T) {
	w.Header().Set("Content-Type", "application/json")
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	_ = encoder.Encode(body) // Fails only if the client has gone.
}
