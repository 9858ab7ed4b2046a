package sim

import (
	"net/http"
	"slices"
	"time"
)

const blobLifetime = time.Minute

// A blob is what a secret link leads to.
type blob struct {
	body      []byte
	archiveOf string // the workspace or the module whose code it is; empty for a plan
	expires   time.Time
}

// link returns a new link to b, which lasts a minute.
func (w *World) link(b blob) string {
	key := w.plant("blob")
	b.expires = w.now.Add(blobLifetime)
	w.blobs[key] = b
	return "https://" + blobHost + "/v1/object/" + key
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
