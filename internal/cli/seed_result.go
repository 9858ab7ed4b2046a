package cli

import (
	"fmt"
	"slices"

	"github.com/wobump/wobump/internal/lists"
	"github.com/wobump/wobump/internal/preflight"
)

type seedAllResult struct {
	Passed     bool         `json:"passed"`
	Workspaces []seedResult `json:"workspaces"`
}

type seedResult struct {
	Workspace string           `json:"workspace"`
	Passed    bool             `json:"passed"`
	Variables []seededVariable `json:"variables"`
	RunURLs   []string         `json:"run_urls"`
	// Findings say why the workspace could not be read.
	Findings []findingResult `json:"findings,omitempty"`
}

type seededVariable struct {
	Name     string            `json:"name"`
	Outcome  preflight.Outcome `json:"outcome"`
	Value    string            `json:"value"`
	HCL      bool              `json:"hcl"`
	Findings []findingResult   `json:"findings"`
}

func newSeedAllResult(seedings []*preflight.Seeding) seedAllResult {
	result := seedAllResult{Passed: lists.All(seedings, (*preflight.Seeding).Passed), Workspaces: []seedResult{}}
	for _, seeding := range seedings {
		result.Workspaces = append(result.Workspaces, newSeedResult(seeding))
	}
	return result
}

func newSeedResult(seeding *preflight.Seeding) seedResult {
	result := seedResult{seeding.Name, seeding.Passed(), []seededVariable{}, append([]string{}, seeding.RunURLs...), findingResults(seeding.Findings)}
	for _, n := range seeding.Needs {
		result.Variables = append(result.Variables, seededVariable{n.Name, n.Outcome, n.Variable.Value, n.Variable.HCL, findingResults(n.Findings)})
	}
	return result
}

func (p *printer) seeding(result seedResult) {
	p.seedTable([]seedResult{result}, false)
	p.printf("%s\n", seedCounts(result.Workspace, result))
}

func (p *printer) seedings(result seedAllResult) {
	p.seedTable(result.Workspaces, true)
	p.printf("%s\n", seedCounts(plural(len(result.Workspaces), "workspace"), result.Workspaces...))
	if unread := lists.Keep(result.Workspaces, func(w seedResult) bool { return len(w.Findings) > 0 }); len(unread) > 0 {
		p.printf("%s could not be read.\n", plural(len(unread), "workspace"))
	}
}

func seedCounts(where string, workspaces ...seedResult) string {
	total, faulty, n := 0, 0, map[preflight.Outcome]int{}
	for _, w := range workspaces {
		for _, v := range w.Variables {
			total++
			n[v.Outcome]++
			if v.Outcome != preflight.NotCreated && slices.ContainsFunc(v.Findings, func(f findingResult) bool { return f.Severity == preflight.Fault }) {
				faulty++
			}
		}
	}
	counts := fmt.Sprintf("%s in %s: %d created, %d already there, %d not created.", plural(total, "variable"), where, n[preflight.Created], n[preflight.Exists], n[preflight.NotCreated])
	if faulty > 0 {
		counts += fmt.Sprintf(" %d of the existing variables cannot be used.", faulty)
	}
	return counts
}

// seedTable lists the variables. For all workspaces it names each one's workspace, and leaves out those that were sound already.
func (p *printer) seedTable(workspaces []seedResult, all bool) {
	header := []string{"outcome", "variable"}
	if all {
		header = append(header, "workspace")
	}
	t := p.table(header...)
	colours := map[preflight.Outcome]colour{preflight.Created: good, preflight.NotCreated: bad}
	var rows int
	for _, w := range workspaces {
		variables := w.Variables
		if len(w.Findings) > 0 {
			variables = []seededVariable{{Outcome: preflight.NotCreated, Findings: w.Findings}}
		}
		for _, v := range variables {
			if all && v.Outcome == preflight.Exists && len(v.Findings) == 0 {
				continue
			}
			rows++
			t.row([]any{p.styled(colours[v.Outcome], string(v.Outcome)), v.Name, w.Workspace}[:len(header)]...)
			for _, f := range v.Findings {
				t.note(string(f.Severity) + "/" + f.Reason + ": " + f.Message)
				t.note(f.RunURL)
			}
		}
	}
	if rows > 0 {
		t.print()
		p.printf("\n")
	}
}
