package code_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/wobump/wobump/internal/code"
	"github.com/wobump/wobump/internal/lists"
	"github.com/wobump/wobump/internal/ref"
)

func TestWhichUsesAreNotMissed(t *testing.T) {
	others := lists.Keep(code.UseStatuses(), func(s code.UseStatus) bool { return !slices.Contains(code.MissedStatuses(), s) })
	if got := fmt.Sprint(others); got != "[bound ignored unread]" {
		t.Errorf("got %s", got)
	}
}

func TestASecretNeedsBothItsNames(t *testing.T) {
	for name, want := range map[code.SecretName]ref.Secret{{Vault: "kv", Name: "db"}: "kv/db", {Vault: "kv"}: "", {Name: "db"}: ""} {
		if got := name.Secret(); got != want {
			t.Errorf("%+v is %q, want %q", name, got, want)
		}
	}
}
