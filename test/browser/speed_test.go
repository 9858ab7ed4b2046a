//go:build full

package browser

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/wobump/wobump/api"
	"github.com/wobump/wobump/internal/sim"
	"github.com/wobump/wobump/internal/sim/sandbox"
)

// BenchmarkPage needs make build. It reports the median time from following a link to the painted view.
func BenchmarkPage(b *testing.B) {
	const size, storm = 20_000, 2_000
	world := sim.New(sim.Options{Unlimited: true})
	fleet := sandbox.AddFleet(world, sandbox.FleetSpec{Secrets: size, Workspaces: 3_000, Vaults: 100})
	box, err := sandbox.NewWith(b.Context(), "../../bin/wobump-server", world,
		sandbox.TerraformSettings+"  rate_limit: 500\nlog: {format: json}\nsweep_interval: 24h\n"+fleet.YAML())
	must(b, err)
	b.Cleanup(func() { must(b, box.Close()) })
	box.Patience = 10 * time.Minute
	server, err := box.Start(chromium)
	must(b, err)
	// Reading them all again and again would slow the server that it waits for.
	last := fleet[size-1]
	must(b, server.Await(b.Context(), "the last secret to be listed", func() (bool, error) {
		reply, err := server.Client.ListBindingsWithResponse(b.Context(), &api.ListBindingsParams{Secret: new(last.Secret())})
		return err == nil && reply.JSON200 != nil && reply.JSON200.Bindings[0].Status == api.StatusAdopted, err
	}))
	_, err = server.AwaitAdoption(b.Context())
	must(b, err)
	s := &scene{box, b, server, server.URL + "/"}

	measure := func(name, route, shows string) {
		b.Run(name, func(b *testing.B) {
			page := signedIn(b, s.page, s.APIToken)
			var times []float64
			for b.Loop() {
				page.visit("#/nowhere")
				times = append(times, eval[float64](page, "(%s)(%q)", timeToPaint, route))
				page.see("main", shows)
			}
			slices.Sort(times)
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(times[len(times)/2], "ms")
		})
	}
	measure("overview", "#/", "20,000")
	measure("bindings", "#/bindings", fleet[0].Secret())
	measure("search for the last", "#/bindings?search="+last.Name, last.Secret())
	measure("status that none has", "#/bindings?status=broken", "No binding matches")
	measure("secret", "#/secrets/"+last.Secret(), last.Workspace)

	s.freeze("*", "so that they stay behind")
	for some := range slices.Chunk(fleet[:storm], 500) {
		var versions []sim.Version
		for _, binding := range some {
			versions = append(versions, box.ChangeSecret(binding))
		}
		must(b, server.Announce(b.Context(), versions...))
	}
	must(b, server.Await(b.Context(), "the storm to be frozen", func() (bool, error) {
		rotations, err := server.AllRotations(b.Context())
		return len(rotations) == storm && !slices.ContainsFunc(rotations, func(r api.Rotation) bool { return r.Reason != "frozen" }), err
	}))
	measure(fmt.Sprintf("overview with %d behind", storm), "#/", "2,000 changes")
}

const timeToPaint = `(route) => new Promise((done) => {
	const began = performance.now();
	new MutationObserver((_, observer) => {
		observer.disconnect();
		requestAnimationFrame(() => setTimeout(() => done(performance.now() - began)));
	}).observe(document.querySelector('main'), {childList: true});
	location.hash = route;
})`
