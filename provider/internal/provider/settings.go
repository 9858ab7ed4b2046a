package provider

import (
	"reflect"

	"github.com/wobump/wobump/api"
)

// settings are a binding's arguments. Nil is null.
type settings struct {
	Secret             string        `tfsdk:"secret"`
	Workspace          string        `tfsdk:"workspace"`
	Variable           string        `tfsdk:"variable"`
	Key                []string      `tfsdk:"key"`
	Attribute          *string       `tfsdk:"attribute"`
	Resources          []string      `tfsdk:"resources"`
	AllowChanges       []string      `tfsdk:"allow_changes"`
	AllowReplace       []string      `tfsdk:"allow_replace"`
	Renew              *renew        `tfsdk:"renew"`
	Apply              *api.Apply    `tfsdk:"apply"`
	Targeted           *api.Targeted `tfsdk:"targeted"`
	Debounce           *string       `tfsdk:"debounce"`
	HoldTimeout        *string       `tfsdk:"hold_timeout"`
	Retries            *int          `tfsdk:"retries"`
	RetryDelay         *string       `tfsdk:"retry_delay"`
	MaxRotationsPerDay *int          `tfsdk:"max_rotations_per_day"`
	VerifyCode         *bool         `tfsdk:"verify_code"`
}

// renew has the fields of [api.Renew], in their order.
type renew struct {
	BeforeExpiry *string  `tfsdk:"before_expiry"`
	Every        *string  `tfsdk:"every"`
	Windows      []string `tfsdk:"windows"`
}

func settingsOf(s api.BindingSettings) settings {
	return settings{
		Secret: s.Secret, Workspace: s.Workspace, Variable: s.Variable, Key: s.Key, Attribute: s.Attribute,
		Resources: s.Resources, AllowChanges: s.AllowChanges, AllowReplace: s.AllowReplace, Renew: (*renew)(s.Renew),
		Apply: nullIfEmpty(s.Apply), Targeted: nullIfEmpty(s.Targeted),
		Debounce: s.Debounce, HoldTimeout: s.HoldTimeout, RetryDelay: s.RetryDelay,
		Retries: s.Retries, MaxRotationsPerDay: s.MaxRotationsPerDay, VerifyCode: s.VerifyCode,
	}
}

func (s settings) request() api.BindingSettings {
	return api.BindingSettings{
		Secret: s.Secret, Workspace: s.Workspace, Variable: s.Variable, Key: s.Key, Attribute: s.Attribute,
		Resources: s.Resources, AllowChanges: s.AllowChanges, AllowReplace: s.AllowReplace, Renew: (*api.Renew)(s.Renew),
		Apply: emptyIfNull(s.Apply), Targeted: emptyIfNull(s.Targeted),
		Debounce: s.Debounce, HoldTimeout: s.HoldTimeout, RetryDelay: s.RetryDelay,
		Retries: s.Retries, MaxRotationsPerDay: s.MaxRotationsPerDay, VerifyCode: s.VerifyCode,
	}
}

// withDrift returns s with each setting that has drifted replaced by its stored value. normalized is s as the server
// would spell it, and a setting has drifted if that differs from stored.
func (s settings) withDrift(normalized, stored settings) settings {
	for field, value := range reflect.ValueOf(&s).Elem().Fields() {
		now := reflect.ValueOf(stored).FieldByIndex(field.Index)
		if !reflect.DeepEqual(now.Interface(), reflect.ValueOf(normalized).FieldByIndex(field.Index).Interface()) {
			value.Set(now)
		}
	}
	return s
}

func nullIfEmpty[T ~string](text T) *T {
	if text == "" {
		return nil
	}
	return &text
}

func emptyIfNull[T ~string](text *T) T {
	if text == nil {
		return ""
	}
	return *text
}
