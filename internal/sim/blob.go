package sim

import (
	"net/http"
	"slices"
	"time"
)

const blobLifetime = time.Minute

// A blob is what a secret link leads to.
type blob struct {
	op      Op     // of a call that reads it
	subject string // the workspace or the module that it belongs to
	body    []byte
	expires time.Time
}

// link returns a new link to b, which lasts a minute.
func (w *World) link(b blob) string {
	key := w.plant("blob")
	b.expires = w.now.Add(blobLifetime)
	w.blobs[key] = b
	return blobURL(key)
}

func blobURL(key string) string { return "https://" + blobHost + "/v1/object/" + key }

// blobOf returns the blob that a request names, even if its link has expired.
func (w *World) blobOf(r *request) (blob, bool) {
	if b, ok := w.blobs[r.PathValue("blob")]; ok {
		return b, true
	}
	return w.logAt(r.PathValue("blob"))
}

func (w *World) readBlob(r *request) Reply {
	if r.Header.Get("Authorization") != "" {
		w.violate("sent a token to %s", blobHost)
	}
	b, _ := w.blobOf(r)
	if !w.now.Before(b.expires) {
		return blobError(http.StatusNotFound)
	}
	if b.op == OpReadLog {
		return logPart(r, b.body)
	}
	return bodyReply(http.StatusOK, "application/octet-stream", slices.Clone(b.body))
}

func blobError(status int) Reply {
	return bodyReply(status, "text/plain", []byte(http.StatusText(status)))
}
