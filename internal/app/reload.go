package app

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"go.uber.org/zap"

	"github.com/wobump/wobump/internal/binding"
	"github.com/wobump/wobump/internal/config"
	"github.com/wobump/wobump/internal/entra"
	"github.com/wobump/wobump/internal/httpapi"
)

const (
	// watchInterval is how often the files are compared. Polling also sees a Kubernetes volume's swapped symlink.
	watchInterval = 2 * time.Second
	// retryInterval is how often a reload that failed is tried again. Its cause may lie outside
	// the watched files, such as a token file that comes later.
	retryInterval = 10 * time.Second
)

// A reloader applies changes in the configuration files to the bindings and the callers.
type reloader struct {
	app   *App
	files config.Fingerprinter

	// fingerprint is that of the files as they were last loaded.
	fingerprint string
	// bindings is how many the files had at the last good load.
	bindings int
	// refusal is why the last reload was refused, and retryAt is when to try again. Success clears both.
	refusal string
	retryAt time.Time
}

func (r *reloader) load() (cfg *config.Config, err error) {
	cfg, r.fingerprint, err = r.files.Load(r.app.options.Flags, r.app.options.LookupEnv)
	return cfg, err
}

// apply sets the callers first, so that a failing database does not delay a revocation.
func (r *reloader) apply(ctx context.Context, cfg *config.Config, adoptBefore time.Time) error {
	r.app.service.SetCallers(callers(cfg))
	if err := r.app.engine.IgnoreUses(ctx, cfg.IgnoreUses); err != nil {
		return err
	}
	if err := r.app.engine.Configure(ctx, binding.Configuration{Bindings: cfg.Bindings, Defaults: cfg.Defaults}, adoptBefore); err != nil {
		return err
	}
	r.app.service.SetDefaults(cfg.Defaults)
	r.bindings = len(cfg.Bindings)
	r.app.metrics.Reloaded(true)
	for _, warning := range cfg.Warnings {
		r.app.log.Warn("the configuration may be incomplete", zap.Stringer("detail", warning))
	}
	return nil
}

// watch reloads on request. After a change it waits until the files have stayed the same for one
// interval: a file that is half written can be a valid one with fewer bindings.
func (r *reloader) watch(ctx context.Context, requests <-chan os.Signal) {
	ticks := time.Tick(cmp.Or(r.app.options.WatchInterval, watchInterval))
	for last := r.fingerprint; ; {
		select {
		case <-ctx.Done():
			return
		case <-requests:
			r.reload(ctx)
		case now := <-ticks:
			current := r.files.Take()
			stable, changed := current == last, current != r.fingerprint
			retryDue := !r.retryAt.IsZero() && !now.Before(r.retryAt)
			if stable && (changed || retryDue) {
				r.reload(ctx)
			}
			last = current
		}
	}
}

func (r *reloader) reload(ctx context.Context) {
	r.retryAt = time.Now().Add(retryInterval)
	cfg, err := r.load()
	if err == nil {
		err = r.check(cfg)
	}
	if err != nil {
		r.app.metrics.Reloaded(false)
		err = r.refuse(ctx, err.Error())
	} else if err = r.accept(ctx, cfg); err != nil {
		r.app.metrics.Reloaded(false)
	}
	if err != nil {
		r.app.log.Error("the reload could not be stored, and will be repeated", zap.Error(err))
	}
}

// check refuses a configuration that is valid for a start, but cannot replace the running one.
func (r *reloader) check(cfg *config.Config) error {
	switch {
	case !slices.EqualFunc(cfg.Terraform.Names(), r.app.config.Terraform.Names(), strings.EqualFold):
		return fmt.Errorf("%s: the organizations in terraform.organization or terraform.organizations have changed, and a reload cannot change them; restart the server", r.files.Path)
	case r.bindings > 0 && len(cfg.Bindings) == 0 && !cfg.MayBeEmpty:
		return fmt.Errorf(`%s: no bindings are left; restore them or their included files, or write "bindings: []" here to remove them all`, r.files.Path)
	}
	return nil
}

func (r *reloader) refuse(ctx context.Context, faults string) error {
	if faults == r.refusal {
		return nil
	}
	if err := r.app.engine.RefuseConfig(ctx, fmt.Sprintf("%.4000s", faults)); err != nil {
		return err
	}
	r.refusal = faults
	return nil
}

func (r *reloader) accept(ctx context.Context, cfg *config.Config) error {
	if err := r.apply(ctx, cfg, time.Time{}); err != nil {
		return err
	}
	r.refusal, r.retryAt = "", time.Time{}
	r.app.log.Info("reloaded the bindings and tokens", summary(cfg)...)
	if keys := r.app.config.NeedRestart(cfg); len(keys) > 0 {
		r.app.log.Warn("some changes need a restart", zap.Strings("keys", keys))
	}
	return nil
}

func callers(cfg *config.Config) (webhook, v1 httpapi.Callers) {
	return httpapi.Callers{Tokens: cfg.WebhookTokens, Entra: (*entra.Trust)(cfg.WebhookEntra)},
		httpapi.Callers{Tokens: cfg.APITokens, Entra: (*entra.Trust)(cfg.APIEntra)}
}

// summary describes the part of a configuration that a reload replaces.
func summary(cfg *config.Config) []zap.Field {
	webhook, v1 := callers(cfg)
	return []zap.Field{zap.Int("bindings", len(cfg.Bindings)), zap.Bool("webhook", webhook.Any()), zap.Bool("api", v1.Any())}
}
