package discover

import (
	"path"
	"regexp"
	"strings"

	"github.com/wobump/wobump/internal/lists"
	"github.com/wobump/wobump/internal/remote"
)

const defaultAddress = "https://app.terraform.io"

// migrateCommand names the workspace, so that migrate goes by the same variables as the report.
func migrateCommand(scope Scope, w *remote.Workspace, uses []*Use) string {
	words := []string{"wobump", "migrate", folder(w.Directory)}
	var others []string
	for _, u := range uses {
		others = lists.Union(others, u.with)
	}
	for _, other := range others {
		words = append(words, folder(other))
	}
	if scope.Address != defaultAddress {
		words = append(words, "--address", quoted(scope.Address))
	}
	return strings.Join(append(words, "--organization", quoted(scope.Organization), "--workspace", quoted(w.Name), "--write"), " ")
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

const raiseFirst = "First raise the workspace's Terraform version to 1.11 or later, which has write-only arguments."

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
