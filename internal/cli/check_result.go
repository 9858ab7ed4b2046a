package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/wobump/wobump/api"
	"github.com/wobump/wobump/internal/code"
	"github.com/wobump/wobump/internal/config"
	"github.com/wobump/wobump/internal/lists"
	"github.com/wobump/wobump/internal/preflight"
	"github.com/wobump/wobump/internal/reason"
)

type checkMode string

const (
	offline checkMode = "offline"
	online  checkMode = "online"
	wiring  checkMode = "wiring"
)

type checkResult struct {
	Mode          checkMode        `json:"mode"`
	Passed        bool             `json:"passed"`
	Counts        checkCounts      `json:"counts"`
	Configuration []fileFinding    `json:"configuration"`
	Bindings      []checkedBinding `json:"bindings"`
	// Uses are those that rotations would miss, and those that are unread.
	Uses []api.Use `json:"uses"`
}

type checkCounts struct {
	Bindings  int `json:"bindings"`
	Passed    int `json:"passed"`
	Failed    int `json:"failed"`
	Unchecked int `json:"unchecked"`
}

type fileFinding struct {
	Severity  preflight.Severity `json:"severity"`
	File      string             `json:"file"`
	Line      int                `json:"line"`
	ConfigKey string             `json:"config_key"`
	Message   string             `json:"message"`
	Remedy    string             `json:"remedy"`

	text string
}

type checkedBinding struct {
	ID          string          `json:"id"`
	Secret      string          `json:"secret"`
	Workspace   string          `json:"workspace"`
	Variable    string          `json:"variable"`
	Key         []string        `json:"key"`
	File        string          `json:"file"`
	Line        int             `json:"line"`
	Outcome     string          `json:"outcome"`
	Findings    []findingResult `json:"findings"`
	RunURL      string          `json:"run_url"`
	Resources   []string        `json:"resources"`
	Code        code.Result     `json:"code"`
	CodeMessage string          `json:"code_message"`
}

func fileFindings(severity preflight.Severity, faults []config.Fault) []fileFinding {
	findings := []fileFinding{}
	for _, f := range faults {
		findings = append(findings, fileFinding{severity, f.File, f.Line, f.Key, f.Cause, f.Remedy, f.String()})
	}
	return findings
}

func (r *checkResult) addBindings(cfg config.Located, results []*preflight.Result) {
	for _, checked := range results {
		s := checked.Binding
		b := checkedBinding{
			ID: s.BindingID(), Secret: string(s.Secret), Workspace: string(s.Workspace), Variable: s.Counter.Variable, Key: append([]string{}, s.Counter.Key...),
			Findings: findingResults(checked.Findings), RunURL: checked.RunURL, Resources: append([]string{}, checked.Reaches...),
			Code: cmp.Or(checked.Code.Result, code.Unread), CodeMessage: checked.Code.Message,
		}
		b.File, b.Line = cfg.Place(s)
		if checked.Workspace != nil {
			b.Workspace = checked.Workspace.Name
		}
		switch {
		case checked.Findings.Has(preflight.Fault):
			b.Outcome = "failed"
			r.Counts.Failed++
		case checked.Findings.Has(preflight.Unchecked):
			b.Outcome = "unchecked"
			r.Counts.Unchecked++
		default:
			b.Outcome = "passed"
			r.Counts.Passed++
		}
		r.Bindings = append(r.Bindings, b)
	}
	r.Counts.Bindings = len(results)
}

func (r *checkResult) addUses(uses []preflight.Use) {
	for _, u := range uses {
		r.Uses = append(r.Uses, api.Use{
			Secret: string(u.Secret), Workspace: u.Workspace, Address: u.Address, File: u.File, Line: u.Line, Status: api.UseStatus(u.Status),
			Variable: u.Counter.Variable, Key: append([]string{}, u.Counter.Key...), Message: u.Message,
		})
	}
}

// shownFindings adds unread code as a warning, unless the binding could not be checked at all. JSON has fields for it.
func (b checkedBinding) shownFindings() []findingResult {
	told := slices.ContainsFunc(b.Findings, func(f findingResult) bool { return f.Message == b.CodeMessage })
	if b.Code != code.Unread || b.CodeMessage == "" || told {
		return b.Findings
	}
	return append(slices.Clone(b.Findings), findingResult{Severity: preflight.Warning, Reason: string(code.Unread), Message: b.CodeMessage})
}

func (c *console) printCheck(r *checkResult, file string) {
	for _, f := range r.Configuration {
		c.out.printf("%s: %s\n", c.out.severity(f.Severity), f.text)
	}
	c.printReachedResources(r.Bindings)
	missed := lists.Keep(r.Uses, func(u api.Use) bool { return u.Status != api.UseStatusUnread })
	if len(missed) > 0 {
		c.printUses(missed)
		c.out.printf("\n")
	}
	c.printFindings(r.Bindings)
	switch n := r.Counts; {
	case n.Bindings == 0 && slices.ContainsFunc(r.Configuration, func(f fileFinding) bool { return f.Severity == preflight.Fault }):
		c.out.paragraph("", "The configuration is not valid, so the bindings were not checked. Fix the faults above, and run the command again.")
	case r.Mode == offline:
		c.out.printf("%s is valid, with %s. No workspace or secret was checked.\n", file, plural(n.Bindings, "binding"))
	default:
		c.out.printf("%s: %d passed, %d failed, %d could not be checked.\n", plural(n.Bindings, "binding"), n.Passed, n.Failed, n.Unchecked)
	}
	if len(missed) > 0 {
		c.out.printf("Rotations would miss %s.\n", plural(len(missed), "use"))
	}
	if unread := len(r.Uses) - len(missed); unread > 0 {
		c.out.paragraph("", unreadCodeText(unread)+" Add --output json to see where and why.")
	}
	if r.Mode == online && slices.ContainsFunc(r.Bindings, func(b checkedBinding) bool { return b.Outcome == "passed" && b.Code == code.Unread }) {
		c.out.paragraph("", "To check that a counter in unread code reaches a *_wo_version argument, add --wiring.")
	}
}

func (c *console) printReachedResources(bindings []checkedBinding) {
	bindings = lists.Keep(bindings, func(b checkedBinding) bool { return len(b.Resources) > 0 })
	if len(bindings) == 0 {
		return
	}
	t := c.out.table("secret", "workspace", "counter", "reaches")
	for _, b := range bindings {
		t.row(b.Secret, b.Workspace, counterName(b.Variable, b.Key), strings.Join(b.Resources, ", "))
	}
	t.print()
	c.out.printf("\n")
}

// printFindings prints each finding once, under all the bindings that share it.
func (c *console) printFindings(bindings []checkedBinding) {
	var findings []findingResult
	concerned := map[findingResult][]checkedBinding{}
	for _, b := range bindings {
		for _, f := range b.shownFindings() {
			if concerned[f] = append(concerned[f], b); len(concerned[f]) == 1 {
				findings = append(findings, f)
			}
		}
	}
	if len(findings) == 0 {
		return
	}
	// Faults come last, so that they stay on the screen next to the summary.
	order := []preflight.Severity{preflight.Warning, preflight.Unchecked, preflight.Fault}
	slices.SortStableFunc(findings, func(a, b findingResult) int { return slices.Index(order, a.Severity) - slices.Index(order, b.Severity) })
	t := c.out.table("finding", "why", "secret", "workspace", "counter", "binding")
	for _, f := range findings {
		all := concerned[f]
		shown := all[:rowsToShow(f, len(all))]
		for _, b := range shown {
			t.row(c.out.severity(f.Severity), f.Reason, b.Secret, b.Workspace, counterName(b.Variable, b.Key), fmt.Sprintf("%s:%d", b.File, b.Line))
		}
		if more := len(all) - len(shown); more > 0 {
			t.note(fmt.Sprintf("The same applies to %s. Add --output json to list them.", plural(more, "more binding")))
		}
		t.note(f.Message)
		t.note(f.RunURL)
	}
	t.print()
	c.out.printf("\n")
}

// rowsToShow shortens the list of bindings when one credential or one outage is the cause, since none of those
// bindings needs an edit.
func rowsToShow(f findingResult, bindings int) int {
	if f.Severity == preflight.Unchecked || f.Reason == string(reason.PermissionDenied) || f.Reason == string(code.Unread) {
		return min(bindings, maxPerCause)
	}
	return bindings
}
