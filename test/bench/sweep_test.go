package bench

import (
	"fmt"
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/wobump/wobump/api"
	"github.com/wobump/wobump/internal/sim"
	"github.com/wobump/wobump/internal/sim/sandbox"
)

// shortSweep leaves a vault's list room under the limit of 200 calls a second.
const shortSweep = 2 * time.Second

// BenchmarkSweep counts the calls to Key Vault and Entra while nothing changes, and scales them to a day of default sweeps.
func BenchmarkSweep(b *testing.B) {
	const target, sweeps = 30_000, 10
	all := shrunk(2000)
	s := sweeping(b, sandbox.FleetSpec{Secrets: all}, func(s *scene) {
		// The first listing of 500 versions of each would take minutes.
		for _, binding := range s.fleet[:shrunk(40)] {
			s.addVersions(binding, 499)
		}
	})
	began, cpu := time.Now(), s.cpu()
	calls := s.callsADay(sweeps)
	judge(fmt.Sprintf("sweep: calls a day, %d quiet secrets, %d of them with 500 versions", all, shrunk(40)), fmt.Sprint(calls), "at most 30000", calls <= target)
	note("  floor: the vault's list, if no page were empty", fmt.Sprint(aDay((all+24)/25, 1)))
	note("  processor time a sweep", millis((s.cpu()-cpu)/sweeps))
	noteByOp(only(s.callsSince(began), toAzure))
	s.findSilentChange()

	s.server.Stop()
	began = time.Now()
	s.start()
	s.awaitListed(began)
	listings := only(s.callsSince(began), func(c sim.Call) bool { return c.Op == sim.OpListVersions })
	note("  secrets that are listed one by one after a restart", fmt.Sprint(len(listings)))
}

// BenchmarkSweepShapes compares other vaults with a sweep that goes secret by secret.
func BenchmarkSweepShapes(b *testing.B) {
	for _, shape := range []struct {
		name                     string
		vaults, bound, unrelated int
	}{
		{"40 vaults of 10 secrets", 40, 400, 0},
		{"3 secrets among 50,000", 1, 3, 50_000},
		{"30 secrets among 50,000", 1, 30, 50_000},
	} {
		s := sweeping(b, sandbox.FleetSpec{Secrets: shape.bound, Vaults: shape.vaults}, func(s *scene) {
			for i := range shrunk(shape.unrelated) {
				s.World.Vault(s.fleet[0].Vault).Set(fmt.Sprintf("other-%05d", i))
			}
		})
		note("sweep: calls a day, "+shape.name, fmt.Sprint(s.callsADay(3)))
		note("  floor of a sweep that goes secret by secret", fmt.Sprint(aDay(shape.bound, 1)))
		if shape.unrelated > 0 {
			note("  pages of the vault's list since the start", fmt.Sprint(len(s.World.Calls(sim.OpListSecrets))))
		}
		s.findSilentChange()
		s.server.Stop()
	}
}

// BenchmarkRefusal has a vault answer 403 to everything. Its reference is the same vault, healthy, and swept secret by secret.
func BenchmarkRefusal(b *testing.B) {
	const sweeps = 3
	s := sweeping(b, sandbox.FleetSpec{Secrets: shrunk(100)}, func(*scene) {})
	vault, byList := s.World.Vault(s.fleet[0].Vault), s.callsADay(sweeps)
	vault.Configure(func(v *sim.VaultSettings) { v.RoleBySecret = true })
	s.pause(2 * shortSweep)
	healthy := s.callsADay(sweeps)
	vault.Configure(func(v *sim.VaultSettings) { v.Forbidden = true })
	s.awaitBindings("every binding to be broken", func(binding api.Binding) bool { return binding.Status == api.StatusBroken })
	began := time.Now()
	refused := s.callsADay(sweeps)
	if refusals := only(s.callsSince(began), func(c sim.Call) bool { return c.Status == http.StatusForbidden }); len(refusals) < (sweeps-1)*len(s.fleet) {
		b.Fatalf("only %d calls were refused, so the secrets are not tried at each sweep", len(refusals))
	}
	measure := fmt.Sprintf("refusal: calls a day to a vault of %d that answers 403", len(s.fleet))
	judge(measure, fmt.Sprint(refused), fmt.Sprintf("at most %d, as when healthy", healthy), refused <= healthy)
	note("  healthy, and swept by its list", fmt.Sprint(byList))
}

// sweeping returns a scene with short sweeps, once the first few have passed.
func sweeping(b *testing.B, fleet sandbox.FleetSpec, prepare func(*scene)) *scene {
	b.Helper()
	fleet.Workspaces = 1 + fleet.Secrets/100
	s := newScene(b, setup{
		world: instant, fleet: fleet, rateLimit: unreachedLimit, debounce: "0s", more: "sweep_interval: " + shortSweep.String() + "\n",
		channel: ownChannel,
	})
	s.serveOwnChannel()
	prepare(s)
	s.start()
	// The first listings may last for several sweeps.
	s.awaitListed(time.Now())
	s.awaitListed(time.Now())
	return s
}

func (s *scene) addVersions(binding sandbox.Binding, n int) {
	vault := s.World.Vault(binding.Vault)
	age := time.Since(vault.Versions(binding.Name)[0].Created)
	for i := range n {
		vault.SetWith(binding.Name, sim.VersionSpec{Age: age + time.Duration(i+1)*time.Hour})
	}
}

func (s *scene) awaitBindings(what string, test func(api.Binding) bool) {
	s.b.Helper()
	s.await(what, func() bool {
		s.pause(shortSweep) // Reading them all costs the server more than a sweep.
		bindings, err := s.server.Bindings(session)
		must(s.b, err)
		return len(bindings) > 0 && !slices.ContainsFunc(bindings, func(b api.Binding) bool { return !test(b) })
	})
}

func (s *scene) awaitListed(since time.Time) {
	s.b.Helper()
	s.awaitBindings("a sweep of every secret", func(b api.Binding) bool { return b.ListedAt.After(since) })
}

// callsADay lets some sweeps pass, and returns their calls to Azure as those of a day.
func (s *scene) callsADay(sweeps int) int {
	s.b.Helper()
	began, length := time.Now(), time.Duration(sweeps)*shortSweep
	s.pause(length)
	return aDay(len(only(s.callsSince(began), func(c sim.Call) bool { return toAzure(c) && c.Time.Sub(began) < length })), sweeps)
}

func aDay(calls, sweeps int) int { return calls * int(24*time.Hour/sweepInterval) / sweeps }

// findSilentChange shows that the sweeps do their work.
func (s *scene) findSilentChange() {
	s.b.Helper()
	last := s.fleet[len(s.fleet)-1]
	s.awaitApplied(last, s.ChangeSecret(last))
}
