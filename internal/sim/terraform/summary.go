package terraform

import (
	"encoding/json"
	"fmt"
	"slices"
)

// A Summary is what HCP Terraform says of a plan beside its JSON.
type Summary struct {
	// Changed are the managed resources that change, move or are imported.
	Changed []string
	// HasChanges is also set if only an output changes, or a refresh-only plan has found drift.
	HasChanges bool

	Additions, Changes, Destructions, Imports int
}

type summedChange struct {
	Actions   []string  `json:"actions"`
	Importing *struct{} `json:"importing"`
}

func (c summedChange) does(action string) bool { return slices.Contains(c.Actions, action) }

// Summarize sums up the full form of a plan.
func Summarize(plan []byte) (Summary, error) {
	var full struct {
		Resources []struct {
			Address   string       `json:"address"`
			MovedFrom string       `json:"previous_address"`
			Mode      string       `json:"mode"`
			Change    summedChange `json:"change"`
		} `json:"resource_changes"`
		Outputs   map[string]summedChange `json:"output_changes"`
		Applyable bool                    `json:"applyable"` // OpenTofu lacks it.
	}
	if err := json.Unmarshal(plan, &full); err != nil {
		return Summary{}, fmt.Errorf("reading the plan: %w", err)
	}
	var s Summary
	for _, r := range full.Resources {
		if r.Mode == "managed" && (!r.Change.does("no-op") || r.MovedFrom != "" || r.Change.Importing != nil) {
			s.Changed = append(s.Changed, r.Address)
			s.count(r.Change)
		}
	}
	s.HasChanges = full.Applyable || len(s.Changed) > 0
	for _, output := range full.Outputs {
		s.HasChanges = s.HasChanges || !output.does("no-op")
	}
	return s, nil
}

func (s *Summary) count(c summedChange) {
	for action, total := range map[string]*int{"create": &s.Additions, "update": &s.Changes, "delete": &s.Destructions} {
		if c.does(action) {
			*total++
		}
	}
	if c.Importing != nil {
		s.Imports++
	}
}
