package tfe

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"net/url"
	"strings"

	"github.com/wobump/wobump/internal/remote"
)

const (
	registryPath = "api/registry/v1/modules"
	// genericHost stands for whichever server runs the code.
	genericHost     = "localterraform.com"
	maxVersionsSize = 16 << 20
)

// IsRegistry implements reader.Terraform.
func (c *Client) IsRegistry(host string) bool {
	normal := func(host string) string { return strings.ToLower(strings.TrimSuffix(host, ":443")) }
	return normal(host) == genericHost || normal(host) == normal(c.address.Host)
}

// ModuleVersions implements reader.Terraform.
func (c *Client) ModuleVersions(ctx context.Context, module string) ([]string, error) {
	return call(ctx, "listing the module's versions", func(ctx context.Context) (versions []string, _ error) {
		res, err := c.download(ctx, registryPath, module, "versions")
		if err != nil {
			return nil, err
		}
		defer res.Body.Close()
		var reply struct {
			Modules []struct {
				Versions []struct {
					Version string `json:"version"`
				} `json:"versions"`
			} `json:"modules"`
		}
		if err := json.NewDecoder(io.LimitReader(res.Body, maxVersionsSize)).Decode(&reply); err != nil {
			return nil, err
		}
		if len(reply.Modules) == 0 {
			return nil, &remote.Failure{Cause: "the reply contains no list"}
		}
		for _, v := range reply.Modules[0].Versions {
			versions = append(versions, v.Version)
		}
		return versions, nil
	})
}

// Module implements reader.Terraform.
func (c *Client) Module(ctx context.Context, module, version string) (io.ReadCloser, error) {
	const doing = "downloading the module"
	path := []string{registryPath, module, url.PathEscape(version), "download"}
	res, err := c.ask(ctx, path...)
	if err != nil {
		return nil, explain(doing, err)
	}
	defer res.Body.Close()
	// The header may hold any address that Terraform can fetch, such as a Git repository's.
	link, ok := c.link(cmp.Or(res.Header.Get("X-Terraform-Get"), res.Header.Get("Location")), path...)
	if !ok {
		return nil, &remote.Failure{Kind: remote.Refused, Cause: doing + ": its link is not an https URL"}
	}
	stored, err := c.follow(ctx, link) //nolint:bodyclose // The caller closes it.
	if err != nil {
		return nil, explain(doing, err)
	}
	return stored.Body, nil
}
