package sandbox

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/wobump/wobump/internal/sim"
)

// A FleetSpec sizes a fleet. Secrets are assigned in turn to the workspaces and to the vaults.
type FleetSpec struct {
	Secrets, Workspaces int
	Vaults              int // 0 for one
}

// A Fleet is a list of generated, healthy bindings. No two share a variable or a resource.
type Fleet []Binding

// AddFleet adds a new fleet to a world, in workspaces whose code cannot be downloaded.
func AddFleet(world *sim.World, spec FleetSpec) Fleet {
	fleet := NewFleet(spec)
	for _, b := range fleet {
		b.AddTo(world)
	}
	return fleet
}

// NewFleet makes up the bindings of a fleet.
func NewFleet(spec FleetSpec) Fleet {
	fleet := make(Fleet, spec.Secrets)
	for i := range fleet {
		fleet[i] = Binding{
			Vault:     fmt.Sprintf("kv-%03d", i%max(spec.Vaults, 1)),
			Name:      fmt.Sprintf("secret-%05d", i),
			Workspace: fmt.Sprintf("app-%04d", i%spec.Workspaces),
			Variable:  fmt.Sprintf("version_%05d", i),
			Address:   fmt.Sprintf("postgresql_role.role_%05d", i),
		}
	}
	return fleet
}

// InMaps returns the fleet with each workspace's counters as the keys of one variable.
func (f Fleet) InMaps() Fleet {
	keyed := slices.Clone(f)
	for i, b := range f {
		keyed[i].Variable, keyed[i].Key = "versions", b.Variable
	}
	return keyed
}

// AddWithCode adds the fleet to a world that has none of its workspaces, and gives each the code that its bindings
// describe.
func (f Fleet) AddWithCode(world *sim.World) { repositoryOf(f).addTo(world, f) }

// AddTo gives a world the binding's variable and resource, and its secret and workspace if it lacks them. The
// counter is at 1, and a new secret has one old version.
func (b Binding) AddTo(world *sim.World) {
	addSecret(world, b.Secret())
	ws := world.Workspace(b.Workspace)
	if ws == nil {
		ws = world.AddWorkspace(sim.WorkspaceSpec{Name: b.Workspace})
	}
	variable := sim.Variable{Key: b.Variable, Value: strconv.Itoa(firstNumber)}
	resource := sim.Resource{Address: b.Address, Variable: b.Variable, Version: firstNumber, Secret: b.Secret()}
	if b.Key != "" {
		entries := strings.Trim(ws.Variable(b.Variable).Value, "{\n}")
		variable.Value, variable.HCL = fmt.Sprintf("{\n%s\n  %s = %d\n}", entries, b.Key, firstNumber), true
		resource.Key = []string{b.Key}
	}
	ws.SetVariable(variable)
	if b.Produces() {
		resource.Secret = ""
		ws.AddResource(sim.Resource{Address: b.Writer(), Variable: b.Variable, Version: firstNumber, Writes: b.Secret()})
	}
	ws.AddResource(resource)
}

// FollowCode gives a workspace the resources of its code that it lacks, and the world their secrets. The workspace was
// applied just after those were made.
func FollowCode(world *sim.World, ws *sim.Workspace) {
	ws.AddResourcesOfCode()
	ws.CreatedAgo(workspaceAge)
	for _, r := range ws.Resources() {
		if r.Secret != "" {
			addSecret(world, r.Secret)
		}
	}
}

// addSecret gives a secret one old version, unless it has any.
func addSecret(world *sim.World, secret string) {
	vaultName, name, _ := strings.Cut(secret, "/")
	if vault := world.Vault(vaultName); len(vault.Versions(name)) == 0 {
		vault.SetWith(name, sim.VersionSpec{Age: secretAge})
	}
}

// YAML returns the bindings section of the server's configuration.
func (f Fleet) YAML() string {
	var text strings.Builder
	text.WriteString("bindings:\n")
	for _, b := range f {
		text.WriteString(b.Entry())
	}
	return text.String()
}

// Entry returns the binding's line in the list of bindings, with any more settings, such as "retries: 0".
func (b Binding) Entry(settings ...string) string {
	fields := []string{"secret: " + b.Secret(), "workspace: " + b.Workspace, "variable: " + b.Variable}
	if b.Key != "" {
		fields = append(fields, "key: "+b.Key)
	}
	if b.Produces() {
		fields = append(fields, "renew: "+b.Renew)
	}
	return "  - {" + strings.Join(append(fields, settings...), ", ") + "}\n"
}
