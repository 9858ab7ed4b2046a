package binding_test

import (
	"strings"
	"testing"
	"time"

	"github.com/wobump/wobump/internal/binding"
	"github.com/wobump/wobump/internal/plan"
)

// A row gives the settings that differ from wobump's own defaults, which TestTerms has.
func TestUnder(t *testing.T) {
	type options = binding.Options
	var (
		zero     = new(time.Duration(0))
		defaults = options{
			Apply: binding.ApplyAlways, Targeted: binding.TargetedOnDrift, Debounce: new(time.Minute), HoldTimeout: new(2 * time.Hour),
			Retries: new(1), RetryDelay: new(time.Second), MaxRotationsPerDay: new(5), VerifyCode: new(false),
		}
		own = options{
			Apply: binding.ApplyManual, Targeted: binding.TargetedNever, Debounce: zero, HoldTimeout: zero,
			Retries: new(0), RetryDelay: zero, MaxRotationsPerDay: new(9), VerifyCode: new(true),
		}
		targeted = options{Targeted: binding.TargetedAlways}
	)
	for _, tt := range []struct {
		name          string
		own, defaults options
		resources     []plan.Pattern
		want          string
	}{
		{name: "nothing is set"},
		{name: "the defaults beat wobump's", defaults: defaults, want: "apply: always; targeted: on_drift; debounce: 1m; hold_timeout: 2h; retries: 1; retry_delay: 1s; max_rotations_per_day: 5; verify_code: false"},
		{name: "the binding beats the defaults, with a zero too", own: own, defaults: defaults, want: "apply: manual; debounce: 0s; hold_timeout: 0s; retries: 0; retry_delay: 0s; max_rotations_per_day: 9"},
		{name: "under manual a hold has no end", defaults: options{Apply: binding.ApplyManual}, want: "apply: manual; hold_timeout: none"},
		{name: "targeting always needs resources", defaults: targeted, want: "targeted: on_drift"},
		{name: "it needs them without wildcards", defaults: targeted, resources: []plan.Pattern{"a.b", "a.*"}, want: "targeted: on_drift"},
		{name: "with plain resources it holds", defaults: targeted, resources: []plan.Pattern{"a.b"}, want: "targeted: always"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			plain := settings{Resources: tt.resources}.Under(options{})
			changes := settings{Own: tt.own, Resources: tt.resources}.Under(tt.defaults).DescribeChanges(plain)
			if got := strings.TrimSuffix(strings.TrimPrefix(changes, " Now "), "."); got != tt.want {
				t.Errorf("got %q, want %q", got, tt.want)
			}
		})
	}
}
