package binding

import (
	"cmp"
	"slices"
	"time"

	"github.com/wobump/wobump/internal/plan"
)

// Options are the settings that a binding may leave to the defaults, and the defaults to wobump.
// An option that is empty or nil is not set.
type Options struct {
	Apply              ApplyMode      `json:"apply,omitempty"`
	Targeted           TargetedMode   `json:"targeted,omitempty"`
	Debounce           *time.Duration `json:"debounce,omitempty"`
	HoldTimeout        *time.Duration `json:"hold_timeout,omitempty"`
	Retries            *int           `json:"retries,omitempty"`
	RetryDelay         *time.Duration `json:"retry_delay,omitempty"`
	MaxRotationsPerDay *int           `json:"max_rotations_per_day,omitempty"`
	VerifyCode         *bool          `json:"verify_code,omitempty"`
}

// Under returns the settings with the defaults in force wherever the binding has no option of its own.
func (s Settings) Under(defaults Options) Settings {
	s.Apply = cmp.Or(s.Own.Apply, defaults.Apply, ApplyGuarded)
	s.Targeted = cmp.Or(s.Own.Targeted, defaults.Targeted, TargetedNever)
	s.Debounce = *cmp.Or(s.Own.Debounce, defaults.Debounce, new(2*time.Second))
	s.HoldTimeout = cmp.Or(s.Own.HoldTimeout, defaults.HoldTimeout)
	s.Retries = *cmp.Or(s.Own.Retries, defaults.Retries, new(4))
	s.RetryDelay = *cmp.Or(s.Own.RetryDelay, defaults.RetryDelay, new(30*time.Second))
	s.MaxRotationsPerDay = *cmp.Or(s.Own.MaxRotationsPerDay, defaults.MaxRotationsPerDay, new(20))
	s.DisregardsCode = !*cmp.Or(s.Own.VerifyCode, defaults.VerifyCode, new(true))
	if s.HoldTimeout == nil && s.Apply != ApplyManual {
		s.HoldTimeout = new(time.Hour)
	}
	// Such a binding is refused when it is declared, but the defaults can change after the API has stored one.
	if s.Targeted == TargetedAlways && (len(s.Resources) == 0 || slices.ContainsFunc(s.Resources, plan.Pattern.HasWildcard)) {
		s.Targeted = TargetedOnDrift
	}
	return s
}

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
