package eventgrid_test

import (
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/wobump/wobump/internal/eventgrid"
	"github.com/wobump/wobump/internal/remote"
)

const (
	version = "5be1c09a7d3f4e62a8b41f0c9d27e6a3"
	topic   = "/subscriptions/1/resourceGroups/shop/providers/Microsoft.KeyVault/vaults/kv-shop"
	id      = "https://kv-shop.vault.azure.net/secrets/orders-db/" + version
	data    = `{"Id":"` + id + `","VaultName":"kv-shop","ObjectType":"Secret","ObjectName":"orders-db","Version":"` + version + `","NBF":null,"EXP":1900000000}`

	newVersion = "Microsoft.KeyVault.SecretNewVersionCreated"
	handshake  = "Microsoft.EventGrid.SubscriptionValidationEvent"
	stamp      = "2026-03-04T05:06:07.1234567Z"
)

var hint = remote.Hint{Secret: "kv-shop/orders-db", Version: version, EventTime: time.Date(2026, 3, 4, 5, 6, 7, 123456700, time.UTC)}

func gridEvent(kind, data string) string {
	return `{"id":"1","topic":"` + topic + `","subject":"orders-db","eventType":"` + kind + `","eventTime":"` + stamp + `","data":` + data + `,"dataVersion":"1"}`
}

func cloudEvent(kind, data string) string {
	return `{"id":"1","source":"` + topic + `","specversion":"1.0","subject":"orders-db","type":"` + kind + `","time":"` + stamp + `","data":` + data + `}`
}

// bareEvent has no topic or subject to fall back on.
func bareEvent(data string) string {
	return `{"type":"` + newVersion + `","time":"` + stamp + `","data":` + data + `}`
}

func batch(events ...string) string { return "[" + strings.Join(events, ",") + "]" }

func edit(text string, oldNew ...string) string { return strings.NewReplacer(oldNew...).Replace(text) }

// check parses each body in a test of its own.
func check(t *testing.T, want eventgrid.Delivery, bodies map[string]string) {
	t.Helper()
	for name, body := range bodies {
		t.Run(name, func(t *testing.T) {
			got, err := eventgrid.Parse([]byte(body))
			if err != nil {
				t.Fatal(err)
			}
			if diff := cmp.Diff(want, got); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
		})
	}
}

func TestNewVersion(t *testing.T) {
	t.Parallel()
	event := gridEvent(newVersion, data)
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(event)
	if err != nil {
		t.Fatal(err)
	}
	check(t, eventgrid.Delivery{Hints: []remote.Hint{hint}}, map[string]string{
		"Event Grid batch":    batch(event),
		"Event Grid single":   event,
		"CloudEvents batch":   batch(cloudEvent(newVersion, data)),
		"CloudEvents single":  cloudEvent(newVersion, data),
		"BOM and white space": "\ufeff\r\n " + batch(event) + "\r\n",
		"UTF-16":              utf16,
		"upper case":          edit(strings.ToUpper(event), "NULL", "null"),
		"lower case":          strings.ToLower(event),
		"stray spaces":        bareEvent(`{"vaultName":"kv-shop ","objectName ":"orders-db","version":" ` + version + `"}`),
		"dates as strings":    edit(event, "null", `"17"`, "1900000000", `"soon"`),
		"dates of odd types":  edit(event, "null", `{"a":[]}`, "1900000000", "1.9e999"),
		"unknown fields":      edit(event, `"id":"1"`, `"id":1,"deadLetterReason":"x","deliveryAttempts":30,"":{}`),
		"escapes":             edit(bareEvent(`{"\u0049d":"`+id+`"}`), "/", `\/`),
		"data as a string":    bareEvent(strconv.Quote(data)),
		"time with an offset": edit(event, stamp, "2026-03-04T07:06:07.1234567+02:00"),
		"only the URL":        bareEvent(`{"Id":"` + id + `"}`),
		"URL with a port":     bareEvent(`{"Id":"` + edit(strings.ToUpper(id), ".NET", ".NET:443") + `"}`),
		"URL of other cloud":  bareEvent(`{"Id":"` + edit(id, "azure.net", "usgovcloudapi.net") + `"}`),
		"URL of a stranger":   edit(event, id, "https://other.vault.example/secrets/other/1"),
		"names of odd types":  bareEvent(`{"Id":"` + id + `","VaultName":1,"ObjectName":null,"Version":[]}`),
		"topic and subject":   gridEvent(newVersion, `{"Version":"`+version+`"}`),
		"source and subject":  cloudEvent(newVersion, `{"Version":"`+version+`"}`),
	})
}

func TestHintWithoutVersion(t *testing.T) {
	t.Parallel()
	const certificate = "Microsoft.KeyVault.CertificateNewVersionCreated"
	check(t, eventgrid.Delivery{Hints: []remote.Hint{{Secret: hint.Secret, EventTime: hint.EventTime}}}, map[string]string{
		"near expiry":        gridEvent("Microsoft.KeyVault.SecretNearExpiry", data),
		"expired":            cloudEvent("Microsoft.KeyVault.SecretExpired", data),
		"certificate":        gridEvent(certificate, data),
		"certificate by URL": edit(bareEvent(`{"Id":"`+id+`"}`), newVersion, certificate, "/secrets/", "/certificates/"),
		"short version":      gridEvent(newVersion, edit(data, version, "5be1")),
		"version not hex":    gridEvent(newVersion, edit(data, version, strings.Repeat("z", 32))),
		"URL has no version": bareEvent(`{"Id":"` + edit(id, "/"+version, "") + `"}`),
		"null data":          gridEvent(newVersion, "null"),
		"data is not JSON":   gridEvent(newVersion, `"hello"`),
	})
}

func TestHintWithoutTime(t *testing.T) {
	t.Parallel()
	check(t, eventgrid.Delivery{Hints: []remote.Hint{{Secret: hint.Secret, Version: version}}}, map[string]string{
		"words":     edit(bareEvent(data), stamp, "yesterday"),
		"too late":  edit(bareEvent(data), stamp, "9999-12-31T23:59:59-10:00"),
		"too early": edit(bareEvent(data), stamp, "0000-01-01T00:00:00+10:00"),
		"number":    edit(bareEvent(data), `"`+stamp+`"`, "1772600767"),
		"missing":   edit(bareEvent(data), `"time"`, `"when"`),
	})
}

func TestHandshake(t *testing.T) {
	t.Parallel()
	const code = `{"validationCode":"Ab-12","validationUrl":"https://validate.example:553/?token=t"}`
	check(t, eventgrid.Delivery{ValidationCode: "Ab-12"}, map[string]string{
		"Event Grid":       batch(gridEvent(handshake, code)),
		"data version 2":   edit(batch(gridEvent(handshake, code)), `"dataVersion":"1"`, `"dataVersion":"2"`),
		"no URL":           batch(gridEvent(handshake, `{"ValidationCode":" Ab-12"}`)),
		"data as a string": cloudEvent(handshake, strconv.Quote(code)),
	})
}

func TestIgnored(t *testing.T) {
	t.Parallel()
	check(t, eventgrid.Delivery{Ignored: 1}, map[string]string{
		"a key's expiry": gridEvent("Microsoft.KeyVault.KeyNearExpiry", data),
		"key":            cloudEvent("Microsoft.KeyVault.KeyNewVersionCreated", data),
		"deletion":       gridEvent("Microsoft.EventGrid.SubscriptionDeletedEvent", `{"eventSubscriptionId":"x"}`),
		"foreign event":  gridEvent("Shop.OrderPlaced", `{"validationCode":"Ab-12"}`),
	})
}

func TestUnreadable(t *testing.T) {
	t.Parallel()
	check(t, eventgrid.Delivery{Unreadable: 1}, map[string]string{
		"empty object":         `{}`,
		"type is a number":     `{"type":1}`,
		"no vault":             bareEvent(`{"ObjectName":"orders-db"}`),
		"no secret":            bareEvent(`{"VaultName":"kv-shop"}`),
		"path as a name":       bareEvent(`{"VaultName":"kv-shop","ObjectName":"../keys/a"}`),
		"topic is not a vault": edit(gridEvent(newVersion, "{}"), "KeyVault/vaults", "Storage/storageAccounts"),
		"handshake, no code":   gridEvent(handshake, "{}"),
	})
}

func TestBatches(t *testing.T) {
	t.Parallel()
	check(t, eventgrid.Delivery{}, map[string]string{"empty": "[]"})

	other := hint
	other.Secret = "kv-shop/mail"
	check(t, eventgrid.Delivery{Hints: []remote.Hint{hint, other}, ValidationCode: "c", Ignored: 1, Unreadable: 5}, map[string]string{
		"mixed": batch("null", gridEvent(newVersion, data), "7", `"text"`, "[]", bareEvent("[]"), gridEvent("Other", "1"),
			gridEvent(handshake, `{"validationCode":"c"}`), edit(cloudEvent(newVersion, data), "orders-db", "mail")),
	})
}

func TestNotEvents(t *testing.T) {
	t.Parallel()
	for _, body := range []string{"", " ", "null", "7", `"text"`, "<a/>", "{", `[{}`, "{} {}", "[],", strings.Repeat("[", 1<<20)} {
		if got, err := eventgrid.Parse([]byte(body)); err == nil {
			t.Errorf("Parse(%.20q) = %+v; want an error", body, got)
		}
	}
}

func BenchmarkParse(b *testing.B) {
	body := []byte(batch(gridEvent(newVersion, data)))
	b.ReportAllocs()
	for b.Loop() {
		if got, err := eventgrid.Parse(body); err != nil || len(got.Hints) != 1 {
			b.Fatal(got, err)
		}
	}
}
