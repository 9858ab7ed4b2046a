package migrate

import (
	"cmp"
	"io/fs"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/wobump/wobump/internal/lists"
	"github.com/wobump/wobump/internal/scan"
)

// A module is the code in one folder. Unlike scan, it keeps every branch of the code, since a rewrite must be valid whatever
// values the variables have.
type module struct {
	// dir is spelled as the first root that led to it does.
	dir, realPath string
	files         []*file
	// unparsed are the JSON, override and OpenTofu files. They are only searched for names.
	unparsed []*file
	// tests are the names of the files for terraform test.
	tests []string
	// declared is keyed as a reference spells each name, and as output.x for an output. A local counts as a block of its own.
	declared map[string]*block
	blocks   []*block
	// readers has the references to each name.
	readers map[string][]*reference
	syntax
}

type file struct {
	name, realPath string
	// text is the content without a byte order mark.
	text []byte
	// variables counts the variables that it declares.
	variables int
}

// A block is one at the top of a file, or one local.
type block struct {
	*hclsyntax.Block
	module *module
	file   *file
	name   string
	// arguments are its own and those of its nested blocks, in the order of the code.
	arguments []*argument
}

// An argument is an attribute of a block, at any depth.
type argument struct {
	*hclsyntax.Attribute
	of *block
	// within is the type of the outermost nested block that holds it, if any.
	within     string
	references []*reference
}

func readModule(root scan.Root, dir string) (*module, error) {
	m := &module{dir: dir, realPath: root.RealPath(dir), declared: map[string]*block{}, readers: map[string][]*reference{}, syntax: newSyntax()}
	entries, err := fs.ReadDir(root.Files(), dir)
	if err != nil {
		return nil, err
	}
	m.tests = testsAmong(dir, entries)
	for _, entry := range entries {
		if entry.Name() == "tests" {
			tests, _ := fs.ReadDir(root.Files(), path.Join(dir, "tests")) // A file of that name holds none.
			m.tests = append(m.tests, testsAmong(path.Join(dir, "tests"), tests)...)
		}
		if entry.IsDir() || !isCode(entry.Name()) {
			continue
		}
		f := &file{name: path.Join(dir, entry.Name())}
		f.realPath = root.RealPath(f.name)
		if !isParsed(f.name) {
			if f.text, err = root.Read(f.name); err != nil {
				return nil, err
			}
			m.unparsed = append(m.unparsed, f)
			continue
		}
		var body *hclsyntax.Body
		if f.text, body, err = root.Parse(f.name); err != nil {
			return nil, err
		}
		m.files = append(m.files, f)
		for _, b := range body.Blocks {
			m.add(f, b)
		}
	}
	return m, nil
}

var (
	codeName     = regexp.MustCompile(`^[^.].*\.(tf|tofu)(\.json)?$`)
	overrideName = regexp.MustCompile(`(^|[/_])override\.tf$`)
)

func isCode(name string) bool   { return codeName.MatchString(name) }
func isParsed(name string) bool { return path.Ext(name) == ".tf" && !overrideName.MatchString(name) }

func testsAmong(dir string, entries []fs.DirEntry) (names []string) {
	for _, entry := range entries {
		if strings.Contains(entry.Name(), ".tftest.") {
			names = append(names, path.Join(dir, entry.Name()))
		}
	}
	return names
}

func (m *module) add(f *file, found *hclsyntax.Block) {
	name := strings.Join(append([]string{found.Type}, found.Labels...), ".")
	switch found.Type {
	case "locals":
		for _, local := range attributesOf(found.Body) {
			b := m.declare(f, found, "local."+local.Name)
			b.addArgument(local, "")
		}
		return
	case "check":
		for _, source := range lists.Keep(found.Body.Blocks, func(b *hclsyntax.Block) bool { return b.Type == "data" }) {
			m.add(f, source)
		}
	case "variable":
		name = "var" + strings.TrimPrefix(name, "variable")
		f.variables++
	case "resource":
		name = strings.TrimPrefix(name, "resource.")
	}
	m.declare(f, found, name).addArguments(found.Body, "")
}

func (m *module) declare(f *file, found *hclsyntax.Block, name string) *block {
	b := &block{Block: found, module: m, file: f, name: name}
	m.declared[name], m.blocks = b, append(m.blocks, b)
	return b
}

func (b *block) addArguments(body *hclsyntax.Body, within string) {
	for _, attribute := range attributesOf(body) {
		b.addArgument(attribute, within)
	}
	for _, nested := range body.Blocks {
		b.addArguments(nested.Body, cmp.Or(within, nested.Type))
	}
}

func (b *block) addArgument(attribute *hclsyntax.Attribute, within string) {
	a := &argument{Attribute: attribute, of: b, within: within}
	a.references, b.arguments = b.module.referencesIn(a), append(b.arguments, a)
	for _, r := range a.references {
		b.module.readers[r.name] = append(b.module.readers[r.name], r)
	}
}

func attributesOf(body *hclsyntax.Body) []*hclsyntax.Attribute {
	return slices.SortedFunc(maps.Values(body.Attributes), func(a, b *hclsyntax.Attribute) int { return a.SrcRange.Start.Byte - b.SrcRange.Start.Byte })
}

// argument returns one of the block's own arguments, or nil.
func (b *block) argument(name string) *argument { return b.nestedArgument("", name) }

func (b *block) nestedArgument(within, name string) *argument {
	for _, a := range b.arguments {
		if a.within == within && a.Name == name {
			return a
		}
	}
	return nil
}

// text returns an argument that is a literal as text, and otherwise "".
func (b *block) text(name string) string {
	if a := b.argument(name); a != nil {
		return literalText(a.Expr)
	}
	return ""
}

// label returns the last part of the block's name.
func (b *block) label() string { return b.name[strings.LastIndex(b.name, ".")+1:] }

// resourceType returns the type of a resource, a data source or an ephemeral resource, and otherwise "".
func (b *block) resourceType() string {
	if len(b.Labels) < 2 {
		return ""
	}
	return b.Labels[0]
}

func (b *block) isRepeated() bool { return b.argument("count") != nil || b.argument("for_each") != nil }

// at returns where the block, or the local, is declared.
func (b *block) at() hcl.Range {
	if b.Type == "locals" {
		return b.arguments[0].SrcRange
	}
	return b.TypeRange
}

// unparsedWith returns a file that is not parsed and has a word, or nil.
func (m *module) unparsedWith(word string) *file {
	for _, f := range m.unparsed {
		if regexp.MustCompile(`\b` + regexp.QuoteMeta(word) + `\b`).Match(f.text) {
			return f
		}
	}
	return nil
}
