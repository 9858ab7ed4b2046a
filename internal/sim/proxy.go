package sim

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"maps"
	"net"
	"net/http"
	"strings"
	"sync"
	"time"
)

// Proxy puts a World behind a loopback address for HTTPS_PROXY. It ends TLS
// itself and forwards nothing.
type Proxy struct {
	world     *World
	authority *authority
	tunnels   *tunnelListener
	outer     *http.Server // takes CONNECT
	inner     *http.Server // serves what comes through the tunnels
	serving   sync.WaitGroup
}

// StartProxy listens on a free loopback port until the Proxy is closed. ctx
// bounds only the start.
func (w *World) StartProxy(ctx context.Context) (*Proxy, error) {
	authority, err := newAuthority()
	if err != nil {
		return nil, fmt.Errorf("making the proxy's CA: %w", err)
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return nil, fmt.Errorf("starting the proxy: %w", err)
	}
	p := &Proxy{world: w, authority: authority, tunnels: newTunnelListener(listener.Addr())}
	p.outer, p.inner = quietServer(p.connect), quietServer(p.serve)
	// Serve returns only once Close is called.
	p.serving.Go(func() { _ = p.outer.Serve(listener) })
	p.serving.Go(func() { _ = p.inner.Serve(p.tunnels) })
	return p, nil
}

// URL is the value for HTTPS_PROXY.
func (p *Proxy) URL() string { return "http://" + p.tunnels.Addr().String() }

// CAPEM is the certificate that a client must trust, as SSL_CERT_FILE holds it.
func (p *Proxy) CAPEM() []byte { return p.authority.pem() }

// Close stops listening and drops every connection.
func (p *Proxy) Close() error {
	err := errors.Join(p.outer.Close(), p.inner.Close())
	p.serving.Wait()
	return err
}

// quietServer logs nothing, since tests kill clients in mid-handshake on purpose.
func quietServer(handler http.HandlerFunc) *http.Server {
	return &http.Server{
		Handler:           handler,
		ReadHeaderTimeout: time.Minute,
		ErrorLog:          slog.NewLogLogger(slog.DiscardHandler, slog.LevelError),
	}
}

func (p *Proxy) connect(rw http.ResponseWriter, r *http.Request) {
	host := strings.ToLower(r.URL.Hostname())
	if !p.world.resolves(host) {
		http.Error(rw, "no such host", http.StatusBadGateway)
		return
	}
	if r.Method != http.MethodConnect {
		http.Error(rw, "only CONNECT is served", http.StatusMethodNotAllowed)
		return
	}
	certificate, err := p.authority.issue(host)
	if err != nil {
		http.Error(rw, err.Error(), http.StatusInternalServerError)
		return
	}
	conn, _, err := http.NewResponseController(rw).Hijack()
	if err != nil {
		http.Error(rw, err.Error(), http.StatusInternalServerError)
		return
	}
	// If the client has gone, the handshake fails and closes the connection.
	_, _ = io.WriteString(conn, "HTTP/1.1 200 Connection established\r\n\r\n")
	p.tunnels.hand(tls.Server(conn, &tls.Config{Certificates: []tls.Certificate{certificate}, MinVersion: tls.VersionTLS12}))
}

func (p *Proxy) serve(rw http.ResponseWriter, r *http.Request) {
	out := r.Clone(r.Context())
	out.URL.Scheme, out.URL.Host = "https", r.Host
	resp, err := p.world.RoundTrip(out)
	if err != nil {
		panic(http.ErrAbortHandler)
	}
	defer resp.Body.Close()
	maps.Copy(rw.Header(), resp.Header)
	rw.WriteHeader(resp.StatusCode)
	_, _ = io.Copy(rw, resp.Body) // Fails only if the client has gone.
}

func (w *World) resolves(host string) bool {
	defer w.enter()()
	return w.serviceAt(host) != nil
}

// tunnelListener passes hijacked connections to an http.Server.
type tunnelListener struct {
	addr   net.Addr
	conns  chan net.Conn
	closed chan struct{}
	once   sync.Once
}

func newTunnelListener(addr net.Addr) *tunnelListener {
	return &tunnelListener{addr: addr, conns: make(chan net.Conn), closed: make(chan struct{})}
}

func (l *tunnelListener) hand(conn net.Conn) {
	select {
	case l.conns <- conn:
	case <-l.closed:
		_ = conn.Close()
	}
}

func (l *tunnelListener) Accept() (net.Conn, error) {
	select {
	case conn := <-l.conns:
		return conn, nil
	case <-l.closed:
		return nil, net.ErrClosed
	}
}

func (l *tunnelListener) Close() error {
	l.once.Do(func() { close(l.closed) })
	return nil
}

func (l *tunnelListener) Addr() net.Addr { return l.addr }
