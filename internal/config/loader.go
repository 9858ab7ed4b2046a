package config

import (
	"path/filepath"
	"strings"
)

// A loader turns the main file into a Config. It goes on after a fault, to find the others.
type loader struct {
	// dir is the main file's folder.
	dir       string
	purpose   Purpose
	flags     Flags
	lookupEnv func(string) (string, bool)

	// documents are all that were read besides the main file.
	documents []*document
	// tokenPlaces has the place of each token, by its value.
	tokenPlaces map[string]place
}

func load(f *mainFile, purpose Purpose, flags Flags, lookupEnv func(string) (string, bool)) (Located, error) {
	root, path := f.root, f.root.doc.name
	if root.rejected() {
		return Located{}, root.doc.faults.sorted(path)
	}
	l := &loader{dir: filepath.Dir(path), purpose: purpose, flags: flags, lookupEnv: lookupEnv, tokenPlaces: map[string]place{}}
	cfg := Located{Config: l.serverSettings(f)}

	cfg.Bindings, cfg.places = bindings(l.readBindings(f), cfg.Scope())
	if len(cfg.Bindings) == 0 && !cfg.MayBeEmpty {
		root.child("bindings").warn("the configuration files have no bindings", `add bindings or, if they all come through the API, write "bindings: []"`)
	}
	cfg.Warnings = root.doc.warnings.shortened(path, "warnings")

	faults := root.doc.faults
	for _, doc := range l.documents {
		faults = append(faults, doc.faults...)
	}
	if len(faults) > 0 {
		return Located{}, faults.sorted(path)
	}
	return cfg, nil
}

// serverSettings reads all but the bindings.
func (l *loader) serverSettings(f *mainFile) *Config {
	at := f.root.child
	terraform := l.terraform(f.Terraform, at("terraform"))
	organizations := terraform.Names()
	cfg := &Config{
		Listen:        l.listen(f.Listen, at("listen")),
		TLS:           l.tls(f.TLS, at("tls")),
		Roots:         l.roots(f.CAFile, at("ca_file")),
		Log:           f.Log,
		SweepInterval: positiveDuration(f.SweepInterval, at("sweep_interval")),
		CheckInterval: positiveDuration(f.CheckInterval, at("check_interval")),
		Retention:     positiveDuration(f.Retention, at("retention")),
		StuckAfter:    duration(f.StuckAfter, at("stuck_after")),
		Terraform:     terraform,
		Azure:         l.azure(f.Azure, at("azure")),
		WebhookTokens: l.webhookTokens(f.Webhook, at("webhook", "tokens")),
		APITokens:     l.apiTokens(f.API, at("api", "tokens"), organizations),
		APIEntra:      f.API.Entra.forAPI(at("api", "entra"), organizations),
		Notifications: l.channels(f.Notifications, at("notifications"), organizations),
		Defaults:      f.Defaults.options(at("defaults")),
		MayBeEmpty:    f.saysNoBindings(),
	}
	api := listener{"listen", cfg.Listen}
	webhook, webhookAt := l.override(f.WebhookListen, at("webhook_listen"), webhookListenVariable, ToServe)
	cfg.WebhookListen = furtherListen(webhook, webhookAt, ":8081", "give the webhook a port of its own, or remove the key to share the port of listen", api)
	cfg.MetricsListen = furtherListen(f.MetricsListen, at("metrics_listen"), ":9090", "give metrics a port of their own, because they are served without a credential",
		api, listener{"webhook_listen", cfg.WebhookListen})
	cfg.WebhookEntra = f.Webhook.Entra.forWebhook(at("webhook", "entra"), cfg.Azure.Cloud)
	cfg.IgnoreUses = ignoredUses(f.IgnoreUses, at("ignore_uses"), organizations)
	cfg.Database, cfg.Postgres = l.database(f.Database, at("database"))
	return cfg
}

func (l *loader) newDocument(name string) place {
	root := newDocument(name)
	l.documents = append(l.documents, root.doc)
	return root
}

func (l *loader) getenv(name string) string {
	value, _ := l.lookupEnv(name)
	return strings.TrimSpace(value)
}

// override returns an environment variable in place of the file's value, if it is set and the
// purpose is at least neededFor.
func (l *loader) override(value string, at place, variable string, neededFor Purpose) (string, place) {
	if l.purpose >= neededFor && l.getenv(variable) != "" {
		return l.getenv(variable), l.newDocument(variable)
	}
	return value, at
}

// overrideWithFlag is override for a setting of the server that also has a flag.
func (l *loader) overrideWithFlag(value string, at place, variable, flag, flagValue string) (string, place) {
	if flagValue = strings.TrimSpace(flagValue); flagValue != "" {
		return flagValue, l.newDocument(flag)
	}
	return l.override(value, at, variable, ToServe)
}

// path turns a path as it was written into one that can be opened. A path in the main file starts at
// that file's folder, and one from a flag or a variable at the working directory.
func (l *loader) path(path string, at place) string {
	if strings.HasPrefix(path, "~") {
		at.reject("~ is not expanded", "write the path in full")
	}
	if inFile := len(at.path) > 0; inFile && path != "" && !filepath.IsAbs(path) {
		return filepath.Join(l.dir, path)
	}
	return path
}
