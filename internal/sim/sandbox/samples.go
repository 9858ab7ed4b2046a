package sandbox

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/wobump/wobump/api"
	"github.com/wobump/wobump/internal/sim"
)

// estatePast reaches back beyond every change that was made before the server's start.
const estatePast = 24 * time.Hour

// Under HCP Terraform's own limits, the estate's first minute would be spent waiting.
const estateLimits = "  rate_limit: 200\n  max_runs: 30\n"

// newEstate is [New] with the estate beside the scene.
func newEstate(ctx context.Context, binary string) (*Sandbox, error) {
	options := sceneOptions
	options.Unlimited, options.RunSlots = true, 30
	world := newWorld(options)
	var entries strings.Builder
	for _, m := range estate {
		m.AddTo(world)
		ws := world.Workspace(m.Workspace)
		if strings.HasPrefix(m.Address, kubernetesPrefix) {
			ws.EditResource(m.Address, func(r *sim.Resource) { r.Attribute = "data_wo_revision" })
		}
		if m.changed > 0 {
			world.Vault(m.Vault).SetWith(m.Name, sim.VersionSpec{Age: m.changed})
		}
		if m.twist != nil {
			m.twist(ws, m.Binding)
		}
		// The trickle must not look like a loop, and a failed apply is to wait for a person.
		entries.WriteString(m.Entry("max_rotations_per_day: 1000", "retries: 0"))
	}
	return NewWith(ctx, binary, world, TerraformSettings+estateLimits+"\n"+sceneSettings+"\n"+entries.String())
}

// stir waits until the server has looked at every binding, then freezes some workspaces and changes a secret of theirs.
func stir(ctx context.Context, box *Sandbox, server *Server) error {
	unseen := func(b api.Binding) bool { return b.Status == api.StatusUnknown || b.WorkspaceID == "" }
	if err := server.Await(ctx, "the bindings to be checked", func() (bool, error) {
		bindings, err := server.Bindings(ctx)
		return len(bindings) > 0 && !slices.ContainsFunc(bindings, unseen), err
	}); err != nil {
		return err
	}
	reply, err := server.Admin.CreateFreezeWithResponse(ctx, api.FreezeRequest{
		Workspace: new("payments-*"), Until: new(time.Now().Add(48 * time.Hour).Truncate(time.Hour)),
		Reason: "No changes to payments until the books are closed.",
	})
	if err == nil && reply.JSON201 == nil {
		err = refusal(reply.Status(), reply.Body)
	}
	if err != nil {
		return fmt.Errorf("freezing: %w", err)
	}
	return server.Announce(ctx, box.ChangeSecret(frozen))
}
