package preflight

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/wobump/wobump/internal/binding"
	"github.com/wobump/wobump/internal/code"
	"github.com/wobump/wobump/internal/phrase"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/remote"
	"github.com/wobump/wobump/internal/reread"
	"github.com/wobump/wobump/internal/verify"
)

// A Use is a use in one workspace. Workspace is empty if the workspaces could not be listed.
type Use struct {
	Workspace string
	code.Use
}

// A codeCheck reads workspaces' code, and gathers the uses that rotations would miss. Several goroutines may use it at once.
type codeCheck struct {
	Check
	org organization
	// store is a service of its own, so that its outage does not stop the other checks.
	store *service
	bound map[ref.Secret]bool

	mu   sync.Mutex
	uses []Use
}

func (c Check) newCodeCheck(org organization, bindings []binding.Settings) *codeCheck {
	cc := &codeCheck{Check: c, org: org, store: newService(c.Limits), bound: map[ref.Secret]bool{}}
	for _, b := range bindings {
		cc.bound[b.Secret] = true
	}
	return cc
}

// verify gives each of a workspace's results its verdict. The problems are those of reading the snapshot. It reports
// whether the check can go on.
func (cc *codeCheck) verify(ctx context.Context, w *remote.Workspace, s remote.WorkspaceSnapshot, problems Findings, results []*Result) bool {
	reading, problems := cc.read(ctx, w, s, problems)
	addFindings(results, problems)
	bindings := bindingsOf(results)
	verdicts, warnings := verify.WithWarnings(reading, bindings)
	for i, verdict := range verdicts {
		if results[i].Code = verdict; verdict.Result == code.Differs {
			results[i].Findings = append(results[i].Findings, contradiction(bindings[i], verdict))
		}
		for _, warning := range warnings[i] {
			results[i].Findings = append(results[i].Findings, findingsOf(Warning, &warning)...)
		}
	}
	cc.gather(w.Name, verify.Uses(reading, w.Resolved(), bindings, cc.IgnoreUses))
	return problems == nil
}

func contradiction(b binding.Settings, v code.Verdict) Finding {
	f := Finding{Severity: Fault, Reason: v.Reason, Message: v.Message}
	if b.DisregardsCode {
		f.Severity = Warning
	}
	// A server that never saw the wrong code cannot know that the binding is behind.
	if v.Reason.SendsWrongValue() {
		f.Message += " Fixing the code does not send the secret, so afterwards run: " + phrase.Rotate(b.Secret, b.Workspace, "fixed the code")
	}
	return f
}

// read takes a download that fails for unread code wherever a rotation would. Otherwise it returns the problems.
func (cc *codeCheck) read(ctx context.Context, w *remote.Workspace, s remote.WorkspaceSnapshot, problems Findings) (*code.Reading, Findings) {
	if problems != nil {
		return &code.Reading{Unread: problems[0].Message}, problems
	}
	// Urgent callers wait for a store that hangs together, and not one after another.
	reading, f := retry(ctx, cc.store, func() (*code.Reading, error) { return cc.Reader.Read(ctx, code.InputsOf(w, s), true) })
	switch {
	case f == nil:
		return reading, nil
	case f != errInterrupted && reread.CountsAsUnread(&record.WorkspaceRows{}, f, true):
		return code.NotDownloaded(f), nil
	}
	return cc.read(ctx, w, s, terraformFailed(f, "download the code"))
}

func (cc *codeCheck) gather(workspace string, uses []code.Use) {
	cc.mu.Lock()
	defer cc.mu.Unlock()
	for _, u := range uses {
		if u.Status == code.UseUnread || cc.bound[u.Secret] && slices.Contains(code.MissedStatuses(), u.Status) {
			cc.uses = append(cc.uses, Use{workspace, u})
		}
	}
}

// readOthers reads the workspaces that match Others, and have code but no binding.
func (cc *codeCheck) readOthers(ctx context.Context, results []*Result) {
	listed, f := cc.org.list(ctx, cc.Terraform.Workspaces)
	if f != nil {
		cc.gather("", []code.Use{{Status: code.UseUnread, Message: terraformFailed(f, "list the workspaces")[0].Message}})
	}
	others := slices.DeleteFunc(listed, func(w *remote.Workspace) bool {
		matches := slices.ContainsFunc(cc.Others, func(pattern ref.Workspace) bool { return pattern.Covers(w.Resolved()) })
		return !matches || w.NoConfiguration || slices.ContainsFunc(results, func(r *Result) bool { return w.Is(r.Binding.Workspace) })
	})
	runStage(cc.Progress, "Reading other workspaces", others, callsAtOnce, func(w *remote.Workspace) {
		s, problems := cc.org.snapshot(ctx, w)
		cc.verify(ctx, w, s, problems, nil)
	})
}

// sortedUses keeps the order within each workspace.
func (cc *codeCheck) sortedUses() []Use {
	return slices.SortedStableFunc(slices.Values(cc.uses), func(a, b Use) int { return cmp.Compare(a.Workspace, b.Workspace) })
}
