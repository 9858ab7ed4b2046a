package sim

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"net/http"
	"slices"
	"strings"
)

type projectAttributes struct {
	Name string `json:"name"`
}

func (ws *Workspace) project() string { return cmp.Or(ws.settings.Project, "Default Project") }

func projectID(name string) string { return fmt.Sprintf("prj-%.8x", sha256.Sum256([]byte(name))) }

// listProjects shows those in which the token sees a workspace.
func (w *World) listProjects(r *request) Reply {
	if !strings.EqualFold(r.PathValue("organization"), Organization) {
		return terraformError(http.StatusNotFound)
	}
	var names []string
	for _, ws := range w.workspaces {
		if ws.isListed() && !slices.Contains(names, ws.project()) {
			names = append(names, ws.project())
		}
	}
	page, m := paginate(r, names)
	return listOf(page, m, func(name string) object[projectAttributes] {
		return object[projectAttributes]{ID: projectID(name), Type: "projects", Attributes: projectAttributes{name}}
	}).reply(http.StatusOK)
}
