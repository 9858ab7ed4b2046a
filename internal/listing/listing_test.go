package listing_test

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/wobump/wobump/internal/listing"
	"github.com/wobump/wobump/internal/reason"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/record/recordtest"
	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/remote"
)

const sweep = 5 * time.Minute

var now = recordtest.Now

type versions = []remote.Version

func at(second int) time.Time { return now.Add(time.Duration(second) * time.Second) }

// version returns an enabled one that was made some seconds from now.
func version(id string, second int) remote.Version {
	return remote.Version{ID: id, Created: at(second), Enabled: true}
}

// known returns what earlier listings have left, of which each showed one new version.
func known(ids ...string) (k record.Versions) {
	k.FirstSeen = map[string]int{}
	for i, id := range ids {
		k.Generation, k.FirstSeen[id] = i+2, i+2
	}
	return k
}

func ids(listed versions) string {
	var all []string
	for _, v := range listed {
		all = append(all, v.ID)
	}
	return strings.Join(all, " ")
}

// readOnly fails the test at its end if what a map or a slice holds has changed since.
func readOnly[T any](t *testing.T, input T) {
	t.Helper()
	before := fmt.Sprint(input)
	t.Cleanup(func() {
		if after := fmt.Sprint(input); after != before {
			t.Errorf("a question has changed its input from %s to %s", before, after)
		}
	})
}

func TestNew(t *testing.T) {
	for _, tt := range []struct {
		name   string
		known  record.Versions
		listed versions
		order  string
		want   record.Versions
	}{
		{"an empty first listing is still a listing", record.Versions{}, nil, "", record.Versions{Generation: 1, FirstSeen: map[string]int{}}},
		{"a new version begins a generation", known("a"), versions{version("b", 2), version("a", 1)}, "a b", known("a", "b")},
		{"the same list begins none", known("a"), versions{version("a", 1)}, "a", known("a")},
		{"a version that has gone stays known", known("a", "b"), versions{version("a", 1)}, "a", known("a", "b")},
		{"the vault's dates give the order", known("a"), versions{version("a", 2), version("b", 1)}, "b a", known("a", "b")},
		{"of two that tie, the one listed later is newer", known("b"), versions{version("a", 1), version("b", 1)}, "b a", known("b", "a")},
		{"new ones share a generation, and go by id", known(), versions{version("b", 1), version("a", 1)}, "a b", record.Versions{Generation: 2, FirstSeen: map[string]int{"a": 2, "b": 2}}},
	} {
		t.Run(tt.name, func(t *testing.T) {
			readOnly(t, tt.known)
			readOnly(t, tt.listed)
			if l := listing.New(tt.known, tt.listed, now); ids(l.Versions) != tt.order || !reflect.DeepEqual(l.Known, tt.want) || !l.Began.Equal(now) {
				t.Errorf("got %+v, want %q with %v", l, tt.order, tt.want)
			}
		})
	}
}

// Before each row, the secret has been disabled for an hour, and the last listing has failed.
func TestStatus(t *testing.T) {
	type status = record.SecretStatus
	valid := func(id string, created, notBefore int) remote.Version {
		return remote.Version{ID: id, Created: at(created), NotBefore: at(notBefore), Enabled: true}
	}
	disabled := &reason.Fault{Reason: reason.SecretDisabled, Since: now.Add(-time.Hour)}
	for _, tt := range []struct {
		name   string
		listed versions
		want   status
	}{
		{"a sound listing ends every trouble", versions{version("a", -9)}, status{Newest: "a", Created: at(-9)}},
		{"the expiry is the newest version's", versions{version("a", -9), {ID: "b", Created: at(-1), Expires: at(60), Enabled: true}}, status{Newest: "b", Created: at(-1), Expires: at(60)}},
		{"so is the activation time", versions{valid("a", -9, 10), valid("b", -1, 60)}, status{Newest: "b", Created: at(-1), NotBefore: at(60)}},
		{"of those that tie, the first to be valid counts", versions{valid("a", -1, 10), valid("b", -1, 60)}, status{Newest: "b", Created: at(-1), NotBefore: at(10)}},
		{"one without an activation time is valid now", versions{version("a", -1), valid("b", -1, 60)}, status{Newest: "b", Created: at(-1)}},
		{"a fault that lasts keeps its time", versions{{ID: "a", Created: at(-9)}}, status{Newest: "a", Created: at(-9), Fault: disabled}},
		{"a secret that has gone has no newest version", nil, status{Fault: &reason.Fault{Reason: reason.SecretNotFound, Since: now}}},
	} {
		t.Run(tt.name, func(t *testing.T) {
			before := status{Newest: "old", Expires: now, Fault: disabled, Outage: &reason.Fault{}, Failures: 3, Hinted: true}
			got := listing.New(known(), tt.listed, at(-1)).Status("kv-prod/db", before, now)
			if got.Fault != nil {
				got.Fault.Message = ""
			}
			if tt.want.ListedAt = now; !reflect.DeepEqual(got, tt.want) {
				t.Errorf("got %+v (%+v), want %+v (%+v)", got, got.Fault, tt.want, tt.want.Fault)
			}
		})
	}
}

// The binding was stored now. Earlier listings have shown the version old, in generation 2.
func TestChanges(t *testing.T) {
	adopting, adopted, doubting := record.Seen{}, record.Seen{Generation: 2}, record.Seen{Generation: 2, Doubtful: []string{"old", "other"}}
	for _, tt := range []struct {
		name           string
		seen           record.Seen
		listed         versions
		hints          hints
		want, doubtful string
	}{
		{"installing starts no run", adopting, versions{version("old", -3600), version("a", -61)}, nil, "", ""},
		{"a version from the second of storing is adopted", adopting, versions{version("a", 0)}, nil, "", "a"},
		{"a later one is a change at the first listing", adopting, versions{version("a", 1)}, nil, "a", ""},
		{"that holds if another binding has seen it", adopting, versions{version("old", 1)}, nil, "old", ""},
		{"the minute before is in doubt", adopting, versions{version("a", -60)}, nil, "", "a"},
		{"an event dated after makes that a change", adopting, versions{version("a", -60)}, hints{hint("a", 1, 0)}, "a", ""},
		{"an event dated at the storing does not", adopting, versions{version("a", -60)}, hints{hint("a", 0, 1)}, "", "a"},
		{"an event of another version does not", adopting, versions{version("a", -60)}, hints{hint("b", 1, 0), hint("", 1, 0)}, "", "a"},
		{"no event makes an older version a change", adopting, versions{version("a", -61)}, hints{hint("a", 1, 0)}, "", ""},

		{"a version that was seen is no change", adopted, versions{version("old", 9)}, nil, "", ""},
		{"a copy of its event does nothing", adopted, versions{version("old", -40)}, hints{hint("old", 1, 0)}, "", ""},
		{"a new id is a change, whatever its date", adopted, versions{version("a", -3600), version("old", -40)}, nil, "a", ""},
		{"changes come oldest first", adopted, versions{version("a", 9), version("b", 1)}, nil, "b a", ""},
		{"a binding catches up on a listing that it missed", record.Seen{Generation: 1, AwaitsListing: true}, versions{version("old", -3600)}, nil, "old", ""},
		{"a doubt outlasts a listing", doubting, versions{version("old", -40)}, nil, "", "old other"},
		{"a late event settles it, once", doubting, versions{version("old", -40)}, hints{hint("old", 1, 0)}, "old", "other"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			tt.seen.AdoptBefore = now
			readOnly(t, tt.seen)
			l := listing.New(known("old"), tt.listed, now)
			changes, after := l.Changes(tt.seen, tt.hints)
			if ids(changes) != tt.want || !slices.Equal(after.Doubtful, strings.Fields(tt.doubtful)) {
				t.Errorf("got %q and doubts of %q, want %q and %q", ids(changes), after.Doubtful, tt.want, tt.doubtful)
			}
			if again, _ := l.Changes(after, tt.hints); len(again) > 0 || !after.Listed() || !after.AdoptBefore.Equal(now) {
				t.Errorf("afterwards it has seen %+v, and finds %q", after, ids(again))
			}
		})
	}
}

// The changes are a and then b.
func TestCause(t *testing.T) {
	for _, tt := range []struct {
		name    string
		hints   hints
		trigger record.Trigger
		actor   string
	}{
		{"without a hint the sweep found them", nil, record.BySweep, "wobump"},
		{"a hint of another version did not find them", hints{{Version: "c"}}, record.BySweep, "wobump"},
		{"a hint of any of them did", hints{{Version: "c"}, {Version: "a"}}, record.ByEvent, "eventgrid"},
		{"a hint without a version did", hints{{}}, record.ByEvent, "eventgrid"},
	} {
		got := listing.Listing{}.Cause(versions{version("a", -9), version("b", -1)}, tt.hints)
		if want := (record.Cause{Trigger: tt.trigger, Actor: tt.actor, Version: "b", At: at(-9), Message: got.Message}); got != want {
			t.Errorf("%s: got %+v, want %+v", tt.name, got, want)
		}
	}
}

func TestNextSweep(t *testing.T) {
	for _, tt := range []struct {
		name     string
		interval time.Duration
		tenths   int
	}{
		{"secrets spread over the second half of the interval", sweep, 5},
		{"they do so for an interval that divides no hour", 70 * time.Second, 5},
		{"the shortest interval has no half", 1, 1},
	} {
		t.Run(tt.name, func(t *testing.T) {
			used := map[time.Duration]bool{}
			for i := range 50 {
				id := ref.Secret(fmt.Sprint("kv-prod/s", i))
				first := listing.NextSweep(id, now, tt.interval)
				wait, next := first.Sub(now), listing.NextSweep(id, first, tt.interval).Sub(first)
				if wait <= tt.interval/2 || wait > tt.interval || next != tt.interval {
					t.Errorf("%s waits %s and then %s", id, wait, next)
				}
				used[wait*10/tt.interval] = true
			}
			if len(used) != tt.tenths {
				t.Errorf("the secrets fall into %d tenths of the interval, want %d", len(used), tt.tenths)
			}
		})
	}
}

// Each row starts from a secret that was listed an hour ago, and had an event since.
func TestFailed(t *testing.T) {
	const id, hour = "kv-prod/db", time.Hour
	atSweep := listing.NextSweep(id, now, sweep).Sub(now)
	old := func(code reason.Code) *reason.Fault { return &reason.Fault{Reason: code, Since: now.Add(-hour)} }
	for _, tt := range []struct {
		name       string
		kind       remote.FailureKind
		interval   time.Duration
		prepare    func(*record.Secret)
		want, says string
		retryIn    time.Duration
	}{
		{"a temporary failure is an outage", remote.Unclear, sweep, func(*record.Secret) {}, "outage vault_unavailable 0s", "(the cause). wobump keeps trying.", time.Second},
		{"an outage keeps its time, and backs off", remote.Throttled, sweep, func(s *record.Secret) { s.Status.Outage, s.Status.Failures = old(reason.VaultUnavailable), 3 }, "outage vault_unavailable 1h0m0s", "", 8 * time.Second},
		{"no wait is longer than a sweep", remote.Unclear, 3 * time.Second, func(s *record.Secret) { s.Status.Failures = 3 }, "outage vault_unavailable 0s", "", 3 * time.Second},
		{"a secret that was never listed may be misspelt", remote.Unclear, sweep, func(s *record.Secret) { s.Status.ListedAt = time.Time{} }, "outage vault_unavailable 0s", "check the vault's name", time.Second},
		{"a fault outlasts an outage", remote.Unclear, sweep, func(s *record.Secret) { s.Status.Fault = old(reason.SecretDisabled) }, "fault secret_disabled 1h0m0s, outage vault_unavailable 0s", "", time.Second},
		{"a refusal ends an outage, and waits for the sweep", remote.Forbidden, sweep, func(s *record.Secret) { s.Status.Outage = old(reason.VaultUnavailable) }, "fault permission_denied 0s", "Key Vault Reader", atSweep},
		{"a refusal keeps its time", remote.Denied, sweep, func(s *record.Secret) { s.Status.Fault = old(reason.PermissionDenied) }, "fault permission_denied 1h0m0s", "", atSweep},
		{"a refusal is tried sooner while a hint waits", remote.Forbidden, sweep, func(s *record.Secret) { s.Hints = hints{{}} }, "fault permission_denied 0s", "", time.Second},
	} {
		t.Run(tt.name, func(t *testing.T) {
			s := record.Secret{Status: record.SecretStatus{ListedAt: now.Add(-hour), Newest: "a", Hinted: true}}
			tt.prepare(&s)
			got, retryAt := listing.Failed(id, s, &remote.Failure{Kind: tt.kind, Cause: "the cause"}, now, tt.interval)
			if brief, message := troubles(got); brief != tt.want || !strings.Contains(message, tt.says) || retryAt.Sub(now) != tt.retryIn {
				t.Errorf("got %s (%q), again in %s; want %s saying %q, in %s", brief, message, retryAt.Sub(now), tt.want, tt.says, tt.retryIn)
			}
			got.Fault, got.Outage = nil, nil
			if want := (record.SecretStatus{ListedAt: s.Status.ListedAt, Newest: "a", Failures: s.Status.Failures + 1}); got != want {
				t.Errorf("the rest is %+v, want %+v", got, want)
			}
		})
	}
}

// troubles spells a secret's fault and outage, each with its reason and its age.
func troubles(s record.SecretStatus) (brief, message string) {
	var parts []string
	add := func(kind string, f *reason.Fault) {
		if f != nil {
			parts, message = append(parts, fmt.Sprintf("%s %s %s", kind, f.Reason, now.Sub(f.Since))), f.Message
		}
	}
	add("fault", s.Fault)
	add("outage", s.Outage)
	return strings.Join(parts, ", "), message
}

func TestMadeBy(t *testing.T) {
	for _, tt := range []struct {
		name      string
		age, want time.Duration
	}{
		{"a fresh version is dated by our listing", 5 * time.Second, 0},
		{"so is one from a clock that is ahead", -5 * time.Second, 0},
		{"one that is listed late keeps its age, less a minute", time.Hour, 59 * time.Minute},
	} {
		if got := now.Sub((listing.Listing{}).MadeBy(remote.Version{Created: now.Add(-tt.age)}, now)); got != tt.want {
			t.Errorf("%s: it is %s old, want %s", tt.name, got, tt.want)
		}
	}
}
