// Package binding has a binding's settings, and answers which bindings are in force when both the
// files and the API declare some.
package binding

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/wobump/wobump/internal/lists"
	"github.com/wobump/wobump/internal/phrase"
	"github.com/wobump/wobump/internal/plan"
	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/schedule"
)

// Settings are a binding as its user wrote it, with the defaults filled in.
type Settings struct {
	Secret    ref.Secret    `json:"secret"`
	Workspace ref.Workspace `json:"workspace"`
	Counter   ref.Counter   `json:"counter"`

	// Attribute is the version attribute, where a provider names it otherwise.
	Attribute string `json:"attribute,omitempty"`
	// Resources are where the counter must land; with none, anywhere will do.
	Resources    []plan.Pattern `json:"resources,omitempty"`
	AllowChanges []plan.Pattern `json:"allow_changes,omitempty"`
	AllowReplace []plan.Pattern `json:"allow_replace,omitempty"`
	// Renew is set on the secret's producer, and nil on any other binding.
	Renew *schedule.Schedule `json:"renew,omitempty"`

	// Own are the options that the binding sets itself. The fields after it are those in force; see [Settings.Under].
	Own      Options       `json:"own,omitzero"`
	Apply    ApplyMode     `json:"apply"`
	Targeted TargetedMode  `json:"targeted"`
	Debounce time.Duration `json:"debounce"`
	// HoldTimeout is nil if a held run may wait for ever.
	HoldTimeout        *time.Duration `json:"hold_timeout,omitempty"`
	Retries            int            `json:"retries"`
	RetryDelay         time.Duration  `json:"retry_delay"`
	MaxRotationsPerDay int            `json:"max_rotations_per_day"`
	// DisregardsCode is verify_code: false. It is the opposite of that key, so that a record without it is verified.
	DisregardsCode bool `json:"disregards_code,omitempty"`
}

// BindingID follows from the secret, the workspace and the counter, so that it survives a
// restart and a change of any other setting.
func (s Settings) BindingID() string {
	sum := sha256.Sum256([]byte(string(s.Secret) + "\n" + s.Workspace.Key() + "\n" + s.Counter.String()))
	return "bnd-" + hex.EncodeToString(sum[:10])
}

// Produces reports whether the binding's workspace writes the secret.
func (s Settings) Produces() bool { return s.Renew != nil }

// Terms spells each setting in force that is no part of the id, as "key: value".
func (s Settings) Terms() []string {
	renew, hold := "none", "none"
	if r := s.Renew; r != nil {
		parts := []string{"every: " + phrase.Duration(r.Every), "before_expiry: " + phrase.Duration(r.BeforeExpiry), fmt.Sprintf("windows: %q", r.Windows)}
		isSet := func(part string) bool { return !strings.HasSuffix(part, ": 0s") && !strings.HasSuffix(part, ": []") }
		renew = "{" + strings.Join(lists.Keep(parts, isSet), ", ") + "}"
	}
	if s.HoldTimeout != nil {
		hold = phrase.Duration(*s.HoldTimeout)
	}
	return []string{
		"attribute: " + cmp.Or(s.Attribute, "none"),
		fmt.Sprint("resources: ", s.Resources),
		fmt.Sprint("allow_changes: ", s.AllowChanges),
		fmt.Sprint("allow_replace: ", s.AllowReplace),
		"renew: " + renew,
		"apply: " + string(s.Apply),
		"targeted: " + string(s.Targeted),
		"debounce: " + phrase.Duration(s.Debounce),
		"hold_timeout: " + hold,
		fmt.Sprint("retries: ", s.Retries),
		"retry_delay: " + phrase.Duration(s.RetryDelay),
		fmt.Sprint("max_rotations_per_day: ", s.MaxRotationsPerDay),
		fmt.Sprint("verify_code: ", !s.DisregardsCode),
	}
}

// RotateCommand returns the command with which a person rotates the binding by hand.
func (s Settings) RotateCommand(reason string) string {
	return phrase.Rotate(s.Secret, s.Workspace, reason)
}

// OverrideFreezeCommand returns the command with which an admin rotates the binding in a frozen workspace.
func (s Settings) OverrideFreezeCommand() string {
	const reason, flag = "cannot wait for the freeze", " --override-freeze"
	if s.Produces() {
		// Only an override for the whole secret reaches the consumers, which the new password would otherwise lock out.
		return phrase.RotateEverywhere(s.Secret, reason) + flag
	}
	return s.RotateCommand(reason) + flag
}

// DescribeChanges returns a sentence for the audit trail with the settings that differ from those before, or "".
func (s Settings) DescribeChanges(before Settings) string {
	old := before.Terms()
	changed := lists.Keep(s.Terms(), func(term string) bool { return !slices.Contains(old, term) })
	if len(changed) == 0 {
		return ""
	}
	return " Now " + strings.Join(changed, "; ") + "."
}

// Compare orders bindings by secret, workspace and counter.
func Compare(a, b Settings) int {
	return cmp.Or(
		cmp.Compare(a.Secret, b.Secret),
		cmp.Compare(a.Workspace, b.Workspace),
		cmp.Compare(a.Counter.Variable, b.Counter.Variable),
		slices.Compare(a.Counter.Key, b.Counter.Key),
	)
}

// Equal reports whether two bindings say the same. An empty list equals a missing one, since the store keeps neither.
func (s Settings) Equal(other Settings) bool {
	return reflect.DeepEqual(s.withoutEmptyLists(), other.withoutEmptyLists())
}

func (s Settings) withoutEmptyLists() Settings {
	s.Counter.Key = slices.Concat(s.Counter.Key)
	s.Resources, s.AllowChanges, s.AllowReplace = slices.Concat(s.Resources), slices.Concat(s.AllowChanges), slices.Concat(s.AllowReplace)
	return s
}

// Targets returns Resources as a run's targets, or nil if one of them has a wildcard.
func (s Settings) Targets() (addresses []string) {
	for _, p := range s.Resources {
		if p.HasWildcard() {
			return nil
		}
		addresses = append(addresses, string(p))
	}
	return addresses
}

// Missed returns the entries of Resources that cover none of the addresses.
func (s Settings) Missed(addresses []string) []string {
	var missed []string
	for _, p := range s.Resources {
		if !p.CoversAny(addresses) {
			missed = append(missed, string(p))
		}
	}
	return missed
}
