package config

import (
	"crypto/tls"
	"net"
	"strconv"
	"strings"
)

// TLS names the PEM files of the listener's certificate. Both are empty for plain HTTP.
type TLS struct {
	CertFile, KeyFile string
}

func (l *loader) listen(n *node) string {
	address := n.textOr(":8080")
	if _, ok := parseSocket(address); !ok {
		l.reject(n, "it is not a host and a port", `write one such as ":8080" or "127.0.0.1:8080"`)
	}
	return address
}

func (l *loader) metricsListen(n *node, listen string) string {
	address := n.textOr("")
	if address == "" {
		return ""
	}
	main, _ := parseSocket(listen)
	if metrics, ok := parseSocket(address); !ok {
		l.reject(n, "it is not a host and a port", `write one such as ":9090" or "127.0.0.1:9090"`)
	} else if metrics.overlaps(main) {
		l.reject(n, "listen has the same address", "give metrics a port of their own, since they take no credential")
	}
	return address
}

// A socket is an address to listen on. Port 0 is any that is free.
type socket struct {
	host string
	port uint64
}

func parseSocket(address string) (s socket, ok bool) {
	host, digits, err := net.SplitHostPort(address)
	if err != nil {
		return s, false
	}
	port, err := strconv.ParseUint(digits, 10, 16)
	return socket{strings.ToLower(host), port}, err == nil
}

func (s socket) everywhere() bool { return s.host == "" || net.ParseIP(s.host).IsUnspecified() }

func (s socket) overlaps(other socket) bool {
	return s.port != 0 && s.port == other.port && (s.host == other.host || s.everywhere() || other.everywhere())
}

func (e environment) tls(n *node) TLS {
	cert, key := n.get("cert_file"), n.get("key_file")
	files := TLS{CertFile: e.resolve(e.path(cert)), KeyFile: e.resolve(e.path(key))}
	if files == (TLS{}) {
		return files
	}
	certPEM, certRead := e.pem(n, "cert_file", files.CertFile)
	keyPEM, keyRead := e.pem(n, "key_file", files.KeyFile)
	if certRead && keyRead {
		if _, err := tls.X509KeyPair(certPEM, keyPEM); err != nil {
			e.report(n.place, "the files are not a certificate and its key: "+strings.TrimPrefix(err.Error(), "tls: "),
				"give both as PEM, the server's own certificate first and the key without a password")
		}
	}
	return files
}

// pem reads the half of the pair that is under key.
func (e environment) pem(pair *node, key, path string) (content []byte, ok bool) {
	if n := pair.get(key); n != nil && n.rejected {
		return nil, false
	}
	if path == "" {
		e.report(pair.placeOf(key), "it is missing", "set both cert_file and key_file, or neither")
		return nil, false
	}
	if e.purpose < ToServe {
		return nil, false
	}
	content, err := readFile(path)
	if err != nil {
		e.report(pair.placeOf(key), "the file cannot be read: "+err.Error(), "name a readable PEM file; a relative path starts at this file's folder")
	}
	return content, err == nil
}
