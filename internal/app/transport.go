package app

import (
	"crypto/tls"
	"crypto/x509"
	"net/http"

	"github.com/hashicorp/go-cleanhttp"
)

// newTransport honours HTTPS_PROXY. Nil roots are the system's.
func newTransport(roots *x509.CertPool) http.RoundTripper {
	transport := cleanhttp.DefaultPooledTransport()
	transport.MaxIdleConnsPerHost = 32
	transport.TLSClientConfig = &tls.Config{RootCAs: roots, MinVersion: tls.VersionTLS12}
	return transport
}
