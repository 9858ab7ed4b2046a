package httpapi

import (
	"time"

	"github.com/wobump/wobump/api"
	"github.com/wobump/wobump/internal/binding"
	"github.com/wobump/wobump/internal/phrase"
	"github.com/wobump/wobump/internal/plan"
	"github.com/wobump/wobump/internal/schedule"
)

// showSettings leaves out what the binding leaves to the defaults, so that sending the result back changes nothing.
func showSettings(s binding.Settings) api.BindingSettings {
	shown := api.BindingSettings{
		Secret: string(s.Secret), Workspace: string(s.Workspace), Variable: s.Counter.Variable, Key: s.Counter.Key,
		Attribute: unlessZero(s.Attribute),
		Resources: showAddresses(s.Resources), AllowChanges: showAddresses(s.AllowChanges), AllowReplace: showAddresses(s.AllowReplace),
		Apply: api.Apply(s.Own.Apply), Targeted: api.Targeted(s.Own.Targeted),
		Debounce: showDuration(s.Own.Debounce), HoldTimeout: showDuration(s.Own.HoldTimeout), RetryDelay: showDuration(s.Own.RetryDelay),
		Retries: s.Own.Retries, MaxRotationsPerDay: s.Own.MaxRotationsPerDay, VerifyCode: s.Own.VerifyCode,
	}
	if r := s.Renew; r != nil {
		shown.Renew = &api.Renew{
			Every: showDuration(unlessZero(r.Every)), BeforeExpiry: showDuration(unlessZero(r.BeforeExpiry)),
			Windows: each(r.Windows, schedule.Window.String),
		}
	}
	return shown
}

func showEffective(s binding.Settings) api.EffectiveSettings {
	return api.EffectiveSettings{
		Apply: api.Apply(s.Apply), Targeted: api.Targeted(s.Targeted),
		Debounce: phrase.Duration(s.Debounce), HoldTimeout: showDuration(s.HoldTimeout), RetryDelay: phrase.Duration(s.RetryDelay),
		Retries: s.Retries, MaxRotationsPerDay: s.MaxRotationsPerDay, VerifyCode: !s.DisregardsCode,
	}
}

func showAddresses(patterns []plan.Pattern) []string {
	return each(patterns, func(p plan.Pattern) string { return string(p) })
}

func showDuration(d *time.Duration) *string {
	if d == nil {
		return nil
	}
	return new(phrase.Duration(*d))
}

func unlessZero[T comparable](value T) *T {
	if value == *new(T) {
		return nil
	}
	return &value
}
