// Package app wires the server together.
package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"sync"
	"time"

	"go.uber.org/zap"

	"github.com/wobump/wobump/internal/config"
	"github.com/wobump/wobump/internal/engine"
	"github.com/wobump/wobump/internal/httpapi"
	"github.com/wobump/wobump/internal/keyvault"
	"github.com/wobump/wobump/internal/rotation"
	"github.com/wobump/wobump/internal/store"
	"github.com/wobump/wobump/internal/tfe"
)

// drainTimeout is how long requests under way get to end at shutdown.
const drainTimeout = 10 * time.Second

// Options are all that a server takes from its process.
type Options struct {
	ConfigFile string
	Flags      config.Flags
	// AdoptBefore is the moment of adoption for the bindings that this start adds. Zero means now.
	AdoptBefore time.Time
	LookupEnv   func(string) (string, bool)
	Log         io.Writer
	Version     string
	// Transport carries every outgoing call. Nil means the network.
	Transport http.RoundTripper
}

// An App is a server whose database is open and whose bindings are stored.
type App struct {
	options Options
	config  *config.Config
	// fingerprint is that of the files as they were last loaded.
	fingerprint string

	log    *zap.Logger
	store  *store.Store
	engine *engine.Engine
}

// New loads the configuration and opens the database. It calls neither Azure nor HCP Terraform.
func New(ctx context.Context, options Options) (*App, error) {
	a := &App{options: options}
	var err error
	if a.config, err = a.load(); err != nil {
		return nil, err
	}
	if a.log, err = newLogger(a.config.Log, options.Log); err != nil {
		return nil, err
	}
	vault, terraform, err := a.clients()
	if err != nil {
		return nil, err
	}
	if a.store, err = store.Open(ctx, a.config.Database); err != nil {
		return nil, err
	}
	a.engine = engine.New(a.store, vault, terraform, rotation.Limits{
		SweepInterval: a.config.SweepInterval, CheckInterval: a.config.CheckInterval,
		PollInterval: a.config.Terraform.PollInterval, MaxRuns: a.config.Terraform.MaxRuns,
	}, a.log)
	if err := a.engine.Configure(ctx, a.config.Bindings, cmp.Or(options.AdoptBefore, time.Now()).UTC()); err != nil {
		return nil, errors.Join(err, a.Close())
	}
	return a, nil
}

func (a *App) clients() (engine.Vault, engine.Terraform, error) {
	transport := a.options.Transport
	if transport == nil {
		var err error
		if transport, err = newTransport(a.config.CAFile); err != nil {
			return nil, nil, err
		}
	}
	vault, err := keyvault.New(keyvault.Options{
		Cloud: a.config.Azure.Cloud, Credential: a.config.Azure.Credential, Transport: transport,
		Getenv: func(name string) string { value, _ := a.options.LookupEnv(name); return value },
	})
	if err != nil {
		return nil, nil, err
	}
	tf := a.config.Terraform
	terraform, err := tfe.New(tfe.Options{
		Address: tf.Address, Organization: tf.Organization, Token: tf.Token, RateLimit: tf.RateLimit, FullPlans: tf.FullPlans,
		Transport: transport, UserAgent: "wobump/" + a.options.Version,
	})
	return vault, terraform, err
}

// Run serves and works until the context ends, then lets what is under way finish. Each value from
// reloads makes it read the bindings again.
func (a *App) Run(ctx context.Context, listener net.Listener, reloads <-chan os.Signal) error {
	server := (&httpapi.Service{
		Engine: a.engine, Store: a.store, Log: a.log,
		WebhookTokens: a.config.WebhookTokens, APITokens: a.config.APITokens,
		Organization: a.config.Terraform.Organization, SweepInterval: a.config.SweepInterval,
	}).Server()
	a.log.Info("started",
		zap.String("version", a.options.Version), zap.Stringer("listen", listener.Addr()), zap.Int("bindings", len(a.config.Bindings)),
		zap.Bool("webhook", len(a.config.WebhookTokens) > 0), zap.Bool("api", len(a.config.APITokens) > 0))

	ctx, stop := context.WithCancel(ctx)
	defer stop()
	var parts sync.WaitGroup
	var served error
	parts.Go(func() { a.engine.Run(ctx, a.config.Retention) })
	parts.Go(func() { a.watch(ctx, reloads) })
	parts.Go(func() { served = server.Serve(listener); stop() })

	<-ctx.Done()
	drain, cancel := context.WithTimeout(context.WithoutCancel(ctx), drainTimeout)
	defer cancel()
	if server.Shutdown(drain) != nil {
		// An event that has not been acknowledged is delivered again.
		_ = server.Close()
	}
	parts.Wait()
	if !errors.Is(served, http.ErrServerClosed) {
		return fmt.Errorf("serving: %w", served)
	}
	a.log.Info("stopped")
	return nil
}

// Close releases the database, once Run has returned.
func (a *App) Close() error { return a.store.Close() }
