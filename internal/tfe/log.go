package tfe

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"time"

	"github.com/wobump/wobump/internal/diagnostic"
	"github.com/wobump/wobump/internal/remote"
)

const (
	// logTimeout is short, since a rotation's message waits for the log.
	logTimeout = 10 * time.Second
	maxLogSize = 1 << 30
)

// Diagnostics implements engine.Terraform. It returns the first errors in the log of the stage in which a run errored, and
// fails only if the log could not be read as far as one of them.
func (c *Client) Diagnostics(ctx context.Context, run remote.Run) ([]remote.Diagnostic, error) {
	var path string
	switch {
	case run.ErroredIn == remote.StagePlan && run.PlanID != "":
		path = "plans/" + url.PathEscape(run.PlanID)
	case run.ErroredIn == remote.StageApply && run.ApplyID != "":
		path = "applies/" + url.PathEscape(run.ApplyID)
	default:
		return nil, nil
	}
	ctx, cancel := context.WithTimeout(ctx, logTimeout)
	defer cancel()
	link, err := c.logLink(ctx, path)
	if err != nil {
		return nil, err
	}
	found, err := c.readLog(ctx, link)
	if len(found) > 0 {
		return found, nil
	}
	return nil, explain("reading the run's log", err)
}

// logLink asks a plan or an apply where its log is.
func (c *Client) logLink(ctx context.Context, path string) (*url.URL, error) {
	const doing = "finding the run's log"
	stage, err := get[struct {
		Data struct {
			Attributes struct {
				LogReadURL string `json:"log-read-url"`
			} `json:"attributes"`
		} `json:"data"`
	}](ctx, c, doing, path, nil)
	if err != nil {
		return nil, err
	}
	link, ok := c.link(stage.Data.Attributes.LogReadURL, "api/v2", path)
	if !ok {
		return nil, &remote.Failure{Kind: remote.Refused, Cause: doing + ": its link is not an https URL"}
	}
	return link, nil
}

// readLog streams a log in one request. go-tfe's reader would make one for each read, and send the token with it.
func (c *Client) readLog(ctx context.Context, link *url.URL) ([]remote.Diagnostic, error) {
	res, err := c.follow(ctx, link)
	if err != nil {
		return nil, err
	}
	defer res.Body.Close()
	found, err := diagnostic.Read(http.MaxBytesReader(nil, res.Body, maxLogSize))
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		err = &remote.Failure{Kind: remote.Refused, Cause: fmt.Sprintf("it is over %d GiB", maxLogSize>>30)}
	}
	return found, err
}
