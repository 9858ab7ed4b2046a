package tfe

import (
	"context"

	"github.com/wobump/wobump/internal/remote"
)

type projectObject struct {
	ID         string `json:"id"`
	Attributes struct {
		Name string `json:"name"`
	} `json:"attributes"`
}

// Projects returns those that the token sees.
func (c *Client) Projects(ctx context.Context) (projects []remote.Project, err error) {
	listed, _, err := getAll[projectObject, struct{}](ctx, c, "listing the projects", c.inOrganization("projects"), nil)
	for _, p := range listed {
		projects = append(projects, remote.Project{ID: p.ID, Name: p.Attributes.Name})
	}
	return projects, err
}
