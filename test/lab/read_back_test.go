//go:build full

package lab

import (
	"strings"
	"testing"

	"github.com/wobump/wobump/api"
	"github.com/wobump/wobump/internal/sim"
)

// These are the claims that docs/reference/patterns.md makes of reading a secret back.
func TestReadingBackSendsTheNewPasswordOnlyAfterTheWrite(t *testing.T) {
	const file, earlyFile = "writer/known_name.tf", "writer/early.tf"
	knownName, early := read(t, "testdata/read_back_known_name.tf"), read(t, "testdata/read_back_early.tf")
	set := producing("testdata/read-back", owner)
	set.provision = func(s *scene) {
		s.write(file, knownName+early)
		err := s.ws.Provision(inTime(t))
		for _, form := range []string{"by_name", "by_depends_on", "by_reference"} {
			if err == nil || !strings.Contains(err.Error(), "with module.writer.ephemeral.azurerm_key_vault_secret."+form) {
				t.Errorf("the first apply gave %v, want it to fail for %s", err, form)
			}
		}
		s.write(file, "")
		s.apply()
		s.write(file, knownName)
		s.write(earlyFile, early)
		s.apply()
	}
	set.sweepInterval = "1s"
	s := start(t, set)
	s.awaitStatus(owner, api.StatusBroken, "secret_read_early")
	s.renewByHand(owner)
	s.wantNth(1, owner, api.StateBlocked, "secret_read_early")
	s.wantRuns()

	// The write waits until by_name has its password, since the two would otherwise race.
	hash := func() string { return s.sql("SELECT rolpassword FROM pg_authid WHERE rolname = 'by_name'") }
	before := hash()
	hang, release := sim.Hang()
	t.Cleanup(release)
	s.World.Inject(sim.Fault{Op: sim.OpSetSecret, Hook: hang})
	s.reload("verify_code: true", "verify_code: false")
	s.await("by_name to be sent a password before the vault has the new one", func() bool { return hash() != before })
	release()

	// Nothing in the plan tells the forms apart.
	s.wantNth(1, owner, api.StateApplied, "")
	versions := s.wantVersions(owner, 2)
	old, renewed := versions[0], versions[1]
	waiting := []string{"by_depends_on", "by_reference", "by_version", "by_output_id", "by_output_version"}
	for _, form := range waiting {
		s.wantPassword(form, renewed, old)
	}
	for _, form := range []string{"by_name", "by_copied_version"} {
		s.wantPassword(form, old, renewed)
	}

	// The forms that wait are not blocked.
	s.ws.Upload(s.ws.Files().With(earlyFile, "").With("copied.tf", ""))
	s.apply()
	s.awaitMatches()
	s.reload("verify_code: false", "verify_code: true")
	s.renewByHand(owner)
	s.wantNth(2, owner, api.StateApplied, "")
	for _, form := range waiting {
		s.wantPassword(form, s.wantVersions(owner, 3)[2], renewed)
	}
}
