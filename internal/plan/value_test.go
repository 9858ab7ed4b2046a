package plan

import (
	"bytes"
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// FuzzValuesAgreeWithTheDecoder holds our cutting of JSON against encoding/json.
func FuzzValuesAgreeWithTheDecoder(f *testing.F) {
	for _, seed := range []string{
		`{}`, ` { "b" : [ 1 , [ ] , {} ] , "a" : null } `, `{"a": 1, "\u0061": 2, "": "]}", "\"": "\\"}`,
		`{"\ud83d\ude00": "😀", "\ud83d": "\ude00\ud83d\u0041", "é\/\b\f\n\r\t": "\u00E9"}`,
		`{"n": [0, -0, "07", "-3", "-", "", 7.0, 1e3, "7x", 9223372036854775807, 9223372036854775808, true]}`,
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		var r reader
		if v := r.document(text); r.err == nil {
			agrees(t, v)
		}
	})
}

func agrees(t *testing.T, v value) {
	t.Helper()
	switch {
	case v.isObject():
		objectAgrees(t, v)
	case v.isList():
		want, count := decoded[[]json.RawMessage](t, v), 0
		for item := range v.items {
			if count == len(want) || !bytes.Equal(item, want[count]) {
				t.Fatalf("item %d of %s is %s", count, v, item)
			}
			agrees(t, item)
			count++
		}
		if count != len(want) {
			t.Fatalf("%s has %d items", v, count)
		}
	case v.isText() && v.text() != decoded[string](t, v):
		t.Fatalf("%s says %q", v, v.text())
	default:
		digits := strings.Trim(string(v), `"`)
		want, err := strconv.ParseInt(digits, 10, 64)
		got, ok := parseVersion(v)
		if ok && err == nil && got != want || ok && err != nil && got != 0 || !ok && err == nil && want > 0 && digits[0] != '+' {
			t.Fatalf("number(%s) = %d, %t", v, got, ok)
		}
	}
}

func objectAgrees(t *testing.T, v value) {
	t.Helper()
	want, got := decoded[map[string]json.RawMessage](t, v), map[string][]value{}
	x, previous := v.index(), value(nil)
	for key := x.first(); len(key) > 0; key = x.first() {
		if bytes.Compare(key, previous) < 0 || len(v.index().find(key)) == 0 {
			t.Fatalf("the index of %s has %s out of place", v, key)
		}
		previous = key
		member := x.take(key)
		got[key.text()] = append(got[key.text()], member)
		agrees(t, key)
		agrees(t, member)
	}
	for name, member := range want {
		// A key may stand more than once, and be spelt in more than one way.
		found := slices.ContainsFunc(got[name], func(v value) bool { return bytes.Equal(v, member) })
		if !found || len(got) != len(want) {
			t.Fatalf("the members of %s are %q", v, got)
		}
	}
}

func decoded[T any](t *testing.T, v value) (decoded T) {
	t.Helper()
	if err := json.Unmarshal(v, &decoded); err != nil {
		t.Fatalf("%s was cut wrongly: %v", v, err)
	}
	return decoded
}
