package app_test

import (
	"os"
	"testing"
	"time"

	"github.com/wobump/wobump/internal/sim"
)

func TestInstallingStartsNoRun(t *testing.T) {
	play(t, func(s *scene) {
		b := s.db()
		s.pass(300 * time.Millisecond)
		early := b.change() // In the very second of the start.
		s.pass(300 * time.Millisecond)
		s.start()
		s.deliver(early)
		s.pass(aSweep)
		s.kill()
		s.start()
		s.pass(aSweep)
		b.wantStatus("adopted")
		b.want()
		s.wantNoWrites()
	})
}

func TestOutageAtInstallationLosesNothing(t *testing.T) {
	play(t, func(s *scene) {
		b := s.db()
		heal := s.world.Inject(sim.Fault{Hook: sim.Status(503)})
		s.start()
		b.wantStatus("unknown/vault_unavailable")
		b.change()
		s.pass(aSweep)
		heal()
		s.pass(aWhile)
		b.wantOnce(8)
	})
}

func TestVaultClockBehindOursLosesNothing(t *testing.T) {
	play(t, func(s *scene) {
		b := s.db()
		s.vault.Configure(func(c *sim.VaultSettings) { c.ClockOffset = -40 * time.Second })
		heal := s.world.Inject(sim.Fault{Op: sim.OpListVersions, Hook: sim.Status(503)})
		s.start()
		event := b.change()
		heal()
		s.pass(aWhile)
		b.wantStatus("adopted")
		for range 2 {
			s.deliver(event)
			s.pass(aWhile)
			b.wantOnce(8)
		}
	})
}

func TestAdoptBefore(t *testing.T) {
	play(t, func(s *scene) {
		changed, unchanged := s.db(), s.bind("api", "app-prod", 3)
		s.vault.SetWith("db", sim.VersionSpec{Age: time.Hour})
		s.vault.SetWith("api", sim.VersionSpec{Age: 3 * time.Hour})
		s.adoptBefore = time.Now().Add(-2 * time.Hour)
		s.start()

		// The moment is for this start alone, and not for what a reload adds.
		later := s.bind("db", "batch-prod", 1)
		s.reload()
		s.pass(aWhile)
		changed.wantOnce(8)
		unchanged.wantStatus("adopted")
		later.wantStatus("adopted")
	})
}

func TestReloadWhenTheFileChanges(t *testing.T) {
	play(t, func(s *scene) {
		s.watchesFiles = true
		s.db()
		s.start()
		added := s.bind("api", "app-prod", 3)
		s.writeConfig()
		s.pass(5 * time.Second)
		added.wantStatus("adopted")

		check(s.t, os.WriteFile(s.configFile(), []byte("bindigns: []\n"), 0o600))
		s.pass(time.Minute)
		refused := s.audit("config.refused")
		equal(s.t, "refusals", len(refused), 1)
		contains(s.t, "the refusal", refused[0].Message, "last good", "wobump.yaml:1")
		added.rotate()
		added.wantOnce(4)
		equal(s.t, "bindings said to have changed", s.audit("binding.changed"), nil)
	})
}

func TestChangedSettingsReachAWaitingRotation(t *testing.T) {
	play(t, func(s *scene) {
		b := s.db("debounce: 1h")
		s.start()
		b.rotate()
		b.want("pending/debounce")
		b.settings = []string{"debounce: 1s"}
		s.reload()
		s.pass(aWhile)
		b.wantOnce(8)
	})
}

func TestRetention(t *testing.T) {
	play(t, func(s *scene) {
		s.top = []string{"retention: 30m"}
		landed, failed := s.db(), s.bind("api", "app-prod", 3)
		failed.unwire()
		s.start()
		s.deliver(failed.change())
		landed.rotate()
		s.pass(30 * time.Minute)
		landed.want("applied 8")
		s.pass(30 * time.Minute)
		landed.want()
		landed.wantStatus("current")
		failed.wantStatus("behind/no_effect")
		for _, entry := range s.audit() {
			equal(s.t, "the rotation of an old entry", entry.RotationID, failed.last().ID)
		}

		// The counter's highest value is never forgotten.
		landed.setCounter(2)
		landed.rotate()
		landed.want("applied 9")
	})
}
