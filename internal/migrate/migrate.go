// Package migrate rewrites Terraform code so that its secrets leave state, and wobump can rotate them.
//
// A rewrite is made of moves, each of one argument. Two things are asked of a move. It must keep the code valid and keep its meaning
// under any values of the variables, so that is decided from the syntax alone. And scan must draft a binding from the result, so
// the result is scanned. Refusing one move can rule out another, and the two steps repeat until they refuse no more.
package migrate

import (
	"bytes"
	"cmp"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/wobump/wobump/internal/lists"
	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/scan"
)

// A Migration is a rewrite that has not been written.
type Migration struct {
	// Files are those that change, in the order of their names.
	Files    []File
	Findings Findings
	// Secrets are those that leave the state, whose earlier versions still hold them. StillInState are those that one argument no
	// longer takes from a data source, while something else does.
	Secrets, StillInState []ref.Secret
}

// A File is the content of a file before and after the rewrite.
type File struct {
	Name          string
	Before, After []byte
}

// A planner holds the code, and the moves that have been proposed for it.
type planner struct {
	roots   []*namedRoot
	modules modules
	// scopes has each way in which the named roots reach a module.
	scopes     map[*module][]*scope
	repository *repository
	// requirements are those of each root that has been asked about, by its real path.
	requirements map[string][]requirement
	moves        []*move
}

// A namedRoot is a root module that is to be migrated, with what scan sees in it before the rewrite.
type namedRoot struct {
	*rootModule
	*evaluation
	// writtenBy has the address of the resource that writes each data source's secret, where the root has one.
	writtenBy map[*block]string
	// after is what scan sees in the last rewrite that changed a file.
	after *evaluation
}

// Plan works out the rewrite of some root modules, which are all on disk or all in one archive. It fails only on code or options
// that cannot be read, or that exceed a limit.
func Plan(roots ...scan.Root) (*Migration, error) {
	p := &planner{modules: modules{}, scopes: map[*module][]*scope{}, repository: newRepository(), requirements: map[string][]requirement{}}
	for _, root := range roots {
		if err := p.add(root); err != nil {
			return nil, err
		}
	}
	for {
		p.settle()
		w := p.rewrite()
		before := len(p.live())
		if err := p.verify(w); err != nil {
			return nil, err
		}
		// This refusal comes last, so that it is given only for a move that would otherwise be made.
		if len(p.live()) == before {
			p.refuseEach(p.otherRootsRefusal)
		}
		if len(p.live()) == before {
			return p.result(w)
		}
	}
}

func (p *planner) add(files scan.Root) error {
	if p.isNamed(files.RealPath(files.Dir())) {
		return nil
	}
	seen, err := evaluate(files)
	if err != nil {
		return err
	}
	loaded, err := p.modules.load(files, files.Dir())
	if err != nil {
		return err
	}
	root, before := &namedRoot{rootModule: loaded, evaluation: seen, writtenBy: map[*block]string{}}, len(p.moves)
	for _, read := range seen.report.InState {
		source := root.blockAt(read.Address)
		root.writtenBy[source] = cmp.Or(root.writtenBy[source], read.WrittenBy)
	}
	p.roots = append(p.roots, root)
	for _, s := range root.scopes {
		p.scopes[s.module] = append(p.scopes[s.module], s)
		p.moves = append(p.moves, root.propose(s)...)
	}
	if len(p.moves) == before {
		return nil
	}
	return p.repository.search(loaded)
}

func (p *planner) isNamed(realPath string) bool {
	return slices.ContainsFunc(p.roots, func(r *namedRoot) bool { return r.scopes[0].realPath == realPath })
}

// live returns the moves that have not been refused.
func (p *planner) live() []*move {
	return lists.Keep(p.moves, func(m *move) bool { return m.refusal == nil })
}

// refuseEach asks a rule about each live move.
func (p *planner) refuseEach(rule func(*move) *refusal) {
	for _, m := range p.live() {
		m.refusal = rule(m)
	}
}

func (p *planner) result(w *rewrite) (*Migration, error) {
	migration := &Migration{}
	for f, text := range w.texts {
		// The file is read again for its byte order mark.
		before, err := fs.ReadFile(p.roots[0].Files(), f.name)
		if err != nil {
			return nil, err
		}
		mark, unchanged := bytes.CutSuffix(before, f.text)
		if !unchanged {
			return nil, fmt.Errorf("%s is not UTF-8, or changed while it was being read; save it as UTF-8, and run wobump migrate again", f.name)
		}
		migration.Files = append(migration.Files, File{f.name, before, slices.Concat(mark, text)})
	}
	slices.SortFunc(migration.Files, func(a, b File) int { return strings.Compare(a.Name, b.Name) })
	migration.Findings = p.findings(w)
	migration.Secrets, migration.StillInState = p.movedSecrets()
	return migration, nil
}
