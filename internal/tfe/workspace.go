package tfe

import (
	"context"
	"net/url"
	"strings"

	gotfe "github.com/hashicorp/go-tfe"

	"github.com/wobump/wobump/internal/rotation"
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
func (c *Client) Workspace(ctx context.Context, ref rotation.WorkspaceRef) (*rotation.Workspace, error) {
	const doing = "reading the workspace"
	path := "workspaces/" + url.PathEscape(string(ref))
	if !ref.IsID() {
		path = "organizations/" + url.PathEscape(c.options.Organization) + "/" + path
	}
	reply, err := get[workspaceReply](ctx, c, doing, path, nil)
	if err != nil {
		return nil, err
	}
	attributes, relations := reply.Data.Attributes, reply.Data.Relationships
	if !rotation.WorkspaceRef(reply.Data.ID).IsID() {
		return nil, &rotation.Failure{Cause: doing + ": the reply holds no workspace"}
	}
	// An id reaches whatever the token does, and a user's token reaches many organizations.
	if owner := relations.Organization.id; owner != "" && !strings.EqualFold(owner, c.options.Organization) {
		return nil, &rotation.Failure{Kind: rotation.NotFound, Cause: doing + ": it is in another organization"}
	}
	no := func(permission *bool) bool { return permission != nil && !*permission }
	w := &rotation.Workspace{
		ID: reply.Data.ID, Name: attributes.Name, TerraformVersion: attributes.TerraformVersion,
		URL:                 c.address.JoinPath("app", c.options.Organization, "workspaces", attributes.Name).String(),
		Local:               attributes.ExecutionMode == "local",
		NoConfiguration:     relations.Configuration.null,
		MayNotEditVariables: no(attributes.Permissions.ReadVariable) || no(attributes.Permissions.UpdateVariable),
		MayNotQueue:         no(attributes.Permissions.QueueRun),
		MayNotApply:         no(attributes.Permissions.QueueApply),
		CurrentRun:          relations.CurrentRun.id,
		Locked:              attributes.Locked,
	}
	if holder := relations.LockedBy; holder.kind == "runs" {
		w.LockedByRun = holder.id
	}
	return w, nil
}

// Variables implements engine.Terraform.
func (c *Client) Variables(ctx context.Context, workspaceID string) (rotation.Variables, error) {
	listed, err := allPages(ctx, "listing the variables", func(ctx context.Context, page gotfe.ListOptions) ([]*gotfe.Variable, *gotfe.Pagination, error) {
		list, err := c.api.Variables.List(ctx, workspaceID, &gotfe.VariableListOptions{ListOptions: page})
		if err != nil {
			return nil, nil, err
		}
		return list.Items, list.Pagination, nil
	})
	var variables rotation.Variables
	for _, v := range listed {
		variables = append(variables, rotation.Variable{ID: v.ID, Name: v.Key, Value: v.Value, Env: v.Category == gotfe.CategoryEnv, Sensitive: v.Sensitive})
	}
	return variables, err
}

// SetValue implements engine.Terraform.
func (c *Client) SetValue(ctx context.Context, workspaceID string, v rotation.Variable) error {
	_, err := call(ctx, "writing the variable", func(ctx context.Context) (*gotfe.Variable, error) {
		return c.api.Variables.Update(ctx, workspaceID, v.ID, gotfe.VariableUpdateOptions{Value: &v.Value})
	})
	return err
}

// PrioritySets implements engine.Terraform. The variables have names and no values.
func (c *Client) PrioritySets(ctx context.Context, workspaceID string) ([]rotation.PrioritySet, error) {
	sets, err := allPages(ctx, "listing the variable sets", func(ctx context.Context, page gotfe.ListOptions) ([]*gotfe.VariableSet, *gotfe.Pagination, error) {
		list, err := c.api.VariableSets.ListForWorkspace(ctx, workspaceID, &gotfe.VariableSetListOptions{ListOptions: page})
		if err != nil {
			return nil, nil, err
		}
		return list.Items, list.Pagination, nil
	})
	if err = unlessForbidden(err); err != nil {
		return nil, err
	}
	var found []rotation.PrioritySet
	for _, set := range sets {
		if !set.Priority {
			continue
		}
		variables, err := c.setVariables(ctx, set.ID)
		if err = unlessForbidden(err); err != nil {
			return nil, err
		}
		found = append(found, rotation.PrioritySet{Name: set.Name, Variables: variables})
	}
	return found, nil
}

func (c *Client) setVariables(ctx context.Context, setID string) (rotation.Variables, error) {
	listed, err := allPages(ctx, "listing a variable set", func(ctx context.Context, page gotfe.ListOptions) ([]*gotfe.VariableSetVariable, *gotfe.Pagination, error) {
		list, err := c.api.VariableSetVariables.List(ctx, setID, &gotfe.VariableSetVariableListOptions{ListOptions: page})
		if err != nil {
			return nil, nil, err
		}
		return list.Items, list.Pagination, nil
	})
	var variables rotation.Variables
	for _, v := range listed {
		variables = append(variables, rotation.Variable{Name: v.Key, Env: v.Category == gotfe.CategoryEnv})
	}
	return variables, err
}

// unlessForbidden drops a refusal to show variable sets. A shadowed counter still shows, as a plan
// without a delivery.
func unlessForbidden(err error) error {
	if isKind(err, rotation.NotFound, rotation.Denied) {
		return nil
	}
	return err
}
