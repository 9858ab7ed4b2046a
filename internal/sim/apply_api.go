package sim

import (
	"cmp"
	"net/http"
	"strings"
)

type applyAttributes struct {
	Status     string            `json:"status"`
	Timestamps map[string]string `json:"status-timestamps"`
	LogURL     string            `json:"log-read-url"`
}

func (ws *Workspace) readApply(r *request) Reply {
	return ws.world.runOf(r).applyObject().reply(http.StatusOK)
}

func (r *run) applyID() string { return "apply-" + strings.TrimPrefix(r.id, "run-") }

func (r *run) applyObject() object[applyAttributes] {
	status, stamps := r.applyStatus(), map[string]string{}
	for name, reached := range map[string]RunStatus{"queued-at": RunApplyQueued, "started-at": RunApplying} {
		if at, ok := r.reached[reached]; ok {
			stamps[name] = timestamp(at)
		}
	}
	if status == "finished" || status == "errored" || status == "canceled" {
		stamps[status+"-at"] = timestamp(cmp.Or(r.reached[RunPostApplyRunning], r.reached[r.status]))
	}
	return object[applyAttributes]{
		ID: r.applyID(), Type: "applies",
		Attributes: applyAttributes{Status: status, Timestamps: stamps, LogURL: r.ws.world.logLink(r.applyID())},
	}
}

// applyStatus stays finished whatever becomes of the run during its post-apply task.
func (r *run) applyStatus() string {
	_, began := r.reached[RunApplying]
	_, ended := r.reached[RunPostApplyRunning]
	switch {
	case ended || r.status == RunApplied:
		return "finished"
	case r.status == RunApplyQueued:
		return "queued"
	case r.status == RunApplying:
		return "running"
	case began: // errored and canceled
		return string(r.status)
	case r.finished():
		return "unreachable"
	default:
		return "pending"
	}
}
