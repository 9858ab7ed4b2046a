package scan

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/go-version"

	"github.com/wobump/wobump/internal/code"
)

// An Installed is a module that the caller has fetched, or has failed to fetch.
type Installed struct {
	// Name is shown before the path of each of its files.
	Name  string
	Files fs.FS
	// Dir is the folder that the source names after "//".
	Dir string
	// Unread says why the module could not be had. Nothing else is set then.
	Unread string
}

// A moduleLoader finds the code of modules, and reads each folder once. It downloads nothing.
type moduleLoader struct {
	budget *budget
	root   location
	// manifest is keyed by the names of the calls that lead to a module, joined by dots.
	manifest map[string]manifestEntry
	// strict is set if a module of the manifest counts only while it fits its call.
	strict bool
	// fetched has the folders of the modules that the caller gave, and unfetched says why it has no others.
	fetched   map[code.ModuleCall]location
	unfetched map[code.ModuleCall]string
	// wanted are the calls whose modules were found nowhere.
	wanted  map[code.ModuleCall]bool
	folders map[location]*moduleCode
}

// moduleManifest is the list of modules that "terraform init" keeps.
const moduleManifest = ".terraform/modules/modules.json"

type manifestEntry struct{ Key, Source, Version, Dir string }

// fits reports whether "terraform init" would keep the module for this call.
func (m manifestEntry) fits(call code.ModuleCall) bool {
	if m.Source != call.Source && m.Source != "registry.terraform.io/"+call.Source {
		return false
	}
	if call.Constraint == "" {
		return true
	}
	constraint, err := version.NewConstraint(call.Constraint)
	if err != nil {
		return false
	}
	installed, err := version.NewVersion(m.Version)
	return err == nil && constraint.Check(installed)
}

func newModuleLoader(b *budget, root location) (*moduleLoader, error) {
	l := &moduleLoader{budget: b, root: root, manifest: map[string]manifestEntry{}, wanted: map[code.ModuleCall]bool{}, folders: map[location]*moduleCode{}}
	file := root.join(moduleManifest)
	content, err := file.read()
	if errors.Is(err, fs.ErrNotExist) {
		return l, nil
	} else if err != nil {
		return nil, err
	}
	var manifest struct{ Modules []manifestEntry }
	if json.Unmarshal(content, &manifest) != nil {
		return nil, fmt.Errorf(`%s is not Terraform's list of modules; delete it and run "terraform get"`, file)
	}
	for _, m := range manifest.Modules {
		l.manifest[m.Key] = m
	}
	return l, nil
}

// loadAsARun makes the loader choose modules as a run would, which fetches each that is missing or outdated.
func (l *moduleLoader) loadAsARun(modules map[code.ModuleCall]Installed) {
	l.strict, l.fetched, l.unfetched = true, map[code.ModuleCall]location{}, map[code.ModuleCall]string{}
	for call, m := range modules {
		if m.Files == nil || m.Unread != "" {
			l.unfetched[call] = m.Unread
		} else {
			l.fetched[call] = inArchive(m.Files, m.Name, m.Dir)
		}
	}
}

// read returns nil for a folder that is missing or has no code.
func (l *moduleLoader) read(dir location) (*moduleCode, error) {
	if c, ok := l.folders[dir]; ok {
		return c, nil
	}
	files, err := dir.list(isCode)
	if len(files) == 0 {
		if errors.Is(err, fs.ErrNotExist) {
			err = nil
		}
		return nil, err
	}
	c, err := readCode(l.budget, dir, files)
	if err == nil {
		l.folders[dir] = c
	}
	return c, err
}

func isLocal(source string) bool {
	source = strings.ReplaceAll(source, `\`, "/")
	return strings.HasPrefix(source, "./") || strings.HasPrefix(source, "../")
}

// module returns the code that a call names, or nil if it is not there. names are those of the calls that lead to it.
func (l *moduleLoader) module(caller *moduleCode, names []string, call code.ModuleCall) (*moduleCode, error) {
	if isLocal(call.Source) {
		return l.read(caller.dir.join(call.Source))
	}
	// A run that fetches a module anew also fetches every module inside it.
	if m, ok := l.manifest[strings.Join(names, ".")]; ok && caller.dir.tree == l.root.tree && !isLocal(m.Source) && (!l.strict || m.fits(call)) {
		if c, err := l.read(l.root.join(m.Dir)); c != nil || err != nil {
			return c, err
		}
	}
	if dir, ok := l.fetched[call]; ok {
		return l.read(dir)
	}
	if _, tried := l.unfetched[call]; !tried && call.Source != "" {
		l.wanted[call] = true
	}
	return nil, nil
}

func (l *moduleLoader) wantedCalls() []code.ModuleCall {
	return slices.SortedFunc(maps.Keys(l.wanted), func(a, b code.ModuleCall) int {
		return cmp.Or(strings.Compare(a.Source, b.Source), strings.Compare(a.Constraint, b.Constraint))
	})
}
