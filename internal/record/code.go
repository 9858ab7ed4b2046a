package record

import (
	"time"

	"github.com/wobump/wobump/internal/code"
	"github.com/wobump/wobump/internal/reason"
	"github.com/wobump/wobump/internal/ref"
)

// A Verification is the verdict of one reading of the code on a binding.
type Verification struct {
	code.Verdict
	// ReadingID is that of the workspace's [Code] when the verdict was made. Empty makes a new verdict due.
	ReadingID string `json:"reading_id,omitempty"`
	// Since is when the verdict's reason last changed.
	Since time.Time `json:"since,omitzero"`
}

// CodeFault returns how the code contradicts the binding, or nil if it does not or verify_code is false.
func (b *Binding) CodeFault() *reason.Fault {
	if b.Code.Result != code.Differs || b.Settings.DisregardsCode {
		return nil
	}
	return &reason.Fault{Reason: b.Code.Reason, Message: b.Code.Message, Since: b.Code.Since}
}

// FirstDay is what the workspace's runs show of the version that a binding adopted.
type FirstDay struct {
	// RunsSince is the time after which a run's apply has yet to be looked at. It is zero once no run can matter.
	RunsSince time.Time `json:"runs_since,omitzero"`
	// DeliveredAt is when a run sent that version, if one is known to have.
	DeliveredAt time.Time `json:"delivered_at,omitzero"`
	// Fault is set while the runs show that none has.
	Fault *reason.Fault `json:"fault,omitempty"`
}

// A Use is a use in one workspace.
type Use struct {
	code.Use
	// ID follows from the workspace, the secret, the address and the order among uses that share those.
	ID        string                `json:"id"`
	Workspace ref.ResolvedWorkspace `json:"workspace"`
}
