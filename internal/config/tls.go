package config

import (
	"crypto/tls"
	"crypto/x509"
	"strings"
)

// TLS names the PEM files of the listener's certificate. Both are empty for plain HTTP.
type TLS struct {
	CertFile string `json:"cert_file"`
	KeyFile  string `json:"key_file"`
}

func (l *loader) tls(files TLS, at place) TLS {
	if files == (TLS{}) {
		return files
	}
	certAt, keyAt := at.child("cert_file"), at.child("key_file")
	files = TLS{CertFile: l.path(files.CertFile, certAt), KeyFile: l.path(files.KeyFile, keyAt)}
	cert, key := l.readPEM(files.CertFile, certAt), l.readPEM(files.KeyFile, keyAt)
	if l.purpose < ToServe || certAt.rejected() || keyAt.rejected() {
		return files
	}
	if _, err := tls.X509KeyPair(cert, key); err != nil {
		at.reject("the files are not a certificate and its key: "+strings.TrimPrefix(err.Error(), "tls: "),
			"use PEM for both files, put the server's own certificate first, and use a key without a password")
	}
	return files
}

func (l *loader) readPEM(path string, at place) []byte {
	if path == "" {
		at.reject("the key is missing", "set both cert_file and key_file, or neither")
	}
	if l.purpose < ToServe {
		return nil
	}
	content, err := readFile(path)
	if err != nil {
		at.reject("the file cannot be read: "+err.Error(), "name a readable PEM file; a relative path starts at this file's folder")
	}
	return content
}

// roots returns the system's roots with those of ca_file, or nil without that file.
func (l *loader) roots(path string, at place) *x509.CertPool {
	const remedy = "name a readable file of PEM certificates; a relative path starts at this file's folder"
	if path = l.path(path, at); path == "" || l.purpose < ToCallTerraform {
		return nil
	}
	roots, err := x509.SystemCertPool()
	if err != nil {
		at.reject("the system's root certificates cannot be read: "+err.Error(), "make them readable")
	} else if content, err := readFile(path); err != nil {
		at.reject("the file cannot be read: "+err.Error(), remedy)
	} else if !roots.AppendCertsFromPEM(content) {
		at.reject("the file holds no PEM certificate", remedy)
	}
	return roots
}
