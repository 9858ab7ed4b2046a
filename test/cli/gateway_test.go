package cli

import (
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"sync/atomic"

	"github.com/rogpeppe/go-internal/testscript"
)

// gateway KIND puts a faulty proxy before the server, at $GATEWAY:
//
//	lossy     passes each request on, but answers the first two that are not a GET with 502
//	sign-in   redirects to a page of its own
//	other     is another service, which answers {} to all
func openGateway(ts *testscript.TestScript, args []string) {
	var posts atomic.Int32
	handlers := map[string]http.HandlerFunc{
		"lossy": func(w http.ResponseWriter, r *http.Request) {
			behind, _ := url.Parse(stageOf(ts).server.URL)
			if r.Method != http.MethodGet && posts.Add(1) <= 2 {
				defer http.Error(w, "bad gateway", http.StatusBadGateway)
				w = httptest.NewRecorder()
			}
			httputil.NewSingleHostReverseProxy(behind).ServeHTTP(w, r)
		},
		"sign-in": func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, "/sign-in", http.StatusFound) },
		"other":   func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "{}") },
	}
	gateway := httptest.NewServer(handlers[args[0]])
	ts.Defer(gateway.Close)
	ts.Setenv("GATEWAY", gateway.URL)
}
