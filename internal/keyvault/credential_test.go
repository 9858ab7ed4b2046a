package keyvault_test

import (
	"crypto"
	"crypto/rand"
	"crypto/rsa"
	"crypto/sha256"
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/wobump/wobump/internal/keyvault"
	"github.com/wobump/wobump/internal/remote"
	"github.com/wobump/wobump/internal/sim"
)

// useFile replaces the client secret with a variable that names a file.
func (s *scene) useFile(variable string, content []byte) {
	delete(s.env, "AZURE_CLIENT_SECRET")
	if s.env[variable] == "" {
		s.env[variable] = filepath.Join(s.TempDir(), "credential")
	}
	equal(s, os.WriteFile(s.env[variable], content, 0o600), nil)
}

func (s *scene) failsToStart(cause string) {
	s.Helper()
	_, err := keyvault.New(s.options)
	if err == nil || !strings.Contains(err.Error(), cause) || strings.Contains(err.Error(), "planted") {
		s.Errorf("New = %v, want an error about %q that holds no secret", err, cause)
	}
}

func TestClientSecret(t *testing.T) {
	playAs(t, "stray spaces and capitals", func(s *scene) {
		s.env["AZURE_CLIENT_SECRET"] += "\r\n"
		s.env["AZURE_TENANT_ID"] = " " + strings.ToUpper(sim.TenantID)
		s.lists()
	})
	playAs(t, "with the tenant's domain", func(s *scene) {
		s.env["AZURE_TENANT_ID"] = sim.TenantDomain
		s.lists()
	})
	playAs(t, "wrong", func(s *scene) {
		s.env["AZURE_CLIENT_SECRET"] = "planted-wrong"
		s.fails(remote.Denied, "Entra answered HTTP 401 AADSTS7000215")
	})
	playAs(t, "of another application", func(s *scene) {
		s.env["AZURE_CLIENT_ID"] = "other"
		s.fails(remote.Denied, "Entra answered HTTP 400 AADSTS700016")
	})
	playAs(t, "of another tenant", func(s *scene) {
		s.env["AZURE_TENANT_ID"] = "other"
		s.fails(remote.Denied, sim.TenantID)
	})
}

func TestEntrasOutageIsTemporary(t *testing.T) {
	tests := []struct {
		name       string
		hook       sim.Hook
		kind       remote.FailureKind
		cause      string
		retryAfter time.Duration
	}{
		{"503", sim.Answer(503, "planted"), remote.Unclear, "Entra answered HTTP 503", 0},
		{"429", sim.Answer(429, "", "Retry-After", "9"), remote.Throttled, "Entra answered HTTP 429", 9 * time.Second},
		{"a redirect", sim.Answer(307, "", "Location", "https://elsewhere.test/"), remote.Unclear, "Entra answered HTTP 307", 0},
		{"a lost reply", sim.LoseReply, remote.Unclear, sim.ErrReplyLost.Error(), 0},
		{"no reply", sim.NeverAnswer, remote.Unclear, "no answer in time", 0},
		{"a cut-off reply", sim.Answer(200, `{"access_token": "planted`), remote.Unclear, "getting a token", 0},
	}
	for _, op := range []sim.Op{sim.OpDiscoverTenant, sim.OpIssueToken} {
		for _, tt := range tests {
			playAs(t, fmt.Sprint(op, "/", tt.name), func(s *scene) {
				heal := s.inject(op, tt.hook)
				equal(s, s.fails(tt.kind, tt.cause).RetryAfter, tt.retryAfter)
				equal(s, len(s.world.Calls(op)), 1)
				heal()
				s.lists()
			})
		}
	}
}

func TestWorkloadIdentity(t *testing.T) {
	playAs(t, "it goes before a client secret", func(s *scene) {
		s.useFile("AZURE_FEDERATED_TOKEN_FILE", []byte(sim.ClientAssertion))
		s.env["AZURE_CLIENT_SECRET"] = "planted-wrong"
		s.lists()
	})
	playAs(t, "with the tenant's domain", func(s *scene) {
		s.useFile("AZURE_FEDERATED_TOKEN_FILE", []byte(sim.ClientAssertion))
		s.env["AZURE_TENANT_ID"] = sim.TenantDomain
		s.lists()
	})
	playAs(t, "nothing stands in for it", func(s *scene) {
		s.useFile("AZURE_FEDERATED_TOKEN_FILE", []byte("planted-wrong"))
		s.env["AZURE_CLIENT_SECRET"] = sim.ClientSecret
		s.fails(remote.Denied, "AADSTS7000215")
	})
}

func TestACredentialInPlaceOfItsPathIsNotQuoted(t *testing.T) {
	for _, variable := range []string{"AZURE_FEDERATED_TOKEN_FILE", "AZURE_CLIENT_CERTIFICATE_PATH"} {
		playAs(t, variable, func(s *scene) {
			delete(s.env, "AZURE_CLIENT_SECRET")
			s.env[variable] = "planted-credential"
			s.failsToStart(variable)
		})
	}
}

// newCertificate returns a key, and a PEM file that holds it and its certificate.
func newCertificate() (*rsa.PublicKey, []byte) {
	key, template := must(rsa.GenerateKey(rand.Reader, 2048)), &x509.Certificate{NotAfter: time.Now().AddDate(1, 0, 0)}
	certificate := must(x509.CreateCertificate(rand.Reader, template, template, &key.PublicKey, key))
	return &key.PublicKey, slices.Concat(
		pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate}),
		pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: must(x509.MarshalPKCS8PrivateKey(key))}),
	)
}

// A registration stands before Entra's stand-in, which knows one assertion only, and passes that
// on in place of any that its key has signed.
type registration struct {
	key   *rsa.PublicKey
	entra http.RoundTripper
	// header is that of the last assertion.
	header string
}

func (r *registration) RoundTrip(req *http.Request) (*http.Response, error) {
	if req.Method == http.MethodPost {
		form := must(url.ParseQuery(string(must(io.ReadAll(req.Body)))))
		header, _, _ := strings.Cut(form.Get("client_assertion"), ".")
		r.header = string(must(base64.RawURLEncoding.DecodeString(header)))
		if r.signed(form.Get("client_assertion")) {
			form.Set("client_assertion", sim.ClientAssertion)
		}
		req = req.Clone(req.Context())
		req.Body = io.NopCloser(strings.NewReader(form.Encode()))
	}
	return r.entra.RoundTrip(req)
}

func (r *registration) signed(jwt string) bool {
	dot := strings.LastIndex(jwt, ".")
	digest, signature := sha256.Sum256([]byte(jwt[:dot])), must(base64.RawURLEncoding.DecodeString(jwt[dot+1:]))
	return rsa.VerifyPSS(r.key, crypto.SHA256, digest[:], signature, nil) == nil
}

func TestACertificateFollowsItsFile(t *testing.T) {
	play(t, func(s *scene) {
		const variable = "AZURE_CLIENT_CERTIFICATE_PATH"
		s.useFile(variable, []byte("planted-text"))
		s.failsToStart("must contain a certificate and its key")

		key, file := newCertificate()
		registered := &registration{key: key, entra: s.world}
		s.options.Transport = registered
		s.useFile(variable, file)
		s.lists()
		s.world.Vault("kv-other")
		equal(s, must(s.list("kv-other/db")), nil)
		equal(s, len(s.world.Calls(sim.OpDiscoverTenant)), 1) // An unchanged file keeps its credential.

		registered.key, file = newCertificate()
		time.Sleep(2 * time.Hour)
		s.fails(remote.Denied, "AADSTS7000215")
		s.useFile(variable, file[:len(file)-100])
		s.fails(remote.Unclear, variable)
		s.useFile(variable, file)
		s.lists()
	})
}

func TestACertificatesChainIsSentOnRequest(t *testing.T) {
	key, file := newCertificate()
	for value, sent := range map[string]bool{"": false, "false": false, "1": true, "True": true} {
		playAs(t, value, func(s *scene) {
			registered := &registration{key: key, entra: s.world}
			s.options.Transport, s.env["AZURE_CLIENT_SEND_CERTIFICATE_CHAIN"] = registered, value
			s.useFile("AZURE_CLIENT_CERTIFICATE_PATH", file)
			s.lists()
			equal(s, strings.Contains(registered.header, `"x5c"`), sent)
		})
	}
}
