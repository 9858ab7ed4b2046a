package rotation

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"time"

	"github.com/wobump/wobump/internal/plan"
	"github.com/wobump/wobump/internal/schedule"
)

// Settings are a binding as its user wrote it, with the defaults filled in.
type Settings struct {
	Secret    SecretID     `json:"secret"`
	Workspace WorkspaceRef `json:"workspace"`
	Counter   Counter      `json:"counter"`

	// Attribute is the version attribute, where a provider names it otherwise.
	Attribute string `json:"attribute,omitempty"`
	// Resources are where the counter must land; with none, anywhere will do.
	Resources    []plan.Pattern `json:"resources,omitempty"`
	AllowChanges []plan.Pattern `json:"allow_changes,omitempty"`
	AllowReplace []plan.Pattern `json:"allow_replace,omitempty"`
	// Renew is set on the secret's producer, and nil on any other binding.
	Renew *schedule.Schedule `json:"renew,omitempty"`

	Apply    ApplyMode     `json:"apply"`
	Targeted TargetedMode  `json:"targeted"`
	Debounce time.Duration `json:"debounce"`
	// HoldTimeout is nil if a held run may wait for ever.
	HoldTimeout        *time.Duration `json:"hold_timeout,omitempty"`
	Retries            int            `json:"retries"`
	RetryDelay         time.Duration  `json:"retry_delay"`
	MaxRotationsPerDay int            `json:"max_rotations_per_day"`
}

// BindingID follows from the secret, the workspace and the counter, so that it survives a
// restart and a change of any other setting.
func (s Settings) BindingID() string {
	sum := sha256.Sum256([]byte(string(s.Secret) + "\n" + s.Workspace.Key() + "\n" + s.Counter.String()))
	return "bnd-" + hex.EncodeToString(sum[:10])
}

// Produces reports whether the binding's workspace writes the secret.
func (s Settings) Produces() bool { return s.Renew != nil }

// An ApplyMode says when a run may be applied unattended.
type ApplyMode string

// The apply modes.
const (
	ApplyGuarded ApplyMode = "guarded"
	ApplyManual  ApplyMode = "manual"
	ApplyAlways  ApplyMode = "always"
)

// A TargetedMode says when a run may be limited to the rotation's addresses.
type TargetedMode string

// The targeted modes.
const (
	TargetedNever   TargetedMode = "never"
	TargetedOnDrift TargetedMode = "on_drift"
	TargetedAlways  TargetedMode = "always"
)

func compareSettings(a, b Settings) int {
	return cmp.Or(
		cmp.Compare(a.Secret, b.Secret),
		cmp.Compare(a.Workspace, b.Workspace),
		cmp.Compare(a.Counter.Variable, b.Counter.Variable),
		slices.Compare(a.Counter.Key, b.Counter.Key),
	)
}
