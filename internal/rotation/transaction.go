// Package rotation applies the decisions of the rule packages to the stored records. It does no I/O
// and reads no clock.
//
// Every change happens in a [Transaction], which also collects the audit entries and notices that go
// with it. A [SecretUnit] takes the outcome of listing a secret, and a [WorkspaceUnit] that of each
// call to HCP Terraform. Package declare uses a Transaction to store the bindings.
package rotation

import (
	"cmp"
	"time"

	"github.com/wobump/wobump/internal/binding"
	"github.com/wobump/wobump/internal/guard"
	"github.com/wobump/wobump/internal/lists"
	"github.com/wobump/wobump/internal/manual"
	"github.com/wobump/wobump/internal/phrase"
	"github.com/wobump/wobump/internal/reason"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/renewal"
	"github.com/wobump/wobump/internal/schedule"
)

// A Transaction is the rows that the store has loaded. The store saves whatever has changed in them,
// together with all that is collected here.
type Transaction struct {
	record.Rows
	// NewID returns an id that sorts after all earlier ones.
	NewID func() string
	// Defaults are those of the configuration that was stored last. They are loaded only where a binding may change.
	Defaults binding.Options

	Audit   []record.Entry
	Notices []record.Notice
	// Moves are the changes of state or reason, in order.
	Moves []Move
	// Relist has the secrets to list once this is committed.
	Relist map[ref.Secret]record.Turn
	// Wake has the keys of the workspaces to decide on again, besides those whose rows have changed.
	Wake map[string]bool
	// RoutineWakeAt, if set, says that the changes of bindings need not be decided on before then, and are routine work.
	RoutineWakeAt time.Time
}

// A Move is a rotation's step into a condition.
type Move struct {
	Rotation *record.Rotation
	record.Condition
}

// NewTransaction returns one without rows.
func NewTransaction(now time.Time, newID func() string) *Transaction {
	return &Transaction{
		Rows:  record.Rows{Now: now, Bindings: map[string]*record.Binding{}, Secrets: map[ref.Secret]record.SecretStatus{}},
		NewID: newID, Relist: map[ref.Secret]record.Turn{}, Wake: map[string]bool{},
	}
}

// ListSoon makes a listing of a secret due. Of several turns, the one with the best priority counts.
func (tx *Transaction) ListSoon(id ref.Secret, priority record.Priority, since time.Time) {
	if earlier, ok := tx.Relist[id]; !ok || priority < earlier.Priority {
		tx.Relist[id] = record.Turn{Priority: priority, Since: since}
	}
}

var bySelf = manual.Request{Actor: ref.ActorSelf}

func (tx *Transaction) move(r *record.Rotation, to record.Progress) {
	tx.Move(r, to, bySelf, record.RotationTransitioned)
}

// Move is the only way in which a rotation changes its state or reason, so that its history is whole.
func (tx *Transaction) Move(r *record.Rotation, to record.Progress, by manual.Request, action record.Action) {
	isNews := action != record.RotationTransitioned || r.State != to.State || r.Reason != to.Reason
	wasStopped, wasMoving := r.Stopped(), r.Moving()
	r.State, r.Reason, r.Message, r.Obstructed = to.State, to.Reason, to.Message, to.Obstructed
	if r.Stopped() && !wasStopped {
		r.StoppedAt = tx.Now
	}
	if r.Moving() && !wasMoving {
		r.SilentSince = tx.Now
	}
	if !isNews {
		return
	}
	r.MovedAt, r.FinishedAt, r.Stuck = tx.Now, time.Time{}, false
	if r.Reason != reason.Frozen {
		r.FreezeID = ""
	}
	if !r.State.Open() {
		r.FinishedAt = tx.Now
	}
	tx.Moves = append(tx.Moves, Move{r, record.Condition{State: r.State, Reason: r.Reason}})
	tx.Record(entryOf(r, by, action, r.Message))
}

// delay has a rotation show why it waits. It returns when to decide on it again, or zero.
func (tx *Transaction) delay(r *record.Rotation, d *record.Delay) time.Time {
	r.FreezeID = cmp.Or(d.FreezeID, r.FreezeID)
	tx.move(r, d.Progress)
	if r.Stuck = schedule.Reached(d.StuckAt, tx.Now); r.Stuck {
		return d.Until
	}
	return schedule.Sooner(d.Until, d.StuckAt)
}

// Open starts a rotation of a binding, or joins the one that has no target yet.
func (tx *Transaction) Open(b *record.Binding, c record.Cause) *record.Rotation {
	if b.Fault != nil {
		// The fault may have been mended since the last sweep.
		b.CheckedAt = time.Time{}
	}
	by := manual.Request{Actor: c.Actor}
	if r := tx.UnbumpedOf(b.ID); r != nil {
		r.JoinedAt = tx.Now
		tx.setVersion(r, c.Version)
		tx.Record(entryOf(r, by, record.RotationJoined, c.Message))
		return r
	}
	r := &record.Rotation{
		ID: tx.NewID(), BindingID: b.ID, Settings: b.Settings, Workspace: b.Workspace, Trigger: c.Trigger, Actor: c.Actor,
		CreatedAt: tx.Now, JoinedAt: tx.Now, ChangedAt: schedule.Sooner(c.At, tx.Now),
	}
	tx.setVersion(r, c.Version)
	if b.Canceled != nil && b.Canceled.Trigger != record.ByRenewal {
		r.ChangedAt = schedule.Sooner(r.ChangedAt, b.Canceled.Since)
	}
	tx.Rotations = append(tx.Rotations, r)
	first := record.Progress{State: record.Pending, Reason: reason.Debounce, Message: c.Message}
	if c.Trigger == record.ByHand {
		first.Reason = reason.Checking
	}
	tx.Move(r, first, by, record.RotationOpened)
	return r
}

// setVersion names a rotation's version. Only the newest version's creation is known.
func (tx *Transaction) setVersion(r *record.Rotation, version string) {
	r.SecretVersion, r.VersionCreatedAt = version, time.Time{}
	if vault := tx.Secrets[r.Settings.Secret]; version == vault.Newest {
		r.VersionCreatedAt = vault.Created
	}
}

// Drop cancels a rotation, and leaves its binding behind until a later one lands.
func (tx *Transaction) Drop(r *record.Rotation, end record.Progress, by manual.Request) {
	tx.Move(r, end, by, record.RotationCanceled)
	b := tx.Bindings[r.BindingID]
	if b == nil {
		return
	}
	earlier := cmp.Or(b.Canceled, &record.CanceledChange{Fault: reason.Fault{Since: r.ChangedAt}})
	b.Canceled = &record.CanceledChange{
		Fault:      reason.Fault{Reason: cmp.Or(end.Reason, reason.WasCanceled), Message: end.Message, Since: earlier.Since},
		RotationID: r.ID, Trigger: r.Trigger, HalfApplied: r.HalfApplied, NewVersionAt: r.NewVersionAt, StoppedAt: earlier.StoppedAt,
	}
	// Canceling a mere request refuses no version.
	if b.Canceled.Reason == reason.WasCanceled && !r.NewVersionAt.IsZero() {
		b.Canceled.StoppedAt = tx.Now
	}
}

// Withdraw cancels a binding's scheduled renewal that has not begun, if its cause has gone.
func (tx *Transaction) Withdraw(b *record.Binding) {
	r := tx.UnbumpedOf(b.ID)
	end := renewal.Withdrawn(&tx.Rows, b, r)
	if end == nil {
		return
	}
	tx.Move(r, *end, bySelf, record.RotationCanceled)
	if b.Renewal != nil {
		b.Renewal.OpenedFor = ""
	}
}

// supersede makes a later rotation answer for one that has not landed. If people were told of that
// one, they hear how the later one ends.
func (tx *Transaction) supersede(r, later *record.Rotation) {
	later.ChangedAt, later.HalfApplied = schedule.Sooner(later.ChangedAt, r.ChangedAt), later.HalfApplied || r.HalfApplied
	later.NewVersionAt = schedule.Later(later.NewVersionAt, r.NewVersionAt)
	if r.Notified != (record.Trouble{}) {
		later.Notified = cmp.Or(later.Notified, record.Trouble{Kind: record.NoticeSuperseded})
	}
	if r.Discarded && !guard.Lifts(later, r) {
		later.Discarded = true
		later.Discard = record.Discard{At: schedule.Later(later.Discard.At, r.Discard.At), Addresses: lists.Union(later.Discard.Addresses, r.Discard.Addresses)}
	}
	tx.move(r, record.Progress{State: record.Superseded, Message: "A later rotation of the binding replaced this one."})
}

func liftDiscard(r *record.Rotation) { r.Discarded, r.Discard = false, record.Discard{} }

// applied ends a rotation that has landed, in a run whose apply ended at a time.
func (tx *Transaction) applied(r *record.Rotation, at time.Time, ourRun bool) {
	sent := "Terraform sent the secret to " + phrase.List(r.Resources, 5)
	end := record.Progress{State: record.Applied, Message: sent + "."}
	if !ourRun {
		end.Reason, end.Message = reason.OtherRun, sent+", in a run that somebody else started."
	}
	tx.move(r, end)
	if b := tx.Bindings[r.BindingID]; b != nil {
		b.Landed, b.LastDelivery, b.FirstDay = true, r.DeliveryAt(at), &record.FirstDay{}
		if b.Canceled != nil && b.Canceled.RotationID < r.ID {
			b.Canceled = nil
		}
		// Whoever rotated by hand has vouched for the vault's password, so later changes need not wait either.
		if r.Request.Urgent && !r.Request.At.Before(b.UnfinishedRenewalAt) {
			b.UnfinishedRenewalAt = time.Time{}
		}
	}
}

// begin notes that a rotation is about to change something. A scheduled renewal counts as behind only
// from then, since the vault and the resources agreed while it waited.
func (tx *Transaction) begin(r *record.Rotation) {
	if r.NotBegun() {
		r.ChangedAt = tx.Now
	}
}
