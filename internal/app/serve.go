package app

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"time"
)

// drainTimeout is how long requests under way get to end at shutdown.
const drainTimeout = 10 * time.Second

// listen opens the sockets that the options do not supply.
func (a *App) listen(ctx context.Context) (err error) {
	a.listener, a.metricsListener = a.options.Listener, a.options.MetricsListener
	if a.listener == nil {
		if a.listener, err = new(net.ListenConfig).Listen(ctx, "tcp", a.config.Listen); err != nil {
			return fmt.Errorf("%w; set listen or --listen to a free address", err)
		}
	}
	if a.metricsListener == nil && a.config.MetricsListen != "" {
		if a.metricsListener, err = new(net.ListenConfig).Listen(ctx, "tcp", a.config.MetricsListen); err != nil {
			return fmt.Errorf("%w; set metrics_listen to a free address", err)
		}
	}
	return nil
}

// serveOn answers requests until the context ends, and then drains them. It speaks TLS if the server is set up for it.
func serveOn(ctx context.Context, listener net.Listener, server *http.Server) error {
	served := make(chan error, 1)
	go func() {
		if server.TLSConfig != nil {
			served <- server.ServeTLS(listener, "", "")
		} else {
			served <- server.Serve(listener)
		}
	}()
	select {
	case err := <-served:
		return errors.Join(fmt.Errorf("serving on %s: %w", listener.Addr(), err), server.Close())
	case <-ctx.Done():
	}
	drain, cancel := context.WithTimeout(context.WithoutCancel(ctx), drainTimeout)
	defer cancel()
	if server.Shutdown(drain) != nil {
		// An event that has not been acknowledged is delivered again.
		_ = server.Close()
	}
	<-served
	return nil
}
