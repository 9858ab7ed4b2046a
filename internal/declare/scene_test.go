package declare_test

import (
	"errors"
	"fmt"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/wobump/wobump/internal/binding"
	"github.com/wobump/wobump/internal/declare"
	"github.com/wobump/wobump/internal/lists"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/record/recordtest"
	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/rotation"
	"github.com/wobump/wobump/internal/schedule"
)

var (
	now     = recordtest.Now
	hourAgo = now.Add(-time.Hour)

	// These bind kv-prod/db in db-prod, each to the variable of its name.
	db, app = settings("db"), settings("app")
)

func settings(variable string) binding.Settings {
	return binding.Settings{Secret: "kv-prod/db", Workspace: "db-prod", Counter: ref.Counter{Variable: variable}}.Under(binding.Options{})
}

func manual(s binding.Settings) binding.Settings {
	s.Own.Apply = binding.ApplyManual
	return s.Under(binding.Options{})
}

// renewing returns a producer's settings. The secret is a day old, so it is due under a schedule of one day.
func renewing(s binding.Settings, days int) binding.Settings {
	s.Renew = &schedule.Schedule{Every: time.Duration(24*days) * time.Hour}
	return s
}

// A scene is a transaction on all bindings. It starts with db, which a file declared an hour ago.
type scene struct {
	*recordtest.Workspace
	tx *rotation.Transaction
	db *record.Binding
	// err is the answer to the last request to the API.
	err error
}

func newScene() *scene {
	w := recordtest.NewWorkspace()
	s := &scene{Workspace: w, tx: rotation.NewTransaction(now, w.NewID)}
	w.Rows = &s.tx.Rows
	s.db = s.Bind("db", "db")
	return s
}

// A row is one rule: what is so before an edit, the edit, and what is stored after it.
type row struct {
	name          string
	prepare, edit func(*scene)
	want          string
}

// table makes each row's edit on a new scene, and compares what describe says afterwards.
func table(t *testing.T, describe func(*scene) string, rows []row) {
	t.Helper()
	for _, tt := range rows {
		t.Run(tt.name, func(t *testing.T) {
			s := newScene()
			tt.prepare(s)
			s.tx.Audit, s.tx.Notices = nil, nil
			clear(s.tx.Relist)
			tt.edit(s)
			if got := describe(s); got != tt.want {
				t.Errorf("\n got %s\nwant %s", got, tt.want)
			}
		})
	}
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s:\n got %+v\nwant %+v", what, got, want)
	}
}

// These serve both as preparations and as edits.

func asIs(*scene)        {}
func pending(s *scene)   { s.Open(s.db) }
func bumped(s *scene)    { s.Bump(s.db, 8) }
func fromAPI(s *scene)   { s.db.Source = binding.FromAPI }
func producing(s *scene) { s.Produce(s.db, *renewing(db, 1).Renew) }

func files(bindings ...binding.Settings) func(*scene) {
	return func(s *scene) { declare.Files(s.tx, binding.Configuration{Bindings: bindings}) }
}

func bind(b binding.Settings) func(*scene) {
	return func(s *scene) { s.err = declare.Bind(s.tx, b, "ann") }
}

func rebind(b binding.Settings) func(*scene) {
	return func(s *scene) { s.err = declare.Rebind(s.tx, b, "ann") }
}

func unbind(b binding.Settings) func(*scene) {
	return func(s *scene) { s.err = declare.Unbind(s.tx, b, "ann") }
}

func all(steps ...func(*scene)) func(*scene) {
	return func(s *scene) {
		for _, step := range steps {
			step(s)
		}
	}
}

// stored describes the API's refusal, the bindings, the rotations, the audit entries and a listing that was made due.
func (s *scene) stored() string {
	var refusal string
	if _, refused := errors.AsType[record.StateError](s.err); refused {
		refusal = "refused"
	} else if s.err != nil {
		refusal = s.err.Error()
	}
	return clauses(refusal, each(s.Configured(), brief), s.rotations(), s.audit(), s.listing())
}

// brief gives a binding's variable and source, and whatever else sets it apart.
func brief(b *record.Binding) string {
	text := words(b.Settings.Counter.Variable, "from", string(b.Source), when(b.Settings.Apply == binding.ApplyManual, "manual"),
		when(b.Settings.Produces(), "produces"), when(b.Overruled != nil, "overruled"))
	if b.Clash != nil {
		text = words(text, string(b.Clash.Reason), at("since", b.Clash.Since))
	}
	return text
}

func (s *scene) rotations() string {
	return each(s.Rotations, func(r *record.Rotation) string {
		return words(r.Settings.Counter.Variable, string(r.State)+"/"+string(r.Reason), when(r.Settings.Apply == binding.ApplyManual, "manual"),
			when(r.Bump != nil && r.Bump.NeedsNewTarget, "needs-target"), when(r.AwaitsVersion(), "proven"))
	})
}

func (s *scene) audit() string {
	return each(s.tx.Audit, func(e record.Entry) string {
		return words(string(e.Action), when(e.Actor != ref.ActorConfig, "by "+e.Actor))
	})
}

func (s *scene) listing() string {
	return when(s.tx.Relist["kv-prod/db"] == record.Turn{Priority: record.Routine, Since: now}, "list")
}

// at describes a time by its distance from now. It returns "" for the zero time.
func at(what string, t time.Time) string {
	if t.Equal(now) {
		return what + " now"
	}
	return when(!t.IsZero(), fmt.Sprint(what, " ", when(t.After(now), "+"), t.Sub(now)))
}

func each[T any](items []T, describe func(T) string) string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = describe(item)
	}
	return strings.Join(texts, ", ")
}

func when(is bool, text string) string {
	if is {
		return text
	}
	return ""
}

func words(parts ...string) string   { return strings.Join(lists.Keep(parts, isSet), " ") }
func clauses(parts ...string) string { return strings.Join(lists.Keep(parts, isSet), "; ") }
func isSet(text string) bool         { return text != "" }
