package bench

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/wobump/wobump/internal/discover"
	"github.com/wobump/wobump/internal/sim"
	"github.com/wobump/wobump/internal/sim/sandbox"
)

// withoutAzure takes the credential away with which discover would also look for who is behind.
var withoutAzure = []string{"AZURE_TENANT_ID=", "AZURE_CLIENT_ID=", "AZURE_CLIENT_SECRET="}

// BenchmarkDiscover reads an estate as a newcomer would: with a token and the organization's name, under the real rate limit.
func BenchmarkDiscover(b *testing.B) {
	const rateLimit = 30
	s := newScene(b, setup{world: sim.Options{RateLimit: rateLimit}})
	e := addEstate(s.World, fullFleet())
	must(b, os.Remove(s.ConfigFile))

	began, peak := time.Now(), make(chan size, 1)
	ran := s.watchWobump("discover --output json", 1, func(pid int) { go func() { peak <- peakOfFamily(pid) }() }, withoutAzure...)
	calls, memory := only(s.callsSince(began), toTerraform), <-peak

	var report struct{ Counts discover.Counts }
	want := discover.Counts{
		Workspaces: e.Workspaces, SecretsInState: e.uses[inState] + e.uses[inStateThroughModule] + e.uses[inStateForGood],
		Bind: e.uses[readyToBind], Migrate: e.uses[inState] + e.uses[inStateThroughModule] + e.uses[literalVersion],
		Manual: e.uses[inStateForGood], Unread: e.unread,
	}
	must(b, json.Unmarshal([]byte(ran.output), &report))
	if diff := cmp.Diff(want, report.Counts); diff != "" {
		b.Errorf("the report's counts (-want +got):\n%s", diff)
	}

	floor := time.Duration(e.leastCalls()) * time.Second / rateLimit
	ratio := ran.took.Seconds() / floor.Seconds()
	judge(fmt.Sprintf("discover: %d workspaces with %d secrets", e.Workspaces, e.Secrets),
		fmt.Sprintf("%s, %.2f times the floor of %s", seconds(ran.took), ratio, seconds(floor)), "at most 1.2 times", ratio <= 1.2)
	judge("  peak memory, with its child processes", memory.String(), "under 200 MiB", memory < 200)
	judgeRefusals("HCP Terraform", calls)
	note("  of the processor, with its child processes", seconds(ran.cpu))
	note("  calls to HCP Terraform, and the least possible", fmt.Sprintf("%d, %d", len(calls), e.leastCalls()))
	noteByOp(calls)
}

// BenchmarkSeed creates the counter of each use in an estate that is ready to bind. It lifts the limits, since its calls say
// what those would cost.
func BenchmarkSeed(b *testing.B) {
	s := newScene(b, setup{world: instant, rateLimit: unreachedLimit, pollInterval: "10ms", more: "include: [bindings.d/*.yaml]\n"})
	e := addEstate(s.World, fullFleet())
	s.World.ExpectNewVariables()
	s.wobump("discover --config wobump.yaml --bindings bindings.d", 1, withoutAzure...)

	began := time.Now()
	ran := s.wobump("seed --all --yes", 0)
	calls, created := only(s.callsSince(began), toTerraform), 0
	for _, ws := range s.World.Workspaces() {
		created += len(ws.Variables())
	}
	if created != e.uses[readyToBind] {
		b.Errorf("%d variables were created, want %d", created, e.uses[readyToBind])
	}
	note(fmt.Sprintf("seed --all: %d counters in %d workspaces", created, e.Workspaces), seconds(ran.took))
	note("  of the processor, with its child processes", seconds(ran.cpu))
	note("  calls to HCP Terraform", strconv.Itoa(len(calls)))
	noteByOp(calls)
}

// BenchmarkMigrate moves every secret of a small root and of a large one, half of them through a local module.
func BenchmarkMigrate(b *testing.B) {
	s := newScene(b, setup{})
	for _, secrets := range []int{4, 40, shrunk(400)} {
		uses := map[int]stage{}
		for secret := range secrets {
			uses[secret] = []stage{inState, inStateThroughModule, literalVersion, inStateThroughModule}[secret%4]
		}
		tries := make([]time.Duration, 3)
		for i := range tries {
			root := fmt.Sprintf("root-%d-%d", secrets, i)
			must(b, sandbox.WriteFiles(filepath.Join(s.folder(), root), rootWith(uses)))
			tries[i] = s.wobump("migrate "+root+" --write", 0).took
			if bound := strings.Count(s.wobump("scan "+root+" --workspace app", 0).output, "secret: kv-main/"); bound != secrets {
				b.Fatalf("scan drafts %d bindings for what migrate wrote, want %d", bound, secrets)
			}
		}
		note(fmt.Sprintf("migrate --write: a root with %d secrets", secrets), millis(percentile(tries, 50)))
	}
}
