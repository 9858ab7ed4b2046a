package sandbox

import (
	"context"
	"fmt"

	"github.com/wobump/wobump/api"
)

// The sources of what a demo prints.
const (
	fromVault     = "Key Vault"
	fromGrid      = "Event Grid"
	fromTerraform = "HCP Terraform"
	fromServer    = "wobump"
	fromCLI       = "Terraform"
	fromDatabase  = "PostgreSQL"
)

// allPassed ends a demo in which nothing went wrong.
const allPassed = "Every step passed its checks."

// A demoStep is one numbered step of a demo.
type demoStep struct {
	title string
	// about explains the step to someone who knows none of wobump's words.
	about string
	run   func(context.Context) error
}

// runSteps runs the steps in order until one fails.
func runSteps(ctx context.Context, out *printer, steps []demoStep) error {
	for i, step := range steps {
		out.heading(fmt.Sprintf("%d. %s", i+1, step.title))
		fmt.Fprintf(out.out, "%s%s\n\n", indent, out.wrap(uint(len(indent)), step.about))
		if err := step.run(ctx); err != nil {
			return fmt.Errorf("step %d, %q, failed:\n%w", i+1, step.title, err)
		}
	}
	return nil
}

func (p *printer) printBindings(bindings []api.Binding) {
	for _, b := range bindings {
		p.fact(fromServer, "%s -> %s in workspace %s", b.Secret, b.Variable, b.Workspace)
	}
}

// printRotation prints a rotation's state, with its reason and message.
func (p *printer) printRotation(r api.Rotation) {
	verdict := string(r.State)
	if r.Reason != "" {
		verdict += " (" + r.Reason + ")"
	}
	p.fact(fromServer, "the rotation's state is %s", p.paint(stateStyle(r.State), verdict))
	if r.Message != "" {
		p.fact("", "%s", r.Message)
	}
}

func stateStyle(state api.State) style {
	switch state {
	case api.StateApplied:
		return green
	case api.StateHeld:
		return yellow
	default:
		return red
	}
}
