package start_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/wobump/wobump/internal/binding"
	"github.com/wobump/wobump/internal/plan"
	"github.com/wobump/wobump/internal/reason"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/record/recordtest"
	"github.com/wobump/wobump/internal/schedule"
	"github.com/wobump/wobump/internal/start"
)

func (s *scene) removed() { s.db.RemovedAt = s.Now }

func (s *scene) blocked(why reason.Code) { s.rotation.State, s.rotation.Reason = record.Blocked, why }

func (s *scene) broken() { s.db.Fault = reason.Faultf(reason.VariableMissing, "Create it.") }

func (s *scene) checkDue() { s.db.CheckedAt = time.Time{} }

func (s *scene) disabled() {
	s.EditSecret(s.db, func(vault *record.SecretStatus) { vault.Fault = &reason.Fault{Reason: reason.SecretDisabled} })
}

func (s *scene) vaultDown() {
	s.EditSecret(s.db, func(vault *record.SecretStatus) {
		vault.Outage, vault.Failures = reason.Faultf(reason.VaultUnavailable, "It is down."), 1
	})
}

func (s *scene) validIn(b *record.Binding, d time.Duration) {
	s.EditSecret(b, func(vault *record.SecretStatus) { vault.NotBefore = s.Now.Add(d) })
}

func (s *scene) freeze() { s.Freeze(time.Time{}) }

func (s *scene) started(times int, ago time.Duration) {
	s.db.Starts = slices.Repeat([]time.Time{s.Now.Add(-ago)}, times)
}

func (s *scene) retriesIn(d time.Duration) {
	s.bumped()
	s.rotation.Bump.RetryAt = s.Now.Add(d)
}

// renewed makes the rotation a renewal that was applied, and whose version the vault has yet to list.
func (s *scene) renewed() {
	s.renewal()
	s.bumped()
	s.rotation.Bump.Apply = &record.RenewalApply{ProvenAt: s.Now}
}

// windowInAnHour makes the rotation a scheduled renewal outside its window.
func (s *scene) windowInAnHour() {
	s.renewal()
	window, err := schedule.ParseWindow("13:00-14:00 UTC")
	if err != nil {
		panic(err)
	}
	s.db.Settings.Renew.Windows = []schedule.Window{window}
}

func secretsOf(rotations []*record.Rotation) string {
	var secrets []string
	for _, r := range rotations {
		secrets = append(secrets, strings.TrimPrefix(string(r.Settings.Secret), "kv-prod/"))
	}
	return strings.Join(secrets, " ")
}

func wait(s *scene, ws *record.WorkspaceRows) (answer, message string) {
	return shown(start.Wait(ws, s.rotation))
}

func TestCandidates(t *testing.T) {
	recordtest.Answers(t, newScene, func(_ *scene, ws *record.WorkspaceRows) string { return secretsOf(start.Candidates(ws)) }, []row[string]{
		{"every open rotation is one", func(s *scene) { s.other().State = record.Blocked }, "db api"},
		{"a failed one waits for a person", func(s *scene) { s.other().State = record.Failed }, "db"},
		{"a member of our run has started", func(s *scene) { s.bumped(); s.StartRun(s.rotation); s.other() }, "api"},
		{"one has moved to another workspace", func(s *scene) { s.other().Workspace.Key = "ws-other" }, "db"},
	})
}

func TestWait(t *testing.T) {
	const missing = "blocked variable_missing"
	clash := func(s *scene) { s.db.Clash = &reason.Fault{Reason: reason.SecondProducer} }
	recordtest.Decides(t, newScene, wait, []decision{
		{"nothing is in the way", asItIs, "start", ""},

		{"without a binding or a target it is canceled", (*scene).removed, "canceled binding_removed", ""},
		{"with a target it has failed", func(s *scene) { s.bumped(); s.removed() }, "failed binding_removed", "The counter stays raised"},
		{"an applied renewal awaits its version", (*scene).renewed, "running awaiting_version", ""},
		{"also without its binding", func(s *scene) { s.renewed(); s.removed() }, "running awaiting_version", ""},
		{"but only for an hour", func(s *scene) { s.renewed(); s.removed(); s.Now = s.Now.Add(time.Hour) }, "failed binding_removed", "was applied"},

		{"a harmful bump waits for a person", func(s *scene) { s.blocked(reason.WritesOwnSecret) }, "blocked writes_own_secret", ""},
		{"any other block ends with its cause", func(s *scene) { s.blocked(reason.VariableMissing) }, "start", ""},

		{"a person's request waits three seconds for a listing", func(s *scene) { s.unanswered(time.Second) }, "pending debounce for 2s", ""},
		{"and no longer", func(s *scene) { s.unanswered(3 * time.Second) }, "start", ""},
		{"nor after the answer", (*scene).manual, "start", ""},

		{"a failed check blocks", (*scene).broken, missing, "Create it."},
		{"a check that is due may show it mended", func(s *scene) { s.broken(); s.checkDue() }, "pending checking", ""},
		{"a blocked rotation stays so until then", func(s *scene) { s.broken(); s.checkDue(); s.blocked(reason.VariableMissing) }, missing, ""},
		{"so does the fault if that check gets no answer", func(s *scene) { s.broken(); s.checkDue(); s.db.Outage = &reason.Fault{} }, missing, ""},
		{"no check mends a second producer", func(s *scene) { s.broken(); s.checkDue(); clash(s) }, "blocked second_producer", ""},
		{"a check that is due delays no healthy binding", (*scene).checkDue, "start", ""},
		{"a disabled secret blocks", (*scene).disabled, "blocked secret_disabled", ""},
		{"a manual rotation too", func(s *scene) { s.disabled(); s.manual() }, "blocked secret_disabled", ""},
		{"unless the vault has not answered", func(s *scene) { s.disabled(); s.unanswered(time.Minute) }, "start", ""},
		{"or the listing has failed", func(s *scene) { s.disabled(); s.manual(); s.vaultDown() }, "start", ""},
		{"the workspace's fault comes before the secret's", func(s *scene) { s.disabled(); s.broken() }, missing, ""},
		{"a neighbour's fault blocks only its own rotations", func(s *scene) { s.neighbour().Fault = &reason.Fault{} }, "start", ""},

		{"a consumer awaits its producer", func(s *scene) { s.RenewElsewhere(s.db) }, "pending awaiting_producer", ""},
		{"and its counter waits unbumped with it", func(s *scene) { s.RenewElsewhere(s.neighbour()) }, "pending awaiting_producer for 30s", "also sends kv-prod/smtp"},
		{"another counter does not", func(s *scene) { s.RenewElsewhere(s.Bind("smtp", "smtp_version")) }, "start", ""},

		{"an outage of the vault delays the bump", (*scene).vaultDown, "pending vault_unavailable", "It is down."},
		{"a person's retry too", func(s *scene) { s.vaultDown(); s.retried() }, "pending vault_unavailable", ""},
		{"not a manual rotation", func(s *scene) { s.vaultDown(); s.manual() }, "start", ""},
		{"nor one that has a target", func(s *scene) { s.vaultDown(); s.bumped() }, "start", ""},

		{"the twentieth rotation of a day starts", func(s *scene) { s.started(19, time.Hour) }, "start", ""},
		{"the next is taken for a loop", func(s *scene) { s.started(20, 24*time.Hour-1) }, "blocked loop_suspected", "20 times"},
		{"only the last 24 hours count", func(s *scene) { s.started(20, 24*time.Hour) }, "start", ""},
		{"a person's request passes", func(s *scene) { s.started(20, time.Hour); s.retried() }, "start", ""},
		{"so does a rotation that has a target", func(s *scene) { s.started(20, time.Hour); s.bumped() }, "start", ""},

		{"a retry waits for its time", func(s *scene) { s.retriesIn(time.Second) }, "running retrying for 1s", "by itself at 2030-01-07T12:00:01Z"},
		{"it keeps the errored run's message", func(s *scene) {
			s.retriesIn(time.Second)
			s.rotation.Reason, s.rotation.Message = reason.Retrying, "The run errored."
		}, "running retrying for 1s", "The run errored."},
		{"then it starts", func(s *scene) { s.retriesIn(0) }, "start", ""},
	})
}

// Each row has two rules fit, and names the one that comes first.
func TestWaitGoesByTheFirstRuleThatFits(t *testing.T) {
	unasked := func(s *scene) { s.renewal(); s.rotation.Trigger = record.ByEvent }
	recordtest.Decides(t, newScene, wait, []decision{
		{"a removed binding, before a person", func(s *scene) { s.removed(); s.blocked(reason.LoopSuspected) }, "canceled binding_removed", ""},
		{"a renewal's version, before a person", func(s *scene) { s.renewed(); s.blocked(reason.LoopSuspected) }, "running awaiting_version", ""},
		{"a person, before a listing", func(s *scene) { s.blocked(reason.LoopSuspected); s.unanswered(0) }, "blocked loop_suspected", ""},
		{"a listing, before a check", func(s *scene) { s.unanswered(0); s.broken() }, "pending debounce for 3s", ""},
		{"a check, before a new producer's old change", func(s *scene) { s.broken(); unasked(s) }, "blocked variable_missing", ""},
		{"that change, before a producer", func(s *scene) { unasked(s); s.RenewElsewhere(s.neighbour()) }, "blocked changed_outside", ""},
		{"a producer, before a freeze", func(s *scene) { s.RenewElsewhere(s.db); s.freeze() }, "pending awaiting_producer", ""},
		{"a freeze, before an outage", func(s *scene) { s.freeze(); s.vaultDown() }, "pending frozen", ""},
		{"an outage, before validity", func(s *scene) { s.vaultDown(); s.validIn(s.db, time.Minute) }, "pending vault_unavailable", ""},
		{"validity, before a loop", func(s *scene) { s.validIn(s.db, time.Minute); s.started(20, 0) }, "pending not_yet_valid for 1m0s", ""},
		{"a loop, before a window", func(s *scene) { s.started(20, 0); s.windowInAnHour() }, "blocked loop_suspected", ""},
		{"a window, before a retry", func(s *scene) {
			s.windowInAnHour()
			s.retriesIn(time.Second)
			s.rotation.Bump.StoppedByFreeze = true
		}, "pending outside_window for 1h0m0s", ""},
	})
}

func TestStarters(t *testing.T) {
	replans := func(s *scene) { s.bumped(); s.rotation.Bump.Replan = []string{"postgresql_role.db"} }
	errored := func(s *scene, times ...int) {
		s.bumped()
		for i, r := range []*record.Rotation{s.rotation, s.Bump(s.Bind("api", "api_version"), 4)} {
			r.PlanErrored, r.Errors, r.Settings.Targeted, r.Settings.Resources = true, times[i], binding.TargetedOnDrift, []plan.Pattern{"a.b"}
		}
	}
	recordtest.Answers(t, newScene, func(_ *scene, ws *record.WorkspaceRows) string { return secretsOf(start.Starters(ws)) }, []row[string]{
		{"one run carries all that are ready", func(s *scene) { s.other() }, "db api"},
		{"a blocked one stays behind", func(s *scene) { s.other(); s.broken() }, "api"},
		{"one that waits for its retry comes along", func(s *scene) { s.other(); s.retriesIn(time.Minute) }, "db api"},
		{"not if more is in its way", func(s *scene) { s.other(); s.retriesIn(time.Minute); s.broken() }, "api"},
		{"nor a person's retry that waits for a listing", func(s *scene) { s.other(); s.bumped(); s.unanswered(0); s.rotation.Reason = reason.Retrying }, "api"},
		{"a targeted run after drift goes alone", func(s *scene) { s.other(); replans(s) }, "db"},
		{"but holds nobody up while it cannot start", func(s *scene) { s.other(); replans(s); s.broken() }, "api"},
		{"targeted runs after an errored plan go together", func(s *scene) { errored(s, 1, 1) }, "db api"},
		{"after a second error, the one with the fewest goes alone", func(s *scene) { errored(s, 3, 2) }, "api"},
	})
}

func TestFreezeDelay(t *testing.T) {
	delay := func(s *scene, ws *record.WorkspaceRows) (answer, message string) {
		d := start.FreezeDelay(ws.Rows, s.rotation)
		if answer, message = shown(d); d != nil {
			answer += " by " + d.FreezeID
		}
		return answer, message
	}
	const frozen = "pending frozen by id-002"
	recordtest.Decides(t, newScene, delay, []decision{
		{"there is no freeze", asItIs, "start", ""},
		{"another workspace is frozen", func(s *scene) { s.Freeze(time.Time{}).Workspace = "app-*" }, "start", ""},
		{"a freeze says whose it is, and why", (*scene).freeze, frozen, `until somebody ends the freeze (lead: "year end")`},
		{"its reason is as typed", func(s *scene) { s.Freeze(time.Time{}).Reason = `the "big" C:\move` }, frozen, `(lead: "the "big" C:\move")`},
		{"it gives both ways to go ahead", (*scene).freeze, frozen, `(wobump unfreeze id-002), or ask an admin to override it: wobump rotate kv-prod/db --workspace db-prod --reason`},
		{"only an admin can end an admin's", func(s *scene) { s.Freeze(time.Time{}).ByAdmin = true }, frozen, "ask an admin to end the freeze"},
		{"the one that ends last is named", func(s *scene) { s.Freeze(s.Now.Add(time.Minute)); s.Freeze(s.Now.Add(time.Hour)) }, "pending frozen for 1h0m0s by id-003", "until 2030-01-07T13:00:00Z"},
		{"an override passes those in force", func(s *scene) { s.rotation.Override.UpTo = s.Freeze(time.Time{}).ID }, "start", ""},
		{"and no later one", func(s *scene) { s.rotation.Override.UpTo = s.Freeze(time.Time{}).ID; s.freeze() }, "pending frozen by id-003", ""},
		{"a change leaves the two sides apart", (*scene).freeze, frozen, "still has the old one"},
		{"a bump may be written already", func(s *scene) { s.freeze(); s.bumped() }, frozen, "already raised to 8"},
		{"a manual rotation waits like any other", func(s *scene) { s.freeze(); s.manual() }, frozen, "Nothing has been sent"},
		{"a renewal has changed nothing, by hand too", func(s *scene) { s.freeze(); s.renewal(); s.manual() }, frozen, "not being renewed"},
		{"unless it is half applied", func(s *scene) { s.freeze(); s.renewal(); s.rotation.HalfApplied = true }, frozen, "only a part"},
	})
}

func TestNotYetValid(t *testing.T) {
	const waits = "pending not_yet_valid for 1m0s"
	early := func(s *scene, b *record.Binding) *record.Binding { s.validIn(b, time.Minute); return b }
	recordtest.Decides(t, newScene, func(s *scene, ws *record.WorkspaceRows) (string, string) {
		return shown(start.NotYetValid(ws, s.rotation))
	}, []decision{
		{"a version has no activation time", asItIs, "start", ""},
		{"it has just come", func(s *scene) { s.validIn(s.db, 0) }, "start", ""},
		{"it lies ahead", func(s *scene) { early(s, s.db) }, waits, "of the secret is not valid before 2030-01-07T12:01:00Z"},
		{"a long wait is looked at again at each sweep", func(s *scene) { s.validIn(s.db, time.Hour) }, "pending not_yet_valid for 5m0s", "13:00:00Z"},
		{"a bump waits as running", func(s *scene) { early(s, s.db); s.bumped() }, "running not_yet_valid for 1m0s", ""},
		{"a manual rotation waits too", func(s *scene) { early(s, s.db); s.manual() }, waits, ""},
		{"unless the vault is unreachable", func(s *scene) { early(s, s.db); s.manual(); s.vaultDown() }, "start", ""},
		{"a producer replaces its version", func(s *scene) { early(s, s.db); s.renewal() }, "start", ""},

		{"the counter would send a neighbour's version too", func(s *scene) { early(s, s.neighbour()) }, waits, "kv-prod/smtp, which the counter also sends"},
		{"so would a producer's", func(s *scene) { early(s, s.neighbour()); s.renewal() }, waits, ""},
		{"and a manual rotation's, whose own vault is down", func(s *scene) { early(s, s.neighbour()); s.manual(); s.vaultDown() }, waits, ""},
		{"or has not answered yet", func(s *scene) { early(s, s.neighbour()); s.manual(); s.rotation.Request.Listed = false }, waits, ""},
		{"a neighbour counts before it is looked up", func(s *scene) {
			b := early(s, s.neighbour())
			delete(s.Bindings, b.ID)
			s.Unresolved = append(s.Unresolved, b)
		}, waits, ""},
		{"a neighbour that produces sends none", func(s *scene) { s.Produce(early(s, s.neighbour()), schedule.Schedule{}) }, "start", ""},
		{"nor does a removed one", func(s *scene) { early(s, s.neighbour()).RemovedAt = s.Now }, "start", ""},
		{"nor one on another counter", func(s *scene) { early(s, s.Bind("smtp", "smtp_version")) }, "start", ""},
	})
}
