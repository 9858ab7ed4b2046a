// Package discover answers what an organization does with its Key Vault secrets: which are in state, and what the next step
// is for each use. It has no I/O and no clock; package preflight makes the calls.
//
// A report holds only names, addresses, files and lines.
package discover

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/wobump/wobump/internal/lists"
	"github.com/wobump/wobump/internal/ref"
)

// A Scope says what a report covers.
type Scope struct {
	Organization string    `json:"organization"`
	Address      string    `json:"address"`
	CreatedAt    time.Time `json:"created_at"`
	Selection    Selection `json:"selection"`
	// Qualifier is set if the configuration has the organization as a further one. Its workspaces' names then begin with it.
	Qualifier ref.Qualifier `json:"-"`
	// Config is the file that gave the address and the organization, if one did.
	Config string `json:"-"`
	// WritesBindings is set if the command that makes the report also writes the missing bindings.
	WritesBindings bool `json:"-"`
	// CheckedBehind is set if the vaults and the past runs were looked at.
	CheckedBehind bool `json:"checked_behind"`
}

// A Report is what was found in the workspaces of its scope. docs/reference/discover.md describes its JSON.
type Report struct {
	Scope
	Counts Counts `json:"counts"`
	// InState has each secret once, and one entry for each data source or resource whose secret is not known.
	InState []StoredSecret `json:"secrets_in_state"`
	// Workspaces are in the order of their names, and Uses has all of theirs in that order.
	Workspaces []*Workspace `json:"workspaces"`
	Uses       []*Use       `json:"uses"`
}

// A StoredSecret is a secret whose value is in the state of some workspaces.
type StoredSecret struct {
	// Secret is empty if it could not be worked out. Address then names the data source or the resource.
	Secret     ref.Secret `json:"secret"`
	Address    string     `json:"address,omitempty"`
	Workspaces []string   `json:"workspaces"`
}

// Counts sum a report up.
type Counts struct {
	Workspaces  int `json:"workspaces"`
	WithoutCode int `json:"workspaces_without_code"`
	// SecretsInState includes UnnamedInState, which may be the same secrets as others.
	SecretsInState int `json:"secrets_in_state"`
	UnnamedInState int `json:"unnamed_in_state"`
	// These count the uses by their step.
	Bind    int `json:"bind"`
	Migrate int `json:"migrate"`
	Manual  int `json:"manual"`
	Unread  int `json:"unread"`
	None    int `json:"none"`
	// These count the uses by their delivery.
	Behind    int `json:"behind"`
	Unknown   int `json:"behind_unknown"`
	Unchecked int `json:"behind_unchecked"`
}

// NewReport sums the workspaces up, once all is known of them.
func NewReport(scope Scope, workspaces []*Workspace) *Report {
	r := &Report{Scope: scope, InState: []StoredSecret{}, Uses: []*Use{}}
	r.Workspaces = slices.SortedFunc(slices.Values(workspaces), func(a, b *Workspace) int {
		return cmp.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name))
	})
	giveCommands(scope, r.Workspaces)
	steps, deliveries := map[Step]int{}, map[Delivery]int{}
	for _, w := range r.Workspaces {
		r.Uses = append(r.Uses, w.Uses...)
	}
	for _, u := range r.Uses {
		steps[u.Step]++
		deliveries[u.Delivery]++
	}
	r.InState = append(r.InState, storedSecrets(r.Workspaces)...)
	r.Counts = Counts{
		Workspaces: len(workspaces), WithoutCode: len(lists.Keep(workspaces, func(w *Workspace) bool { return w.NoCode })),
		SecretsInState: len(r.InState), UnnamedInState: len(lists.Keep(r.InState, func(s StoredSecret) bool { return s.Secret == "" })),
		Bind: steps[Bind], Migrate: steps[Migrate], Manual: steps[Manual], Unread: steps[Unread], None: steps[None],
		Behind: deliveries[Behind], Unknown: deliveries[Unknown], Unchecked: deliveries[Unchecked],
	}
	return r
}

func storedSecrets(workspaces []*Workspace) []StoredSecret {
	var named, unnamed []StoredSecret
	holders := map[ref.Secret][]string{}
	for _, w := range workspaces {
		for _, source := range w.inState {
			if source.Secret == "" {
				unnamed = append(unnamed, StoredSecret{Address: source.Address, Workspaces: []string{w.Name}})
			} else {
				holders[source.Secret] = append(holders[source.Secret], w.Name)
			}
		}
	}
	for _, secret := range slices.Sorted(maps.Keys(holders)) {
		named = append(named, StoredSecret{Secret: secret, Workspaces: slices.Compact(holders[secret])})
	}
	return slices.Concat(named, unnamed)
}

// Passed reports whether nothing needs doing. Past runs that cannot tell do not count against it, since nobody can mend that.
func (r *Report) Passed() bool {
	return r.Counts.None == len(r.Uses) && r.Counts.Behind+r.Counts.Unchecked == 0
}
