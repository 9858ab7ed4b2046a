package httpapi

import (
	"cmp"
	"fmt"
	"net/http"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/wobump/wobump/api"
	"github.com/wobump/wobump/internal/code"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/status"
	"github.com/wobump/wobump/internal/store"
)

const (
	maxSearchSize  = 500
	maxSearchWords = 10
)

func (a *access) listRotations(w http.ResponseWriter, r *http.Request) error {
	sel, page, err := a.readList(r, "state", "secret", "workspace", "since", "until", "count")
	if err != nil {
		return err
	}
	q := store.RotationQuery{Selector: sel}
	if q.States, err = readChoices[record.State](r, "state", api.State.Valid, "pending, blocked, running, held, applied, failed, superseded or canceled"); err != nil {
		return err
	}
	if q.Period, err = readPeriod(r, page); err != nil {
		return err
	}
	found, err := a.sees.Rotations(r.Context(), q, page)
	if err != nil {
		return err
	}
	shown, err := a.showRotations(r.Context(), found.Items...)
	if err != nil {
		return err
	}
	listed := api.RotationPage{Rotations: shown, NextCursor: nextCursor(found.Next), Count: showCount(found.Count)}
	if q.Period.IsOpen() {
		listed.PreviousCursor = previousCursor(found.Previous)
	}
	return reply(w, http.StatusOK, listed)
}

func (a *access) listAudit(w http.ResponseWriter, r *http.Request) error {
	sel, page, err := a.readList(r, "secret", "since", "until")
	if err != nil {
		return err
	}
	period, err := readPeriod(r, page)
	if err != nil {
		return err
	}
	found, err := a.sees.Audit(r.Context(), sel.Secret, period, page)
	if err != nil {
		return err
	}
	return reply(w, http.StatusOK, api.AuditPage{Entries: each(found.Items, a.showEntry), NextCursor: nextCursor(found.Next)})
}

func (a *access) listBindings(w http.ResponseWriter, r *http.Request) error {
	sel, page, err := a.readList(r, "status", "search", "findings", "needs_person", "produced", "secret", "workspace", "count")
	if err != nil {
		return err
	}
	q := store.BindingQuery{Selector: sel}
	if q.Statuses, err = readChoices[status.Status](r, "status", api.Status.Valid, "behind, broken, unknown, current or adopted"); err != nil {
		return err
	}
	if q.Words, err = readSearch(r.URL.Query().Get("search")); err != nil {
		return err
	}
	if q.Findings, err = readFlag(r, "findings"); err != nil {
		return err
	}
	if q.NeedsPerson, err = readFlag(r, "needs_person"); err != nil {
		return err
	}
	if q.Produced, err = readFlag(r, "produced"); err != nil {
		return err
	}
	found, err := a.sees.Bindings(r.Context(), q, a.sweepInterval, page)
	if err != nil {
		return err
	}
	shown, err := a.showBindings(r.Context(), found.Items...)
	if err != nil {
		return err
	}
	return reply(w, http.StatusOK, api.BindingPage{
		Bindings: shown, PreviousCursor: previousCursor(found.Previous), NextCursor: nextCursor(found.Next), Count: showCount(found.Count),
	})
}

// readChoices reads a filter that takes several of an enum's values. The text of choices is for the refusal.
func readChoices[To, Enum ~string](r *http.Request, name string, valid func(Enum) bool, choices string) (chosen []To, err error) {
	text := r.URL.Query().Get(name)
	if text == "" {
		return nil, nil
	}
	for word := range strings.SplitSeq(text, ",") {
		if !valid(Enum(word)) {
			return nil, badField(name, name+" must be "+choices+". To choose several, write them with commas between them.")
		}
		chosen = append(chosen, To(word))
	}
	return chosen, nil
}

func readFlag(r *http.Request, name string) (bool, error) {
	text := cmp.Or(r.URL.Query().Get(name), "false")
	if text != "true" && text != "false" {
		return false, badField(name, name+" must be true or false.")
	}
	return text == "true", nil
}

func readPeriod(r *http.Request, page store.Page) (period store.Period, err error) {
	if period.Since, err = readTime(r, "since"); err != nil {
		return period, err
	}
	if period.Until, err = readTime(r, "until"); err != nil {
		return period, err
	}
	if !period.Since.IsZero() && !period.Until.IsZero() && !period.Since.Before(period.Until) {
		return period, badField("since", "since must be before until.")
	}
	if !period.IsOpen() && (page.Count || page.Backward) {
		return period, badRequest("A list with since or until has no count and no previous page. Leave out count, and use only next_cursor.")
	}
	return period, nil
}

// readTime returns the zero time only for a parameter that is left out.
func readTime(r *http.Request, name string) (at time.Time, err error) {
	switch text := r.URL.Query().Get(name); {
	case text == "":
	case at.UnmarshalText([]byte(text)) != nil:
		return at, badField(name, name+" must be a time in RFC 3339 format, such as 2030-01-02T06:00:00Z. Write the + of an offset as %2B.")
	case at.IsZero():
		return at.Add(time.Nanosecond), nil
	}
	return at, nil
}

func readSearch(text string) ([]string, error) {
	words := strings.Fields(text)
	if !utf8.ValidString(text) || strings.ContainsFunc(strings.Join(words, ""), unicode.IsControl) ||
		utf8.RuneCountInString(text) > maxSearchSize || len(words) > maxSearchWords {
		return nil, badField("search", fmt.Sprintf("search must be text of at most %d words and %d characters. Shorten it, and remove any control characters.", maxSearchWords, maxSearchSize))
	}
	return words, nil
}

func (a *access) getSummary(w http.ResponseWriter, r *http.Request) error {
	if r.URL.RawQuery != "" {
		return badRequest("The summary takes no query parameters, because it counts every binding and use. Remove the query.")
	}
	n, err := a.sees.Statuses(r.Context(), a.sweepInterval)
	if err != nil {
		return err
	}
	uses, err := a.sees.CountUses(r.Context())
	if err != nil {
		return err
	}
	return reply(w, http.StatusOK, api.Summary{
		Bindings: api.StatusCounts{
			Behind: n[status.Behind], Broken: n[status.Broken], Unknown: n[status.Unknown], Current: n[status.Current], Adopted: n[status.Adopted],
		},
		Uses: api.UseCounts{
			Bound: uses.ByStatus[code.UseBound], Unbound: uses.ByStatus[code.UseUnbound], NoCounter: uses.ByStatus[code.UseNoCounter],
			InState: uses.ByStatus[code.UseInState], Ignored: uses.ByStatus[code.UseIgnored], Unread: uses.ByStatus[code.UseUnread],
		},
		MissedCount: uses.Missed,
	})
}
