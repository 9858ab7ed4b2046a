package evidence

import (
	"slices"
	"time"

	"github.com/wobump/wobump/internal/phrase"
	"github.com/wobump/wobump/internal/plan"
	"github.com/wobump/wobump/internal/reason"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/remote"
)

// planPatience is how long after an apply its plan is asked for again. One that stays unreadable shows nothing.
const planPatience = time.Hour

// takeRecreations notes the resources on a producer's counter that a run has made without writing the secret. A run
// that wrote it and succeeded ends the search, since it made another password for them all.
func (q *question) takeRecreations(run remote.Run, sends []plan.Send) {
	if !run.FailedApply() && slices.ContainsFunc(sends, q.writesSecret) {
		q.answered = true
		return
	}
	for _, send := range sends {
		if send.Anew && q.isOnCounter(send) && !q.writesSecret(send) && !slices.Contains(q.Code.ReadBack, send.Address) {
			q.recreated, q.recreatedBy, q.answered = append(q.recreated, send.Address), run.ID, true
		}
	}
}

// writesSecret allows for a plan that makes the vault too, and so shows only the secret's name.
func (q *question) writesSecret(send plan.Send) bool {
	_, name := q.Settings.Secret.Split()
	return send.Secret == string(q.Settings.Secret) || send.Secret == "/"+name
}

func (q *question) recreatedFault(ws *record.WorkspaceRows) *reason.Fault {
	if len(q.recreated) == 0 {
		return nil
	}
	fault := reason.Faultf(reason.ResourceRecreated, "A run created or replaced %s without writing the secret, so the resource has a password that is not in the vault. "+
		"See %s for that run. To give the resource and the vault the same new password: %s",
		phrase.List(q.recreated, 3), ws.RunURL(q.recreatedBy), q.Settings.RotateCommand("a resource was recreated"))
	fault.Since = ws.Now
	return fault
}
