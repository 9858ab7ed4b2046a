package preflight

import (
	"context"
	"strings"

	"github.com/wobump/wobump/internal/code"
	"github.com/wobump/wobump/internal/lists"
	"github.com/wobump/wobump/internal/reader"
	"github.com/wobump/wobump/internal/remote"
	"github.com/wobump/wobump/internal/scan"
)

// A Reviewer reads a workspace's code, with the values of its variables. Its errors are *remote.Failure.
type Reviewer interface {
	Review(ctx context.Context, in code.Inputs) (*reader.Review, error)
}

// A source is the code from which a workspace's values are taken. If it has no report, its problems say why.
type source struct {
	report   *scan.Report
	problems Findings
	// exact is set if the workspace runs this very code, and nothing unseen can give a variable another value.
	exact bool
}

type readSource func(context.Context, code.Inputs) source

// ownCode downloads the code that each workspace runs.
type ownCode struct {
	reader Reviewer
	// store is a service of its own, so that its outage does not stop the workspaces that need no code.
	store *service
}

// read assumes that hidden variable sets and TF_CLI_ARGS set no counter, since they would leave every value unknown. The
// source is then not exact, so plans test the assumption.
func (c ownCode) read(ctx context.Context, in code.Inputs) source {
	assumed := in
	assumed.HiddenSets = false
	assumed.Variables = lists.Keep(in.Variables, func(v remote.Variable) bool { return !v.Env || !strings.HasPrefix(v.Name, "TF_CLI_ARGS") })

	const remedy = " Run wobump seed again, or check out the code and run wobump seed DIR."
	review, f := retry(ctx, c.store, func() (*reader.Review, error) { return c.reader.Review(ctx, assumed) })
	switch {
	case f == errInterrupted:
		return source{problems: interrupted()}
	case f != nil:
		return source{problems: findingf(Unchecked, CodeUnread, "%s"+remedy, code.NotDownloaded(f).Unread)}
	case review.Reading.Unread != "":
		return source{problems: findingf(Unchecked, CodeUnread, "%s"+remedy, review.Reading.Unread)}
	}
	// An agent's own environment may hold a TF_VAR_ variable.
	return source{report: review.Report, exact: !in.HiddenSets && !in.OnAgent && len(assumed.Variables) == len(in.Variables)}
}
