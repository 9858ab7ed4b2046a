package preflight

import (
	"slices"

	"github.com/wobump/wobump/internal/binding"
	"github.com/wobump/wobump/internal/guard"
	"github.com/wobump/wobump/internal/phrase"
	"github.com/wobump/wobump/internal/plan"
	"github.com/wobump/wobump/internal/proof"
	"github.com/wobump/wobump/internal/reason"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/remote"
)

type wiringVerdict struct {
	// Reaches are the addresses that a rotation would deliver to.
	Reaches []string
	// Faults would keep a rotation from landing unattended. Warnings might.
	Faults, Warnings []*reason.Fault
}

// Judge returns a verdict for each binding, by id. It needs the variables as they are after the run, because a real rotation
// may have landed meanwhile.
func (wc *wiringCheck) Judge(p *plan.Plan, after remote.Feeding, sets remote.Sets) map[string]wiringVerdict {
	rotations := wc.rows.Rotations
	deliveries, findings := proof.Inspect(&wc.rows, proof.Reading{Plan: p}, rotations)
	verdicts := map[string]wiringVerdict{}
	for i, r := range rotations {
		v := wiringVerdict{Reaches: deliveries.To[r.ID]}
		harmful := guard.Harm(r, findings.Effects[i], false)
		if harmful != nil {
			v.Faults = append(v.Faults, harmful)
		}
		explained := harmful != nil && harmful.Reason.HalfRenewal()
		if !proof.Proves(deliveries, r, false) && !explained {
			v.Faults = append(v.Faults, unwired(r, v.Reaches))
		}
		v.checkState(r, p, after)
		v.checkEnvironment(r.Settings.Counter, after, sets)
		if len(findings.Unrelated) > 0 && len(v.Reaches) > 0 {
			v.checkUnrelated(r.Settings, findings.Unrelated)
		}
		verdicts[r.ID] = v
	}
	return verdicts
}

func unwired(r *record.Rotation, reaches []string) *reason.Fault {
	c := r.Settings.Counter
	switch missed := phrase.List(r.Settings.Missed(reaches), 5); {
	case len(reaches) > 0:
		return reason.Faultf(reason.NoEffect, "The counter %s reaches %s, but not %s. Use the counter in the *_wo_version argument of each missing resource, or correct the binding's resources.", c, phrase.List(reaches, 5), missed)
	case missed != "":
		return reason.Faultf(reason.NoEffect, "The counter %s reaches no *_wo_version argument on %s, so a rotation would send nothing. "+
			"Check the counter's spelling and the binding's resources. The code must pass the counter unchanged to a *_wo_version argument.", c, missed)
	}
	return reason.Faultf(reason.NoEffect, "The counter %s reaches no *_wo_version argument, so a rotation would send nothing. "+
		"Check the counter's spelling. The code must pass the counter unchanged to a *_wo_version argument.", c)
}

// checkState reports a state whose number is above the counter. The check's high target is a rise all the same, but the next
// real target may not be.
func (v *wiringVerdict) checkState(r *record.Rotation, p *plan.Plan, after remote.Feeding) {
	c := r.Settings.Counter
	value, _ := after.Counter(c)
	if ahead := p.DeliveredFromAbove(plan.Bump{Target: r.Bump.To, Attribute: r.Settings.Attribute}, max(value, r.Bump.From)); len(ahead) > 0 {
		v.Faults = append(v.Faults, reason.Faultf(reason.CounterLowered, "The state of %s holds a higher number than %s, so the next rotation may not raise the version. "+
			"In the workspace, set the counter to the number that is in state.", phrase.List(ahead, 5), c))
	}
}

// checkEnvironment looks for what would override a TF_VAR_ variable. The plan cannot show that, because the run's own value
// overrides everything.
func (v *wiringVerdict) checkEnvironment(c ref.Counter, vs remote.Feeding, sets remote.Sets) {
	if own := vs[c.Variable]; own == nil || !own.Env {
		return
	}
	for _, set := range sets.Visible {
		if override := set.Variables.Feeding()[c.Variable]; override != nil && !override.Env {
			v.Faults = append(v.Faults, reason.Faultf(reason.VariableShadowed, "The variable set %s sets %s as a Terraform variable, which overrides TF_VAR_%[2]s. "+
				"In the workspace, change the counter from an environment variable to a Terraform variable.", phrase.Quote(set.Name), c.Variable))
			return
		}
	}
	v.Warnings = append(v.Warnings, reason.Faultf(reason.VariableInEnvironment, "A tfvars file in the configuration would override TF_VAR_%s, and a plan-only run cannot detect that. "+
		"To be safe, change the counter from an environment variable to a Terraform variable.", c.Variable))
}

func (v *wiringVerdict) checkUnrelated(s binding.Settings, changes []plan.Unrelated) {
	// The run raises every counter of the workspace, and a rotation only its own.
	changes = slices.Clone(changes)
	for i, c := range changes {
		changes[i].OnDelivered = c.OnDelivered && slices.Contains(v.Reaches, c.Address)
	}
	list := &v.Warnings
	var outcome string
	switch {
	case s.Apply == binding.ApplyAlways:
		outcome = "The binding has apply: always, so a rotation would apply those changes too."
	case s.Apply == binding.ApplyManual:
		outcome = "Whoever confirms a rotation would apply those changes too."
	case s.Targeted != binding.TargetedNever && guard.TargetingLands(changes):
		outcome = "A targeted run leaves those changes out, unless the rotated resources depend on them."
	default:
		list, outcome = &v.Faults, "wobump would hold a rotation instead of applying it. Apply those changes first. If the rotation itself causes an update, list that resource in the binding's allow_changes."+guard.Advice(changes, nil)
	}
	*list = append(*list, reason.Faultf(reason.UnrelatedChanges, "With the workspace's counters raised, the plan also changes %s. %s", guard.Describe(changes), outcome))
}
