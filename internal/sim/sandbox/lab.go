package sandbox

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"github.com/wobump/wobump/internal/sim"
	"github.com/wobump/wobump/internal/sim/postgres"
	"github.com/wobump/wobump/internal/sim/terraform"
)

// labTimeout allows for several runs on a busy machine, where azurerm takes seconds to start.
const labTimeout = 5 * time.Minute

// labSettings log at debug level, so that the search for leaks sees everything, and make sweeps too rare to hide a
// lost event.
const labSettings = "log: {format: json, level: debug}\nsweep_interval: 1h\n"

// Role is the binding of the example postgresql-role.
var Role = Binding{"kv-prod", "db-password", "db-prod", "db_password_version", "", "postgresql_role.app", ""}

// A Lab is a sandbox in which Terraform, its providers and PostgreSQL are real.
type Lab struct {
	*Sandbox
	Database *postgres.Server

	tools   string
	folders []*terraform.Folder
}

// NewLab starts PostgreSQL and the stand-ins, which have no workspace yet. settings are the rest of
// the server's configuration, such as its bindings.
func NewLab(ctx context.Context, paths Paths, settings string) (*Lab, error) {
	box, err := NewWith(ctx, paths.Server, sim.New(sim.Options{}), TerraformSettings+labSettings+settings)
	if err != nil {
		return nil, err
	}
	box.Patience = labTimeout
	database, err := postgres.Start(ctx, filepath.Join(paths.Tools, "postgresql"))
	if err != nil {
		return nil, errors.Join(err, box.Close())
	}
	return &Lab{Sandbox: box, Database: database, tools: paths.Tools}, nil
}

// Close stops Terraform and PostgreSQL, and closes the sandbox.
func (l *Lab) Close() error {
	for _, folder := range l.folders {
		folder.Close()
	}
	return errors.Join(l.Sandbox.Close(), l.Database.Close())
}

// A WorkspaceSpec describes a workspace of a lab.
type WorkspaceSpec struct {
	Name      string
	Source    string // the folder of its configuration
	Program   string // "terraform", or "tofu"
	Variables []sim.Variable
	Settings  sim.Settings
}

// A Workspace runs the real Terraform in its Folder.
type Workspace struct {
	*sim.Workspace
	Folder *terraform.Folder
}

// AddWorkspace creates a workspace with no state. Its environment variables lead the providers to
// the stand-ins and to the database.
func (l *Lab) AddWorkspace(ctx context.Context, spec WorkspaceSpec) (Workspace, error) {
	folder, err := terraform.Init(ctx, terraform.Spec{
		Program: filepath.Join(l.tools, cmp.Or(spec.Program, "terraform")), Providers: filepath.Join(l.tools, "providers"),
		Source: spec.Source, Dir: filepath.Join(l.dir, spec.Name), Proxy: l.proxy.URL(), CAFile: l.caFile(),
	})
	if err != nil {
		return Workspace{}, err
	}
	l.folders = append(l.folders, folder)

	variables, env := slices.Clone(spec.Variables), l.World.ProviderEnv()
	maps.Copy(env, l.Database.Env())
	for name, value := range env {
		variables = append(variables, sim.Variable{Key: name, Value: value, Env: true, Sensitive: true})
	}
	ws := l.World.AddWorkspace(sim.WorkspaceSpec{Name: spec.Name, Variables: variables, Settings: spec.Settings, Folder: folder})
	return Workspace{ws, folder}, nil
}

// SeedSecret writes a version that is old enough to be adopted.
func (l *Lab) SeedSecret(b Binding) sim.Version {
	return l.World.Vault(b.Vault).SetWith(b.Name, sim.VersionSpec{Age: secretAge})
}

// RunByHand queues a run as a person would, applies it if it has changes, and returns it once it has ended.
func (l *Lab) RunByHand(ctx context.Context, ws Workspace) (run sim.Run, err error) {
	id := ws.QueueRun(sim.RunSpec{Message: "Queued by hand", AutoApply: true})
	err = l.Await(ctx, "a person's run to end", func() bool {
		run = ws.Run(id)
		return run.Finished
	})
	return run, cmp.Or(err, run.Err)
}

// Await is [Process.Await] for what needs no server.
func (l *Lab) Await(ctx context.Context, what string, happened func() bool) error {
	if err := poll(ctx, l.Patience, func() (bool, error) { return happened(), nil }); err != nil {
		return fmt.Errorf("waiting for %s: %w", what, err)
	}
	return nil
}
