package cli

import (
	"cmp"
	"slices"
	"strings"

	"github.com/wobump/wobump/api"
	"github.com/wobump/wobump/internal/lists"
	"github.com/wobump/wobump/internal/reason"
)

// A behindChoice divides the bindings that are behind with no rotation by what rotate --behind does with each.
type behindChoice struct {
	// rotate has the producers first.
	rotate []api.Binding
	// follow are consumers whose secret is about to be renewed. Rotating them would only send the password that it replaces.
	follow []api.Binding
	// leave share a counter with a producer that is not to be renewed, and that raising the counter would renew.
	leave []api.Binding
}

func isBehindWithNoRotation(b api.Binding) bool {
	return b.Status == api.StatusBehind && (b.RotationID == "" || b.RotationState == api.StateCanceled)
}

// chooseBehind decides on the bindings that match the command's filters. It needs every producer too, in all.
func chooseBehind(matching, all []api.Binding) (c behindChoice) {
	behind := lists.Keep(matching, isBehindWithNoRotation)
	isBehind := map[string]bool{}
	for _, b := range behind {
		isBehind[b.ID] = true
	}
	protected := map[counterKey]bool{}
	producers := lists.Keep(all, isProducer)
	for _, b := range producers {
		protected[counterOf(b)] = protected[counterOf(b)] || !isBehind[b.ID]
	}
	renewed := map[string]bool{}
	for _, b := range producers {
		renewed[b.Secret] = renewed[b.Secret] || !protected[counterOf(b)] || isRenewing(b)
	}
	for _, b := range behind {
		switch {
		case renewed[b.Secret] && !b.Producer:
			c.follow = append(c.follow, b)
		case protected[counterOf(b)]:
			c.leave = append(c.leave, b)
		default:
			c.rotate = append(c.rotate, b)
		}
	}
	slices.SortStableFunc(c.rotate, func(a, b api.Binding) int {
		return cmp.Or(strings.Compare(roleOf(b), roleOf(a)), strings.Compare(workspaceOf(a), workspaceOf(b)))
	})
	return c
}

// A counterKey is the same for all bindings that share a counter.
type counterKey struct{ workspace, counter string }

func counterOf(b api.Binding) counterKey {
	return counterKey{cmp.Or(b.WorkspaceID, strings.ToLower(b.Workspace)), counterName(b.Variable, b.Key)}
}

// isRenewing reports whether a producer's rotation is on its way. One that waits for its consumers or for a window is
// not, since a scheduled renewal does not start while a consumer is behind.
func isRenewing(producer api.Binding) bool {
	awaitsSchedule := slices.Contains([]reason.Code{reason.AwaitingConsumer, reason.OutsideWindow}, reason.Code(producer.Reason))
	return slices.Contains([]api.State{api.StatePending, api.StateRunning, api.StateHeld}, producer.RotationState) && !awaitsSchedule
}
