package remote

import (
	"cmp"
	"time"

	"github.com/wobump/wobump/internal/plan"
)

// A Phase groups the many statuses of a run by what can be done with it.
type Phase string

// The phases of a run.
const (
	PhaseWaiting     Phase = "waiting"     // It is in the workspace's queue.
	PhasePlanning    Phase = "planning"    // It is planning, or in any other status that passes by itself.
	PhaseDecision    Phase = "decision"    // A policy or a run task waits for a person.
	PhaseConfirmable Phase = "confirmable" // It is planned, and waits to be applied or discarded.
	PhaseSaved       Phase = "saved"       // It was planned outside the queue.
	PhaseApplying    Phase = "applying"
	PhaseApplied     Phase = "applied"
	PhaseNoChanges   Phase = "no_changes"
	PhaseErrored     Phase = "errored"
	PhaseDiscarded   Phase = "discarded"
	PhaseCanceled    Phase = "canceled"
)

// Final reports whether the run has ended.
func (p Phase) Final() bool {
	return p == PhaseApplied || p == PhaseNoChanges || p == PhaseErrored || p == PhaseDiscarded || p == PhaseCanceled
}

// Busy reports whether the run goes on without anybody's help.
func (p Phase) Busy() bool { return p == PhasePlanning || p == PhaseApplying }

// Discardable reports whether HCP Terraform would let the run be discarded now.
func (p Phase) Discardable() bool {
	return p == PhaseWaiting || p == PhaseDecision || p == PhaseConfirmable
}

// A Run is what HCP Terraform says of anybody's run.
type Run struct {
	ID, Message, Creator string
	CreatedAt            time.Time
	Phase                Phase
	AutoApply, Targeted  bool
	// Configuration is the id of the run's configuration version, if HCP Terraform names it.
	Configuration string
	// Ordinary is set unless the run is plan-only, targeted, refresh-only or a destroy.
	Ordinary bool
	// OwnVariables is set if somebody passed variables with the run.
	OwnVariables bool
	// Delayed is set if the run's own times show that it waited in the workspace's queue.
	Delayed bool
	// Started is set once the run has begun its plan, and Queued while it is plan_queued.
	Started, Queued bool
	// QueuedAt is when it became plan_queued, and PlanningAt when it began its plan. Each is in whole seconds, or zero.
	QueuedAt, PlanningAt time.Time

	// ErroredIn is set for a run that has errored.
	ErroredIn Stage
	ApplyID   string
	PlanID    string
	Planned   bool
	Counts    plan.Counts
	// Confirmed is set if the run may have begun to apply.
	Confirmed bool
	// Confirmer is the zero User if HCP Terraform does not say who confirmed the run.
	Confirmer User
	// These times are in whole seconds, and zero if HCP Terraform does not give them.
	ApplyingAt, AppliedAt, DiscardedAt time.Time
}

// FailedApply reports whether the run may have saved a number in state without sending the secret.
func (r Run) FailedApply() bool {
	return r.Confirmed && (r.Phase == PhaseErrored || r.Phase == PhaseCanceled)
}

// MayHaveChanged reports whether the run has ended after an apply. One that failed counts, since a part of it may have succeeded.
func (r Run) MayHaveChanged() bool { return r.Phase == PhaseApplied || r.FailedApply() }

// BeganAt returns when the run's apply began or, if HCP Terraform does not say, when the run was created.
func (r Run) BeganAt() time.Time { return cmp.Or(r.ApplyingAt, r.CreatedAt) }

// EndedAt returns when the run's apply ended or, if HCP Terraform does not say, when it began.
func (r Run) EndedAt() time.Time { return cmp.Or(r.AppliedAt, r.BeganAt()) }

// A User is a user of HCP Terraform. A run gives only the id, so the name takes another call.
type User struct{ ID, Name string }

// A RunRequest is a run to create, with auto-apply off.
type RunRequest struct {
	Message string
	// Targets are the addresses to which the run is limited, if any.
	Targets []string
}

// A RunValue is a variable's value for one run alone.
type RunValue struct {
	Name string
	// Literal is in HCL.
	Literal string
}

// A PlanOnlyRun is what HCP Terraform says of a run that was requested as plan-only.
type PlanOnlyRun struct {
	Run
	// PlanOnly is false if the server ignored that request.
	PlanOnly   bool
	HasChanges bool
}
