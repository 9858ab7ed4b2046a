package tfe

import (
	"net/http"
	"time"

	"github.com/wobump/wobump/internal/remote"
)

// slowCall is several times what a healthy service takes to answer.
const slowCall = 3 * time.Second

// noticingSlowCalls calls a request's [remote.SlowCallHook]. It lies below the rate limits, so that waiting for those does not count.
type noticingSlowCalls struct{ next http.RoundTripper }

// RoundTrip implements http.RoundTripper.
func (t noticingSlowCalls) RoundTrip(req *http.Request) (*http.Response, error) {
	hook := remote.SlowCallHook(req.Context())
	if hook == nil {
		return t.next.RoundTrip(req)
	}
	done := make(chan struct{})
	timer := time.AfterFunc(slowCall, func() {
		defer close(done)
		hook(true)
	})
	res, err := t.next.RoundTrip(req)
	if timer.Stop() {
		hook(false)
	} else {
		<-done
	}
	return res, err
}
