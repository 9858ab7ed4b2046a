package start_test

import (
	"cmp"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/wobump/wobump/internal/reason"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/record/recordtest"
	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/start"
)

// changed dates a rotation's first change and its latest.
func (s *scene) changed(r *record.Rotation, firstAgo, lastAgo time.Duration) {
	r.CreatedAt, r.JoinedAt = s.Now.Add(-firstAgo), s.Now.Add(-lastAgo)
}

func (s *scene) fresh() { s.changed(s.rotation, 0, 0) }

func (s *scene) terraformDown() {
	s.Outage = &record.Outage{Message: "It is down.", At: s.Now, Until: s.Now.Add(time.Minute)}
}

// hinted gives a secret an event that has not been looked up.
func (s *scene) hinted(secret ref.Secret) { s.Secrets[secret] = record.SecretStatus{Hinted: true} }

func (s *scene) full() { s.Others = record.Places{working: s.Limits.MaxRuns} }

// crowded has two runs wait for the organization's run slots.
func (s *scene) crowded() { s.Others = record.Places{working: 3, queued: 2} }

func (s *scene) hasSlot() { s.Slot = record.SlotTaken }

// othersAwaitVault adds a rotation that a person has just asked for, and that is not ready yet.
func (s *scene) othersAwaitVault() { s.other().Request.At = s.Now }

func TestAdmit(t *testing.T) {
	admit := func(_ *scene, ws *record.WorkspaceRows) (answer, message string) {
		a := start.Admit(ws, start.Starters(ws))
		return strings.TrimSpace(fmt.Sprint(cmp.Or(a.Slot, "none"), " ", a.Reason, lasting(a.Until))), a.Message
	}
	const second, down = time.Second, "none terraform_unavailable for 1m0s"
	recordtest.Decides(t, newScene, admit, []decision{
		{"a quiet workspace starts", asItIs, "taken", ""},

		{"rotations that were asked for together share a run", (*scene).othersAwaitVault, "none", ""},
		{"that comes before the debounce", func(s *scene) { s.othersAwaitVault(); s.fresh() }, "none", ""},
		{"a start that has begun does not wait for them", func(s *scene) { s.othersAwaitVault(); s.hasSlot() }, "taken", ""},

		{"a change waits for the debounce", (*scene).fresh, "none debounce for 2s", "share one run"},
		{"and no longer", func(s *scene) { s.changed(s.rotation, 2*second, 2*second) }, "taken", ""},
		{"it counts from the latest change of any", func(s *scene) { s.changed(s.rotation, 5*second, second); s.changed(s.other(), 4*second, 4*second) }, "none debounce for 1s", ""},
		{"the longest debounce counts", func(s *scene) { s.fresh(); s.changed(s.other(), 0, 0); s.rotation.Settings.Debounce = 10 * second }, "none debounce for 10s", ""},
		{"it ends ten times that after the first change", func(s *scene) { s.changed(s.rotation, 19*second, 0); s.changed(s.other(), 0, 0) }, "none debounce for 1s", ""},
		{"an event that is not looked up yet counts as a change", func(s *scene) { s.changed(s.rotation, 5*second, 5*second); s.hinted("kv-prod/api") }, "none debounce for 2s", ""},
		{"a person's request skips it for all", func(s *scene) { s.fresh(); s.changed(s.other(), 0, 0); s.retried() }, "taken", ""},
		{"so does a rotation that has a target", func(s *scene) { s.fresh(); s.bumped() }, "taken", ""},
		{"and a start that has begun", func(s *scene) { s.fresh(); s.hasSlot() }, "taken", ""},
		{"the debounce comes before an outage and the limit", func(s *scene) { s.fresh(); s.terraformDown(); s.full() }, "none debounce for 2s", ""},

		{"an outage gives the slot up", func(s *scene) { s.terraformDown(); s.hasSlot() }, down, "It is down."},
		{"it comes before the limit", func(s *scene) { s.terraformDown(); s.full() }, down, ""},

		{"the last slot is taken", func(s *scene) { s.Others = record.Places{working: 9} }, "taken", ""},
		{"at max_runs the rest wait unbumped", (*scene).full, "wanted run_limit", "at most 10 runs"},
		{"a person's retry too", func(s *scene) { s.full(); s.retried() }, "wanted run_limit", ""},
		{"a manual rotation skips the limit for all", func(s *scene) { s.full(); s.manual(); s.other() }, "taken", ""},
		{"a slot that is taken is kept", func(s *scene) { s.full(); s.hasSlot() }, "taken", ""},
		{"a slow workspace waits only while it counts as slow", func(s *scene) { s.SlowUntil, s.Others = s.Now.Add(time.Minute), record.Places{slow: 10} }, "slow_wanted run_limit for 1m0s", ""},
		{"a scheduled renewal waits behind all others", func(s *scene) { s.renewal(); s.Others = record.Places{wanting: 1} }, "yielding run_limit", ""},
		{"it takes a slot that nobody wants", func(s *scene) { s.renewal(); s.Others = record.Places{working: 9} }, "taken", ""},
		{"a change beside it goes before the renewals", func(s *scene) { s.renewal(); s.other(); s.Others = record.Places{yielding: 1} }, "taken", ""},
		{"a newcomer passes nobody", func(s *scene) { s.Others = record.Places{wanting: 1} }, "wanted run_limit", ""},
		{"one that has waited takes its turn", func(s *scene) { s.Slot, s.Others = record.SlotWanted, record.Places{wanting: 1} }, "taken", ""},

		{"a crowded pool has the rest wait unbumped", (*scene).crowded, "wanted run_limit", "the organization's run slots"},
		{"an agent pool is named", func(s *scene) { s.Sighting.Pool, s.Others = agents, record.Places{onAgents(queued): 2} }, "wanted run_limit", "pool (apool-1)"},
		{"those who wait for it delay no other pool", func(s *scene) { s.Others = record.Places{onAgents(queued): 2, onAgents(wanting): 1} }, "taken", ""},
		{"a manual rotation skips that too", func(s *scene) { s.crowded(); s.manual() }, "taken", ""},
		{"a slot from before it was crowded is given back", func(s *scene) { s.crowded(); s.hasSlot() }, "wanted run_limit", ""},
		{"but not after the bump", func(s *scene) { s.crowded(); s.hasSlot(); s.bumped() }, "taken", ""},
	})
}

func TestAdmissionDelay(t *testing.T) {
	delay := func(s *scene, ws *record.WorkspaceRows) (string, string) {
		return shown(start.Admit(ws, []*record.Rotation{s.rotation}).Delay(ws, s.rotation))
	}
	triedAgain := func(s *scene) { s.Outage, s.rotation.Reason = &record.Outage{}, reason.TerraformUnavailable }
	recordtest.Decides(t, newScene, delay, []decision{
		{"a rotation shows why the workspace waits", (*scene).fresh, "pending debounce for 2s", "share one run"},
		{"with a target it does so as running", func(s *scene) { s.bumped(); s.full() }, "running run_limit", ""},
		{"one that may start is being checked", asItIs, "pending checking", "before it writes"},
		{"a new try in an outage keeps the reason", triedAgain, "pending terraform_unavailable", ""},
		{"a block that has passed is not kept", func(s *scene) { triedAgain(s); s.blocked(reason.VariableMissing) }, "pending checking", ""},
		{"a running one keeps its reason", (*scene).bumped, "running queued", ""},
		{"so does one that waits for another's listing", (*scene).othersAwaitVault, "pending debounce", ""},
	})
}

func TestUnlisted(t *testing.T) {
	recordtest.Answers(t, newScene, func(_ *scene, ws *record.WorkspaceRows) string { return fmt.Sprint(start.Unlisted(ws, ws.Rotations)) }, []row[string]{
		{"no event waits", asItIs, "[]"},
		{"one waits in a vault that has just answered", func(s *scene) { s.hinted("kv-prod/api") }, "[kv-prod/api]"},
		{"another vault may never answer", func(s *scene) { s.hinted("kv-other/api") }, "[]"},
	})
}
