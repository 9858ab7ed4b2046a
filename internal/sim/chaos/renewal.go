package chaos

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/wobump/wobump/internal/sim"
	"github.com/wobump/wobump/internal/sim/sandbox"
)

const (
	renewedSecrets = 6
	beforeExpiry   = time.Hour
	// leastAge is how old a version must be to fall due, or it would count as due when made.
	leastAge = 62 * time.Second
)

// withRenewed adds secrets with a producer and a consumer, in workspaces that have other bindings too.
func withRenewed(fleet sandbox.Fleet) sandbox.Fleet {
	for i := range renewedSecrets {
		producer, consumer := fleet[2*i], fleet[2*i+1]
		producer.Name = fmt.Sprintf("renewed-%d", i)
		producer.Renew = fmt.Sprintf("{every: 365d, before_expiry: %s}", beforeExpiry)
		consumer.Vault, consumer.Name = producer.Vault, producer.Name
		for _, b := range []sandbox.Binding{producer, consumer} {
			b.Variable, b.Address = b.Variable+"_renewed", b.Address+"_renewed"
			fleet = append(fleet, b)
		}
	}
	return fleet
}

// producerOf returns the place in the fleet of a secret's producer, or -1.
func producerOf(fleet sandbox.Fleet, secret string) int {
	return slices.IndexFunc(fleet, func(b sandbox.Binding) bool { return b.Produces() && b.Secret() == secret })
}

// renew makes a producer's secret fall due. If its version is too new for that, it is renewed by hand if byHand is
// set.
func (t *traffic) renew(ctx context.Context, i int, byHand bool) {
	b := t.fleet[i]
	vault := t.world.Vault(b.Vault)
	versions := vault.Versions(b.Name)
	if newest := versions[len(versions)-1]; time.Since(newest.Created) > leastAge {
		due := time.Now().Add(time.Second).Truncate(time.Second)
		t.mu.Lock()
		defer t.mu.Unlock()
		t.histories[i].Dues = append(t.histories[i].Dues, due)
		vault.SetExpiry(newest, due.Add(beforeExpiry))
		t.journal.count("secret fallen due")
	} else if byHand {
		t.rotate(ctx, i, false)
	}
}

// observeRenewals fills in what the applies of a producer have done to one of its secret's bindings.
func (h *History) observeRenewals(world *sim.World, producer sandbox.Binding) {
	ws := world.Workspace(producer.Workspace)
	sends, versions := sendsTo(world, producer), world.Vault(producer.Vault).Versions(producer.Name)
	var whole []sim.Send
	var changes []Change
	for _, v := range versions[1:] {
		i := slices.IndexFunc(sends, func(s sim.Send) bool { return s.Value == v.Value && ws.Run(s.RunID).Applied() })
		if i < 0 {
			changes = append(changes, Change{Version: v.ID, At: v.Created, Torn: true})
			continue
		}
		sends[i].SecretVersion = v.ID
		whole, changes = append(whole, sends[i]), append(changes, Change{Version: v.ID, At: sends[i].Time})
	}
	if !h.Binding.Produces() {
		h.Changes = changes
		return
	}
	h.Sends, h.Torn = whole, ws.LastSend(producer.Address).Value != ws.LastSend(producer.Writer()).Value
}

// awaitsPeer reports whether a rotation waits for another binding of its secret that is behind for a reason of its
// own.
func (h History) awaitsPeer(reason string, all []History) bool {
	return (reason == "awaiting_producer" || reason == "awaiting_consumer") && slices.ContainsFunc(all, func(peer History) bool {
		return peer.Binding.Secret() == h.Binding.Secret() && peer.Binding.Produces() == (reason == "awaiting_producer") &&
			isBehind(peer.Shown) && !strings.HasPrefix(peer.Shown.Reason, "awaiting_")
	})
}
