// Package recordtest builds the records that the tables of the rule packages start from.
package recordtest

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/wobump/wobump/internal/binding"
	"github.com/wobump/wobump/internal/code"
	"github.com/wobump/wobump/internal/plan"
	"github.com/wobump/wobump/internal/reason"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/schedule"
)

// Now is the time of every transaction. It is a Monday.
var Now = time.Date(2030, time.January, 7, 12, 0, 0, 0, time.UTC)

// Home is the workspace that [NewWorkspace] returns.
var Home = ref.ResolvedWorkspace{Key: "ws-0123456789abcdef", Name: "db-prod"}

// Limits are those of every workspace.
var Limits = record.Limits{SweepInterval: 5 * time.Minute, CheckInterval: time.Hour, PollInterval: time.Second, StuckAfter: 15 * time.Minute, MaxRuns: 10, RateLimit: 28}

// A Workspace is one workspace's rows, with methods that add to them.
type Workspace struct {
	*record.WorkspaceRows
	ids int
}

// NewWorkspace returns a workspace that has just been looked at, and has no bindings.
func NewWorkspace() *Workspace {
	rows := &record.Rows{Now: Now, Bindings: map[string]*record.Binding{}, Secrets: map[ref.Secret]record.SecretStatus{}}
	return &Workspace{WorkspaceRows: &record.WorkspaceRows{
		Rows: rows, Key: Home.Key, Limits: Limits,
		Workspace: record.Workspace{URL: "https://tfe.test/db-prod", LookedAt: Now, Counters: map[string]record.CounterHistory{}},
	}}
}

// NewID returns an id that sorts after all earlier ones.
func (w *Workspace) NewID() string {
	w.ids++
	return fmt.Sprintf("id-%03d", w.ids)
}

// Bind adds a healthy binding of kv-prod/NAME to a variable, with the default settings. The secret's
// newest version is v1, and a day old.
func (w *Workspace) Bind(name, variable string) *record.Binding {
	s := binding.Settings{Secret: ref.Secret("kv-prod/" + name), Workspace: ref.Workspace(Home.Name), Counter: ref.Counter{Variable: variable}}.Under(binding.Options{})
	stored := Now.Add(-time.Hour)
	b := &record.Binding{
		ID: s.BindingID(), Settings: s, Source: binding.FromFile, Workspace: Home, StoredAt: stored,
		Seen: record.Seen{AdoptBefore: stored, Generation: 2}, CheckedAt: Now,
	}
	w.Bindings[b.ID] = b
	w.Secrets[s.Secret] = record.SecretStatus{ListedAt: Now, Newest: "v1", Created: Now.Add(-24 * time.Hour)}
	return b
}

// Produce makes a binding its secret's producer. Call it before [Workspace.Open].
func (w *Workspace) Produce(b *record.Binding, renew schedule.Schedule) {
	b.Settings.Renew, b.ProducerID, b.Renewal = &renew, b.ID, &record.Renewal{Since: b.StoredAt}
}

// RenewElsewhere makes a binding a consumer, and returns its producer's renewal, which is applying in another workspace.
func (w *Workspace) RenewElsewhere(consumer *record.Binding) *record.Rotation {
	s := consumer.Settings
	s.Workspace, s.Renew = "sql-prod", &schedule.Schedule{}
	consumer.ProducerID = s.BindingID()
	r := &record.Rotation{
		ID: w.NewID(), BindingID: consumer.ProducerID, Settings: s, Workspace: s.Workspace.Unresolved(),
		State: record.Running, Reason: reason.Applying, Trigger: record.ByRenewal, Bump: &record.Bump{From: 1, To: 2},
	}
	w.Renewals = append(w.Renewals, r)
	return r
}

// Open adds a rotation for an event of a minute ago. It has no target, and copies the binding's present settings.
func (w *Workspace) Open(b *record.Binding) *record.Rotation {
	at := Now.Add(-time.Minute)
	r := &record.Rotation{
		ID: w.NewID(), BindingID: b.ID, Settings: b.Settings, Workspace: b.Workspace, State: record.Pending, Reason: reason.Debounce,
		Trigger: record.ByEvent, SecretVersion: "v1", CreatedAt: at, JoinedAt: at, MovedAt: at, ChangedAt: at, NewVersionAt: at,
	}
	w.Rotations = append(w.Rotations, r)
	return r
}

// Bump is [Workspace.Open] for a rotation that has raised its counter by one, to a target.
func (w *Workspace) Bump(b *record.Binding, target int64) *record.Rotation {
	r := w.Open(b)
	r.State, r.Reason, r.Bump = record.Running, reason.Queued, &record.Bump{From: target - 1, To: target, At: Now, Written: true}
	w.Counters[b.Settings.Counter.String()] = record.CounterHistory{Highest: target, Floor: target, Base: target - 1, InFlight: []int64{target}}
	return r
}

// StartRun gives the workspace our run, run-1, for some rotations that have a target.
func (w *Workspace) StartRun(members ...*record.Rotation) *record.Run {
	w.Slot, w.Run = record.SlotTaken, &record.Run{
		ID: "run-1", Marker: record.Marker{Text: "marker", Creator: "user-wobump"}, MarkedAt: Now, PhaseSince: Now, PollAt: Now,
		Progress: record.Progress{State: record.Running, Reason: reason.Queued},
	}
	for _, r := range members {
		w.Run.Members, r.RunID, r.Bump.Ran = append(w.Run.Members, r.ID), w.Run.ID, true
	}
	return w.Run
}

// Freeze freezes every workspace. A zero until is no end.
func (w *Workspace) Freeze(until time.Time) *record.Freeze {
	f := &record.Freeze{ID: w.NewID(), Workspace: "*", Until: until, Actor: "lead", Reason: "year end"}
	w.Freezes = append(w.Freezes, f)
	return f
}

// EditSecret changes what the vault last said of a binding's secret.
func (w *Workspace) EditSecret(b *record.Binding, edit func(*record.SecretStatus)) {
	status := w.Secrets[b.Settings.Secret]
	edit(&status)
	w.Secrets[b.Settings.Secret] = status
}

// Verified gives a binding the verdict of the workspace's reading, which has just been found to hold. The code differs if
// there is a reason, and otherwise sends the secret to the addresses.
func (w *Workspace) Verified(b *record.Binding, differs reason.Code, addresses ...string) {
	w.Code.ReadingID, w.Code.ComparedAt, w.Code.Bindings = "reading-1", w.Now, len(w.BoundHere())
	b.Code = record.Verification{ReadingID: w.Code.ReadingID, Verdict: code.Verdict{Result: code.Matches, Resources: addresses}}
	if differs != "" {
		b.Code.Verdict = code.Verdict{Result: code.Differs, Reason: differs, Message: "See main.tf:7."}
		b.Fault = b.CodeFault()
	}
}

// ReadOnly returns the rows for a question, and fails the test at its end if they have changed since.
func (w *Workspace) ReadOnly(t *testing.T) *record.WorkspaceRows {
	t.Helper()
	encode := func() string {
		text, err := json.Marshal(w.WorkspaceRows)
		if err != nil {
			t.Fatal(err)
		}
		return string(text)
	}
	before := encode()
	t.Cleanup(func() {
		if after := encode(); after != before {
			t.Errorf("a question has changed the rows\nfrom %s\n  to %s", before, after)
		}
	})
	return w.WorkspaceRows
}

// A Change is an update in place of one resource, whose password_wo_version rises by one to Version.
// With a Version of 0, only another attribute changes.
type Change struct {
	Address string
	Version int64
	// Secret makes it an azurerm_key_vault_secret that writes kv-prod/SECRET.
	Secret string
	// Replaced has the resource replaced instead, with Version on both sides.
	Replaced bool
}

// Plan returns a plan with some changes, as HCP Terraform would serve it.
func Plan(changes ...Change) plan.Source {
	var resources []string
	for _, c := range changes {
		kind, values := "postgresql_role", func(n int64) string { return fmt.Sprintf(`{"password_wo_version":%d}`, n) }
		switch {
		case c.Secret != "":
			kind, values = "azurerm_key_vault_secret", func(n int64) string {
				return fmt.Sprintf(`{"name":%q,"key_vault_id":"/subscriptions/s/resourceGroups/g/providers/Microsoft.KeyVault/vaults/kv-prod","value_wo_version":%d}`, c.Secret, n)
			}
		case c.Version == 0:
			values = func(n int64) string { return fmt.Sprintf(`{"connection_limit":%d}`, n) }
		}
		actions, before := `"update"`, c.Version-1
		if c.Replaced {
			actions, before = `"delete","create"`, c.Version
		}
		resources = append(resources, fmt.Sprintf(`{"address":%q,"mode":"managed","type":%q,"change":{"actions":[%s],"before":%s,"after":%s}}`,
			c.Address, kind, actions, values(before), values(c.Version)))
	}
	return plan.Source{JSON: []byte(`{"format_version":"1.2","resource_changes":[` + strings.Join(resources, ",") + `]}`)}
}
