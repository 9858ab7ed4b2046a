package tfe

import (
	"context"
	"net/url"

	gotfe "github.com/hashicorp/go-tfe"

	"github.com/wobump/wobump/internal/remote"
)

type variableObject struct {
	ID         string `json:"id"`
	Attributes struct {
		Key       string             `json:"key"`
		Value     string             `json:"value"`
		Category  gotfe.CategoryType `json:"category"`
		HCL       bool               `json:"hcl"`
		Sensitive bool               `json:"sensitive"`
	} `json:"attributes"`
}

func (v variableObject) isEnv() bool { return v.Attributes.Category == gotfe.CategoryEnv }

type setObject struct {
	ID         string `json:"id"`
	Attributes struct {
		Name     string `json:"name"`
		Priority bool   `json:"priority"`
	} `json:"attributes"`
}

// Variables implements engine.Terraform.
func (c *Client) Variables(ctx context.Context, workspaceID string) (remote.Variables, error) {
	listed, err := listAll[variableObject](ctx, c, "listing the variables", "workspaces/"+url.PathEscape(workspaceID)+"/vars")
	if err != nil {
		return nil, err
	}
	var variables remote.Variables
	for _, v := range listed {
		a := v.Attributes
		variables = append(variables, remote.Variable{ID: v.ID, Name: a.Key, Value: a.Value, Env: v.isEnv(), Sensitive: a.Sensitive, HCL: a.HCL})
	}
	return variables, nil
}

// SetValue implements engine.Terraform.
func (c *Client) SetValue(ctx context.Context, workspaceID string, v remote.Variable) error {
	_, err := call(ctx, "writing the variable", func(ctx context.Context) (*gotfe.Variable, error) {
		return c.api.Variables.Update(ctx, workspaceID, v.ID, gotfe.VariableUpdateOptions{Value: &v.Value})
	})
	return err
}

// CreateVariable adds a Terraform variable, and is refused if its name is taken. The engine's
// interface leaves it out, since the server creates no variables.
func (c *Client) CreateVariable(ctx context.Context, workspaceID string, v remote.Variable, description string) error {
	_, err := call(ctx, "creating the variable", func(ctx context.Context) (*gotfe.Variable, error) {
		return c.api.Variables.Create(ctx, workspaceID, gotfe.VariableCreateOptions{
			Key: &v.Name, Value: &v.Value, Description: &description, Category: new(gotfe.CategoryTerraform), HCL: &v.HCL, Sensitive: new(false),
		})
	})
	return err
}

// PrioritySets implements engine.Terraform. The variables have names and no values.
//
// A refusal to show a set is no error: if that set overrides a counter, the plan has no delivery,
// and that is reported.
func (c *Client) PrioritySets(ctx context.Context, workspaceID string) ([]remote.VariableSet, error) {
	return c.sets(ctx, workspaceID, true)
}

// OrdinarySets is [Client.PrioritySets] for the sets that the workspace's own variables override.
func (c *Client) OrdinarySets(ctx context.Context, workspaceID string) ([]remote.VariableSet, error) {
	return c.sets(ctx, workspaceID, false)
}

func (c *Client) sets(ctx context.Context, workspaceID string, priority bool) ([]remote.VariableSet, error) {
	sets, err := listAll[setObject](ctx, c, "listing the variable sets", "workspaces/"+url.PathEscape(workspaceID)+"/varsets")
	if err != nil && !isForbidden(err) {
		return nil, err
	}
	var found []remote.VariableSet
	for _, set := range sets {
		if set.Attributes.Priority != priority {
			continue
		}
		listed, err := listAll[variableObject](ctx, c, "listing a variable set", "varsets/"+url.PathEscape(set.ID)+"/relationships/vars")
		if isForbidden(err) {
			continue
		}
		if err != nil {
			return nil, err
		}
		var names remote.Variables
		for _, v := range listed {
			names = append(names, remote.Variable{Name: v.Attributes.Key, Env: v.isEnv()})
		}
		found = append(found, remote.VariableSet{Name: set.Attributes.Name, Variables: names})
	}
	return found, nil
}

func isForbidden(err error) bool { return isKind(err, remote.Forbidden, remote.Denied) }
