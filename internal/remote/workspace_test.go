package remote_test

import (
	"testing"

	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/remote"
)

func TestIs(t *testing.T) {
	w := &remote.Workspace{ID: "ws-AbCdEfGh12345678", Name: "DB-prod"}
	for _, tt := range []struct {
		name string
		text ref.Workspace
		want bool
	}{
		{"its name in any case", "db-PROD", true},
		{"its id", "ws-AbCdEfGh12345678", true},
		{"its id in another case", "ws-abcdefgh12345678", false},
		{"another name", "app-prod", false},
	} {
		if got := w.Is(tt.text); got != tt.want {
			t.Errorf("%s: got %t, want %t", tt.name, got, tt.want)
		}
	}
}

func TestHolder(t *testing.T) {
	for _, tt := range []struct{ name, lockedBy, want string }{
		{"the run with the lock comes first", "run-lock", "run-lock"},
		{"without one it is the current run", "", "run-current"},
	} {
		if got := (&remote.Workspace{CurrentRun: "run-current", LockedByRun: tt.lockedBy}).Holder(); got != tt.want {
			t.Errorf("%s: got %q, want %q", tt.name, got, tt.want)
		}
	}
}

func TestSnapshotWorkspace(t *testing.T) {
	found := &remote.Workspace{ID: "ws-1"}
	snapshot := remote.WorkspaceSnapshot{Lookups: map[string]remote.Lookup{"db-prod": {Workspace: found}, "ws-2": {Failure: &remote.Failure{}}}}
	for _, tt := range []struct {
		name, id string
		want     *remote.Workspace
	}{
		{"a lookup by name has found the id", "ws-1", found},
		{"the lookup of the id has failed", "ws-2", nil},
	} {
		if got := snapshot.Workspace(tt.id); got != tt.want {
			t.Errorf("%s: got %+v, want %+v", tt.name, got, tt.want)
		}
	}
}

func TestAResolvedWorkspaceHasItsIDAsItsKey(t *testing.T) {
	w := remote.Workspace{ID: "ws-0123456789abcdef", Name: "Orders"}
	if got := w.Resolved(); got.ID() != w.ID || got.Name != w.Name {
		t.Errorf("got %+v", got)
	}
}
