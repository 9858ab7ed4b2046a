package sandbox

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"slices"

	"github.com/wobump/wobump/api"
	"github.com/wobump/wobump/internal/sim"
)

// A Server is a server process that is listening.
type Server struct {
	*Process
	URL string
	// Client sends the sandbox's API token, and Admin its admin's.
	Client, Admin *api.ClientWithResponses
	// Grid delivers to the server's webhook.
	Grid sim.Subscription

	metricsListen string
}

// Start is [Sandbox.Spawn], and returns once the server listens. Every start finds the database
// that the one before has left.
func (s *Sandbox) Start(ctx context.Context, args ...string) (*Server, error) {
	p, err := s.Spawn(ctx, args...)
	if errors.Is(err, os.ErrNotExist) {
		return nil, fmt.Errorf("%w; run make build, or name the binary with --server", err)
	}
	if err != nil {
		return nil, err
	}
	line, err := p.AwaitLine(ctx, `"msg":"started"`)
	if err != nil {
		return nil, p.withLogTail(err)
	}
	var started struct {
		Listen        string `json:"listen"`
		MetricsListen string `json:"metrics_listen"`
	}
	if err := json.Unmarshal([]byte(line), &started); err != nil {
		return nil, p.withLogTail(fmt.Errorf("reading the server's address: %w", err))
	}

	url := "http://" + started.Listen
	// Without keep-alives no spare connection is open to delay the server's stop.
	direct := &http.Client{Transport: &http.Transport{DisableKeepAlives: true}, Timeout: waitTimeout}
	client, err := api.NewClientWithResponses(url, api.WithHTTPClient(direct), api.WithToken(s.APIToken))
	if err != nil {
		return nil, err
	}
	admin, err := api.NewClientWithResponses(url, api.WithHTTPClient(direct), api.WithToken(s.AdminToken))
	if err != nil {
		return nil, err
	}
	grid := sim.Subscription{Client: direct, URL: url + "/webhooks/eventgrid", Token: s.WebhookToken}
	return &Server{Process: p, URL: url, Client: client, Admin: admin, Grid: grid, metricsListen: started.MetricsListen}, nil
}

// Metrics returns the page that Prometheus would scrape. The settings must have metrics_listen.
func (s *Server) Metrics(ctx context.Context) (string, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://"+s.metricsListen+"/metrics", nil)
	if err != nil {
		return "", err
	}
	res, err := s.Grid.Client.Do(req)
	if err != nil {
		return "", err
	}
	defer res.Body.Close()
	page, err := io.ReadAll(res.Body)
	if err == nil && res.StatusCode != http.StatusOK {
		err = statusError(res.Status, page)
	}
	return string(page), err
}

// Announce delivers the events of some versions in one batch, as Event Grid would.
func (s *Server) Announce(ctx context.Context, versions ...sim.Version) error {
	ctx, cancel := context.WithTimeout(ctx, waitTimeout)
	defer cancel()
	events := make([]sim.Event, len(versions))
	for i, version := range versions {
		events[i] = version.Event()
	}
	if delivery, err := s.Grid.Deliver(ctx, events...); err != nil {
		return fmt.Errorf("delivering events (last status %d): %w", delivery.Status, err)
	}
	return nil
}

// Retry asks for a rotation to be tried again.
func (s *Server) Retry(ctx context.Context, id string, req api.RetryRequest) error {
	reply, err := s.Client.RetryRotationWithResponse(ctx, id, req)
	if err != nil {
		return fmt.Errorf("retrying: %w", err)
	}
	if reply.JSON200 == nil {
		return fmt.Errorf("retrying: %s: %s", reply.Status(), reply.Body)
	}
	return nil
}

// AwaitReadiness returns once /readyz gives a status. /healthz must pass all the while.
func (s *Server) AwaitReadiness(ctx context.Context, status int) error {
	return s.Await(ctx, fmt.Sprintf("/readyz to answer %d", status), func() (bool, error) {
		ready, err := s.Client.GetReadinessWithResponse(ctx)
		if err != nil {
			return false, err
		}
		health, err := s.Client.GetHealthWithResponse(ctx)
		if err == nil && health.JSON200 == nil {
			err = fmt.Errorf("/healthz: %w", statusError(health.Status(), health.Body))
		}
		return ready.StatusCode() == status, err
	})
}

// AwaitAdoption returns the bindings once each has its secret listed and its workspace found.
func (s *Server) AwaitAdoption(ctx context.Context) (bindings []api.Binding, err error) {
	unready := func(b api.Binding) bool { return b.Status != api.StatusAdopted || b.WorkspaceID == "" }
	err = s.Await(ctx, "the bindings to be adopted", func() (_ bool, err error) {
		bindings, err = s.Bindings(ctx)
		return len(bindings) > 0 && !slices.ContainsFunc(bindings, unready), err
	})
	return bindings, err
}

// AwaitOutcome returns a binding's newest rotation once that has ended or waits for a person.
func (s *Server) AwaitOutcome(ctx context.Context, b Binding) (newest api.Rotation, err error) {
	err = s.Await(ctx, "a rotation of "+b.Secret()+" to reach an outcome", func() (bool, error) {
		rotations, err := s.Rotations(ctx, b)
		if err != nil || len(rotations) == 0 {
			return false, err
		}
		newest = rotations[0]
		return newest.State != api.StatePending && newest.State != api.StateRunning, nil
	})
	return newest, err
}
