package provider

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/hashicorp/go-cleanhttp"
	"github.com/hashicorp/go-retryablehttp"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"

	"github.com/wobump/wobump/api"
)

const (
	// tryTimeout is longer than the server's own request timeout, so that its error reply arrives.
	tryTimeout = 30 * time.Second
	// callTimeout bounds a call with all its tries.
	callTimeout = 2 * time.Minute
)

// A client tries a call again for long enough to outlast a restart of the server.
type client struct {
	*api.Client
	// noRetry is for creating a binding. If the reply were lost, a retry would fail as though somebody else had
	// created it.
	noRetry *api.Client
}

func defaultTransport() http.RoundTripper { return cleanhttp.DefaultPooledTransport() }

func newClient(address, secret, version string, transport http.RoundTripper) *client {
	httpClient := func(transport http.RoundTripper, timeout time.Duration) *http.Client {
		// A redirect would turn a POST into a GET, or lead to a proxy's sign-in page.
		noRedirect := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
		return &http.Client{Transport: transport, Timeout: timeout, CheckRedirect: noRedirect}
	}
	editors := []api.RequestEditorFn{func(_ context.Context, req *http.Request) error {
		req.Header.Set("Authorization", "Bearer "+secret)
		req.Header.Set("User-Agent", "terraform-provider-wobump/"+version)
		return nil
	}}
	apiClient := func(doer *http.Client) *api.Client {
		return &api.Client{Server: strings.TrimRight(address, "/") + "/", Client: doer, RequestEditors: editors}
	}
	retrying := retryablehttp.NewClient()
	retrying.HTTPClient, retrying.Logger, retrying.ErrorHandler = httpClient(transport, tryTimeout), nil, retryablehttp.PassthroughErrorHandler
	return &client{apiClient(httpClient(&retryablehttp.RoundTripper{Client: retrying}, callTimeout)), apiClient(retrying.HTTPClient)}
}

// problemOf returns the server's error reply to a failed call, or an empty one if there was none.
func problemOf(err error) api.Problem {
	if reply, ok := errors.AsType[*api.ReplyError](err); ok {
		return reply.Problem
	}
	return api.Problem{}
}

func isNoBinding(err error) bool { return problemOf(err).Type == api.ProblemNoBinding }

// reportError adds the diagnostics for a failed call. An invalid setting is reported at its attribute.
func reportError(diags *diag.Diagnostics, action string, err error) {
	problem := problemOf(err)
	for _, fault := range problem.Faults {
		attribute := fault.Field[:strings.IndexAny(fault.Field+".", ".[")]
		diags.AddAttributeError(path.Root(attribute), "Invalid "+fault.Field, fault.Field+": "+fault.Detail)
	}
	_, answered := errors.AsType[*api.ReplyError](err)
	switch summary := "Could not " + action; {
	case len(problem.Faults) > 0:
	case problem.Status == http.StatusUnauthorized, problem.Status == http.StatusForbidden:
		diags.AddError(summary, fmt.Sprintf("The server refused the token. %s Check %s.", err, token.sources()))
	case problem.Status == http.StatusNotFound && !isNoBinding(err):
		diags.AddError(summary, fmt.Sprintf("%s Check %s. It must be the server's URL, without /v1.", err, endpoint.sources()))
	case problem.Status >= http.StatusInternalServerError:
		diags.AddError(summary, fmt.Sprintf("%s (request id: %s)", err, problem.RequestID))
	case answered:
		diags.AddError(summary, err.Error())
	default:
		diags.AddError(summary, fmt.Sprintf("The server did not answer: %s. Check the network. Then check %s.", err, endpoint.sources()))
	}
}
