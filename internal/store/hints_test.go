package store

import (
	"fmt"
	"slices"
	"time"

	"github.com/wobump/wobump/internal/binding"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/remote"
	"github.com/wobump/wobump/internal/rotation"
)

func everyHintIsSortedOnce(f *fixture) {
	f.configure(settingsOf("kv/db", "a"))
	want := make([]string, 400)
	var got []string
	together(f.t, 9, func(sender int) error {
		if sender == 8 {
			got = f.sortAll()
			return f.AddHints(f.ctx, nil)
		}
		for i := sender; i < len(want); i += 8 {
			want[i] = fmt.Sprintf("%03d", i)
			if err := f.AddHints(f.ctx, []remote.Hint{{Secret: "kv/db", Version: want[i]}, {Secret: "kv/unbound", Version: "x"}}); err != nil {
				return err
			}
		}
		return nil
	})
	check(f.t, f.reopen())
	equal(f.t, "versions", slices.Sorted(slices.Values(append(got, f.sortAll()...))), want)
	equal(f.t, "left over", f.sortAll(), nil)
}

func eachSecretGetsItsOwnHints(f *fixture) {
	var settings []binding.Settings
	var hints []remote.Hint
	for i := range 279 {
		id := ref.Secret(fmt.Sprint("kv/s", i))
		settings, hints = append(settings, settingsOf(id, "a")), append(hints, remote.Hint{Secret: id, Version: string(id)})
	}
	f.configure(settings...)
	check(f.t, f.AddHints(f.ctx, hints))
	_, _, err := f.SortHints(f.ctx, rotation.TakeHints)
	check(f.t, err)
	check(f.t, f.AddHints(f.ctx, hints))
	var taken int
	_, _, err = f.SortHints(f.ctx, func(record *record.Secret, hints []remote.Hint, _ time.Time) {
		if len(record.Hints) == 1 && record.Hints[0].Version == hints[0].Version {
			taken++
		}
	})
	check(f.t, err)
	equal(f.t, "secrets that had kept theirs", taken, len(hints))
}

func failedSortLosesNoHint(f *fixture) {
	f.configure(settingsOf("kv/db", "a"))
	check(f.t, f.AddHints(f.ctx, []remote.Hint{{Secret: "kv/db", Version: "1"}}))
	f.exec(`UPDATE secrets SET standing = 'broken'`)
	_, _, err := f.SortHints(f.ctx, rotation.TakeHints)
	wantError(f.t, err, "reading a stored")
	f.exec(`UPDATE secrets SET standing = '{}'`)
	equal(f.t, "versions", f.sortAll(), []string{"1"})
}
