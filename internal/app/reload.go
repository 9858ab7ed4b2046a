package app

import (
	"context"
	"fmt"
	"os"
	"strings"
	"time"

	"go.uber.org/zap"

	"github.com/wobump/wobump/internal/config"
)

// watchInterval is how often the files are compared. Polling also sees a Kubernetes volume's swapped symlink.
const watchInterval = 2 * time.Second

// load takes the fingerprint first, so that an edit during the load causes another.
func (a *App) load() (*config.Config, error) {
	a.fingerprint = config.Fingerprint(a.options.ConfigFile)
	return config.Load(a.options.ConfigFile, a.options.Flags, a.options.LookupEnv)
}

// watch reloads on request, and when the files have changed and then stayed the same for one
// interval: a file that is half written can be a valid one with fewer bindings.
func (a *App) watch(ctx context.Context, requests <-chan os.Signal) {
	ticks := time.Tick(watchInterval)
	for last := a.fingerprint; ; {
		select {
		case <-ctx.Done():
			return
		case <-requests:
			a.reload(ctx)
		case <-ticks:
			now := config.Fingerprint(a.options.ConfigFile)
			if now != a.fingerprint && now == last {
				a.reload(ctx)
			}
			last = now
		}
	}
}

func (a *App) reload(ctx context.Context) {
	loaded, err := a.load()
	if err == nil && !strings.EqualFold(loaded.Terraform.Organization, a.config.Terraform.Organization) {
		err = fmt.Errorf("%s: terraform.organization has changed, and the bindings with it; restart the server", a.options.ConfigFile)
	}
	if err != nil {
		err = a.engine.RefuseConfig(ctx, fmt.Sprintf("%.4000s", err))
	} else if err = a.engine.Configure(ctx, loaded.Bindings, time.Now().UTC()); err == nil {
		a.log.Info("reloaded the bindings; other settings need a restart", zap.Int("bindings", len(loaded.Bindings)))
	}
	if err != nil {
		a.log.Error("the reload could not be stored, and will be repeated", zap.Error(err))
		a.fingerprint = ""
	}
}
