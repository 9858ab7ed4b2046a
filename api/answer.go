package api

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
)

const maxReplySize = 64 << 20

// ProblemNoBinding is the type of the [Problem] which says that a binding does not exist. Any other
// 404 may come from a wrong address or a proxy.
const ProblemNoBinding = "urn:wobump:problem:no-binding"

// A ReplyError is an error reply from wobump, or any reply from something else, such as a proxy.
type ReplyError struct {
	Host   string
	Status int
	// Problem is empty unless wobump has answered.
	Problem Problem
}

func (e *ReplyError) Error() string {
	if e.Problem.Detail != "" {
		return e.Problem.Detail
	}
	return fmt.Sprintf("%s answered %d %s, but the answer is not from wobump. Check the server's address, and any proxy in front of it.", e.Host, e.Status, http.StatusText(e.Status))
}

// UnknownFilter begins the detail with which every release of the server refuses a filter that it lacks. A client can tell
// by it that the server is older than itself.
const UnknownFilter = "The query may have"

// Answer takes the results of a call of [Client], and decodes and closes the reply. For a reply without a body, T is
// struct{}. The error is a [*ReplyError] if a complete reply arrived, and the transport's error otherwise.
//
//	binding, err := api.Answer[api.Binding](client.GetBinding(ctx, id))
func Answer[T any](res *http.Response, err error) (value T, _ error) {
	if err != nil {
		return value, err
	}
	defer res.Body.Close()
	body, err := io.ReadAll(io.LimitReader(res.Body, maxReplySize))
	if err != nil {
		return value, err
	}
	failed := &ReplyError{Host: res.Request.URL.Host, Status: res.StatusCode}
	// wobump sets this header on every reply. Without the test, another service's {} would read as "nothing is behind".
	if res.Header.Get("X-Request-Id") == "" {
		return value, failed
	}
	if res.StatusCode >= http.StatusMultipleChoices {
		_ = json.Unmarshal(body, &failed.Problem) // A proxy's error page leaves it empty.
		return value, failed
	}
	_, wantsNone := any(value).(struct{})
	if done := wantsNone && res.StatusCode == http.StatusNoContent; !done && json.Unmarshal(body, &value) != nil {
		return value, failed
	}
	return value, nil
}
