// Package keypair loads the listener's certificate, and loads it again when its files change.
package keypair

import (
	"bytes"
	"context"
	"crypto/tls"
	"fmt"
	"sync/atomic"
	"time"

	"go.uber.org/zap"

	"github.com/wobump/wobump/internal/smallfile"
)

const (
	// watchInterval is how often the files are read. Polling also sees a Kubernetes volume's swapped symlink.
	watchInterval = 2 * time.Second
	maxFileSize   = 1 << 20
)

// A Pair is a certificate and its key.
type Pair struct {
	certFile, keyFile string
	current           atomic.Pointer[tls.Certificate]
	// loaded is what Load found, so that Watch misses no change made since.
	loaded content
}

// Load reads a pair from two PEM files, which may be the same one.
func Load(certFile, keyFile string) (*Pair, error) {
	p := &Pair{certFile: certFile, keyFile: keyFile}
	p.loaded = p.read()
	certificate, err := p.loaded.parse()
	if err != nil {
		return nil, err
	}
	p.current.Store(certificate)
	return p, nil
}

// Config is for a server. Each handshake gets the pair that is then current.
func (p *Pair) Config() *tls.Config {
	return &tls.Config{
		MinVersion:     tls.VersionTLS12,
		GetCertificate: func(*tls.ClientHelloInfo) (*tls.Certificate, error) { return p.current.Load(), nil },
	}
}

// Watch follows the files until the context ends. It uses them only once they have stayed the same for
// one interval, since a certificate and its key are seldom written at the same instant.
func (p *Pair) Watch(ctx context.Context, log *zap.Logger) {
	ticks := time.Tick(watchInterval)
	for last, tried := p.loaded, p.loaded; ; {
		select {
		case <-ctx.Done():
			return
		case <-ticks:
		}
		files := p.read()
		if files.equal(last) && !files.equal(tried) {
			tried = files
			p.replace(files, log)
		}
		last = files
	}
}

func (p *Pair) replace(files content, log *zap.Logger) {
	certificate, err := files.parse()
	if err != nil {
		log.Warn("the TLS files cannot be used, so the last good certificate stays", zap.Time("expires", p.current.Load().Leaf.NotAfter), zap.Error(err))
		return
	}
	p.current.Store(certificate)
	log.Info("reloaded the TLS certificate", zap.Time("expires", certificate.Leaf.NotAfter))
}

// content is that of both files, or why one cannot be read.
type content struct {
	cert, key []byte
	err       error
}

func (p *Pair) read() content {
	cert, err := smallfile.Read(p.certFile, maxFileSize)
	if err != nil {
		return content{err: fmt.Errorf("reading tls.cert_file: %w; make the file readable", err)}
	}
	key, err := smallfile.Read(p.keyFile, maxFileSize)
	if err != nil {
		return content{err: fmt.Errorf("reading tls.key_file: %w; make the file readable", err)}
	}
	return content{cert: cert, key: key}
}

func (c content) equal(other content) bool {
	return bytes.Equal(c.cert, other.cert) && bytes.Equal(c.key, other.key) && fmt.Sprint(c.err) == fmt.Sprint(other.err)
}

func (c content) parse() (*tls.Certificate, error) {
	if c.err != nil {
		return nil, c.err
	}
	certificate, err := tls.X509KeyPair(c.cert, c.key)
	if err != nil {
		return nil, fmt.Errorf("%w; put a PEM certificate in tls.cert_file, and its key in tls.key_file", err)
	}
	return &certificate, nil
}
