package app_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"
	"github.com/getkin/kin-openapi/routers/legacy"

	"github.com/wobump/wobump/api"
	"github.com/wobump/wobump/internal/sim"
)

const (
	serverURL   = "http://wobump.test"
	webhookPath = "/webhooks/eventgrid"
)

var description, describedRoutes = func() (*openapi3.T, routers.Router) {
	doc, err := openapi3.NewLoader().LoadFromData(api.OpenAPI)
	if err != nil {
		panic(err)
	}
	router, err := legacy.NewRouter(doc)
	if err != nil {
		panic(err)
	}
	return doc, router
}()

// A contract records every reply of every scene, and holds it against api/openapi.yaml.
type contract struct {
	t       tester
	next    http.RoundTripper
	replies io.Writer
}

func (c *contract) RoundTrip(req *http.Request) (*http.Response, error) {
	res, err := c.next.RoundTrip(req)
	if err != nil {
		return nil, err
	}
	body, err := io.ReadAll(io.TeeReader(res.Body, c.replies))
	if err := errors.Join(err, res.Body.Close()); err != nil {
		return nil, err
	}
	res.Body = io.NopCloser(bytes.NewReader(body))
	if err := described(req, res, body); err != nil {
		c.t.Errorf("%s %s answered %d, which is not as described: %v", req.Method, req.URL.Path, res.StatusCode, err)
	}
	return res, nil
}

func described(req *http.Request, res *http.Response, body []byte) error {
	route, params, err := describedRoutes.FindRoute(req)
	if err != nil {
		if req.Method == http.MethodHead || res.StatusCode == http.StatusNotFound || res.StatusCode == http.StatusMethodNotAllowed {
			return nil
		}
		return err
	}
	return openapi3filter.ValidateResponse(req.Context(), &openapi3filter.ResponseValidationInput{
		RequestValidationInput: &openapi3filter.RequestValidationInput{Request: req, PathParams: params, Route: route},
		Status:                 res.StatusCode, Header: res.Header, Body: io.NopCloser(bytes.NewReader(body)),
		Options: &openapi3filter.Options{IncludeResponseStatus: true},
	})
}

// api returns the generated client, with the operator's token.
func (s *scene) api() *api.ClientWithResponses {
	client, err := api.NewClientWithResponses(serverURL, api.WithHTTPClient(s.server.client), api.WithToken(operatorToken))
	check(s.t, err)
	return client
}

// rotations reads every page, and returns the oldest first.
func (s *scene) rotations(params api.ListRotationsParams) (all []api.Rotation) {
	s.t.Helper()
	for {
		res, err := s.api().ListRotationsWithResponse(s.t.Context(), &params)
		check(s.t, err)
		equal(s.t, "status of listing rotations", res.StatusCode(), http.StatusOK)
		all = append(all, res.JSON200.Rotations...)
		if params.Cursor = res.JSON200.NextCursor; params.Cursor == nil {
			slices.Reverse(all)
			return all
		}
	}
}

func (s *scene) listBindings(params api.ListBindingsParams) (all []api.Binding) {
	s.t.Helper()
	for {
		res, err := s.api().ListBindingsWithResponse(s.t.Context(), &params)
		check(s.t, err)
		equal(s.t, "status of listing bindings", res.StatusCode(), http.StatusOK)
		all = append(all, res.JSON200.Bindings...)
		if params.Cursor = res.JSON200.NextCursor; params.Cursor == nil {
			return all
		}
	}
}

// statuses counts the bindings by status.
func (s *scene) statuses() map[api.Status]int {
	counts := map[api.Status]int{}
	for _, b := range s.listBindings(api.ListBindingsParams{}) {
		counts[b.Status]++
	}
	return counts
}

// audit returns the entries with one of some actions, or all, oldest first.
func (s *scene) audit(actions ...string) (all []api.AuditEntry) {
	s.t.Helper()
	for params := (api.ListAuditParams{}); ; {
		res, err := s.api().ListAuditWithResponse(s.t.Context(), &params)
		check(s.t, err)
		equal(s.t, "status of listing the audit trail", res.StatusCode(), http.StatusOK)
		all = append(all, res.JSON200.Entries...)
		if params.Cursor = res.JSON200.NextCursor; params.Cursor == nil {
			slices.Reverse(all)
			return slices.DeleteFunc(all, func(e api.AuditEntry) bool { return len(actions) > 0 && !slices.Contains(actions, e.Action) })
		}
	}
}

func (s *scene) grid() sim.Subscription {
	return sim.Subscription{Client: s.server.client, URL: serverURL + webhookPath, Token: webhookToken}
}

func (s *scene) deliver(events ...sim.Event) {
	s.t.Helper()
	delivery, err := s.grid().Deliver(s.t.Context(), events...)
	check(s.t, err)
	equal(s.t, "delivery", delivery, sim.Delivery{Attempts: 1, Status: http.StatusOK})
}

// A reply is the answer to a request made by hand.
type reply struct {
	status  int
	header  http.Header
	body    string
	problem api.Problem
}

// send makes a request by hand. Headers are "Name: value".
func (s *scene) send(method, path, body string, headers ...string) reply {
	s.t.Helper()
	req, err := http.NewRequestWithContext(s.t.Context(), method, serverURL+path, strings.NewReader(body))
	check(s.t, err)
	for _, header := range headers {
		name, value, _ := strings.Cut(header, ": ")
		req.Header.Add(name, value)
	}
	res, err := s.server.client.Do(req)
	check(s.t, err)
	defer res.Body.Close()
	text, err := io.ReadAll(res.Body)
	check(s.t, err)
	r := reply{status: res.StatusCode, header: res.Header, body: string(text)}
	if r.status >= http.StatusBadRequest {
		equal(s.t, "type of a refusal", res.Header.Get("Content-Type"), "application/problem+json")
		check(s.t, json.Unmarshal(text, &r.problem))
	}
	return r
}

func bearer(token string) string { return "Authorization: Bearer " + token }
