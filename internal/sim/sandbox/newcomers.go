package sandbox

import (
	"embed"
	"io/fs"
	"time"

	"github.com/wobump/wobump/internal/sim"
	"github.com/wobump/wobump/internal/sim/terraform"
)

// newcomersCode has a folder for each workspace of a team that has yet to adopt wobump:
//
//	fleet      has two secrets in state, one of them through a local module
//	routing    has a literal for a version
//	depots     has a secret in state that nothing can get out
//	tracking   is ready to bind, and its counter is only a default
//	customs    is like tracking, but never got its secret's newest version
//	telemetry  calls a module that cannot be read
//
//go:embed repos
var newcomersCode embed.FS

const (
	newcomersProject = "logistics"
	newcomersVault   = "kv-logistics"
)

func addNewcomers(world *sim.World) error {
	folders, err := newcomersCode.ReadDir("repos")
	if err != nil {
		return err
	}
	for _, folder := range folders {
		tree, err := fs.Sub(newcomersCode, "repos/"+folder.Name())
		if err != nil {
			return err
		}
		files, err := terraform.ReadFiles(tree)
		if err != nil {
			return err
		}
		spec := sim.WorkspaceSpec{Name: folder.Name(), Code: sim.Files(files), Settings: sim.Settings{Project: newcomersProject}}
		FollowCode(world, world.AddWorkspace(spec))
	}
	world.Vault(newcomersVault).SetWith("customs-db-password", sim.VersionSpec{Age: 11 * 24 * time.Hour})
	return nil
}
