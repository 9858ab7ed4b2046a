package tfe

import (
	"context"
	"io"
	"net/url"

	gotfe "github.com/hashicorp/go-tfe"

	"github.com/wobump/wobump/internal/remote"
)

// Configuration implements reader.Terraform.
func (c *Client) Configuration(ctx context.Context, id string) (io.ReadCloser, error) {
	path := "configuration-versions/" + url.PathEscape(id)
	res, err := c.download(ctx, "api/v2", path, "download")
	if err == nil {
		return res.Body, nil
	}
	if isKind(err, remote.Forbidden) {
		err = c.whyNotServed(ctx, path, err)
	}
	return nil, explain("downloading the configuration", err)
}

// whyNotServed reads a version's status, since every status but one gives the same 404 as a missing permission does.
func (c *Client) whyNotServed(ctx context.Context, path string, refusal error) error {
	version, err := get[struct {
		Data struct {
			Attributes struct {
				Status gotfe.ConfigurationStatus `json:"status"`
			} `json:"attributes"`
		} `json:"data"`
	}](ctx, c, "reading its status", path, nil)
	switch {
	case isKind(err, remote.Forbidden, remote.Refused):
		return &remote.Failure{Kind: remote.Forbidden, Cause: "the token is not allowed to read it"}
	case err != nil:
		return err
	}
	switch version.Data.Attributes.Status {
	case gotfe.ConfigurationPending, gotfe.ConfigurationFetching:
		return &remote.Failure{Cause: "its upload has not finished"}
	case gotfe.ConfigurationErrored:
		return &remote.Failure{Kind: remote.Forbidden, Cause: "its upload failed"}
	case gotfe.ConfigurationArchived, "backing_data_soft_deleted", "backing_data_permanently_deleted":
		return &remote.Failure{Kind: remote.Forbidden, Cause: "it was archived, and has no files until somebody uploads it again"}
	default:
		return refusal
	}
}
