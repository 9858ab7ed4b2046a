//go:build full

package lab

import (
	"slices"

	"github.com/wobump/wobump/api"
	"github.com/wobump/wobump/internal/sim"
	"github.com/wobump/wobump/internal/sim/sandbox"
)

// owner is the producer of the role's secret, in testdata/producer and testdata/read-back.
var owner = sandbox.Binding{Vault: role.Vault, Name: role.Name, Workspace: "db-owner", Variable: "password_version", Address: "postgresql_role.owner"}

// producing is the setup of a configuration that writes its binding's secret.
func producing(source string, b sandbox.Binding) setup {
	return setup{source: source, secrets: []sandbox.Binding{b}, unseeded: true}
}

// wantVersions returns a secret's versions, oldest first.
func (s *scene) wantVersions(b sandbox.Binding, count int) []sim.Version {
	s.t.Helper()
	versions := s.World.Vault(b.Vault).Versions(b.Name)
	if len(versions) != count {
		s.t.Fatalf("%s has %d versions, want %d", b.Secret(), len(versions), count)
	}
	return versions
}

// rotationsIn returns a binding's rotations, oldest first, without those of its secret elsewhere.
func (s *scene) rotationsIn(b sandbox.Binding) []api.Rotation {
	s.t.Helper()
	rotations, err := s.server.Rotations(s.t.Context(), b)
	must(s.t, err)
	slices.Reverse(rotations)
	return slices.DeleteFunc(rotations, func(r api.Rotation) bool { return r.Workspace != b.Workspace })
}

// wantNth is wantOutcome for a binding's nth rotation, which must be its last.
func (s *scene) wantNth(n int, b sandbox.Binding, state api.State, reason string) api.Rotation {
	s.t.Helper()
	var rotations []api.Rotation
	s.await("a rotation in "+b.Workspace+" to reach an outcome", func() bool {
		rotations = s.rotationsIn(b)
		return len(rotations) >= n && rotations[n-1].State != api.StatePending && rotations[n-1].State != api.StateRunning
	})
	rotation := rotations[n-1]
	if len(rotations) != n || rotation.State != state || rotation.Reason != reason {
		s.t.Fatalf("rotation %d of %d in %s is %s/%s, want the last and %s/%s: %s",
			n, len(rotations), b.Workspace, rotation.State, rotation.Reason, state, reason, rotation.Message)
	}
	return rotation
}

func (s *scene) status(b sandbox.Binding) api.Status { return s.binding(b).Status }

// renewByHand asks for a rotation by the secret alone, which must go to the producer b and no other.
func (s *scene) renewByHand(b sandbox.Binding) {
	s.t.Helper()
	reply, err := s.server.Client.CreateRotationsWithResponse(s.t.Context(), nil, api.RotateRequest{Secret: new(b.Secret()), Reason: "a test"})
	must(s.t, err)
	if reply.JSON202 == nil || len(reply.JSON202.Rotations) != 1 || reply.JSON202.Rotations[0].Workspace != b.Workspace {
		s.t.Fatalf("want one rotation in %s, got %s: %s", b.Workspace, reply.Status(), reply.Body)
	}
}
