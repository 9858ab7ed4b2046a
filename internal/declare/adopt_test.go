package declare_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/wobump/wobump/internal/declare"
	"github.com/wobump/wobump/internal/record"
)

func TestAdopt(t *testing.T) {
	const moved, stays = "adopts up to -2h0m0s generation=0; list", "adopts up to -1h0m0s generation=2"
	// Each adoption is that of a server which started at a time, and whose files had db or not.
	adopt := func(started time.Time, inFiles bool) func(*scene) {
		return func(s *scene) {
			s.db.FirstDay = &record.FirstDay{}
			declare.Adopt(s.tx, declare.Adoption{Before: now.Add(-2 * time.Hour), StartedAt: started, FromFiles: map[string]bool{s.db.ID: inFiles}})
		}
	}
	table(t, func(s *scene) string {
		text := clauses(words(at("adopts up to", s.db.Seen.AdoptBefore), fmt.Sprint("generation=", s.db.Seen.Generation)), s.listing())
		if (s.db.FirstDay == nil) != (s.db.Seen.Generation == 0) {
			t.Errorf("its first day is %+v", s.db.FirstDay)
		}
		if s.db.Renewal != nil {
			text = clauses(text, at("renews since", s.db.Renewal.Since))
		}
		return text
	}, []row{
		{"a binding of the start's files adopts anew", asIs, adopt(now, true), moved},
		{"one of a later reload does not", asIs, adopt(now, false), stays},
		{"one that the API had by the start does", fromAPI, adopt(hourAgo, false), moved},
		{"one that it added later does not", fromAPI, adopt(hourAgo.Add(-time.Second), false), stays},
		{"a producer's schedule moves back too", producing, adopt(now, true), moved + "; renews since -2h0m0s"},
		{"a binding that has landed a rotation stays", func(s *scene) { s.db.Landed = true }, adopt(now, true), stays},
		{"so does one that is rotating", pending, adopt(now, true), stays},
		{"a second start repeats nothing", func(s *scene) { s.db.Seen.AdoptBefore = now.Add(-2 * time.Hour) }, adopt(now, true), "adopts up to -2h0m0s generation=2"},
		{"the moment never moves forward", func(s *scene) { s.db.Seen.AdoptBefore = now.Add(-3 * time.Hour) }, adopt(now, true), "adopts up to -3h0m0s generation=2"},
	})
}
