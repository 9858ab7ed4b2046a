package tfe

import (
	"context"
	"net/url"
	"strings"

	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/remote"
)

type workspaceReply struct {
	Data struct {
		ID         string `json:"id"`
		Attributes struct {
			Name             string `json:"name"`
			ExecutionMode    string `json:"execution-mode"`
			TerraformVersion string `json:"terraform-version"`
			Locked           bool   `json:"locked"`
			Permissions      struct {
				ReadVariable   *bool `json:"can-read-variable"`
				UpdateVariable *bool `json:"can-update-variable"`
				QueueRun       *bool `json:"can-queue-run"`
				QueueApply     *bool `json:"can-queue-apply"`
			} `json:"permissions"`
		} `json:"attributes"`
		Relationships struct {
			Organization  relation `json:"organization"`
			CurrentRun    relation `json:"current-run"`
			LockedBy      relation `json:"locked-by"`
			Configuration relation `json:"current-configuration-version"`
		} `json:"relationships"`
	} `json:"data"`
}

// Workspace implements engine.Terraform.
func (c *Client) Workspace(ctx context.Context, name ref.Workspace) (*remote.Workspace, error) {
	const doing = "reading the workspace"
	path := "workspaces/" + url.PathEscape(string(name))
	if !name.IsID() {
		path = "organizations/" + url.PathEscape(c.options.Organization) + "/" + path
	}
	reply, err := get[workspaceReply](ctx, c, doing, path, nil)
	if err != nil {
		return nil, err
	}
	attributes, relations := reply.Data.Attributes, reply.Data.Relationships
	if !ref.Workspace(reply.Data.ID).IsID() {
		return nil, &remote.Failure{Cause: doing + ": the reply holds no workspace"}
	}
	// An id reaches whatever the token does, and a user's token reaches many organizations.
	if owner := relations.Organization.id; owner != "" && !strings.EqualFold(owner, c.options.Organization) {
		return nil, &remote.Failure{Kind: remote.Forbidden, Cause: doing + ": it is in another organization"}
	}
	denied := func(permission *bool) bool { return permission != nil && !*permission }
	w := &remote.Workspace{
		ID: reply.Data.ID, Name: attributes.Name, TerraformVersion: attributes.TerraformVersion,
		URL:                 c.address.JoinPath("app", c.options.Organization, "workspaces", attributes.Name).String(),
		Local:               attributes.ExecutionMode == "local",
		NoConfiguration:     relations.Configuration.null,
		MayNotEditVariables: denied(attributes.Permissions.ReadVariable) || denied(attributes.Permissions.UpdateVariable),
		MayNotQueue:         denied(attributes.Permissions.QueueRun),
		MayNotApply:         denied(attributes.Permissions.QueueApply),
		CurrentRun:          relations.CurrentRun.id,
		Locked:              attributes.Locked,
	}
	if holder := relations.LockedBy; holder.kind == "runs" {
		w.LockedByRun = holder.id
	}
	return w, nil
}
