package scan

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"
)

// A moduleLoader finds the code of modules, and reads each folder once. It downloads nothing.
type moduleLoader struct {
	root string
	// installed is keyed by the names of the calls that lead to a module, joined by dots.
	installed map[string]installedModule
	folders   map[string]*moduleCode
}

// An installedModule is an entry of the list that "terraform init" keeps.
type installedModule struct{ Key, Source, Dir string }

func newModuleLoader(root string) (*moduleLoader, error) {
	l := &moduleLoader{root: root, installed: map[string]installedModule{}, folders: map[string]*moduleCode{}}
	path := filepath.Join(root, ".terraform", "modules", "modules.json")
	content, err := readText(path)
	if errors.Is(err, fs.ErrNotExist) {
		return l, nil
	} else if err != nil {
		return nil, err
	}
	var manifest struct{ Modules []installedModule }
	if json.Unmarshal(content, &manifest) != nil {
		return nil, fmt.Errorf(`%s is not Terraform's list of modules; delete it and run "terraform get"`, path)
	}
	for _, m := range manifest.Modules {
		l.installed[m.Key] = m
	}
	return l, nil
}

// read returns nil for a folder that is missing or has no code.
func (l *moduleLoader) read(dir string) (*moduleCode, error) {
	if c, ok := l.folders[dir]; ok {
		return c, nil
	}
	paths, err := filesIn(dir, ".tf")
	if len(paths) == 0 {
		if errors.Is(err, fs.ErrNotExist) {
			err = nil
		}
		return nil, err
	}
	c, err := readCode(dir, paths)
	if err == nil {
		l.folders[dir] = c
	}
	return c, err
}

func isLocal(source string) bool {
	source = strings.ReplaceAll(source, `\`, "/")
	return strings.HasPrefix(source, "./") || strings.HasPrefix(source, "../")
}

// module returns the code that a call names, or nil if it is not there.
func (l *moduleLoader) module(caller *moduleCode, calls []string, source string) (*moduleCode, error) {
	if isLocal(source) {
		return l.read(filepath.Join(caller.dir, strings.ReplaceAll(source, `\`, "/")))
	}
	switch m, ok := l.installed[strings.Join(calls, ".")]; {
	case !ok || isLocal(m.Source):
		return nil, nil
	case filepath.IsAbs(m.Dir):
		return l.read(m.Dir)
	default:
		return l.read(filepath.Join(l.root, m.Dir))
	}
}
