//go:build full

package release

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/wobump/wobump/api"
	"github.com/wobump/wobump/internal/sim"
	"github.com/wobump/wobump/internal/sim/sandbox"
	"github.com/wobump/wobump/internal/sim/terraform"
)

// wantProviderWorks takes the provider's examples from the mirror to their destruction.
func wantProviderWorks(t *testing.T, program, mirror, serverBinary string) {
	t.Helper()
	ctx, world := t.Context(), sim.New(sim.Options{})
	db := sandbox.Binding{Vault: "kv-prod", Name: "db-password", Workspace: "db-prod", Variable: "db_password_version", Address: "postgresql_role.db"}
	// Its rotation shows that the server has dealt with all earlier events.
	witness := sandbox.Binding{Vault: db.Vault, Name: db.Name, Workspace: "witness", Variable: db.Variable, Address: db.Address}
	db.AddTo(world)
	witness.AddTo(world)
	box, err := sandbox.NewWith(ctx, serverBinary, world, sandbox.TerraformSettings+"log: {format: json}\ndefaults: {debounce: 0}\nbindings:\n"+witness.Entry())
	must(t, err)
	defer func() { must(t, box.Close()) }()
	server, err := box.Start(ctx)
	must(t, err)
	change := func(rotations int) []api.Rotation {
		must(t, server.Announce(ctx, box.ChangeSecret(db)))
		var all []api.Rotation
		must(t, server.Await(ctx, "the rotations to end", func() (_ bool, err error) {
			all, err = server.Rotations(ctx, db)
			return len(all) >= rotations && !slices.ContainsFunc(all, func(r api.Rotation) bool { return r.FinishedAt == nil }), err
		}))
		return all
	}

	folder, err := terraform.Init(ctx, terraform.Spec{Program: program, Providers: mirror, Source: providerExamples(t, server.URL), Dir: t.TempDir()})
	must(t, err)
	defer folder.Close()
	variables := []terraform.Variable{
		{Key: "wobump_token", Value: box.AdminToken},
		{Key: "TF_LOG", Value: "trace", Env: true},
		{Key: "TF_LOG_PATH", Value: "trace.log", Env: true},
	}
	plan := func(name string) *terraform.Plan {
		p, err := folder.Plan(ctx, terraform.Request{Name: name, Variables: variables})
		must(t, err)
		return p
	}
	_, applyErr := plan("create").Apply(ctx)
	must(t, applyErr)
	equal(t, "writes after the apply", box.Writes(db), 0)

	change(2)
	equal(t, "the number that was sent", world.Workspace(db.Workspace).LastSend(db.Address).Version, 2)
	if log := plan("current").Log; !strings.Contains(log, "No changes") || strings.Contains(log, "Warning") {
		t.Errorf("the second plan is not empty and quiet:\n%s", log)
	}

	world.Workspace(db.Workspace).EditResource(db.Address, func(r *sim.Resource) { r.Variable = "" })
	change(4)
	if log := plan("behind").Log; !strings.Contains(log, "kv-prod/db-password is behind.") {
		t.Errorf("the plan does not warn:\n%s", log)
	}

	must(t, folder.Destroy(ctx, variables))
	equal(t, "rotations", len(change(5)), 5)
	equal(t, "writes", box.Writes(db), 2)

	must(t, folder.Write("filed.tf", fmt.Sprintf("resource \"wobump_binding\" \"filed\" {\nsecret = %q\nworkspace = %q\nvariable = %q\n}\n", db.Secret(), witness.Workspace, db.Variable)))
	equal(t, "warnings of a file's binding", strings.Count(plan("filed").Log, "Warning: A file already declares this binding"), 1)

	evidence, err := sandbox.GatherFiles(folder.Dir)
	must(t, err)
	equal(t, "the places that hold the token", strings.Join(evidence.Holding(box.AdminToken), " "), "")
	equal(t, "the places that hold the provider's log", strings.Join(evidence.Holding("tf_rpc=ConfigureProvider"), " "), "trace.log")
}

// providerExamples returns a folder with all of them, for a server's URL.
func providerExamples(t *testing.T, url string) string {
	t.Helper()
	dir := t.TempDir()
	for _, name := range []string{"provider/provider.tf", "resources/wobump_binding/resource.tf", "data-sources/wobump_bindings/data-source.tf"} {
		text := strings.ReplaceAll(string(read(t, filepath.Join(root, "provider/examples", name))), "https://wobump.example.com", url)
		must(t, os.WriteFile(filepath.Join(dir, filepath.Base(name)), []byte(text), 0o600))
	}
	return dir
}
