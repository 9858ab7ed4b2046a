package rotation

import (
	"cmp"
	"slices"
	"time"

	"github.com/wobump/wobump/internal/listing"
	"github.com/wobump/wobump/internal/lists"
	"github.com/wobump/wobump/internal/proof"
	"github.com/wobump/wobump/internal/reason"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/remote"
	"github.com/wobump/wobump/internal/renewal"
)

// renew lands the renewals whose version a listing shows, also a removed producer's, and opens one if the secret is due.
func (u *SecretUnit) renew(l listing.Listing) {
	tx := u.Tx
	for _, b := range tx.Sorted(func(b *record.Binding) bool { return b.Settings.Produces() }) {
		// Even if a renewal wrote the restored version, the server may have had another password since.
		if l.Restored {
			b.Renewal.Written = ""
		}
		u.matchVersions(b, l)
	}
	for _, b := range tx.Configured() {
		if b.Settings.Produces() && renewal.CanDecide(&tx.Rows, b) {
			tx.Withdraw(b)
			u.renewIfDue(b)
		}
	}
}

func (u *SecretUnit) renewIfDue(b *record.Binding) {
	d := renewal.Due(&u.Tx.Rows, b)
	switch {
	case d.Open != nil:
		b.Renewal.OpenedFor = d.Open.Version
		u.Tx.Open(b, *d.Open)
	case !d.ListAt.IsZero():
		listBy(&u.Secret, d.ListAt, record.Routine)
	case d.Fault.IsNewSince(b.Renewal.Fault):
		action := record.BindingDue
		if d.Fault.Reason == reason.ChangedOutside {
			action = record.BindingChangedOutside
		}
		u.Tx.RecordBinding(b, ref.ActorSelf, action, d.Fault.Reason, d.Fault.Message)
	}
	b.Renewal.SeenNotDue, b.Renewal.Fault = d.SeenNotDue, d.Fault.Replacing(b.Renewal.Fault, u.Tx.Now)
}

// matchVersions lands the producer's renewals whose version the listing shows.
func (u *SecretUnit) matchVersions(b *record.Binding, l listing.Listing) {
	bumped := lists.Keep(u.Tx.LiveOf(b.ID), func(r *record.Rotation) bool { return r.Bump != nil })
	for _, r := range lists.Keep(bumped, func(r *record.Rotation) bool { return r.Bump.Apply != nil }) {
		latest := bumped[len(bumped)-1]
		switch finding, versions := renewal.Match(r, latest, l); finding {
		case renewal.ListedTooEarly:
			listBy(&u.Secret, u.Tx.Now, record.Begun)
		case renewal.NotYetFound:
			listBy(&u.Secret, u.Tx.Now.Add(listing.Retry), record.Begun)
		case renewal.Found:
			u.renewed(b, r, versions)
		case renewal.Overtaken:
			r.HalfApplied, latest.Bump.NeedsExactTime = true, true
			u.Tx.supersede(r, latest)
		case renewal.NeverFound:
			r.HalfApplied = true
			u.Tx.move(r, renewal.NoVersion(r))
		}
	}
	if b.Renewal.Written != "" && b.Renewal.Written == u.Status.Newest {
		b.Renewal.ForeignVersionAt = time.Time{}
	}
}

// renewed lands a renewal. If it may have written either of two versions, neither counts as the
// producer's own. What a person asked of the whole secret passes on to the consumers.
func (u *SecretUnit) renewed(producer *record.Binding, r *record.Rotation, candidates []remote.Version) {
	u.Tx.setVersion(r, candidates[len(candidates)-1].ID)
	producer.Renewal.Fault = nil
	// A run may have come after the renewal's, so the runs since then are read again.
	producer.Renewal.Recreated, producer.Renewal.RunsSince = nil, r.Bump.Apply.Ended
	if len(candidates) == 1 {
		producer.Renewal.Written = r.SecretVersion
	}
	u.Tx.applied(r, r.Bump.Apply.Ended, r.Bump.Apply.Ours)
	if !renewal.Unfinished(&u.Tx.Rows, producer) {
		for _, b := range u.Tx.Bindings {
			b.UnfinishedRenewalAt = time.Time{}
		}
	}
	for _, consumer := range lists.Keep(u.Tx.Configured(), func(b *record.Binding) bool { return b != producer }) {
		if follower := u.Tx.UnbumpedOf(consumer.ID); follower != nil && r.Request.Reaches(consumer.Workspace) {
			follower.Request.Targeted = follower.Request.Targeted || r.Request.Targeted
		}
		for _, o := range slices.Concat(r.OtherOverrides, []record.Override{r.Override}) {
			if o.Reaches(consumer.Workspace) {
				u.Tx.override(consumer, o)
			}
		}
	}
}

// awaitVersion takes the run that proves a renewal. The renewal lands once the vault lists its version.
func (u *WorkspaceUnit) awaitVersion(r *record.Rotation, o proof.Outcome) {
	r.Bump.Apply = &record.RenewalApply{
		Began: o.Run.BeganAt().Truncate(time.Second), Ended: cmp.Or(o.Run.AppliedAt, u.Now), ProvenAt: u.Now,
		Generation: r.Bump.Generation, Ours: o.Ours,
	}
	u.Tx.move(r, renewal.AwaitingVersion(record.SecretStatus{}))
	u.Tx.ListSoon(r.Settings.Secret, record.Begun, u.Now)
}
