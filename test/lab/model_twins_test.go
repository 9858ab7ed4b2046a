//go:build full

package lab

import (
	"net/http"
	"path/filepath"
	"testing"
	"time"

	gocmp "github.com/google/go-cmp/cmp"
	"github.com/hashicorp/go-tfe"

	"github.com/wobump/wobump/internal/sim"
	"github.com/wobump/wobump/internal/sim/sandbox"
)

// twins are one workspace twice over: as the model has it, and with the real Terraform.
type twins struct {
	*sandbox.Lab
	model  *sim.Workspace
	real   sandbox.Workspace
	client *tfe.Client
}

// newTwins describes a folder of testdata to the model. The real twin has no state until provision.
func newTwins(t *testing.T, folder string, resources ...sim.Resource) *twins {
	t.Helper()
	t.Parallel()
	w := &twins{Lab: newLab(t, "")}
	settings := sim.Settings{Admin: true, PlanDuration: time.Millisecond, ApplyDuration: time.Millisecond}
	w.model = w.World.AddWorkspace(sim.WorkspaceSpec{Name: "model", Settings: settings, Resources: resources})
	var err error
	w.real, err = w.AddWorkspace(t.Context(), sandbox.WorkspaceSpec{Name: "real", Settings: settings, Source: filepath.Join("testdata", folder)})
	must(t, err)
	w.client, err = tfe.NewClient(&tfe.Config{Address: sim.TerraformAddress, Token: sim.TerraformToken, HTTPClient: &http.Client{Transport: w.World}})
	must(t, err)
	return w
}

func textVar(key, value string) sim.Variable { return sim.Variable{Key: key, Value: value} }
func hclVar(key, value string) sim.Variable  { return sim.Variable{Key: key, Value: value, HCL: true} }
func envVar(key, value string) sim.Variable  { return sim.Variable{Key: key, Value: value, Env: true} }

func (w *twins) both(do func(*sim.Workspace)) {
	do(w.model)
	do(w.real.Workspace)
}

func (w *twins) set(variables ...sim.Variable) {
	for _, v := range variables {
		w.both(func(ws *sim.Workspace) { ws.SetVariable(v) })
	}
}

func (w *twins) provision(t *testing.T, variables ...sim.Variable) {
	t.Helper()
	w.set(variables...)
	must(t, w.real.Provision(t.Context()))
}

func (w *twins) sql(t *testing.T, statement string) {
	t.Helper()
	_, err := w.Database.Query(t.Context(), statement)
	must(t, err)
}

// plan compares two runs that are not applied. The status keeps them from agreeing by accident,
// as two that errored would.
func (w *twins) plan(t *testing.T, want sim.RunStatus, targets ...string) {
	t.Helper()
	w.run(t, want, sim.RunSpec{Targets: targets})
}

func (w *twins) apply(t *testing.T, targets ...string) {
	t.Helper()
	w.run(t, sim.RunApplied, sim.RunSpec{AutoApply: true, Targets: targets})
}

func (w *twins) run(t *testing.T, want sim.RunStatus, spec sim.RunSpec) {
	t.Helper()
	w.compare(t, want, w.model.QueueRun(spec), w.real.QueueRun(spec))
}

// compare waits until the twins' runs have ended or want a person, and leaves the queues free.
func (w *twins) compare(t *testing.T, want sim.RunStatus, modelRun, realRun string) {
	t.Helper()
	modelView, realView := w.outcome(t, w.model, modelRun), w.outcome(t, w.real.Workspace, realRun)
	if realView.Status != want {
		t.Errorf("the real run is %s, want %s: %v", realView.Status, want, w.real.Run(realRun).Err)
	}
	if diff := gocmp.Diff(realView, modelView); diff != "" {
		t.Errorf("the runs differ (-real +model):\n%s", diff)
	}
}

func (w *twins) outcome(t *testing.T, ws *sim.Workspace, id string) runView {
	t.Helper()
	w.await(t, "a run to settle", func() bool { run := ws.Run(id); return run.Finished || run.Confirmable })
	view := w.view(t, id)
	if ws.Run(id).Confirmable {
		must(t, ws.Discard(id))
	}
	return view
}

func (w *twins) await(t *testing.T, what string, happened func() bool) {
	t.Helper()
	must(t, w.Await(inTime(t), what, happened))
}
