package discover

import (
	"time"

	"github.com/wobump/wobump/internal/code"
	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/scan"
)

// A Use is one line of a report. Most are a [code.Use]. The others are places that need a step all the same: a data source
// that no use accounts for, a write that could be a producer's, and whatever else migrate moves or leaves.
type Use struct {
	Workspace string `json:"workspace"`
	// Secret is empty if it could not be worked out, or if the value is no Key Vault secret.
	Secret ref.Secret `json:"secret"`
	// Address, File and Line are empty for a workspace that could not be read at all.
	Address string `json:"address"`
	File    string `json:"file"`
	Line    int    `json:"line"`
	// Status is empty for a place that only migrate reports.
	Status code.UseStatus `json:"status"`
	// Variable and Key name the counter, if it has a usable one.
	Variable string   `json:"variable"`
	Key      []string `json:"key,omitempty"`
	// InState is set if it is, or takes its secret from, a data source.
	InState bool `json:"in_state"`

	Step Step `json:"step"`
	// NextStep is in whole sentences. It is empty if Step is [None].
	NextStep string `json:"next_step"`

	// Delivery is empty unless it has a counter, and the vaults were looked at. DeliveryMessage says why it is not known.
	Delivery        Delivery `json:"delivery"`
	DeliveryMessage string   `json:"delivery_message,omitempty"`
	// ChangedAt is when the secret's newest version was made, if a run had to send that.
	ChangedAt time.Time `json:"changed_at,omitzero"`

	// with are the other root modules that must be migrated at the same time.
	with []string
	// question is nil unless it can be asked whether the use is behind.
	question *question
}

// A Step says what kind of thing is to be done about a use.
type Step string

// The steps.
const (
	Bind    Step = "bind"    // scan drafts a binding for it.
	Migrate Step = "migrate" // wobump migrate mends it.
	Manual  Step = "manual"  // No command mends it.
	Unread  Step = "unread"  // It could not be read, and may hide uses.
	None    Step = "none"    // It is bound or ignored.
)

// Counter is zero unless a usable one feeds the use's version attribute.
func (u *Use) Counter() ref.Counter { return ref.Counter{Variable: u.Variable, Key: u.Key} }

// Where returns file:line, or nothing.
func (u *Use) Where() string {
	if u.File == "" {
		return ""
	}
	return code.Place{File: u.File, Line: u.Line}.String()
}

// A bindingKey tells the bindings of one workspace apart.
type bindingKey struct {
	secret  ref.Secret
	counter string
}

func (u *Use) key() bindingKey { return bindingKey{u.Secret, u.Counter().String()} }

func draftKey(b scan.Binding) bindingKey {
	return bindingKey{b.Secret, ref.Counter{Variable: b.Variable, Key: b.Key}.String()}
}
