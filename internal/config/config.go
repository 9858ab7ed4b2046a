// Package config reads the server's configuration, and reports all its faults at once.
//
// A file becomes a tree of values that know their lines. The published JSON Schema judges the
// tree's shape, and the code here judges its meaning. Only an environment looks beyond the
// configuration's own files.
//
// People paste credentials into the wrong place, so a fault quotes text from a file only where its
// form shows it to be a name.
package config

import (
	"crypto/x509"
	"path/filepath"
	"strings"
	"time"

	"github.com/wobump/wobump/internal/auth"
	"github.com/wobump/wobump/internal/binding"
)

// Config is a checked configuration with its defaults filled in. Its paths can be opened from the
// working directory.
type Config struct {
	Listen string
	TLS    TLS
	// MetricsListen is empty if metrics are off.
	MetricsListen string
	// Database is a SQLite file or, with Postgres, a URL that may hold a password.
	Database string
	Postgres bool
	// Roots are the system's and those of ca_file, or nil without one.
	Roots *x509.CertPool
	Log   Log

	SweepInterval, CheckInterval, Retention time.Duration
	// StuckAfter is how long a run waits behind somebody's run or lock before a notification says so.
	StuckAfter time.Duration

	Terraform Terraform
	Azure     Azure

	// WebhookTokens have no role.
	WebhookTokens, APITokens auth.Tokens
	// Either may be nil. With neither Entra nor tokens, those routes are off.
	WebhookEntra, APIEntra *Entra

	Notifications []Channel

	Defaults binding.Options
	// Bindings are those of the main file, and then of each included file, in order.
	Bindings []binding.Settings
	// MayBeEmpty is set if the main file says "bindings: []", which no accident does.
	MayBeEmpty bool

	// Warnings are what is allowed, but is seldom meant.
	Warnings []Fault
}

// Log says what the server logs, and how.
type Log struct {
	Level  string // debug, info, warn or error
	Format string // auto, console or json
}

// Terraform says how to reach HCP Terraform or Terraform Enterprise.
type Terraform struct {
	Address      string // https://host, with nothing after it but a port
	Organization string
	Token        auth.Credential
	PollInterval time.Duration
	RateLimit    float64 // requests a second
	MaxRuns      int
	FullPlans    bool
}

// Azure says how to reach Key Vault.
type Azure struct {
	Cloud      string // public, usgovernment or china
	Credential string // environment, managed-identity or azure-cli
}

// Flags are settings from the command line. An empty one is not set.
type Flags struct {
	Listen, Database string
}

// Load reads the file at path and the files it includes. A flag beats the environment, which beats
// the file. The error is a [Faults].
func Load(path string, flags Flags, lookupEnv func(string) (string, bool)) (*Config, error) {
	return (&loader{dir: filepath.Dir(path)}).load(path, ToServe, flags, lookupEnv)
}

func (l *loader) load(path string, purpose Purpose, flags Flags, lookupEnv func(string) (string, bool)) (*Config, error) {
	l.purpose = purpose
	root := l.readMain(path)
	if root == nil {
		return nil, l.faults.sorted(path)
	}

	env := environment{l, lookupEnv}
	over := env.overrides(flags)
	cfg := l.server(root, over)
	credentials := l.credentials(root)
	cfg.WebhookEntra = l.webhookEntra(root.get("webhook").get("entra"), cfg.Azure.Cloud)
	cfg.APIEntra = l.entra(root.get("api").get("entra"))
	cfg.Defaults = l.options(root.get("defaults"))
	cfg.Bindings = l.bindings(root, l.readIncluded(root), cfg.Scope())
	cfg.MayBeEmpty = root.get("bindings").isEmptyList()
	cfg.Database, cfg.Postgres = env.database(root, over.database)
	env.complete(cfg, root, credentials)
	cfg.Warnings = l.warnings

	if len(l.faults) > 0 {
		return nil, l.faults.sorted(path)
	}
	return cfg, nil
}

// A loader goes on after a fault, to find the others.
type loader struct {
	dir      string // of the main file
	purpose  Purpose
	faults   Faults
	warnings []Fault
	// places are those of the bindings, by id.
	places map[string]place
	// main saves parsing the main file again, if that is still the same.
	main *parsedFile
}

// path returns the text of a value that names a file, or "" after a fault.
func (l *loader) path(n *node) string {
	if strings.HasPrefix(n.textOr(""), "~") {
		l.reject(n, "~ is not expanded", "write the path in full")
	}
	return n.textOr("")
}

// resolve turns a path relative to the main file into one that can be opened.
func (l *loader) resolve(path string) string {
	if path == "" || filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(l.dir, path)
}
