package scan

import (
	"io/fs"

	"github.com/zclconf/go-cty/cty"

	"github.com/wobump/wobump/internal/code"
)

// Workspace reads a workspace's archive as a run of ours would evaluate it.
//
// wanted are the calls whose modules are neither local, installed in the archive nor among modules. The reading counts
// them as unread, so the caller fetches those that it can, and calls again. A source may hold a credential.
func Workspace(files fs.FS, in code.Inputs, modules map[code.ModuleCall]Installed) (reading *code.Reading, wanted []code.ModuleCall) {
	reading, wanted, err := readWorkspace(inArchive(files, "", in.Directory), in, modules)
	if err != nil {
		return &code.Reading{Unread: "The code could not be read: " + err.Error() + "."}, nil
	}
	return reading, wanted
}

func readWorkspace(dir location, in code.Inputs, modules map[code.ModuleCall]Installed) (*code.Reading, []code.ModuleCall, error) {
	root, err := loadRoot(dir, "mend the workspace's working directory")
	if err != nil {
		return nil, nil, err
	}
	given, err := runAssignments(root.code, in)
	if err != nil {
		return nil, nil, err
	}
	if err := root.assignVariables(given); err != nil {
		return nil, nil, err
	}
	root.workspace = cty.StringVal(in.Workspace)
	root.modules.loadAsARun(modules)
	reading := record(root, in.PassedToRuns)
	return reading, root.modules.wantedCalls(), root.err
}
