package cli

import (
	"cmp"
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/wobump/wobump/api"
	"github.com/wobump/wobump/internal/build"
)

// against runs a command against a server that has one reply to each method and path, and refuses all else as an older
// release refuses a filter.
func against(t *testing.T, replies map[string]string, args string) (stdout, stderr string, exit int) {
	t.Helper()
	replies["GET /v1/caller"] = cmp.Or(replies["GET /v1/caller"], `{"name": "oncall", "role": "operator"}`)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		reply, known := replies[r.Method+" "+r.URL.Path]
		w.Header().Set("X-Request-Id", "1")
		if !known {
			w.WriteHeader(http.StatusBadRequest)
			reply = `{"status": 400, "detail": "The query may have, once each, only: secret, limit, cursor."}`
		}
		_, _ = io.WriteString(w, reply)
	}))
	defer server.Close()
	t.Setenv(serverVariable, server.URL)
	t.Setenv(tokenVariable, "token")
	var out, errs strings.Builder
	exit = Main(build.Info{}, strings.Fields(args), strings.NewReader(""), &out, &errs)
	return out.String(), errs.String(), exit
}

func TestStatusCountsOnceABindingThatFallsBehindMeanwhile(t *testing.T) {
	out, errs, exit := against(t, map[string]string{
		"GET /v1/summary":  `{"bindings": {"current": 2}}`,
		"GET /v1/bindings": `{"bindings": [{"status": "behind", "code": "differs"}]}`,
		"GET /v1/freezes":  `{"freezes": []}`,
	}, "status --output json")
	var got statusResult
	if err := json.Unmarshal([]byte(out), &got); err != nil {
		t.Fatal(err, errs)
	}
	if exit != 1 || total(got.Counts) != 2 || !maps.Equal(got.Code, map[api.Code]int{api.CodeMatches: 1, api.CodeDiffers: 1, api.CodeUnread: 0}) {
		t.Errorf("exit %d with %+v and %v", exit, got.Counts, got.Code)
	}
}

// The binding is a producer, since for any other the command first waits for a listing.
func TestWaitingAtAnOlderServerSaysThatTheRotationGoesOn(t *testing.T) {
	_, errs, exit := against(t, map[string]string{
		"GET /v1/bindings":   `{"bindings": [{"id": "b", "secret": "kv/db", "workspace": "app", "producer": true}]}`,
		"GET /v1/freezes":    `{"freezes": []}`,
		"POST /v1/rotations": `{"rotations": [{"id": "r", "binding_id": "b", "secret": "kv/db", "workspace": "app", "state": "pending"}]}`,
	}, "rotate kv/db --reason test --yes --wait --timeout 5s")
	if exit != 1 || !strings.Contains(errs, "older than this command") || !strings.Contains(errs, "the server continues") {
		t.Errorf("exit %d with:\n%s", exit, errs)
	}
}
