package scan

import (
	"io/fs"

	"github.com/wobump/wobump/internal/code"
)

// Workspace reads a workspace's archive as wobump's run would evaluate it.
//
// wanted are the calls whose modules are neither local, installed in the archive nor among modules. The reading counts
// them as unread, so the caller fetches those that it can, and calls again. A source may hold a credential.
func Workspace(files fs.FS, in code.Inputs, modules map[code.ModuleCall]Installed) (reading *code.Reading, wanted []code.ModuleCall) {
	reading, wanted, err := Archive(files, in, modules).Reading()
	if err != nil {
		return &code.Reading{Unread: "The code could not be read: " + err.Error() + "."}, nil
	}
	return reading, wanted
}

// Reading returns what the code shows, and the calls whose modules were found nowhere. It fails as [Read] does.
func (r Root) Reading() (_ *code.Reading, wanted []code.ModuleCall, _ error) {
	root, _, err := r.load()
	if err != nil {
		return nil, nil, err
	}
	reading := record(root, r.options)
	return reading, root.modules.wantedCalls(), root.err
}
