package sandbox

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/wobump/wobump/api"
	"github.com/wobump/wobump/internal/sim"
)

// A simulatedDemo is wobump-sandbox demo. It prints only what it has read back from the API and the stand-ins, and
// stops at the first step that goes wrong.
type simulatedDemo struct {
	box    *Sandbox
	server *Server
	out    *printer
}

func demo(ctx context.Context, box *Sandbox, server *Server, out *printer) error {
	out.paragraph("A write-only argument, such as password_wo, keeps a secret out of Terraform's state. But then Terraform " +
		"cannot see the secret change. It sends the secret again only when you raise the number beside it, " +
		"password_wo_version. If you forget, the database keeps the old password.")
	out.paragraph("That number is called the counter, and wobump raises it for you. This demo changes four secrets. " +
		"The first one reaches its database. The other three each have a problem, and wobump says what to do about it.")
	out.paragraph("The wobump server is real. Azure and HCP Terraform are stand-ins: imitations that run on this machine. " +
		"Each line below starts with the service that it comes from, and the demo checks each result.")

	s := simulatedDemo{box, server, out}
	if err := runSteps(ctx, out, []demoStep{
		{
			title: "wobump starts, and changes nothing",
			about: `It has four bindings. A binding says: "when this secret changes, raise this counter in this workspace".`,
			run:   s.install,
		},
		{
			title: "A password changes, and the database gets it",
			about: "wobump raises the counter, starts a Terraform run, checks the plan and applies it. This is called a rotation.",
			run:   s.land,
		},
		{
			title: "A plan has an unrelated change, so wobump does not apply it",
			about: "Someone has edited a firewall rule by hand, and the plan would undo that edit. wobump holds the run for you to decide.",
			run:   s.holdOnDrift,
		},
		{
			title: "A run succeeds without sending the secret, so wobump reports a failure",
			about: "The Terraform code of this workspace does not use the counter, so raising the counter has no effect.",
			run:   s.failUnwired,
		},
		{
			title: "The code would send the wrong secret, so wobump starts no run",
			about: "wobump reads the workspace's Terraform code before it raises a counter.",
			run:   s.blockWrongSecret,
		},
		{
			title: "wobump shows which secrets have arrived",
			about: `"current" means that Terraform has sent the newest version. "behind" means that it has not.`,
			run:   s.showStatus,
		},
	}); err != nil {
		return err
	}
	out.heading(allPassed)
	out.command("Try the commands and the web page yourself", "make sandbox")
	out.command("Watch a password change with the real Terraform and PostgreSQL", "make demo-real")
	return nil
}

func (s simulatedDemo) install(ctx context.Context) error {
	bindings, err := s.server.AwaitAdoption(ctx)
	if err != nil {
		return err
	}
	s.out.printBindings(bindings)
	writes, runs := len(s.box.World.Calls(sim.OpUpdateVariable)), len(s.box.World.Calls(sim.OpCreateRun))
	s.out.fact(fromTerraform, "wobump has changed %s and started %s", count(writes, "variable"), count(runs, "run"))

	var c checks
	equal(&c, "the number of bindings", len(bindings), len(demoBindings))
	equal(&c, "the number of variable writes", writes, 0)
	equal(&c, "the number of runs", runs, 0)
	return c.err()
}

func (s simulatedDemo) land(ctx context.Context) error {
	o, err := s.rotate(ctx, Healthy, 3)
	if err != nil {
		return err
	}
	c := o.expect(api.StateApplied, "", sim.RunApplied)
	equal(&c, "the secret's version at "+Healthy.Address, o.sent.SecretVersion, o.version.ID)
	equal(&c, "the list of resources that wobump says got the secret", strings.Join(o.rotation.Resources, ", "), Healthy.Address)
	return c.err()
}

func (s simulatedDemo) holdOnDrift(ctx context.Context) error {
	o, err := s.rotate(ctx, Drifted, 1)
	if err != nil {
		return err
	}
	c := o.expect(api.StateHeld, "unrelated_changes", sim.RunPlanned)
	equal(&c, "the secret's version at "+Drifted.Address, o.sent.SecretVersion, "")
	c.require(strings.Contains(o.rotation.Message, driftedAddress), "the rotation's message does not name "+driftedAddress)
	return c.err()
}

func (s simulatedDemo) failUnwired(ctx context.Context) error {
	o, err := s.rotate(ctx, Unwired, 1)
	if err != nil {
		return err
	}
	c := o.expect(api.StateFailed, "no_effect", sim.RunPlannedAndFinished)
	equal(&c, "the secret's version at "+Unwired.Address, o.sent.SecretVersion, "")
	return c.err()
}

func (s simulatedDemo) blockWrongSecret(ctx context.Context) error {
	const sent = vaultName + "/prod-billing-password"
	s.box.World.Workspace(Misdirected.Workspace).SetVariable(sim.Variable{Key: "env", Value: "prod"})
	s.out.fact(fromTerraform, `the code of workspace %s reads the secret "${var.env}-billing-password"`, Misdirected.Workspace)
	s.out.fact("", `someone has set the variable env to "prod"`)
	o, err := s.rotate(ctx, Misdirected, 1)
	if err != nil {
		return err
	}
	var c checks
	equal(&c, "the rotation's state", o.rotation.State, api.StateBlocked)
	equal(&c, "the rotation's reason", o.rotation.Reason, "wrong_secret")
	c.require(strings.Contains(o.rotation.Message, sent), "the rotation's message does not name "+sent)
	equal(&c, "the number of variable writes", o.writes, 0)
	equal(&c, "the number of runs", len(o.runs), 0)
	return c.err()
}

// rotate changes a secret, delivers copies of its event, and shows what came of that.
func (s simulatedDemo) rotate(ctx context.Context, b Binding, copies int) (outcome, error) {
	version := s.box.ChangeSecret(b)
	s.out.fact(fromVault, "%s has a new version, %.8s", b.Secret(), version.ID)
	for range copies {
		if err := s.server.Announce(ctx, version); err != nil {
			return outcome{}, err
		}
	}
	if copies == 1 {
		s.out.fact(fromGrid, "told wobump about the new version")
	} else {
		s.out.fact(fromGrid, "told wobump about the new version %d times, because it can repeat an event", copies)
	}
	rotation, err := s.server.AwaitOutcome(ctx, b)
	if err != nil {
		return outcome{}, err
	}
	ws := s.box.World.Workspace(b.Workspace)
	o := outcome{
		version: version, rotation: rotation,
		counter: ws.Variable(b.Variable).Value, writes: s.box.Writes(b), runs: ws.Runs(), sent: ws.LastSend(b.Address),
	}
	s.show(b, o)
	return o, nil
}

func (s simulatedDemo) show(b Binding, o outcome) {
	change := fmt.Sprintf("went from %d to %s", firstNumber, o.counter)
	if o.writes == 0 {
		change = "is still " + o.counter
	}
	s.out.fact(fromTerraform, "the counter %s in workspace %s %s", b.Variable, b.Workspace, change)
	s.out.fact("", "wobump started %s", count(len(o.runs), "run"))
	for _, run := range o.runs {
		s.out.fact("", "%s", describeRun(run))
	}
	if o.sent.SecretVersion == "" {
		s.out.fact("", "%s did not get the new version", b.Address)
	} else {
		s.out.fact("", "%s got version %.8s", b.Address, o.sent.SecretVersion)
	}
	s.out.printRotation(o.rotation)
}

func describeRun(run sim.Run) string {
	switch {
	case run.Confirmable:
		return "the run is waiting, and its plan would change " + strings.Join(run.Changed, " and ")
	case run.Status == sim.RunPlannedAndFinished:
		return `the run ended with "No changes", which looks like success`
	default:
		return "the run was " + string(run.Status)
	}
}

func (s simulatedDemo) showStatus(ctx context.Context) error {
	bindings, err := s.server.Bindings(ctx)
	if err != nil {
		return err
	}
	status := map[string]api.Status{}
	for _, b := range bindings {
		status[b.Secret] = b.Status
		if b.Status == api.StatusCurrent {
			s.out.row(green, string(b.Status), b.Secret)
		} else {
			s.out.row(yellow, string(b.Status), b.Secret+" ("+b.Reason+")")
		}
	}
	var c checks
	equal(&c, "the status of "+Healthy.Secret(), status[Healthy.Secret()], api.StatusCurrent)
	for _, b := range []Binding{Drifted, Unwired, Misdirected} {
		equal(&c, "the status of "+b.Secret(), status[b.Secret()], api.StatusBehind)
	}

	// A second write of a counter or a wrong apply could have come after its own step was checked.
	world, bumped := s.box.World, len(demoBindings)-1
	equal(&c, "the number of all variable writes", len(world.Calls(sim.OpUpdateVariable)), bumped)
	equal(&c, "the number of all runs", len(world.Calls(sim.OpCreateRun)), bumped)
	// An apply takes effect a moment after it is accepted, so the server may ask again and get a 409. Those do not
	// count.
	applies := slices.DeleteFunc(world.Calls(sim.OpApplyRun), func(call sim.Call) bool { return call.Status == http.StatusConflict })
	equal(&c, "the number of all applies", len(applies), 1)
	c.noViolations(world)
	return c.err()
}
