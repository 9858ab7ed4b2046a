package record

import (
	"time"

	"github.com/wobump/wobump/internal/code"
	"github.com/wobump/wobump/internal/plan"
	"github.com/wobump/wobump/internal/reason"
	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/remote"
)

// A Verification is the verdict of one reading of the code on a binding.
type Verification struct {
	code.Verdict
	// ReadingID is that of the workspace's [Code] when the verdict was made.
	ReadingID string `json:"reading_id,omitempty"`
	// SettingsChanged is set if the binding has changed since.
	SettingsChanged bool `json:"settings_changed,omitempty"`
	// RightUntil is when the code was last known to send the secret, if another verdict has followed.
	RightUntil time.Time `json:"right_until,omitzero"`
	// Misdirected are the resources that got the secret when the code last matched, and that are still on the counter now
	// that it does not.
	Misdirected []string `json:"misdirected,omitempty"`
}

// CodeFault returns how the code contradicts the binding, or nil if it does not or verify_code is false.
func (b *Binding) CodeFault() *reason.Fault {
	if b.Code.Result != code.Differs || b.Settings.DisregardsCode {
		return nil
	}
	return &reason.Fault{Reason: b.Code.Reason, Message: b.Code.Message}
}

// SendsWrongValue reports whether the code would deliver a rotation's bump with something other than its secret.
func (rows *Rows) SendsWrongValue(r *Rotation) bool {
	b := rows.Binding(r.BindingID)
	return b != nil && b.sendsWrongValue()
}

func (b *Binding) sendsWrongValue() bool {
	return b.Code.Reason.SendsWrongValue() && b.CodeFault() != nil
}

// WrongValueFault returns why a rotation's bump must not be sent, or nil. A shared counter is one bump, so that may be the
// fault of another binding, if a resource that used to get its secret would now get something else.
func (ws *WorkspaceRows) WrongValueFault(r *Rotation) *reason.Fault {
	if ws.SendsWrongValue(r) {
		return ws.Bindings[r.BindingID].CodeFault()
	}
	others := ws.SentBy(func(b *Binding) bool { return len(b.Code.Misdirected) > 0 && b.sendsWrongValue() }, r)
	if len(others) == 0 {
		return nil
	}
	return reason.Faultf(others[0].Code.Reason, "Raising the counter would also send a wrong value to %s. %s", others[0].Code.Misdirected[0], others[0].Code.Message)
}

// AwaitsFirstDayLook reports whether the runs have yet to show if the binding's adopted version was sent.
func (b *Binding) AwaitsFirstDayLook() bool {
	return b.FirstDay != nil && !b.FirstDay.RunsSince.IsZero() && b.FirstDay.Fault == nil
}

// NeverDelivered returns the fault of a binding whose adopted version no run has sent, or nil.
func (b *Binding) NeverDelivered() *reason.Fault {
	if b.FirstDay == nil {
		return nil
	}
	return b.FirstDay.Fault
}

// FirstDay is what the workspace's runs show of the version that a binding adopted. A binding has another first day
// once code that sent the wrong value has been mended.
type FirstDay struct {
	// RunsSince is the time after which a run's apply has yet to be looked at. It is zero once no run can matter.
	RunsSince time.Time `json:"runs_since,omitzero"`
	// InquiredAtRun is the workspace's current run as it was when the past runs were last read. It is nil until they have been.
	InquiredAtRun *RunStatus `json:"inquired_at_run,omitempty"`
	// MendedAt is set if the code sent another value until then.
	MendedAt time.Time `json:"mended_at,omitzero"`
	// DeliveredAt is when a run sent that version, if one is known to have.
	DeliveredAt time.Time `json:"delivered_at,omitzero"`
	// Inconclusive is set if the runs could not tell.
	Inconclusive bool `json:"inconclusive,omitempty"`
	// Fault is set while the runs show that none has.
	Fault *reason.Fault `json:"fault,omitempty"`
}

// A Use is a use in one workspace.
type Use struct {
	code.Use
	// ID follows from the workspace, the secret and the address, and sorts by the workspace's name.
	ID        string                `json:"id"`
	Workspace ref.ResolvedWorkspace `json:"workspace"`
}

// Code is what is remembered of the last reading of a workspace's code. The reading itself is stored apart, since
// few transactions need it.
type Code struct {
	// ReadingID is empty until the code has been read.
	ReadingID     string    `json:"reading_id,omitempty"`
	ReadAt        time.Time `json:"read_at,omitzero"`
	Configuration string    `json:"configuration,omitempty"`
	// Inputs is a digest of what the code was read with, apart from the numbers in Counters.
	Inputs   string        `json:"inputs,omitempty"`
	Counters []ref.Counter `json:"counters,omitempty"`
	// ComparedAt is when the reading was last found to hold. CompareDue is set once it may hold no longer.
	ComparedAt time.Time `json:"compared_at,omitzero"`
	CompareDue bool      `json:"compare_due,omitempty"`
	// RetryAt is set if the code could not be downloaded, and Failing too if that should pass by itself.
	RetryAt time.Time `json:"retry_at,omitzero"`
	Failing bool      `json:"failing,omitempty"`
	// Modules came from the registry, which was last asked about them at ModulesAt.
	Modules   []code.Module `json:"modules,omitempty"`
	ModulesAt time.Time     `json:"modules_at,omitzero"`

	// Bindings counts those under which the stored uses got their status, and Ignored has the entries of ignore_uses.
	Bindings int            `json:"bindings,omitempty"`
	Ignored  []plan.Pattern `json:"ignored,omitempty"`
}

// A Sighting is what the list of workspaces shows of one. A change in it is cause for a closer look.
type Sighting struct {
	Name          string    `json:"name,omitempty"`
	Configuration string    `json:"configuration,omitempty"`
	Directory     string    `json:"directory,omitempty"`
	Pool          string    `json:"pool,omitempty"`
	Run           RunStatus `json:"run,omitzero"`
}

// A RunStatus changes whenever a run in the workspace may have been applied.
type RunStatus struct {
	// ID is that of the workspace's current run.
	ID    string `json:"id,omitempty"`
	Ended bool   `json:"ended,omitempty"`
}

// SightingOf returns the sighting of a workspace.
func SightingOf(w *remote.Workspace) Sighting {
	return Sighting{Name: w.Name, Configuration: w.Configuration, Directory: w.Directory, Pool: w.Pool, Run: RunStatus{w.CurrentRun, w.Current.Phase.Final()}}
}

// AppliedCode says whether anybody has applied a configuration version.
type AppliedCode struct {
	Configuration string `json:"configuration,omitempty"`
	// NeverUpTo is set if nobody has. It names our last run that had this version, since any later run may apply it.
	NeverUpTo string `json:"never_up_to,omitempty"`
}
