package tfe

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"strings"

	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/remote"
)

type workspaceObject struct {
	ID         string `json:"id"`
	Attributes struct {
		Name             string `json:"name"`
		ExecutionMode    string `json:"execution-mode"`
		TerraformVersion string `json:"terraform-version"`
		Directory        string `json:"working-directory"`
		Locked           bool   `json:"locked"`
		OwnKey           bool   `json:"hyok-enabled"`
		Repository       struct {
			Identifier string `json:"identifier"`
			Branch     string `json:"branch"`
		} `json:"vcs-repo"`
		Permissions struct {
			ReadVariable   *bool `json:"can-read-variable"`
			UpdateVariable *bool `json:"can-update-variable"`
			QueueRun       *bool `json:"can-queue-run"`
			QueueApply     *bool `json:"can-queue-apply"`
		} `json:"permissions"`
	} `json:"attributes"`
	Relationships struct {
		Organization  relation `json:"organization"`
		AgentPool     relation `json:"agent-pool"`
		CurrentRun    relation `json:"current-run"`
		LockedBy      relation `json:"locked-by"`
		Configuration relation `json:"current-configuration-version"`
	} `json:"relationships"`
}

// Workspace implements engine.Terraform.
func (c *Client) Workspace(ctx context.Context, name ref.Workspace) (*remote.Workspace, error) {
	const doing = "reading the workspace"
	path := workspacePath(string(name))
	if !name.IsID() {
		path = c.inOrganization(path)
	}
	reply, err := get[struct {
		Data     workspaceObject `json:"data"`
		Included []runObject     `json:"included"`
	}](ctx, c, doing, path, url.Values{"include": {"current_run"}})
	if err != nil {
		return nil, err
	}
	if !ref.Workspace(reply.Data.ID).IsID() {
		return nil, &remote.Failure{Cause: doing + ": the reply contains no workspace"}
	}
	// An id reaches whatever the token does, and a user's token reaches many organizations.
	if owner := reply.Data.Relationships.Organization.id; owner != "" && !strings.EqualFold(owner, c.options.Organization) {
		return nil, &remote.Failure{Kind: remote.Forbidden, Cause: doing + ": it is in another organization"}
	}
	return c.workspace(reply.Data, reply.Included), nil
}

// Workspaces implements engine.Terraform.
func (c *Client) Workspaces(ctx context.Context, number int) (workspaces []*remote.Workspace, more bool, err error) {
	return c.FilteredWorkspaces(ctx, remote.Filter{}, number)
}

// FilteredWorkspaces returns one page of the workspaces that pass a filter.
func (c *Client) FilteredWorkspaces(ctx context.Context, filter remote.Filter, number int) (workspaces []*remote.Workspace, more bool, err error) {
	if number > maxPages {
		return nil, false, &remote.Failure{Cause: "listing the workspaces: the list does not end"}
	}
	query := url.Values{"include": {"current_run"}, "sort": {"name"}}
	if filter.ProjectID != "" {
		query.Set("filter[project][id]", filter.ProjectID)
	}
	if key, value, isPair := strings.Cut(filter.Tag, "="); isPair {
		query.Set("filter[tagged][0][key]", key)
		query.Set("filter[tagged][0][value]", value)
	} else if key != "" {
		query.Set("search[tags]", strings.ToLower(key)) // HCP Terraform keeps such names in lower case.
	}
	listed, err := getPage[workspaceObject, runObject](ctx, c, "listing the workspaces", c.inOrganization("workspaces"), query, number)
	if err != nil {
		return nil, false, err
	}
	for _, object := range listed.Data {
		if ref.Workspace(object.ID).IsID() {
			workspaces = append(workspaces, c.workspace(object, listed.Included))
		}
	}
	return workspaces, listed.more(), nil
}

func bare(workspace string) string { return ref.Workspace(workspace).Bare() }

func workspacePath(workspace string) string { return "workspaces/" + url.PathEscape(bare(workspace)) }

func (c *Client) inOrganization(path string) string {
	return "organizations/" + url.PathEscape(c.options.Organization) + "/" + path
}

func (c *Client) workspace(object workspaceObject, runs []runObject) *remote.Workspace {
	attributes, relations := object.Attributes, object.Relationships
	denied := func(permission *bool) bool { return permission != nil && !*permission }
	w := &remote.Workspace{
		ID:                  string(c.options.Qualifier.Qualify(object.ID)),
		Name:                string(c.options.Qualifier.Qualify(attributes.Name)),
		TerraformVersion:    attributes.TerraformVersion,
		URL:                 c.address.JoinPath("app", c.options.Organization, "workspaces", attributes.Name).String(),
		Local:               attributes.ExecutionMode == "local",
		OnAgent:             attributes.ExecutionMode == "agent",
		Hosted:              strings.HasSuffix(strings.ToLower(c.address.Hostname()), ".terraform.io"),
		NoConfiguration:     relations.Configuration.null,
		OwnKey:              attributes.OwnKey,
		Configuration:       relations.Configuration.id,
		Directory:           attributes.Directory,
		Repository:          attributes.Repository.Identifier,
		Branch:              attributes.Repository.Branch,
		MayNotEditVariables: denied(attributes.Permissions.ReadVariable) || denied(attributes.Permissions.UpdateVariable),
		MayNotQueue:         denied(attributes.Permissions.QueueRun),
		MayNotApply:         denied(attributes.Permissions.QueueApply),
		CurrentRun:          relations.CurrentRun.id,
		Locked:              attributes.Locked,
	}
	if w.OnAgent {
		w.Pool = cmp.Or(relations.AgentPool.id, "unnamed")
	}
	if holder := relations.LockedBy; holder.kind == "runs" {
		w.LockedByRun = holder.id
	}
	if i := slices.IndexFunc(runs, func(run runObject) bool { return run.ID == w.CurrentRun }); i >= 0 {
		w.Current = runs[i].status(nil)
		for _, v := range runs[i].Attributes.Variables {
			w.PassedToRun = append(w.PassedToRun, v.Key)
		}
	}
	return w
}
