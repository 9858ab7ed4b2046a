package reason

import (
	"fmt"
	"time"
)

// A Fault is something that is wrong. Its message says what to do.
type Fault struct {
	Reason  Code      `json:"reason"`
	Message string    `json:"message"`
	Since   time.Time `json:"since,omitzero"`
}

// Faultf returns a fault with a formatted message.
func Faultf(code Code, format string, args ...any) *Fault {
	return &Fault{Reason: code, Message: fmt.Sprintf(format, args...)}
}

// IsNewSince reports whether there is a fault, and old had none or another reason.
func (f *Fault) IsNewSince(old *Fault) bool {
	return f != nil && (old == nil || old.Reason != f.Reason)
}

// Replacing returns the fault to store in place of old. It keeps old's time while the reason stays the same.
func (f *Fault) Replacing(old *Fault, now time.Time) *Fault {
	switch {
	case f == nil:
		return nil
	case f.IsNewSince(old):
		return &Fault{f.Reason, f.Message, now}
	}
	return &Fault{f.Reason, f.Message, old.Since}
}
