package tfe

import (
	"context"
	"net/url"
)

// UserName implements engine.Terraform.
func (c *Client) UserName(ctx context.Context, id string) (string, error) {
	reply, err := get[struct {
		Data struct {
			Attributes struct {
				Username string `json:"username"`
			} `json:"attributes"`
		} `json:"data"`
	}](ctx, c, "reading the user", "users/"+url.PathEscape(id), nil)
	if err != nil {
		return "", err
	}
	return reply.Data.Attributes.Username, nil
}
