package scan

import (
	"cmp"
	"fmt"
	"io/fs"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/wobump/wobump/internal/code"
	"github.com/wobump/wobump/internal/ref"
)

// A Root is a root module, with all that it is evaluated with. Each evaluation reads its files anew.
type Root struct {
	dir     location
	options Options
	// remedy says what to do if the folder holds no root module.
	remedy string
	// fetched is nil for a folder on disk, whose modules are those that "terraform get" has installed.
	fetched map[code.ModuleCall]Installed
}

// Folder returns the root module in a folder on disk.
func Folder(dir string, o Options) Root {
	return Root{dir: onDisk(dir), options: o, remedy: "name the folder that holds the root module"}
}

// Archive returns the root module in a workspace's archive, as wobump's run would evaluate it.
func Archive(files fs.FS, in code.Inputs, modules map[code.ModuleCall]Installed) Root {
	if modules == nil {
		modules = map[code.ModuleCall]Installed{}
	}
	return Root{dir: inArchive(files, "", in.Directory), options: Options{Run: &in}, remedy: "correct the workspace's working directory", fetched: modules}
}

// Dir returns the root module's folder, with forward slashes. Findings spell each file's path from it.
func (r Root) Dir() string { return r.dir.path }

// Files returns the disk or the archive. Unlike an [fs.FS], the disk also takes absolute paths and "..".
func (r Root) Files() fs.FS { return r.dir.files }

// RealPath returns the one path that all the names of a file or a folder have in common.
func (r Root) RealPath(name string) string { return r.dir.realPath(name) }

// Edited returns the root as it would be if some files, which are keyed by [Root.RealPath], had other contents.
func (r Root) Edited(contents map[string][]byte) Root {
	edited := *r.dir.tree
	edited.edited = contents
	r.dir.tree = &edited
	return r
}

// load reads the root module and gives it its inputs. The report has only its workspace and its variables.
func (r Root) load() (*scope, *Report, error) {
	root, err := r.loadCode()
	if err != nil {
		return nil, nil, err
	}
	var given assignments
	if r.options.Run != nil {
		given, err = runAssignments(root.code, *r.options.Run)
	} else {
		given, err = optionAssignments(root.code, r.options)
	}
	if err != nil {
		return nil, nil, err
	}
	if err := root.assignVariables(given); err != nil {
		return nil, nil, err
	}
	if r.IsArchive() {
		root.modules.loadAsARun(r.fetched)
	}
	report := &Report{Variables: root.variables}
	return root, report, r.nameWorkspace(root, report)
}

func (r Root) loadCode() (*scope, error) {
	files, err := r.dir.list(isCode)
	if err != nil {
		return nil, fmt.Errorf("%w; %s", err, r.remedy)
	}
	if len(files) == 0 {
		remedy := r.remedy
		if skipped, _ := r.dir.list(isOpenTofuCode); len(skipped) > 0 {
			remedy = "Terraform skips .tofu files, so rename them to .tf"
		}
		return nil, fmt.Errorf("the folder %s has no .tf or .tf.json file; %s", r.dir, remedy)
	}
	b := &budget{}
	root, err := readCode(b, r.dir, files)
	if err != nil {
		return nil, err
	}
	e := &evaluation{budget: b, workspace: cty.DynamicVal.Mark(ambiguous{unknownCause: unknownCause{"terraform.workspace is not known", "add --workspace NAME"}})}
	if e.modules, err = newModuleLoader(b, r.dir); err != nil {
		return nil, err
	}
	return e.newScope(root, nil), nil
}

// nameWorkspace tells the report and terraform.workspace which workspace runs the code, if that is known.
func (r Root) nameWorkspace(root *scope, report *Report) error {
	if run := r.options.Run; run != nil {
		report.Workspace, root.workspace = run.Workspace, cty.StringVal(run.Workspace)
		return nil
	}
	named := cmp.Or(r.options.Workspace, root.code.workspace())
	if named == "" {
		return nil
	}
	workspace, err := ref.Organizations{}.ParseWorkspace(named)
	if err != nil {
		return fmt.Errorf("the workspace cannot be used: %w", err)
	}
	report.Organization = cmp.Or(ref.OrganizationIn(named), root.code.organization())
	if report.Workspace = string(workspace); !workspace.IsID() {
		root.workspace = cty.StringVal(report.Workspace)
	}
	return nil
}

// HasRunInputs reports whether the variables are a workspace's, and not only the code's and the options'.
func (r Root) HasRunInputs() bool { return r.options.Run != nil }

// IsArchive reports whether the files are a workspace's archive, and not the disk.
func (r Root) IsArchive() bool { return r.fetched != nil }

// Read returns a file as UTF-8 without a byte order mark, under scan's limits.
func (r Root) Read(name string) ([]byte, error) { return location{r.dir.tree, name}.read() }

// Parse reads a file in HCL's native syntax. The body's ranges refer to text.
func (r Root) Parse(name string) (text []byte, body *hclsyntax.Body, err error) {
	if text, err = r.Read(name); err != nil {
		return nil, nil, err
	}
	body, err = r.dir.parseNative(text, name)
	return text, body, err
}
