//go:build full

package plan_test

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/wobump/wobump/internal/sim"
	"github.com/wobump/wobump/internal/sim/terraform"
)

// serveAzure returns the way to a world's stand-ins.
func serveAzure(t *testing.T, world *sim.World) terraform.Spec {
	t.Helper()
	proxy, err := world.StartProxy(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = proxy.Close() })
	spec := terraform.Spec{Proxy: proxy.URL(), CAFile: filepath.Join(t.TempDir(), "ca.pem")}
	if err := os.WriteFile(spec.CAFile, proxy.CAPEM(), 0o600); err != nil {
		t.Fatal(err)
	}
	return spec
}

// serveEmptyCluster returns the address of as much of Kubernetes as an empty chart needs.
func serveEmptyCluster(t *testing.T) string {
	t.Helper()
	mux := http.NewServeMux()
	for path, body := range map[string]string{
		"/version": `{"major": "1", "minor": "33", "gitVersion": "v1.33.0"}`,
		"/apis":    `{"groups": []}`,
	} {
		mux.HandleFunc("GET "+path, func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, body) })
	}
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	return server.URL
}

// serveMonitoring returns the address of a Cloud Monitoring that serves each object as it was sent.
func serveMonitoring(t *testing.T) string {
	t.Helper()
	var stored sync.Map // one object of each kind
	serve := func(w http.ResponseWriter, r *http.Request) {
		object, _ := stored.Load(r.PathValue("kind"))
		_ = json.NewEncoder(w).Encode(object)
	}
	mux := http.NewServeMux()
	mux.HandleFunc("GET /v3/projects/acme/{kind}/1", serve)
	mux.HandleFunc("POST /v3/projects/acme/{kind}", func(w http.ResponseWriter, r *http.Request) {
		object := map[string]json.RawMessage{"name": json.RawMessage(`"projects/acme/` + r.PathValue("kind") + `/1"`)}
		if err := json.NewDecoder(r.Body).Decode(&object); err != nil {
			t.Error(err)
		}
		stored.Store(r.PathValue("kind"), object)
		serve(w, r)
	})
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	return server.URL
}
