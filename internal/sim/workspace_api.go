package sim

import (
	"cmp"
	"net/http"
	"strings"
)

type workspaceAttributes struct {
	Name             string          `json:"name"`
	AutoApply        bool            `json:"auto-apply"`
	ExecutionMode    string          `json:"execution-mode"`
	Locked           bool            `json:"locked"`
	TerraformVersion string          `json:"terraform-version"`
	Permissions      map[string]bool `json:"permissions"`
}

func (ws *Workspace) read(*request) Reply {
	relations := map[string]relation{
		"organization":                  relationTo("organizations", Organization),
		"current-run":                   {},
		"current-configuration-version": {},
	}
	if ws.currentRun != nil {
		relations["current-run"] = relationTo("runs", ws.currentRun.id)
	}
	if n := len(ws.runs); n > 0 && ws.runs[n-1].PlanOnly && ws.settings.ShowsPlanOnly {
		relations["current-run"] = relationTo("runs", ws.runs[n-1].id)
	}
	if !ws.settings.NoConfiguration {
		relations["current-configuration-version"] = ws.configuration()
	}
	if r := ws.lockingRun(); r != nil {
		relations["locked-by"] = relationTo("runs", r.id)
	} else if ws.locked {
		relations["locked-by"] = relationTo("users", PersonUserID)
	}
	return object[workspaceAttributes]{
		ID: ws.id, Type: "workspaces", Relationships: relations,
		Attributes: workspaceAttributes{
			Name:             ws.name,
			AutoApply:        ws.settings.AutoApply,
			ExecutionMode:    cmp.Or(ws.settings.ExecutionMode, "remote"),
			Locked:           relations["locked-by"].Data != nil,
			TerraformVersion: cmp.Or(ws.settings.TerraformVersion, "1.11.4"),
			Permissions:      ws.permissionFlags(),
		},
	}.reply(http.StatusOK)
}

func (ws *Workspace) configuration() relation {
	return relationTo("configuration-versions", "cv-"+strings.TrimPrefix(ws.id, "ws-"))
}

func (ws *Workspace) permissionFlags() map[string]bool {
	switch ws.settings.Flags {
	case FlagsNull:
		return nil
	case FlagsMissing:
		return map[string]bool{"can-update": ws.settings.Admin}
	default:
		return map[string]bool{
			"can-update":          ws.settings.Admin,
			"can-read-variable":   ws.may(ReadVariables),
			"can-update-variable": ws.may(WriteVariables),
			"can-queue-run":       ws.may(QueueRuns),
			"can-queue-apply":     ws.may(ApplyRuns),
		}
	}
}
