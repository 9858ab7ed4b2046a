package drafts

import (
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/wobump/wobump/internal/binding"
	"github.com/wobump/wobump/internal/config"
	"github.com/wobump/wobump/internal/discover"
	"github.com/wobump/wobump/internal/lists"
	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/scan"
	"github.com/wobump/wobump/internal/smallfile"
)

// An update goes through the workspaces, one after another.
type update struct {
	Folder
	files  *config.Folder
	faulty []faultyFile
	// byWorkspace has the bindings by [ref.Workspace.Key], and listed the keys of the workspaces so far.
	byWorkspace map[string][]binding.Settings
	listed      map[string]bool
	producers   map[ref.Secret]ref.Workspace
	changes     []Change
}

func newUpdate(f Folder, files *config.Folder) *update {
	u := &update{Folder: f, files: files, byWorkspace: map[string][]binding.Settings{}, listed: map[string]bool{}, producers: map[ref.Secret]ref.Workspace{}}
	for _, b := range files.Bindings {
		u.byWorkspace[b.Workspace.Key()] = append(u.byWorkspace[b.Workspace.Key()], b)
		if b.Produces() {
			u.producers[b.Secret] = b.Workspace
		}
	}
	for _, file := range files.Files {
		if len(file.Faults) > 0 {
			u.faulty = append(u.faulty, newFaultyFile(file))
		}
	}
	return u
}

func (u *update) workspace(w *discover.Workspace) {
	spelling := u.spelling(w)
	var bindings []binding.Settings
	for _, key := range lists.Union([]string{w.ID, spelling.Key()}) {
		bindings, u.listed[key] = append(bindings, u.byWorkspace[key]...), true
	}
	missing, differences := compare(w, bindings, u.files.IgnoreUses)
	u.add(w, spelling, missing)
	for _, d := range differences {
		u.note(w.Name, d)
	}
}

// spelling returns a workspace's id in place of a name that a binding cannot have, or that would stand for another workspace.
func (u *update) spelling(w *discover.Workspace) ref.Workspace {
	name, err := u.files.Terraform.Names().ParseWorkspace(w.Name)
	if err != nil || string(name) != w.Name || name.IsID() || u.listed[name.Key()] {
		return ref.Workspace(w.ID)
	}
	return name
}

func (u *update) note(workspace string, d difference) {
	file, line := u.files.Place(d.binding)
	u.changes = append(u.changes, Change{d.kind, workspace, d.binding.Secret, d.binding.Counter, file, line, d.message})
}

func (u *update) noteUnlisted(in ref.Qualifier) {
	for _, b := range u.files.Bindings {
		if b.Workspace.Qualifier() == in && !u.listed[b.Workspace.Key()] {
			u.note(string(b.Workspace), difference{b, Unlisted, "The workspace does not exist, or the token cannot see it. Remove the binding, correct its workspace, or give the token's team access."})
		}
	}
}

// add writes a workspace's missing drafts to one file, and withholds each that it cannot.
func (u *update) add(w *discover.Workspace, spelling ref.Workspace, missing []scan.Binding) {
	var entries strings.Builder
	var added []binding.Settings
	first := len(u.changes)
	for _, draft := range missing {
		draft.Workspace = string(spelling)
		change := Change{Kind: New, Workspace: w.Name, Secret: draft.Secret, Counter: counterOf(draft)}
		if text, b, err := u.admit(w, draft); err != nil {
			change.Kind, change.Message = Withheld, "The binding was not added, because "+err.Error()+"."
		} else {
			entries.WriteString(text)
			if added = append(added, b); b.Produces() {
				change.Message, u.producers[b.Secret] = producerNote, spelling
			}
		}
		u.changes = append(u.changes, change)
	}
	if added == nil {
		return
	}
	path, err := u.write(entries.String(), added)
	for i := first; i < len(u.changes); i++ {
		switch change := &u.changes[i]; {
		case change.Kind != New:
		case err != nil:
			change.Kind, change.Message = Withheld, "The binding was not added: "+err.Error()+"."
		default:
			change.File = path
		}
	}
}

// admit returns a draft's entry and what the server would make of it, or why it may not be added.
func (u *update) admit(w *discover.Workspace, draft scan.Binding) (string, binding.Settings, error) {
	for _, file := range u.faulty {
		if file.mayBind(w) {
			return "", binding.Settings{}, fmt.Errorf("%s has faults and may already contain it; fix that file, and run wobump discover again", file.path)
		}
	}
	if other, taken := u.producers[draft.Secret]; taken && draft.Renew != nil {
		return "", binding.Settings{}, fmt.Errorf("this workspace writes the secret, and %s is already its producer; let only one workspace write the secret, or list this use under ignore_uses", other)
	}
	text, err := entry(draft)
	if err == nil {
		if read, err := u.files.Scope().ParseFile(extend(nil, text)); err == nil && len(read) == 1 && isFor(draft, read[0]) {
			return text, read[0], nil
		}
	}
	return "", binding.Settings{}, errors.New("the server would not read the draft correctly; write the binding by hand, or list the use under ignore_uses")
}

// A faultyFile has bindings that cannot be told, so it is known only by its words.
type faultyFile struct {
	path string
	// words are in lower case, and nil if the file cannot be read at all.
	words map[string]bool
}

var word = regexp.MustCompile(`[\w-]+`)

func newFaultyFile(file config.File) faultyFile {
	if file.Content == nil {
		return faultyFile{path: file.Path}
	}
	text := strings.ToLower(filepath.Base(file.Path) + " " + string(smallfile.Text(file.Content)))
	return faultyFile{file.Path, lists.Set(word.FindAllString(text, -1))}
}

func (f faultyFile) mayBind(w *discover.Workspace) bool {
	has := func(workspace string) bool { return f.words[strings.ToLower(ref.Workspace(workspace).Bare())] }
	return f.words == nil || has(w.Name) || has(w.ID)
}
