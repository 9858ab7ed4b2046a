package sim

import (
	"context"

	"github.com/wobump/wobump/internal/sim/terraform"
)

// realWorker hands runs to the real Terraform.
type realWorker struct{ folder *terraform.Folder }

func (x *realWorker) plan(r *run) {
	req := terraform.Request{
		Name: r.id, Files: r.configuration.files, Variables: forTerraform(r.variables),
		Targets: r.Targets, Replace: r.Replace, RefreshOnly: r.RefreshOnly, Destroy: r.Destroy, Output: terraform.JSONLines,
	}
	if r.ws.settings.ConsoleLogs {
		req.Output = terraform.ColoredText
	}
	redaction := r.redaction()
	x.offload(r, func(ctx context.Context) func() {
		saved, err := x.folder.Plan(ctx, req)
		if err != nil {
			// Terraform may have saved a partial plan. It is not served, since no client reads an errored one.
			return func() {
				r.planLog = terraform.LogOf(err)
				r.planned(nil, err)
			}
		}
		plan, err := newSavedPlan(saved.JSON, saved.Schemas, redaction)
		return func() {
			r.saved, r.planLog = saved, saved.Log
			r.planned(plan, err)
		}
	})
}

func (x *realWorker) apply(r *run) {
	saved := r.saved
	x.offload(r, func(ctx context.Context) func() {
		log, err := saved.Apply(ctx)
		return func() {
			r.applyLog = log
			r.applied(err)
		}
	})
}

// cancel leaves the run as it is until Terraform has stopped and given up the state.
func (x *realWorker) cancel(r *run) {
	r.accepted, r.next = true, nil
	r.interrupt()
}

// offload runs work on a goroutine without the world's lock, because Terraform's providers call the world too. It then
// calls the function that work returns, with the lock held.
func (x *realWorker) offload(r *run, work func(context.Context) (then func())) {
	ctx, interrupt := context.WithCancel(context.Background())
	r.interrupt = interrupt
	go func() {
		defer interrupt()
		then := work(ctx)
		defer r.ws.world.enter()()
		if ctx.Err() != nil {
			r.finish(RunCanceled)
			return
		}
		then()
	}()
}

func forTerraform(variables []Variable) []terraform.Variable {
	converted := make([]terraform.Variable, len(variables))
	for i, v := range variables {
		converted[i] = terraform.Variable{Key: v.Key, Value: v.Value, Env: v.Env, HCL: v.HCL}
	}
	return converted
}

// Provision applies a real workspace's current configuration with its variables, in half the time of a run. It gives
// the workspace the state that it should have before a test or a demo begins. The API lists it as a past run, whose plan
// cannot be read.
func (ws *Workspace) Provision(ctx context.Context) error {
	leave := ws.world.enter()
	x, c, variables := ws.worker.(*realWorker), ws.current, forTerraform(ws.effectiveVariables(nil))
	leave()
	if err := x.folder.ApplyRequest(ctx, terraform.Request{Name: "first", Files: c.files, Variables: variables}); err != nil {
		return err
	}
	defer ws.world.enter()()
	ws.addPastRun(ws.world.newID("run"), c).plan = &savedPlan{Summary: terraform.Summary{HasChanges: true}}
	return nil
}
