package sim

import "github.com/wobump/wobump/internal/sim/terraform"

// A worker plans and applies a workspace's runs: the model, or the real Terraform. Its methods are
// called with the world locked, and return at once.
type worker interface {
	// plan ends, later, in [run.planned].
	plan(*run)
	// apply ends, later, in [run.applied].
	apply(*run)
	// cancel stops either, and ends the run as canceled.
	cancel(*run)
}

// savedPlan is a plan that succeeded.
type savedPlan struct {
	terraform.Summary
	redacted, full, schemas []byte
}

// newSavedPlan derives all that is served of a plan from its full form, whoever has made that.
func newSavedPlan(full, schemas []byte, redaction terraform.Redaction) (*savedPlan, error) {
	summary, err := terraform.Summarize(full)
	if err != nil {
		return nil, err
	}
	redacted, err := redaction.Apply(full, schemas)
	if err != nil {
		return nil, err
	}
	return &savedPlan{Summary: summary, redacted: redacted, full: full, schemas: schemas}, nil
}

func (r *run) redaction() terraform.Redaction {
	return terraform.Redaction{Salt: r.id, Nulls: r.ws.settings.DigestNulls, Constant: r.ws.settings.HYOK}
}
