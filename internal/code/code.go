// Package code has the types for a workspace's Terraform code: what it is read with, what it shows, and what that
// means for a binding.
package code

import (
	"github.com/wobump/wobump/internal/plan"
	"github.com/wobump/wobump/internal/reason"
	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/remote"
)

// A Result says whether the code bears a binding out.
type Result string

// The results.
const (
	Matches Result = "matches"
	Differs Result = "differs"
	Unread  Result = "unread"
)

// A Verdict is what the code shows of one binding.
type Verdict struct {
	Result Result `json:"result,omitempty"`
	// Reason is set if the code differs.
	Reason reason.Code `json:"reason,omitempty"`
	// Message has the file and the line, or why the code is unread.
	Message string `json:"message,omitempty"`
	// Resources are all the instances to which the counter sends the bound secret. They are set only if the code matches.
	Resources []string `json:"resources,omitempty"`
	// Incomplete is set if the counter may send it to further instances, which the code does not show for certain.
	Incomplete bool `json:"incomplete,omitempty"`
	// ReadBack are those of a producer's Resources that take the password from the vault, and not from its generator.
	ReadBack []string `json:"read_back,omitempty"`
	// DependsOn are managed resources that a run which targets Resources would certainly plan too. An address covers its instances.
	DependsOn []plan.Pattern `json:"depends_on,omitempty"`
}

// A UseStatus says whether a rotation reaches a use.
type UseStatus string

// The statuses of a use.
const (
	UseBound     UseStatus = "bound"      // A binding covers it.
	UseUnbound   UseStatus = "unbound"    // It has a usable counter, and no binding.
	UseNoCounter UseStatus = "no_counter" // It is write-only, and its version is a constant, computed or ignored.
	UseInState   UseStatus = "in_state"   // It comes from the data source into an ordinary argument.
	UseIgnored   UseStatus = "ignored"    // ignore_uses names it.
	UseUnread    UseStatus = "unread"     // A workspace, a module or a secret's name could not be worked out.
)

// UseStatuses lists them all.
func UseStatuses() []UseStatus {
	return []UseStatus{UseBound, UseUnbound, UseNoCounter, UseInState, UseIgnored, UseUnread}
}

// MissedStatuses lists those of the uses that a rotation of their secret does not reach.
func MissedStatuses() []UseStatus { return []UseStatus{UseUnbound, UseNoCounter, UseInState} }

// A Use is a place in a workspace's code where a Key Vault secret goes into a resource.
type Use struct {
	// Secret is empty if it could not be worked out.
	Secret ref.Secret `json:"secret,omitempty"`
	// Address, File and Line are empty for a workspace that could not be read at all. File is a path in the archive.
	Address string    `json:"address,omitempty"`
	File    string    `json:"file,omitempty"`
	Line    int       `json:"line,omitempty"`
	Status  UseStatus `json:"status"`
	// Counter is zero unless a usable one feeds the use's version attribute.
	Counter ref.Counter `json:"counter,omitzero"`
	// Message says what to do. It is empty for a use that is bound or ignored.
	Message string `json:"message,omitempty"`
}

// An Ignore is an entry of ignore_uses.
type Ignore struct {
	Workspace ref.Workspace
	// Address is empty for all of the workspace's uses.
	Address plan.Pattern
}

// Covers reports whether the entry names an address in a workspace.
func (i Ignore) Covers(w ref.ResolvedWorkspace, address string) bool {
	return i.Workspace.Covers(w) && (i.Address == "" || i.Address.CoversAny([]string{address}))
}

// A ModuleCall is the source and the version constraint of a module block, as the code writes them.
type ModuleCall struct {
	Source     string `json:"source"`
	Constraint string `json:"constraint,omitempty"`
}

// A Module is the version that the registry gave for a call. The version is empty if none could be had.
type Module struct {
	ModuleCall
	Version string `json:"version,omitempty"`
}

// NotDownloaded returns the reading of code that HCP Terraform did not serve.
func NotDownloaded(f *remote.Failure) *Reading {
	return &Reading{Unread: "The code could not be downloaded (" + f.Cause + ")."}
}
