package plan_test

import (
	"testing"

	"github.com/wobump/wobump/internal/plan"
)

func TestChangesAny(t *testing.T) {
	p, err := plan.Read(redacted(bumped("role.app"), renamed("role.each[0]"), renamed("role.idle").doing("no-op")), nil)
	if err != nil {
		t.Fatal(err)
	}
	for _, tt := range []struct {
		name      string
		addresses []string
		want      bool
	}{
		{"one of several is enough", []string{"role.other", "role.app"}, true},
		{"a change need not be a delivery", []string{"role.each[0]"}, true},
		{"an address does not stand for its instances", []string{"role.each"}, false},
		{"a resource that stays as it is does not change", []string{"role.idle"}, false},
		{"without addresses nothing does", nil, false},
	} {
		if got := p.ChangesAny(tt.addresses); got != tt.want {
			t.Errorf("%s: got %t, want %t", tt.name, got, tt.want)
		}
	}
}
