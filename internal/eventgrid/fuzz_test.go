package eventgrid_test

import (
	"bytes"
	"encoding/json"
	"regexp"
	"strconv"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/wobump/wobump/internal/eventgrid"
)

// wellFormed matches a hint's secret and version, which go into URLs, logs and the database.
var wellFormed = regexp.MustCompile(`^[a-z0-9-]{3,24}/[a-z0-9-]{1,127} ([0-9a-f]{32})?$`)

func FuzzParse(f *testing.F) {
	event := gridEvent(newVersion, data)
	for _, seed := range []string{
		event, "\ufeff" + batch(event), "\xff\xfe{\x00}\x00", batch(cloudEvent(newVersion, strconv.Quote(data))), bareEvent(`{"Id":"` + id + `"}`),
		batch("null", event, "[7]", gridEvent(handshake, `{"validationCode":"c"}`), gridEvent("Other", "1")),
		edit(event, "orders-db", `a/../b?c`), edit(event, version, "v1"), edit(event, "kv-shop", "KV-Shop", "Z", "+02:00"),
		event[:40], `{"a": hunter2}`, "7",
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, body []byte) {
		got, err := eventgrid.Parse(body)
		text := bytes.TrimSpace(body)
		isEvents := json.Valid(body) && (text[0] == '[' || text[0] == '{')
		if err != nil {
			const fixed = "the body is not a JSON event or an array of events"
			if isEvents || err.Error() != fixed || !cmp.Equal(got, eventgrid.Delivery{}) {
				t.Fatalf("Parse = %+v, %v", got, err)
			}
			return
		}
		if _, err := json.Marshal(got.Hints); err != nil {
			t.Fatalf("the hints cannot be stored: %v", err)
		}
		for _, h := range got.Hints {
			if !wellFormed.MatchString(string(h.Secret)+" "+h.Version) || h.EventTime.Location() != time.UTC || !h.TakenAt.IsZero() {
				t.Fatalf("the hint %+v is not well formed", h)
			}
		}
		if !isEvents {
			return
		}
		if diff := cmp.Diff(oneByOne(t, text), got); diff != "" {
			t.Fatalf("(-one by one +together):\n%s", diff)
		}
	})
}

// oneByOne adds up what each event of a body gives in a batch of its own.
func oneByOne(t *testing.T, body []byte) (sum eventgrid.Delivery) {
	t.Helper()
	var events []json.RawMessage
	if json.Unmarshal(body, &events) != nil {
		events = []json.RawMessage{body}
	}
	for _, event := range events {
		alone := []byte(batch(string(event)))
		if !json.Valid(alone) {
			alone = event // It came bare, and a batch around it would be one level too many.
		}
		d, err := eventgrid.Parse(alone)
		if err != nil || len(d.Hints)+d.Ignored+d.Unreadable+min(len(d.ValidationCode), 1) != 1 {
			t.Fatalf("Parse(%s) = %+v, %v; want one outcome", alone, d, err)
		}
		sum.Hints, sum.Ignored, sum.Unreadable = append(sum.Hints, d.Hints...), sum.Ignored+d.Ignored, sum.Unreadable+d.Unreadable
		if d.ValidationCode != "" {
			sum.ValidationCode = d.ValidationCode
		}
	}
	return sum
}
