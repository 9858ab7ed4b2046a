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
		Workspace string      `json:"workspace"`
		Variable  string      `json:"variable"`
		Counter   string      `json:"counter"`
		Runs      []runReply  `json:"runs"`
		Sent      []sendReply `json:"sent"`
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

// A bindingHandler serves a request about one of the sandbox's bindings.
type bindingHandler func(http.ResponseWriter, *http.Request, Binding)

func (c control) routes() http.Handler {
	workspace := func(b Binding) string { return b.Workspace }
	mux := http.NewServeMux()
	mux.Handle("POST /secrets/{name...}", withNamedBinding(Binding.Secret, c.changeSecret))
	mux.Handle("GET /workspaces/{name}", withNamedBinding(workspace, c.showWorkspace))
	mux.Handle("POST /workspaces/{name}/confirm", withNamedBinding(workspace, c.decide("confirmed", (*sim.Workspace).Confirm)))
	mux.Handle("POST /workspaces/{name}/discard", withNamedBinding(workspace, c.decide("discarded", (*sim.Workspace).Discard)))
	return mux
}

// withNamedBinding calls handle with the first binding that the path names, or answers 404 with the names that exist.
func withNamedBinding(nameOf func(Binding) string, handle bindingHandler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var names []string
		for _, b := range slices.Concat(demoBindings, samples.bindings()) {
			if strings.EqualFold(nameOf(b), r.PathValue("name")) {
				handle(w, r, b)
				return
			}
			names = append(names, nameOf(b))
		}
		slices.Sort(names)
		http.Error(w, "The sandbox has only "+strings.Join(slices.Compact(names), ", ")+".", http.StatusNotFound)
	}
}

func (c control) changeSecret(w http.ResponseWriter, r *http.Request, b Binding) {
	version := c.box.ChangeSecret(b)
	if err := c.server.Announce(r.Context(), version); err != nil {
		http.Error(w, fmt.Sprintf("The secret has changed, but wobump was not told: %v.", err), http.StatusBadGateway)
		return
	}
	reply(w, versionReply{Secret: b.Secret(), Version: version.ID})
}

func (c control) showWorkspace(w http.ResponseWriter, _ *http.Request, b Binding) {
	ws := c.box.World.Workspace(b.Workspace)
	shown := workspaceReply{
		Workspace: b.Workspace, Variable: b.Variable, Counter: ws.Variable(b.Variable).Value,
		Runs: []runReply{}, Sent: []sendReply{},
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
func (c control) decide(decision string, act func(ws *sim.Workspace, runID string) error) bindingHandler {
	return func(w http.ResponseWriter, _ *http.Request, b Binding) {
		ws := c.box.World.Workspace(b.Workspace)
		runs := ws.Runs()
		i := slices.IndexFunc(runs, func(run sim.Run) bool { return run.Confirmable })
		if i < 0 {
			http.Error(w, "No run waits in "+b.Workspace+". Change "+b.Secret()+", and give the plan a few seconds.", http.StatusConflict)
			return
		}
		if err := act(ws, runs[i].ID); err != nil {
			http.Error(w, err.Error(), http.StatusConflict)
			return
		}
		reply(w, decisionReply{RunID: runs[i].ID, Decision: decision})
	}
}

func reply[T versionReply | workspaceReply | decisionReply](w http.ResponseWriter, body T) {
	w.Header().Set("Content-Type", "application/json")
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	_ = encoder.Encode(body) // Fails only if the client has gone.
}
