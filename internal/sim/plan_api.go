package sim

import (
	"net/http"
	"slices"
)

type planAttributes struct {
	Status       string `json:"status"`
	HasChanges   bool   `json:"has-changes"`
	Additions    *int   `json:"resource-additions"`
	Changes      *int   `json:"resource-changes"`
	Destructions *int   `json:"resource-destructions"`
	Imports      *int   `json:"resource-imports"`
	LogURL       string `json:"log-read-url"`
}

func (ws *Workspace) readPlan(r *request) Reply {
	return ws.world.runOf(r).planObject().reply(http.StatusOK)
}

func (r *run) planObject() object[planAttributes] {
	attrs := planAttributes{Status: r.planStatus(), HasChanges: r.hasChanges(), LogURL: r.ws.world.logLink(r.planID())}
	if p := r.savedPlan(); p != nil {
		attrs.Additions, attrs.Changes, attrs.Destructions, attrs.Imports = &p.Additions, &p.Changes, &p.Destructions, &p.Imports
	}
	return object[planAttributes]{ID: r.planID(), Type: "plans", Attributes: attrs}
}

func (r *run) planStatus() string {
	if r.savedPlan() != nil {
		return "finished"
	}
	switch r.status {
	case RunPlanQueued:
		return "queued"
	case RunPlanning:
		return "running"
	case RunDiscarded:
		return "unreachable"
	default: // pending, errored and canceled
		return string(r.status)
	}
}

func (ws *Workspace) readRedactedPlan(r *request) Reply {
	return ws.servePlan(r, ws.settings.RedactedPlan, func(p *savedPlan) []byte { return p.redacted })
}

func (ws *Workspace) readFullPlan(r *request) Reply {
	if ws.settings.HYOK {
		return terraformError(http.StatusNotFound)
	}
	return ws.servePlan(r, ws.servingForAdmins(), func(p *savedPlan) []byte { return p.full })
}

func (ws *Workspace) readSchemas(r *request) Reply {
	return ws.servePlan(r, ws.servingForAdmins(), func(p *savedPlan) []byte { return p.schemas })
}

func (ws *Workspace) servingForAdmins() Serving {
	if ws.settings.Admin {
		return Redirected
	}
	return NeverServed
}

func (ws *Workspace) servePlan(r *request, serving Serving, form func(*savedPlan) []byte) Reply {
	w := ws.world
	var body []byte
	switch run := w.runOf(r); {
	case serving == NeverServed:
		return terraformError(http.StatusNotFound)
	case run.savedPlan() != nil && form(run.plan) != nil:
		body = slices.Clone(form(run.plan)) // A hook may change the reply.
	case run.status == RunErrored:
		body = []byte("{}")
	case run.finished():
		return terraformError(http.StatusNotFound)
	default:
		return Reply{Status: http.StatusNoContent}
	}
	if serving == Inline {
		return bodyReply(http.StatusOK, jsonType, body)
	}
	return Reply{Status: http.StatusTemporaryRedirect, Header: http.Header{"Location": {w.link(blob{op: OpReadBlob, subject: ws.name, body: body})}}}
}
