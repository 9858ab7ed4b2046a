package notify

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/wobump/wobump/internal/auth"
	"github.com/wobump/wobump/internal/engine"
	"github.com/wobump/wobump/internal/reason"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/remote"
)

const (
	secretURL  = "https://hooks.example/services/planted-path?sig=planted-query"
	signingKey = "planted-key-of-some-length"
)

type receiver func(*http.Request) (*http.Response, error)

func (r receiver) RoundTrip(req *http.Request) (*http.Response, error) { return r(req) }

func answer(status int, header ...string) receiver {
	return func(req *http.Request) (*http.Response, error) {
		res := &http.Response{StatusCode: status, Header: http.Header{}, Body: io.NopCloser(strings.NewReader("no route " + req.URL.String()))}
		for i := 0; i < len(header); i += 2 {
			res.Header.Set(header[i], header[i+1])
		}
		return res, nil
	}
}

func send(t *testing.T, kind, url, secret string, to receiver, notices ...*record.Notice) error {
	t.Helper()
	c, err := New(Options{Type: kind, URL: auth.FromEnv("URL", url), Secret: auth.FromEnv("KEY", secret), Organization: "acme", Transport: to})
	if err != nil {
		t.Fatal(err)
	}
	return c.Send(t.Context(), engine.Notification{ID: "n-1", Notices: notices})
}

// sent returns the request that a channel makes.
func sent(t *testing.T, kind, secret string, notices ...*record.Notice) (header http.Header, body string) {
	t.Helper()
	err := send(t, kind, secretURL, secret, func(req *http.Request) (*http.Response, error) {
		raw, _ := io.ReadAll(req.Body)
		header, body = req.Header, string(raw)
		return answer(http.StatusAccepted)(req)
	}, notices...)
	if err != nil {
		t.Fatal(err)
	}
	return header, body
}

func notice(i int, kind record.NoticeKind, reason reason.Code) *record.Notice {
	n := &record.Notice{
		ID: fmt.Sprint("notice-", i), At: time.Date(2030, 1, 2, 3, 4, 5, 0, time.UTC), Kind: kind, Reason: reason, Message: "Do this.",
		BindingID: fmt.Sprint("b", i), Secret: ref.Secret(fmt.Sprint("kv/s", i)), Workspace: "app", Counter: ref.Counter{Variable: "v"},
	}
	if strings.HasPrefix(string(kind), "rotation.") {
		n.RotationID, n.RunURL = fmt.Sprint("r", i), fmt.Sprint("https://tf.example/runs/", i)
	}
	return n
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmp.AllowUnexported(digest{}, section{})); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

// The signature is worked out here from the specification, without its library.
func TestWebhookIsSigned(t *testing.T) {
	for _, secret := range []string{signingKey, "whsec_" + base64.StdEncoding.EncodeToString([]byte(signingKey))} {
		synctest.Test(t, func(t *testing.T) {
			header, body := sent(t, "webhook", secret, notice(1, record.NoticeHeld, reason.Policy))
			mac := hmac.New(sha256.New, []byte(signingKey))
			fmt.Fprintf(mac, "n-1.%d.%s", time.Now().Unix(), body)
			equal(t, "headers", []string{header.Get("Webhook-Id"), header.Get("Webhook-Timestamp"), header.Get("Webhook-Signature")},
				[]string{"n-1", fmt.Sprint(time.Now().Unix()), "v1," + base64.StdEncoding.EncodeToString(mac.Sum(nil))})
		})
	}
}

func TestWebhookHasEveryFieldForABindingToo(t *testing.T) {
	_, body := sent(t, "webhook", signingKey, notice(1, record.NoticeBroken, reason.VariableMissing))
	equal(t, "the empty fields are in "+body, strings.Contains(body, `"rotation_id":"","run_url":""`), true)
}

func TestAUserInTheURLSignsIn(t *testing.T) {
	var got string
	err := send(t, "webhook", "http://wobump:pw@relay.internal/hook", signingKey, func(req *http.Request) (*http.Response, error) {
		got = req.Header.Get("Authorization")
		return answer(http.StatusNoContent)(req)
	}, notice(1, record.NoticeHeld, reason.Policy))
	equal(t, "error", err, nil)
	equal(t, "Authorization", got, "Basic d29idW1wOnB3")
}

func TestFailuresSayWhyAndHideTheURL(t *testing.T) {
	const remedy = "; check that the URL in environment variable URL is still in use, and is not redirected"
	hang := func(req *http.Request) (*http.Response, error) {
		<-req.Context().Done()
		return nil, req.Context().Err()
	}
	for name, test := range map[string]struct {
		kind, url, secret string
		to                receiver
		want              remote.Failure
	}{
		"revoked":    {"slack", secretURL, "", answer(404), remote.Failure{Kind: remote.Refused, Cause: "HTTP 404" + remedy}},
		"redirected": {"teams", secretURL, "", answer(302, "Location", "/login"), remote.Failure{Kind: remote.Refused, Cause: "HTTP 302" + remedy}},
		"down":       {"slack", secretURL, "", answer(503), remote.Failure{Cause: "HTTP 503"}},
		"throttled":  {"slack", secretURL, "", answer(429, "Retry-After", "90"), remote.Failure{Kind: remote.Throttled, Cause: "HTTP 429", RetryAfter: 90 * time.Second}},
		"silent":     {"slack", secretURL, "", hang, remote.Failure{Cause: "context deadline exceeded"}},
		"redirected to what is no URL": {
			"slack", secretURL, "", answer(301, "Location", "https://hooks.example:x/planted-path"), remote.Failure{Kind: remote.Refused, Cause: "HTTP 301" + remedy},
		},
		"not a URL":  {"slack", "https://hooks.example:x/planted", "", nil, remote.Failure{Kind: remote.Refused, Cause: "environment variable URL does not contain an https URL"}},
		"plain HTTP": {"teams", "http://hooks.example/planted", "", nil, remote.Failure{Kind: remote.Refused, Cause: "environment variable URL does not contain an https URL"}},
		"bad secret": {"webhook", secretURL, "whsec_planted!", nil, remote.Failure{Kind: remote.Refused, Cause: "environment variable KEY has no base64 after whsec_"}},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				got, _ := errors.AsType[*remote.Failure](send(t, test.kind, test.url, test.secret, test.to, notice(1, record.NoticeHeld, reason.Policy)))
				equal(t, "failure", got, &test.want)
			})
		})
	}
}
