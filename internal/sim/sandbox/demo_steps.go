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

// An act is one numbered step of a demo.
type act struct {
	title string
	play  func(context.Context) error
}

// tell plays acts until one fails.
func tell(ctx context.Context, out *printer, acts []act) error {
	for i, act := range acts {
		out.heading(fmt.Sprintf("%d. %s", i+1, act.title))
		if err := act.play(ctx); err != nil {
			return fmt.Errorf("step %d, %q, did not happen:\n%w", i+1, act.title, err)
		}
	}
	return nil
}

// verdict prints a rotation's state, with its reason and message.
func (p *printer) verdict(r api.Rotation) {
	verdict := string(r.State)
	if r.Reason != "" {
		verdict += " (" + r.Reason + ")"
	}
	p.fact(fromServer, "%s", p.paint(stateStyle(r.State), verdict))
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
