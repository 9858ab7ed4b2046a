package sim

import (
	"fmt"
	"slices"
)

// AddResourcesOfCode gives the model the defaults of the current configuration, and those of its resources that take a
// secret and are not there yet, as if the first run had created them. The code must be as plain as [Workspace.Commit] needs it.
func (ws *Workspace) AddResourcesOfCode() {
	defer ws.world.enter()()
	code, err := modelOf(ws.current.files, ws.effectiveVariables(nil))
	if err != nil {
		panic(fmt.Sprintf("sim: the code of %s: %v", ws.name, err))
	}
	ws.model().defaults = code.defaults
	for _, r := range code.resources {
		if !slices.ContainsFunc(ws.model().resources, func(have *Resource) bool { return have.Address == r.Address }) {
			ws.addResource(r)
		}
	}
}

// Commit is [Workspace.UploadAndApply] for a model that is to follow the new code: each resource takes its secret and
// its version from where the code says. It changes nothing if Terraform would refuse the code, or if the model cannot
// follow it. The model knows variables, Key Vault reads, local modules and resources, and it adds and removes no resource.
func (ws *Workspace) Commit(files Files) (runID string, _ error) {
	defer ws.world.enter()()
	code, err := modelOf(files, ws.effectiveVariables(nil))
	if err != nil {
		return "", err
	}
	if err := ws.model().follow(code); err != nil {
		return "", err
	}
	return ws.uploadAndApply(files), nil
}

func (m *model) follow(code *codeModel) error {
	var before, after []string
	for _, r := range m.resources {
		if r.Secret != "" || r.Variable != "" {
			before = append(before, r.Address)
		}
	}
	for _, r := range code.resources {
		after = append(after, r.Address)
	}
	slices.Sort(before)
	slices.Sort(after)
	if !slices.Equal(before, after) {
		return fmt.Errorf("the model of Terraform adds and removes no resource, and those that take a secret are %v in state and %v in the code", before, after)
	}
	m.defaults = code.defaults
	for _, wired := range code.resources {
		r := m.resource(wired.Address)
		r.Secret, r.Attribute, r.Variable, r.Key, r.Literal = wired.Secret, wired.Attribute, wired.Variable, nil, wired.Literal
	}
	return nil
}
