package status_test

import (
	"testing"
	"time"

	"github.com/wobump/wobump/internal/reason"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/record/recordtest"
	"github.com/wobump/wobump/internal/status"
)

func TestTheOwnStatusAndTheSecretsGiveTheWhole(t *testing.T) {
	now := recordtest.NewWorkspace().Now
	for _, change := range []func(*record.Binding){
		func(*record.Binding) {},
		func(b *record.Binding) { b.Landed = true },
		func(b *record.Binding) { b.Seen = record.Seen{} },
		func(b *record.Binding) { b.Fault = &reason.Fault{} },
		func(b *record.Binding) { b.Lowered = &reason.Fault{} },
	} {
		for _, secret := range []record.SecretStatus{
			{},
			{ListedAt: now},
			{ListedAt: now, Fault: &reason.Fault{}},
			{ListedAt: now, Outage: &reason.Fault{}},
			{ListedAt: now, UnansweredSince: now},
			{ListedAt: now, UnansweredSince: now.Add(-time.Hour)},
		} {
			w := recordtest.NewWorkspace()
			b := w.Bind("db", "db_version")
			change(b)
			w.Secrets[b.Settings.Secret] = secret
			want, _ := status.Of(w.Rows, b, time.Hour)
			if got := status.WithSecret(status.Own(b), secret, now, time.Hour); got != want {
				t.Errorf("%s with %+v: got %s, want %s", status.Own(b), secret, got, want)
			}
		}
	}
}
