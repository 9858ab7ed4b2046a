package app_test

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/wobump/wobump/api"
	"github.com/wobump/wobump/internal/sim"
)

// interval is the default sweep_interval.
const interval = 5 * time.Minute

// quietVault starts a server with enough secrets for the sweep to list their vault, and returns once it has.
func (s *scene) quietVault() []*binding {
	all := s.fleet(1, 10)
	s.start()
	s.pass(interval)
	return all
}

// sweepCalls returns the pages of the vault's list, and the listings of versions, that come about while something happens.
func (s *scene) sweepCalls(happen func()) (pages, listings int) {
	pages, listings = s.calls(sim.OpListSecrets), s.calls(sim.OpListVersions)
	happen()
	return s.calls(sim.OpListSecrets) - pages, s.calls(sim.OpListVersions) - listings
}

func (s *scene) wantQuietSweeps(n int) {
	s.t.Helper()
	pages, listings := s.sweepCalls(func() { s.pass(time.Duration(n) * interval) })
	equal(s.t, "listings of versions", listings, 0)
	equal(s.t, fmt.Sprint(pages, " pages are one a sweep, or a few that are empty"), n <= pages && pages <= n+3, true)
}

func TestQuietSecretsAreSweptByTheirVaultsList(t *testing.T) {
	play(t, func(s *scene) {
		all := s.quietVault()
		equal(s.t, "listings so far", s.calls(sim.OpListVersions), len(all))
		s.wantQuietSweeps(4)
		equal(s.t, "statuses", s.statuses(), map[api.Status]int{api.StatusAdopted: len(all)})

		// A restart makes everything due. While the vault's list hangs, an event and a person are served.
		hang, release := sim.Hang()
		s.world.Inject(sim.Fault{Op: sim.OpListSecrets, Times: 1, Hook: hang})
		all[0].change()
		added := s.bind(all[3].name, "new-prod", 1)
		_, listings := s.sweepCalls(func() {
			s.restart()
			s.deliver(all[1].change())
			all[2].ask(false)
			s.pass(time.Second)
		})
		equal(s.t, "listings meanwhile", listings, 2)
		equal(s.t, "the event's rotations", len(all[1].own()), 1)
		_, listings = s.sweepCalls(func() { release(); s.pass(time.Second) })
		equal(s.t, "listings after the vault's list", listings, 2)
		added.wantStatus("adopted")
		equal(s.t, "rotations of the change that had no event", len(all[0].own()), 1)
	})
}

func TestVaultsListHidesNoChange(t *testing.T) {
	play(t, func(s *scene) {
		all := s.fleet(16, 1)
		written, tied, lagging, restored, deleted, purged, disabled, early := all[0], all[1], all[2], all[3], all[4], all[5], all[6], all[7]
		due := s.produce("due", "due-prod", day-3*interval, "{every: 24h}").binding
		expiring := s.produce("expiring", "other-prod", day, "{before_expiry: 1h}").binding
		dueAt := due.newest().Created.Add(day)
		backup := s.vault.SetWith(restored.name, sim.VersionSpec{Age: 60 * 24 * time.Hour})
		s.start()
		s.pass(interval)
		s.wantQuietSweeps(1)

		// The vault's next list comes after an event's rotation has landed, and before that secret's own sweep.
		pages := s.world.Calls(sim.OpListSecrets)
		s.pass(time.Until(pages[len(pages)-1].Time.Add(2*interval-aWhile)) % interval)
		written.change()
		s.deliver(tied.change())
		s.pass(0)
		second := s.vault.Set(tied.name)
		equal(s.t, "the versions tie", second.Created, s.vault.Versions(tied.name)[1].Created)
		s.vault.Restore(backup)
		s.vault.Delete(deleted.name)
		s.vault.Delete(purged.name)
		purged.change()
		s.vault.SetEnabled(disabled.newest(), false)
		s.vault.SetWith(early.name, sim.VersionSpec{NotBefore: time.Now().Add(8 * time.Minute)})
		s.vault.SetExpiry(expiring.newest(), time.Now().Add(30*time.Minute))
		s.vault.Configure(func(v *sim.VaultSettings) { v.ClockOffset = -10 * time.Minute })
		s.deliver(lagging.change())
		s.pass(0)
		lagging.change()
		s.vault.Configure(func(v *sim.VaultSettings) { v.ClockOffset = 0 })

		s.pass(interval)
		for b, rotations := range map[*binding]int{written: 1, purged: 1, tied: 2, lagging: 2, due: 1, expiring: 1, restored: 0} {
			equal(s.t, "rotations of "+b.name, len(b.own()), rotations)
		}
		atMost(s.t, "the renewal's delay", due.last().CreatedAt.Sub(dueAt), 0)
		restored.wantStatus("unknown")
		deleted.wantStatus("broken/secret_not_found")
		disabled.wantStatus("broken/secret_disabled")
		early.want("pending/not_yet_valid")

		s.vault.Recover(deleted.name)
		s.vault.SetEnabled(disabled.newest(), true)
		s.pass(aSweep)
		deleted.wantStatus("adopted")
		disabled.wantStatus("adopted")
		for _, b := range []*binding{written, tied, lagging, purged, restored, early} {
			b.wantStatus("current")
		}
	})
}

func TestSecretThatTheVaultsListSkipsIsListed(t *testing.T) {
	play(t, func(s *scene) {
		// The first secret that is bound begins the second page, until one before it is deleted.
		all := s.fleet(1, 10)
		for i := range 25 {
			s.vault.Set(fmt.Sprint("other-", i))
		}
		s.start()
		s.pass(interval)
		all[0].change()
		s.world.Inject(sim.Fault{Op: sim.OpListSecrets, Hook: func(_ context.Context, act func() sim.Reply) (sim.Reply, error) {
			reply := act()
			if strings.Contains(string(reply.Body), "other-0") {
				s.vault.Delete("other-0")
			}
			return reply, nil
		}})
		s.pass(interval)
		equal(s.t, "rotations", len(all[0].own()), 1)
	})
}

func TestSweepGoesSecretBySecretWithoutTheVaultsList(t *testing.T) {
	const sweeps = 3
	for name, tt := range map[string]struct {
		hinder func(*scene)
		pages  int
	}{
		"refused": {func(s *scene) { s.vault.Configure(func(v *sim.VaultSettings) { v.RoleBySecret = true }) }, 1},
		"too long": {func(s *scene) {
			for i := range 300 {
				s.vault.Set(fmt.Sprint("other-", i))
			}
		}, 10},
		"hanging": {func(s *scene) { s.world.Inject(sim.Fault{Op: sim.OpListSecrets, Hook: sim.NeverAnswer}) }, 4 * sweeps},
	} {
		t.Run(name, func(t *testing.T) {
			play(t, func(s *scene) {
				all := s.quietVault()
				tt.hinder(s)
				pages, listings := s.sweepCalls(func() {
					s.pass((sweeps - 1) * interval)
					all[0].change()
					s.pass(interval + 70*time.Second)
				})
				atMost(s.t, "pages", pages, tt.pages)
				atMost(s.t, "listings", listings, (sweeps+1)*len(all))
				equal(s.t, "rotations", len(all[0].own()), 1)
				all[1].wantStatus("adopted")
			})
		})
	}
}

func TestVaultsOutageShowsAndClears(t *testing.T) {
	play(t, func(s *scene) {
		all := s.quietVault()
		s.world.Inject(sim.Fault{Op: sim.OpListSecrets, Times: 1, Hook: sim.Status(http.StatusServiceUnavailable)})
		_, listings := s.sweepCalls(func() { s.pass(interval) })
		equal(s.t, "listings for one failed page", listings, 0)

		healList := s.world.Inject(sim.Fault{Op: sim.OpListSecrets, Hook: sim.Status(http.StatusServiceUnavailable)})
		healVersions := s.world.Inject(sim.Fault{Op: sim.OpListVersions, Hook: sim.Status(http.StatusServiceUnavailable)})
		s.pass(3*interval + time.Second)
		all[0].wantStatus("unknown/vault_unavailable")
		healList()
		healVersions()
		s.pass(interval + time.Minute)
		equal(s.t, "statuses", s.statuses(), map[api.Status]int{api.StatusAdopted: len(all)})
		s.wantQuietSweeps(1)
	})
}
