package sim

import (
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"
)

const (
	// plantedLogLink begins the secret part of every link to a log. The rest names the plan or apply and the
	// link's end, so that the world need not keep the link of each read of a run.
	plantedLogLink  = "planted-log-link"
	logLinkLifetime = 25 * time.Hour

	startOfText, endOfText = "\x02", "\x03"
)

// logLink returns a new link to the log of a plan or an apply.
func (w *World) logLink(id string) string {
	return blobURL(fmt.Sprintf("%s.%s.%d", plantedLogLink, id, w.now.Add(logLinkLifetime).Unix()))
}

// logAt returns the log that the secret part of a link leads to, as far as it has been written.
func (w *World) logAt(key string) (b blob, ok bool) {
	parts := strings.Split(key, ".")
	if len(parts) != 3 || parts[0] != plantedLogLink {
		return blob{}, false
	}
	expires, err := strconv.ParseInt(parts[2], 10, 64)
	r := w.runWith(parts[1])
	if err != nil || r == nil {
		return blob{}, false
	}
	body := framed(r.planStatus(), r.planLog)
	if parts[1] == r.applyID() {
		body = framed(r.applyStatus(), r.applyLog)
	}
	return blob{op: OpReadLog, subject: r.ws.name, body: []byte(body), expires: time.Unix(expires, 0)}, true
}

// framed marks the start and the end of a log. A phase that was stopped never writes the end.
func framed(status, log string) string {
	switch status {
	case "finished", "errored":
		return startOfText + log + endOfText
	case "running", "canceled":
		return startOfText + log
	default:
		return ""
	}
}

// logPart answers with the bytes that a request's offset and limit ask for.
func logPart(r *request, log []byte) Reply {
	log = log[min(r.positive("offset", 0), len(log)):]
	return bodyReply(http.StatusOK, "text/plain", log[:min(r.positive("limit", len(log)), len(log))])
}
