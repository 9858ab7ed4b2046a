package rotation

import (
	"github.com/wobump/wobump/internal/manual"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/start"
)

// RotateBehind opens a manual rotation of each of some bindings that is behind with no rotation. There may be
// thousands, so they are not urgent: they wait for max_runs, and go by the vault's last listing.
func (tx *Transaction) RotateBehind(ids []string, req manual.Request) (rotations []*record.Rotation) {
	for _, b := range manual.Behind(&tx.Rows, ids, req) {
		r := tx.Open(b, record.Cause{
			Trigger: record.ByHand, Actor: req.Actor, Version: tx.Secrets[b.Settings.Secret].Newest,
			Message: "A person asked for a rotation, because the binding was behind.",
		})
		r.ManualReason = req.Reason
		r.Request = record.ManualRequest{At: tx.Now, Targeted: req.Targeted, Listed: true}
		if b.Settings.Produces() {
			r.Request.Reach = record.ReachOf(req.Scope)
		}
		tx.Record(entryOf(r, req, record.RotationRequested, ""))
		if frozen := start.FreezeDelay(&tx.Rows, r); frozen != nil {
			tx.delay(r, frozen)
		}
		rotations = append(rotations, r)
	}
	return rotations
}
