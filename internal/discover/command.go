package discover

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/wobump/wobump/internal/lists"
)

const defaultAddress = "https://app.terraform.io"

// A rootModule is a folder in a branch of a repository.
type rootModule struct{ checkout, dir string }

// giveCommands gives each use that a command mends its command. That takes all the workspaces, since root modules that share a
// module are migrated together.
func giveCommands(scope Scope, workspaces []*Workspace) {
	runs := map[rootModule]*Workspace{}
	for _, w := range slices.Backward(workspaces) {
		if w.Repository != "" {
			runs[rootModule{w.Checkout(), folder(w.Directory)}] = w
		}
	}
	for _, w := range workspaces {
		for _, u := range lists.Keep(w.Uses, hasStep(Bind)) {
			u.NextStep = scope.bindStep()
		}
		for _, u := range lists.Keep(w.Uses, hasStep(Migrate)) {
			if w.Command == "" {
				w.Command = migrateCommand(scope, w, runs)
			}
			u.NextStep = w.migrateStep()
		}
	}
}

// migrateCommand names the workspace of each folder that has a known one, so that migrate goes by the same variables as the
// report. migrate pairs them in their order, so the other folders come last.
func migrateCommand(scope Scope, w *Workspace, runs map[rootModule]*Workspace) string {
	var folders, otherFolders, workspaceFlags []string
	seen := map[string]bool{folder(w.Directory): true}
	for queue := []*Workspace{w}; len(queue) > 0; queue = queue[1:] {
		folders, workspaceFlags = append(folders, folder(queue[0].Directory)), append(workspaceFlags, "--workspace", quoted(queue[0].Name))
		for _, dir := range queue[0].sharers() {
			switch other := runs[rootModule{w.Checkout(), dir}]; {
			case seen[dir]:
			case other != nil:
				queue = append(queue, other)
			default:
				otherFolders = append(otherFolders, dir)
			}
			seen[dir] = true
		}
	}
	return strings.Join(slices.Concat([]string{"wobump", "migrate"}, folders, otherFolders, scope.organizationFlags(), workspaceFlags, []string{"--write"}), " ")
}

// bindStep has a command that covers the same workspaces as the report.
func (s Scope) bindStep() string {
	if s.WritesBindings {
		return "This command writes their bindings. Next, run wobump seed --all and wobump check."
	}
	flags := s.organizationFlags()
	if s.Config != "" {
		flags = []string{"--config", quoted(s.Config)}
	}
	if s.Qualifier != "" {
		flags = append(flags, "--organization", quoted(s.Organization))
	}
	if narrowed := s.Selection.String(); narrowed != "" {
		flags = append(flags, narrowed)
	}
	return "Write the bindings with wobump discover " + strings.Join(flags, " ") + " --bindings bindings.d, and then run wobump seed --all and wobump check."
}

func (s Scope) organizationFlags() (flags []string) {
	if s.Address != defaultAddress {
		flags = []string{"--address", quoted(s.Address)}
	}
	return append(flags, "--organization", quoted(s.Organization))
}

// sharers returns the folders of the other root modules that must be migrated at the same time.
func (w *Workspace) sharers() (folders []string) {
	for _, u := range lists.Keep(w.Uses, hasStep(Migrate)) {
		for _, dir := range u.with {
			folders = append(folders, folder(dir))
		}
	}
	return folders
}

// folder starts a path with a dot, so that it is taken neither for a flag nor for one from the top of the disk.
func folder(dir string) string {
	if dir = path.Join(".", dir); dir == "." {
		return dir
	}
	return quoted("./" + dir)
}

var plainWord = regexp.MustCompile(`^[\w./:=-]+$`)

// quoted makes text one word for a POSIX shell. Whoever can commit chooses a folder's name, and people paste these commands.
func quoted(text string) string {
	if plainWord.MatchString(text) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}

// Checkout names the repository and the branch. It is empty if none is connected.
func (w *Workspace) Checkout() string {
	if w.Branch == "" {
		return w.Repository
	}
	return w.Repository + ", branch " + w.Branch
}

const raiseFirst = "First set the workspace's Terraform version to 1.11 or later. Write-only arguments need it."

func (w *Workspace) migrateStep() string {
	step := "At the top of the workspace's code, run: " + w.Command
	if w.Repository != "" {
		step = "In " + w.Checkout() + ", run: " + w.Command
	}
	if w.TooOld {
		return raiseFirst + " " + step
	}
	return step
}
