package store

import (
	"context"
	"errors"
	"sync"
	"testing"
	"time"

	"github.com/wobump/wobump/internal/binding"
	"github.com/wobump/wobump/internal/declare"
	"github.com/wobump/wobump/internal/engine"
	"github.com/wobump/wobump/internal/leader"
	"github.com/wobump/wobump/internal/manual"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/remote"
	"github.com/wobump/wobump/internal/rotation"
)

type opener func(ctx context.Context, database string) (*Store, error)

// A fixture is a new database, whose lease has never been claimed.
type fixture struct {
	*Store
	*Leader
	View
	t   *testing.T
	ctx context.Context
	// reopen closes the store, and opens the database again.
	reopen func() error
}

// testContract holds a kind of database to all that the engine and the routes rely on.
func testContract(t *testing.T, create func(*testing.T) string, open opener) {
	for name, test := range map[string]func(*fixture){
		"every hint is sorted once":                 everyHintIsSortedOnce,
		"each secret gets its own hints":            eachSecretGetsItsOwnHints,
		"a failed sort loses no hint":               failedSortLosesNoHint,
		"a secret is stored whole":                  secretIsStoredWhole,
		"a vault's secrets are updated together":    vaultsSecretsAreUpdatedTogether,
		"an error commits nothing":                  errorCommitsNothing,
		"updates are serialised":                    updatesAreSerialised,
		"a repeated key opens nothing":              repeatedKeyOpensNothing,
		"lists filter and page":                     listsFilterAndPage,
		"rotations are listed by several states":    rotationsAreListedBySeveralStates,
		"counts keep to the scope":                  countsKeepToTheScope,
		"a long history is not counted to its end":  aLongHistoryIsNotCountedToItsEnd,
		"periods drop nothing":                      periodsDropNothing,
		"findings leave out only what is in order":  findingsLeaveOutOnlyWhatIsInOrder,
		"only what does not go on needs a person":   onlyWhatDoesNotGoOnNeedsAPerson,
		"bindings are searched and filtered":        bindingsAreSearchedAndFilteredByStatus,
		"the API's binding takes the defaults":      bindingFromTheAPITakesTheStoredDefaults,
		"any text is stored as it is":               anyTextIsStored,
		"pruning forgets no counter":                pruningForgetsNoCounter,
		"a failed rotation stays with its binding":  failedRotationStaysWhileItsBindingMayReturn,
		"pruning first copies the last delivery":    pruningFirstCopiesTheLastDelivery,
		"only a schema that says so is refused":     onlySchemaThatSaysSoIsRefused,
		"workspaces are due in order":               workspacesAreDueInOrder,
		"slots are counted by place":                slotsAreCountedByPlace,
		"a first listing wakes its workspace later": firstListingWakesItsWorkspaceLater,
		"secrets are due in order":                  secretsAreDueInOrder,
		"a notification stays until it is sent":     notificationStaysUntilSent,
		"a notice is committed with its cause":      noticeIsCommittedWithItsCause,
		"a totals counts every page":                censusCountsEveryPage,
		"uses are filtered and counted":             usesAreFilteredAndCounted,
		"missed uses are bounded":                   missedUsesAreBoundedForEachSecret,
		"a reading is stored with its uses":         readingIsStoredWithItsUses,
		"a missed use is told once":                 missedUseIsToldOnce,
		"work in the background is due in order":    backgroundIsDueInOrder,
		"a freeze is in force until it ends":        freezeIsInForceUntilItEnds,
		"a workspace is shown its peers":            workspaceIsShownItsPeers,
		"only what is in trouble is woken":          onlyWhatIsInTroubleIsWoken,
		"each organization has its token":           eachOrganizationHasItsToken,
		"a view shows just what its scope covers":   viewShowsJustWhatItsScopeCovers,
		"each organization has its own work":        eachOrganizationHasItsOwnWork,
		"one holds the lease":                       oneHoldsTheLease,
		"a term that is over writes nothing":        termThatIsOverWritesNothing,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(newFixture(t, open, create(t)))
		})
	}
}

func newFixture(t *testing.T, open opener, database string) *fixture {
	t.Helper()
	f := &fixture{t: t, ctx: t.Context()}
	f.reopen = func() (err error) {
		f.close()
		f.Store, err = open(f.ctx, database)
		f.Leader, f.View = f.Store.Leader(leader.Term{}), f.Within(ref.Everywhere())
		return err
	}
	check(t, f.reopen())
	t.Cleanup(f.close)
	return f
}

func (f *fixture) close() {
	if f.Store != nil {
		check(f.t, f.Close())
		f.Store = nil
	}
}

func opened(t *testing.T, open opener, database string) *Store {
	t.Helper()
	return newFixture(t, open, database).Store
}

func settingsOf(secret ref.Secret, workspace ref.Workspace) binding.Settings {
	return binding.Settings{Secret: secret, Workspace: workspace, Counter: ref.Counter{Variable: "v"}}
}

func (f *fixture) updateAll(change func(*rotation.Transaction)) error {
	return f.UpdateAll(f.ctx, func(tx *rotation.Transaction) error { change(tx); return nil })
}

func (f *fixture) configure(settings ...binding.Settings) {
	f.t.Helper()
	check(f.t, f.updateAll(func(l *rotation.Transaction) { declare.Files(l, binding.Configuration{Bindings: settings}) }))
}

func (f *fixture) rotate(sel engine.Selector, once engine.Idempotency, reason string) ([]*record.Rotation, error) {
	return f.UpdateSelected(f.ctx, engine.BindingSelector{Selector: sel}, once, func(l *rotation.Transaction) ([]*record.Rotation, error) {
		return l.Rotate(manual.Request{Scope: ref.Everywhere(), Reason: reason})
	})
}

func (f *fixture) exec(statement string) {
	f.t.Helper()
	_, err := f.writer.db.ExecContext(f.ctx, statement)
	check(f.t, err)
}

// sortAll returns the versions that were handed to bound secrets.
func (f *fixture) sortAll() (versions []string) {
	for more := true; more; {
		var err error
		_, more, err = f.SortHints(f.ctx, func(_ *record.Secret, hints []remote.Hint, _ time.Time) {
			for _, h := range hints {
				versions = append(versions, h.Version)
			}
		})
		check(f.t, err)
	}
	return versions
}

// together runs a function many times at once.
func together(t *testing.T, n int, fn func(i int) error) {
	t.Helper()
	var all sync.WaitGroup
	errs := make([]error, n)
	for i := range n {
		all.Go(func() { errs[i] = fn(i) })
	}
	all.Wait()
	check(t, errors.Join(errs...))
}

func secretIsStoredWhole(f *fixture) {
	f.configure(settingsOf("kv/db", "a"))
	at := time.Unix(2e9, 0)
	secret := record.Secret{
		Status: record.SecretStatus{Newest: "2", Hinted: true}, NextAt: at, Priority: record.Urgent,
		Hints: []remote.Hint{{Secret: "kv/db", Version: "3", EventTime: at, TakenAt: at}},
	}
	versions := record.Versions{Generation: 2, FirstSeen: map[string]int{"2": 2}}
	check(f.t, f.UpdateSecret(f.ctx, "kv/db", func(u *rotation.SecretUnit) { u.Secret, u.Versions = secret, versions }))
	var got *rotation.SecretUnit
	check(f.t, f.UpdateSecret(f.ctx, "kv/db", func(u *rotation.SecretUnit) { got = u }))
	equal(f.t, "record", got.Secret, secret)
	equal(f.t, "versions", got.Versions, versions)
}

func errorCommitsNothing(f *fixture) {
	f.configure(settingsOf("kv/db", "a"))
	refused := errors.New("refused")
	_, err := f.UpdateSelected(f.ctx, engine.BindingSelector{}, engine.Idempotency{Key: "k"}, func(l *rotation.Transaction) ([]*record.Rotation, error) {
		rotations, _ := l.Rotate(manual.Request{Scope: ref.Everywhere()})
		return rotations, refused
	})
	equal(f.t, "the error", err, refused)
	rotations, err := f.Rotations(f.ctx, RotationQuery{}, Page{Limit: 10})
	check(f.t, err)
	equal(f.t, "rotations", rotations.Items, nil)
}

// raise adds one to the highest value of a counter in the workspace "a", and returns that.
func (f *fixture) raise() (highest int64, err error) {
	err = f.UpdateWorkspace(f.ctx, "a", func(u *rotation.WorkspaceUnit) {
		if u.Counters == nil {
			u.Counters = map[string]record.CounterHistory{"v": {}}
		}
		u.Counters["v"] = record.CounterHistory{Highest: u.Counters["v"].Highest + 1}
		highest = u.Counters["v"].Highest
	})
	return highest, err
}

func updatesAreSerialised(f *fixture) { wantSerialised(f, f) }

func wantSerialised(replicas ...*fixture) {
	f := replicas[0]
	f.configure(settingsOf("kv/db", "a"))
	together(f.t, 100, func(i int) error { _, err := replicas[i%len(replicas)].raise(); return err })
	highest, err := f.raise()
	check(f.t, err)
	equal(f.t, "raises", highest, 101)
}

func repeatedKeyOpensNothing(f *fixture) {
	f.configure(settingsOf("kv/db", "a"))
	once := engine.Idempotency{Actor: "oncall", Key: "k", Digest: "d"}
	together(f.t, 10, func(int) error { _, err := f.rotate(engine.Selector{}, once, ""); return err })
	again, err := f.rotate(engine.Selector{}, once, "")
	check(f.t, err)
	_, history, err := f.Rotation(f.ctx, again[0].ID)
	check(f.t, err)
	equal(f.t, "entries: opened and requested", len(history), 2)

	once.Digest = "another"
	_, err = f.rotate(engine.Selector{}, once, "")
	equal(f.t, "the error", err, engine.ErrKeyReused)
}

func pruningForgetsNoCounter(f *fixture) {
	f.configure(settingsOf("kv/db", "a"))
	_, err := f.raise()
	check(f.t, err)
	_, err = f.rotate(engine.Selector{}, engine.Idempotency{Key: "k"}, "")
	check(f.t, err)
	f.configure()
	rows := func() (n int) {
		check(f.t, f.reader.db.QueryRowContext(f.ctx, `SELECT (SELECT COUNT(*) FROM bindings) + (SELECT COUNT(*) FROM secrets) +
			(SELECT COUNT(*) FROM rotations) + (SELECT COUNT(*) FROM requests) + (SELECT COUNT(*) FROM audit)`).Scan(&n))
		return n
	}
	check(f.t, f.Prune(f.ctx, time.Now().Add(-time.Hour)))
	equal(f.t, "rows within retention", rows(), 9)
	check(f.t, f.Prune(f.ctx, time.Now().Add(time.Hour)))
	equal(f.t, "rows past retention", rows(), 0)
	highest, err := f.raise()
	check(f.t, err)
	equal(f.t, "the next value", highest, 2)
}

func failedRotationStaysWhileItsBindingMayReturn(f *fixture) {
	f.configure(settingsOf("kv/db", "a"))
	_, err := f.rotate(engine.Selector{}, engine.Idempotency{}, "")
	check(f.t, err)
	check(f.t, f.updateAll(func(tx *rotation.Transaction) {
		r := tx.Rotations[0]
		r.State, r.Bump, r.FinishedAt = record.Failed, &record.Bump{}, tx.Now.Add(-2*time.Hour)
	}))
	f.configure()
	leftAfterPruning := func(before time.Time) int {
		check(f.t, f.Prune(f.ctx, before))
		left, err := f.Rotations(f.ctx, RotationQuery{}, Page{Limit: 10})
		check(f.t, err)
		return len(left.Items)
	}
	equal(f.t, "rotations while the binding is kept", leftAfterPruning(time.Now().Add(-time.Hour)), 1)
	equal(f.t, "rotations afterwards", leftAfterPruning(time.Now().Add(time.Hour)), 0)
}

func onlySchemaThatSaysSoIsRefused(f *fixture) {
	f.exec(`INSERT INTO goose_db_version (version_id, is_applied) VALUES (9999, TRUE)`)
	for _, table := range []string{"hints", "secrets", "workspaces", "bindings", "rotations", "audit", "requests"} {
		f.exec(`ALTER TABLE ` + table + ` ADD COLUMN later TEXT NOT NULL DEFAULT ''`)
	}
	check(f.t, f.reopen())
	f.fleet()
	check(f.t, f.AddHints(f.ctx, []remote.Hint{{Secret: "kv/ab", Version: "1"}}))
	equal(f.t, "hints", f.sortAll(), []string{"1"})

	term, err := f.Claim(f.ctx, "replica", time.Hour)
	check(f.t, err)
	f.exec(`UPDATE compatibility SET needs_schema = 9999`)
	const refusal = "needs a wobump that knows schema 9999"
	wantError(f.t, f.Renew(f.ctx, term, time.Hour), refusal)
	check(f.t, f.Renew(f.ctx, term, 0))
	_, err = f.Claim(f.ctx, "replica", time.Hour)
	wantError(f.t, err, refusal)
	wantError(f.t, f.reopen(), refusal)
}
