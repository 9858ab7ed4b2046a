// Package notify sends notifications to Slack, Microsoft Teams, or a webhook of the user's own.
//
// A channel's URL is a credential, so no error holds more of it than the host. This package never retries, because the
// engine keeps a notification until the channel has accepted it.
package notify

import (
	"bytes"
	"context"
	"fmt"
	"net/http"
	"strconv"
	"time"

	"github.com/wobump/wobump/internal/auth"
	"github.com/wobump/wobump/internal/engine"
	"github.com/wobump/wobump/internal/phrase"
	"github.com/wobump/wobump/internal/remote"
)

const sendTimeout = 15 * time.Second

// Options say where a channel leads.
type Options struct {
	Name string
	// Type is slack, teams or webhook.
	Type string
	// Secret signs the notifications of a webhook.
	URL, Secret auth.Credential
	// Organization tells the notifications of one server from another's.
	Organization string
	Transport    http.RoundTripper
	UserAgent    string
}

// A format is how one type of channel wants its notifications.
type format struct {
	capacity int
	encode   func(organization string, n engine.Notification) ([]byte, error)
	signed   bool
}

func (f format) allows(scheme string) bool { return scheme == "https" || scheme == "http" && f.signed }

var formats = map[string]format{
	"slack":   {capacity: digestCapacity, encode: encodeSlack},
	"teams":   {capacity: digestCapacity, encode: encodeTeams},
	"webhook": {capacity: webhookCapacity, encode: encodeWebhook, signed: true},
}

// A Channel implements engine.Channel.
type Channel struct {
	options Options
	format  format
}

// New returns a channel. It calls nothing.
func New(options Options) (*Channel, error) {
	f, ok := formats[options.Type]
	if !ok {
		return nil, fmt.Errorf("unknown type of notification %s", phrase.Quote(options.Type))
	}
	return &Channel{options, f}, nil
}

// Name implements engine.Channel.
func (c *Channel) Name() string { return c.options.Name }

// Capacity implements engine.Channel.
func (c *Channel) Capacity() int { return c.format.capacity }

// Send implements engine.Channel.
func (c *Channel) Send(ctx context.Context, n engine.Notification) error {
	ctx, cancel := context.WithTimeout(ctx, sendTimeout)
	defer cancel()
	req, err := c.request(ctx, n)
	if err != nil {
		return &remote.Failure{Kind: remote.Refused, Cause: err.Error()}
	}
	// An http.Client would put the URL into its errors, and follow a redirect with a GET.
	res, err := c.options.Transport.RoundTrip(req)
	if err != nil {
		return &remote.Failure{Cause: err.Error()}
	}
	defer res.Body.Close()
	switch {
	case res.StatusCode == http.StatusRequestEntityTooLarge:
		return engine.ErrTooLarge
	case res.StatusCode >= http.StatusMultipleChoices:
		return c.refusal(res)
	}
	return nil
}

func (c *Channel) request(ctx context.Context, n engine.Notification) (*http.Request, error) {
	address, err := c.options.URL.Value()
	if err != nil {
		return nil, err
	}
	body, err := c.format.encode(c.options.Organization, n)
	if err != nil {
		return nil, err
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, address, bytes.NewReader(body))
	// The URL is checked again, because its file may have changed since the configuration was loaded.
	if err != nil || !c.format.allows(req.URL.Scheme) {
		return nil, fmt.Errorf("%s does not contain an https URL", c.options.URL)
	}
	if user := req.URL.User; user != nil {
		password, _ := user.Password()
		req.SetBasicAuth(user.Username(), password)
	}
	req.Header.Set("Content-Type", "application/json")
	req.Header.Set("User-Agent", c.options.UserAgent)
	if c.format.signed {
		err = sign(req.Header, c.options.Secret, n.ID, body)
	}
	return req, err
}

// refusal leaves out the reply's text, which may repeat the URL.
func (c *Channel) refusal(res *http.Response) *remote.Failure {
	f := &remote.Failure{Cause: fmt.Sprintf("HTTP %d", res.StatusCode)}
	switch {
	case res.StatusCode == http.StatusTooManyRequests:
		f.Kind = remote.Throttled
	case res.StatusCode < http.StatusInternalServerError:
		f.Kind = remote.Refused
		f.Cause += fmt.Sprintf("; check that the URL in %s is still in use, and is not redirected", c.options.URL)
	}
	if seconds, err := strconv.ParseUint(res.Header.Get("Retry-After"), 10, 16); err == nil {
		f.RetryAfter = time.Duration(seconds) * time.Second
	}
	return f
}
