package eventgrid_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/wobump/wobump/internal/eventgrid"
	"github.com/wobump/wobump/internal/property"
	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/remote"
)

// An announcement is a new version of a secret, with its names in any case.
type announcement struct {
	Vault, Name, Version string
	At                   time.Time
}

var announcements = rapid.Custom(func(t *rapid.T) announcement {
	zone := time.FixedZone("", 60*rapid.IntRange(-12*60, 14*60).Draw(t, "zone"))
	return announcement{
		Vault:   rapid.StringMatching(`[a-zA-Z][a-zA-Z0-9-]{1,22}[a-z0-9]`).Draw(t, "vault"),
		Name:    rapid.StringMatching(`[a-zA-Z0-9-]{1,127}`).Draw(t, "name"),
		Version: rapid.StringMatching(`[0-9a-fA-F]{32}`).Draw(t, "version"),
		At:      time.Unix(0, rapid.Int64Min(0).Draw(t, "time")).In(zone),
	}
})

func (a announcement) hint() remote.Hint {
	return remote.Hint{Secret: ref.Secret(strings.ToLower(a.Vault + "/" + a.Name)), Version: strings.ToLower(a.Version), EventTime: a.At}
}

// A schema is the names that one of the two gives to the fields in which they differ.
type schema struct{ kind, time, topic string }

var bothSchemas = []schema{{"eventType", "eventTime", "topic"}, {"type", "time", "source"}}

// event writes the announcement in one of the ways that say it all, with its members in any order.
func (a announcement) event(t *rapid.T, s schema) string {
	url := fmt.Sprintf(`"Id": "https://%s.vault.azure.net/secrets/%s/%s"`, a.Vault, a.Name, a.Version)
	names := []string{`"VaultName": "` + a.Vault + `"`, `"ObjectName": "` + a.Name + `"`, `"Version": "` + a.Version + `"`}
	data := shuffled(t, rapid.SampledFrom([][]string{append(names, url, `"EXP": null`), names, {url}, names[2:]}).Draw(t, "data"))
	if rapid.Bool().Draw(t, "data as a string") {
		data = strconv.Quote(data)
	}
	return shuffled(t, []string{
		fmt.Sprintf(`%q: %q`, s.kind, newVersion), fmt.Sprintf(`%q: %q`, s.time, a.At.Format(time.RFC3339Nano)),
		fmt.Sprintf(`%q: %q`, s.topic, strings.Replace(topic, "kv-shop", a.Vault, 1)),
		`"subject": "` + a.Name + `"`, `"data": ` + data, `"novelty": ` + anyJSON(t, 2),
	})
}

func shuffled(t *rapid.T, members []string) string {
	return "{" + strings.Join(rapid.Permutation(members).Draw(t, "order"), ",") + "}"
}

// anyJSON is no readable event, since none of its strings is the type of one.
func anyJSON(t *rapid.T, depth int) string {
	switch rapid.IntRange(0, 1+2*min(depth, 1)).Draw(t, "kind") {
	case 1:
		text, _ := json.Marshal(rapid.String().Draw(t, "text"))
		return string(text)
	case 2:
		return batch(anyJSON(t, depth-1), anyJSON(t, depth-1))
	case 3:
		key := rapid.SampledFrom([]string{"type", "eventType", "data", "subject", "time", "Id", "version", ""})
		return fmt.Sprintf("{%q: %s, %q: %s}", key.Draw(t, "key"), anyJSON(t, depth-1), key.Draw(t, "key"), anyJSON(t, depth-1))
	}
	return rapid.SampledFrom([]string{"null", "true", "-0", "1e999", "[]", "{}", `"\ud800"`, "\"\xff\""}).Draw(t, "literal")
}

// strayEvent gives no hint: it is of another type, or of ours without valid names, or no event.
func strayEvent(t *rapid.T) string {
	return rapid.SampledFrom([]string{
		anyJSON(t, 3),
		bareEvent(anyJSON(t, 2)),
		bareEvent(`{"VaultName": "kv-shop", "ObjectName": "a/../b"}`),
		gridEvent("Microsoft.KeyVault.KeyExpired", data),
		cloudEvent(handshake, anyJSON(t, 1)),
	}).Draw(t, "stray")
}

func parse(t *rapid.T, body string) eventgrid.Delivery {
	got, err := eventgrid.Parse([]byte(body))
	if err != nil {
		t.Fatalf("Parse(%s): %v", body, err)
	}
	return got
}

func everyFormGivesTheSameHints(t *rapid.T) {
	all := rapid.SliceOfN(announcements, 1, 3).Draw(t, "announcements")
	for _, s := range bothSchemas {
		var want, singly eventgrid.Delivery
		var events []string
		for i, a := range all {
			want.Hints, events = append(want.Hints, a.hint()), append(events, a.event(t, s))
			singly.Hints = append(singly.Hints, parse(t, events[i]).Hints...)
		}
		if diff := cmp.Diff(want, singly) + cmp.Diff(want, parse(t, batch(events...))); diff != "" {
			t.Fatalf("%s (-want +got):\n%s", events, diff)
		}
	}
}

func aStrayEventSpoilsNoBatch(t *rapid.T) {
	var want []remote.Hint
	var events []string
	for _, a := range rapid.SliceOfN(announcements, 0, 3).Draw(t, "announcements") {
		want, events = append(want, a.hint()), append(events, a.event(t, rapid.SampledFrom(bothSchemas).Draw(t, "schema")))
	}
	strays := rapid.IntRange(1, 3).Draw(t, "strays")
	for range strays {
		events = slices.Insert(events, rapid.IntRange(0, len(events)).Draw(t, "place"), strayEvent(t))
	}
	got := parse(t, batch(events...))
	if diff := cmp.Diff(want, got.Hints); diff != "" || got.Ignored+got.Unreadable != strays || got.ValidationCode != "" {
		t.Fatalf("Parse(%s) = %+v; hints (-want +got):\n%s", batch(events...), got, diff)
	}
}

func TestEveryFormGivesTheSameHints(t *testing.T) {
	t.Parallel()
	rapid.Check(t, everyFormGivesTheSameHints)
}

func TestAStrayEventSpoilsNoBatch(t *testing.T) {
	t.Parallel()
	rapid.Check(t, aStrayEventSpoilsNoBatch)
}

func FuzzGeneratedBatches(f *testing.F) {
	property.Fuzz(f, func(t *rapid.T) {
		aStrayEventSpoilsNoBatch(t)
		everyFormGivesTheSameHints(t)
	})
}
