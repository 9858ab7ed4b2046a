package sim_test

import (
	"crypto/tls"
	"crypto/x509"
	"net/http"
	"net/url"
	"testing"

	"github.com/hashicorp/go-tfe"

	"github.com/wobump/wobump/internal/sim"
)

func TestProxyServesTheSDKsAndForwardsNothing(t *testing.T) {
	world := sim.New(sim.Options{})
	proxy := must(world.StartProxy(t.Context()))
	t.Cleanup(func() { succeeds(t, proxy.Close()) })
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(proxy.CAPEM())
	s := newScene(t, world, &http.Transport{
		Proxy:           http.ProxyURL(must(url.Parse(proxy.URL()))),
		TLSClientConfig: &tls.Config{RootCAs: roots},
	})

	for range 30 {
		s.vault.Set("busy")
	}
	equal(t, "versions", len(must(s.versions(s.secrets(s.credential(sim.ClientSecret)), "busy"))), 30)
	s.bump("2")
	equal(t, "variable", s.ws.Variable("v").Value, "2")

	world.Inject(sim.Fault{Op: sim.OpCreateRun, Hook: sim.LoseReply})
	if _, err := s.createRun(tfe.RunCreateOptions{}); err == nil {
		t.Error("the reply was not lost")
	}
	equal(t, "runs", len(s.ws.Runs()), 1)

	resp, err := s.client.Do(must(http.NewRequestWithContext(t.Context(), http.MethodGet, "https://elsewhere.invalid", nil)))
	if err == nil {
		resp.Body.Close()
		t.Error("an unknown host answered")
	}
	equal(t, "violations", world.Violations(), []string{"called the unknown host elsewhere.invalid"})
}
