package rotation_test

import (
	"testing"
	"time"

	"github.com/wobump/wobump/internal/reason"
)

func TestRotateBehind(t *testing.T) {
	const opened = "; rotation.opened by ann, rotation.requested by ann"
	lowered := func(s *scene) { s.db.Lowered = &reason.Fault{Reason: reason.CounterLowered} }
	table(t, lowered, func(s *scene) string {
		s.tx.RotateBehind([]string{s.db.ID}, s.request)
		return s.stored()
	}, []row{
		{"it is not urgent, and needs no listing", asIs, "db pending/checking requested listed" + opened},
		{"it may allow targeting", func(s *scene) { s.request.Targeted = true }, "db pending/checking requested targeted listed" + opened},
		{"a producer is renewed for the whole secret", producing, "db pending/checking requested whole-secret listed" + opened},
		{"a freeze shows at once", func(s *scene) { s.Freeze(time.Time{}) }, "db pending/frozen requested listed" + opened},
	})
}
