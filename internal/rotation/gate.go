package rotation

import (
	"fmt"
	"slices"
	"time"

	"github.com/wobump/wobump/internal/phrase"
	"github.com/wobump/wobump/internal/schedule"
)

// A Showing is a state, a reason and a message for rotations to take.
type Showing struct {
	State   State  `json:"state"`
	Reason  Reason `json:"reason"`
	Message string `json:"message"`
}

// waiting is for a rotation that will go on by itself.
func waiting(r *Rotation, reason Reason, message string) *Showing {
	if r.Bump != nil {
		return &Showing{Running, reason, message}
	}
	return &Showing{Pending, reason, message}
}

// deferred is for a rotation that no run is on its way for, and that may wait for days.
func deferred(r *Rotation, reason Reason, message string) *Showing {
	switch {
	case r.Bump != nil && r.Bump.Written:
		message += fmt.Sprintf(" Its bump to %d is already written, so anybody's run in the workspace carries it.", r.Bump.To)
	case r.Bump != nil:
		message += fmt.Sprintf(" Its bump to %d may have been written, and anybody's run in the workspace would then carry it.", r.Bump.To)
	}
	return &Showing{Pending, reason, message}
}

func (l *Ledger) show(r *Rotation, s *Showing) { l.move(r, s.State, s.Reason, s.Message) }

// Settle ends every transaction on a workspace. It gives each open rotation the reason that now
// fits, takes or frees the slot, and says when to come back. It depends only on what is stored,
// so a needless call is harmless and no wake-up can be lost.
func (u *WorkspaceUnit) Settle() {
	var decide alarm
	ready := u.gate(&decide)
	slot := SlotNone
	switch {
	case u.Run != nil:
		slot = u.settleRun(ready, &decide)
	case len(ready) > 0:
		slot = u.admit(ready, &decide)
	}
	if slot != u.Slot {
		u.Slot, u.SlotSince = slot, u.Now
	}
	call := u.lookAt()
	if u.Run != nil {
		call.set(u.Run.PollAt)
	}
	switch {
	case call.on && !decide.due(call.at):
		u.NextAt, u.Priority = schedule.Later(call.at, u.Now), u.priority()
	case decide.on:
		u.NextAt, u.Priority = decide.at, Deciding
	default:
		u.NextAt, u.Priority = time.Time{}, Deciding
	}
}

// gate returns the open rotations outside our run that could start now, and has the rest say why not.
func (u *WorkspaceUnit) gate(next *alarm) (ready []*Rotation) {
	members := u.members()
	for _, r := range u.here(func(r *Rotation) bool { return r.State.Open() && !slices.Contains(members, r) }) {
		b := u.bindingOf(r)
		switch {
		case b == nil && r.Bump == nil:
			u.cancelRemoved(r, ActorSelf)
		case r.awaitsVersion() && (b != nil || u.justRemoved(u.Bindings[r.BindingID])):
			u.show(r, u.versionAwaited(r))
		case r.awaitsVersion():
			u.move(r, Failed, BindingRemoved, "The run was applied, but its binding was removed before the vault listed the new version.")
		case b == nil:
			u.move(r, Failed, BindingRemoved, "Its binding was removed after the bump. The next run in the workspace carries the bump.")
		case r.needsPerson():
		case u.awaitsVault(r):
			next.set(r.Asked.At.Add(listingPatience))
		default:
			if obstacle := u.obstacle(r, b, next); obstacle != nil {
				u.show(r, obstacle)
				u.noteStuck(r, next)
			} else if r.awaitsRetry(u.Now) {
				next.set(r.Bump.RetryAt)
				u.showRetry(r)
			} else {
				ready = append(ready, r)
			}
		}
	}
	return ready
}

// obstacle says what keeps one rotation from starting, and sets the alarm if time will mend it.
func (u *WorkspaceUnit) obstacle(r *Rotation, b *Binding, next *alarm) *Showing {
	vault := u.Standings[r.Settings.Secret]
	// For a manual rotation, only a fresh and definite answer from the vault counts.
	heedVault := !r.Asked.Urgent || r.Asked.Listed && vault.Failures == 0
	switch renewal, freeze := u.awaitedRenewal(r, b), u.freezeOf(r); {
	case b.Clash != nil:
		return &Showing{Blocked, b.Clash.Reason, b.Clash.Message}
	case b.Fault != nil && b.CheckedAt.IsZero() && b.Outage == nil && r.State != Blocked:
		// It may have been mended, which the check that is due will show.
		return waiting(r, Checking, checkingMessage)
	case b.Fault != nil:
		return &Showing{Blocked, b.Fault.Reason, b.Fault.Message}
	case heedVault && vault.Fault != nil:
		return &Showing{Blocked, vault.Fault.Reason, vault.Fault.Message}
	case r.followsChange() && r.Settings.Produces():
		return &Showing{Blocked, ChangedOutside, "The binding has become its secret's producer, which a new version never triggers. Retry to renew the secret, or cancel."}
	case renewal != nil:
		return deferred(r, AwaitingProducer, awaitingProducerMessage(renewal))
	case b.AwaitsProducerUntil.After(u.Now) && !r.Asked.Urgent:
		next.set(b.AwaitsProducerUntil)
		return deferred(r, AwaitingProducer, "The secret's producer was removed with a renewal half done, so the vault may hold a password that the server lacks. "+
			"Unless a binding replaces it, this rotation starts at "+phrase.Time(b.AwaitsProducerUntil)+". If the vault's password is known to work, rotate by hand.")
	case freeze != nil:
		if freeze.alarm(next); r.Bump != nil {
			r.Bump.Shelved = true
		}
		return freeze.hold(r)
	case heedVault && vault.Outage != nil && r.Bump == nil:
		return waiting(r, VaultUnavailable, vault.Outage.Message)
	case heedVault && vault.NotBefore.After(u.Now) && !r.Settings.Produces():
		next.set(vault.NotBefore)
		return waiting(r, NotYetValid, "The newest version of the secret is not valid before "+phrase.Time(vault.NotBefore)+". The rotation starts then.")
	case r.Bump == nil && r.Asked.At.IsZero() && len(b.startsInADay(u.Now)) >= r.Settings.MaxRotationsPerDay:
		return &Showing{Blocked, LoopSuspected, fmt.Sprintf(
			"The binding has rotated %d times in 24 hours, so a run may be writing the secret that starts the next. Look for the loop, or raise max_rotations_per_day; then retry.", r.Settings.MaxRotationsPerDay)}
	case r.keepsSchedule(u.Now):
		return u.offSchedule(r, next)
	}
	return nil
}

// withheld says why no run of ours may deliver a bump for now, or returns "".
func (u *WorkspaceUnit) withheld(r *Rotation) string {
	b := u.bindingOf(r)
	switch {
	case u.frozen(r):
		return "a freeze holds"
	case b == nil:
		return ""
	case (r.keepsSchedule(u.Now) || r.scheduled() && r.stopped()) && u.offSchedule(r, &alarm{}) != nil:
		return "would renew " + string(r.Settings.Secret) + " outside its windows, or lock a consumer out"
	}
	// A run that carries the renewal too makes it whole. One that was made for the consumer goes on
	// unless the renewal is known to be torn; an earlier bump waits in case somebody's run has torn it.
	renewal := u.awaitedRenewal(r, b)
	if renewal != nil && !slices.Contains(u.undelivered(), renewal) && (renewal.Torn || !slices.Contains(u.members(), r)) {
		return "would send " + string(r.Settings.Secret) + " before its renewal has landed"
	}
	return ""
}

// noteStuck marks a rotation that has waited long for another binding of its secret.
func (u *WorkspaceUnit) noteStuck(r *Rotation, next *alarm) {
	if r.Reason != AwaitingProducer && r.Reason != AwaitingConsumer {
		return
	}
	at := r.MovedAt.Add(u.Limits.StuckAfter)
	if r.Stuck = !at.After(u.Now); !r.Stuck {
		next.set(at)
	}
}

func (u *WorkspaceUnit) awaitsVault(r *Rotation) bool {
	return r.State.Open() && r.Asked.awaitsListing() && r.Asked.At.Add(listingPatience).After(u.Now)
}

func (u *WorkspaceUnit) showRetry(r *Rotation) {
	if r.Reason != Retrying {
		u.move(r, Running, Retrying, "Another run follows at "+phrase.Time(r.Bump.RetryAt)+", with a new target.")
	}
}

// admit decides whether the ready rotations of a workspace without a run may start one.
func (u *WorkspaceUnit) admit(ready []*Rotation, next *alarm) Slot {
	all := func(reason Reason, message string) {
		for _, r := range ready {
			u.show(r, waiting(r, reason, message))
		}
	}
	urgent := slices.ContainsFunc(ready, func(r *Rotation) bool { return r.Asked.Urgent })
	wanted, ahead := SlotWanted, u.SlotsAhead
	if !slices.ContainsFunc(ready, func(r *Rotation) bool { return !r.keepsSchedule(u.Now) }) {
		wanted, ahead = SlotYielding, u.SlotsAhead+u.YieldingAhead
	}
	switch quiet := quietAt(ready, u.awaitAnnounced(ready)); {
	case len(u.here(u.awaitsVault)) > 0 && !u.starting():
		// Rotations that were asked for together leave together.
		return SlotNone
	case quiet.After(u.Now) && !u.starting():
		next.set(quiet)
		all(Debounce, "Waiting for further changes in the workspace, so that they share one run.")
		return SlotNone
	case u.backingOff():
		next.set(u.Outage.Until)
		all(TerraformUnavailable, u.Outage.Message)
		return SlotNone
	case !urgent && u.Slot != SlotTaken && ahead >= u.Limits.MaxRuns:
		all(RunLimit, fmt.Sprintf("wobump has max_runs (%d) runs under way. This one starts when one of them ends.", u.Limits.MaxRuns))
		return wanted
	}
	for _, r := range ready {
		if r.State == Blocked || r.State == Pending && u.Outage == nil {
			u.show(r, waiting(r, Checking, checkingMessage))
		}
	}
	return SlotTaken
}

// slotPatience is how long a run that cannot be followed keeps other workspaces waiting.
const slotPatience = 2 * time.Minute

// settleRun has the members of our run show what it is doing, and the ready rotations wait for it.
func (u *WorkspaceUnit) settleRun(ready []*Rotation, next *alarm) Slot {
	run := u.Run
	if run.Showing.State == Held && run.Unwanted == "" && slices.ContainsFunc(ready, u.replacesHold) {
		run.Unwanted, run.PollAt = RunReplaced, u.Now
	}
	if run.Ending == "" && run.Phase.Discardable() && run.Outage == nil && slices.ContainsFunc(u.members(), u.frozen) {
		run.PollAt = earliest(run.PollAt, u.Now)
	}
	shown := run.Showing
	switch {
	case run.Blocked != "":
		shown = Showing{Blocked, run.Blocked, run.Outage.Message}
	case run.Outage != nil && shown.State != Held:
		shown = Showing{Running, TerraformUnavailable, run.Outage.Message}
	}
	stuck := shown.Reason.WaitsForOthers() || shown.State == Held
	if at := run.PhaseSince.Add(u.Limits.StuckAfter); stuck && at.After(u.Now) {
		stuck = false
		next.set(at)
	}
	for _, r := range u.members() {
		if freeze := u.freezeOf(r); freeze != nil && run.stoppable() {
			freeze.alarm(next)
			u.show(r, freeze.hold(r))
			continue
		}
		u.show(r, &shown)
		r.Stuck = stuck && shown.State != Held
	}
	for _, r := range ready {
		u.show(r, waiting(r, EarlierRun, "An earlier run of wobump's in this workspace has not ended. This rotation follows it."))
		// A manual rotation does not wait for a held run: it replaces that once it has been checked.
		r.Stuck = stuck && run.Unwanted == "" && (shown.State != Held || !r.Asked.Urgent || r.Bump != nil)
	}
	if run.Outage != nil && u.Now.Sub(run.Outage.Since) >= slotPatience {
		return SlotNone
	}
	// A run that is being discarded keeps what it had, so that its successor need not queue again.
	if shown.Reason == Discarding {
		return u.Slot
	}
	if shown.State != Running || run.Showing.Reason.WaitsForOthers() {
		return SlotNone
	}
	return SlotTaken
}

// replacesHold reports whether a ready rotation is manual and has passed a check since it was asked for.
func (u *WorkspaceUnit) replacesHold(r *Rotation) bool {
	return r.Asked.Urgent && r.Bump == nil && !u.bindingOf(r).CheckedAt.IsZero()
}
