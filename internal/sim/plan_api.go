package sim

import (
	"net/http"
	"slices"
	"strings"
	"time"
)

const blobLifetime = time.Minute

type blob struct {
	body    []byte
	expires time.Time
}

type planAttributes struct {
	Status       string `json:"status"`
	HasChanges   bool   `json:"has-changes"`
	Additions    *int   `json:"resource-additions"`
	Changes      *int   `json:"resource-changes"`
	Destructions *int   `json:"resource-destructions"`
	Imports      *int   `json:"resource-imports"`
}

func includedPlans(r *request, runs ...*run) []object[planAttributes] {
	if !slices.Contains(strings.Split(r.URL.Query().Get("include"), ","), "plan") {
		return nil
	}
	return listOf(runs, nil, (*run).planObject).Data
}

func (r *run) planObject() object[planAttributes] {
	attrs := planAttributes{Status: r.planStatus(), HasChanges: r.hasChanges()}
	if p := r.plan; p != nil {
		attrs.Additions, attrs.Changes, attrs.Destructions, attrs.Imports = &p.Additions, &p.Changes, &p.Destructions, &p.Imports
	}
	return object[planAttributes]{ID: r.planID(), Type: "plans", Attributes: attrs}
}

func (r *run) planStatus() string {
	if r.plan != nil {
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
	case run.plan != nil:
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
	key := w.plant("blob")
	w.blobs[key] = blob{body: body, expires: w.now.Add(blobLifetime)}
	return Reply{
		Status: http.StatusTemporaryRedirect,
		Header: http.Header{"Location": {"https://" + blobHost + "/v1/object/" + key}},
	}
}

func (w *World) readBlob(r *request) Reply {
	if r.Header.Get("Authorization") != "" {
		w.violate("sent a token to %s", blobHost)
	}
	b := w.blobs[r.PathValue("blob")]
	if !w.now.Before(b.expires) {
		return blobError(http.StatusNotFound)
	}
	return bodyReply(http.StatusOK, "application/octet-stream", slices.Clone(b.body))
}

func blobError(status int) Reply {
	return bodyReply(status, "text/plain", []byte(http.StatusText(status)))
}
