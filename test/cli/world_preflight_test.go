package cli

import (
	"net/http"
	"os"
	"path/filepath"
	"strconv"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/wobump/wobump/internal/sim"
)

// firstDay has workspaces as they are before wobump comes. Its scripts bring their own configuration.
func firstDay(world *sim.World) string {
	world.ExpectNewVariables()
	world.Vault("kv-a").Set("db")
	role := sim.Resource{Address: "postgresql_role.app", Variable: "db_version", Version: 3, Secret: "kv-a/db"}
	counter := sim.Variable{Key: "db_version", Value: "3"}
	for _, spec := range []sim.WorkspaceSpec{
		{Name: "wired", Variables: []sim.Variable{counter}},
		{Name: "misspelt", Variables: []sim.Variable{counter, {Key: "bd_version", Value: "3"}}},
		{Name: "drifted", Variables: []sim.Variable{counter}, Resources: []sim.Resource{{Address: "azurerm_subnet.main", Drift: "name\x1b[2J"}}},
		{Name: "old", Settings: sim.Settings{TerraformVersion: "1.9.8"}},
		{Name: "unseeded", Defaults: map[string]string{"db_version": "3"}},
	} {
		spec.Resources = append(spec.Resources, role)
		world.AddWorkspace(spec)
	}
	return "bindings: []\n"
}

// upload WORKSPACE FILE makes a file the code of a workspace, which is created if need be.
func upload(ts *testscript.TestScript, args []string) {
	world, files := stageOf(ts).box.World, sim.Files{"main.tf": ts.ReadFile(args[1])}
	if ws := world.Workspace(args[0]); ws != nil {
		ws.Upload(files)
	} else {
		world.AddWorkspace(sim.WorkspaceSpec{Name: args[0], Code: files})
	}
}

// authority copies the stand-ins' root certificate to ca.pem, for a script's own configuration.
func authority(ts *testscript.TestScript, _ []string) {
	pem := ts.ReadFile(filepath.Join(filepath.Dir(ts.Getenv("CONFIG")), "ca.pem"))
	ts.Check(os.WriteFile(ts.MkAbs("ca.pem"), []byte(pem), 0o600))
}

// outage OPERATION makes every such call fail from now on.
func outage(ts *testscript.TestScript, args []string) {
	stageOf(ts).box.World.Inject(sim.Fault{Op: sim.Op(args[0]), Hook: sim.Status(http.StatusBadGateway)})
}

// calls COUNT [OPERATION...] fails unless the stand-ins have had just so many calls, or so many of those kinds.
func calls(ts *testscript.TestScript, args []string) {
	var ops []sim.Op
	for _, op := range args[1:] {
		ops = append(ops, sim.Op(op))
	}
	if got := len(stageOf(ts).box.World.Calls(ops...)); strconv.Itoa(got) != args[0] {
		ts.Fatalf("there were %d", got)
	}
}
