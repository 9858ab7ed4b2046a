package tfe

import (
	"context"
	"net/url"
	"path"
	"strings"
	"time"

	"github.com/wobump/wobump/internal/remote"
)

// An account is what the server says of a token's user. It is empty if the server does not say.
type account struct {
	ID    string `json:"id"`
	Links struct {
		// Token leads to the token that asked.
		Token string `json:"auth-token"`
	} `json:"links"`
}

// account asks once for each token.
func (c *Client) account(ctx context.Context) (account, error) {
	token, err := c.transport.token()
	if err != nil {
		return account{}, err
	}
	c.mu.Lock()
	self, known := c.self, c.selfToken == token
	c.mu.Unlock()
	if known {
		return self, nil
	}
	reply, err := get[struct {
		Data account `json:"data"`
	}](ctx, c, "reading the token's account", "account/details", nil)
	switch {
	case isKind(err, remote.Forbidden, remote.Refused):
		self = account{}
	case err != nil:
		return account{}, err
	default:
		self = reply.Data
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.self, c.selfToken = self, token
	return self, nil
}

// Self implements engine.Terraform.
func (c *Client) Self(ctx context.Context) (string, error) {
	self, err := c.account(ctx)
	return self.ID, err
}

// Token implements engine.Terraform.
func (c *Client) Token(ctx context.Context) (remote.Token, error) {
	self, err := c.account(ctx)
	if err != nil {
		return remote.Token{}, err
	}
	link, ok := c.withinAPI(self.Links.Token)
	if !ok {
		return remote.Token{}, nil
	}
	reply, err := get[struct {
		Data struct {
			Attributes struct {
				ExpiredAt time.Time `json:"expired-at"`
			} `json:"attributes"`
		} `json:"data"`
	}](ctx, c, "reading the token's expiry", link, nil)
	switch {
	case isKind(err, remote.Forbidden, remote.Refused):
		return remote.Token{ID: path.Base(link)}, nil
	case err != nil:
		return remote.Token{}, err
	}
	return remote.Token{ID: path.Base(link), ExpiresAt: reply.Data.Attributes.ExpiredAt.UTC()}, nil
}

// withinAPI returns the path of a link, unless that leads out of this server's API, where the token must not go.
func (c *Client) withinAPI(link string) (string, bool) {
	target, err := c.address.Parse(link)
	if err != nil || target.Scheme != c.address.Scheme || !strings.EqualFold(target.Host, c.address.Host) {
		return "", false
	}
	cleaned := &url.URL{Path: path.Clean(target.Path)}
	return cleaned.EscapedPath(), strings.HasPrefix(cleaned.Path, "/api/v2/")
}
