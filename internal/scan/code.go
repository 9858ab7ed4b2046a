package scan

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// moduleCode is what the files of one folder declare, with their overrides merged in.
type moduleCode struct {
	budget *budget
	dir    location
	// blocks are keyed as a reference spells them: var.x, module.x, data.t.x or t.x.
	blocks    map[string]*hclsyntax.Block
	variables map[string]*declaration
	outputs   map[string]*hclsyntax.Block
	locals    map[string]*hclsyntax.Attribute
	// providers are keyed as a resource names them: azurerm, or azurerm.hub with an alias.
	providers map[string]*hclsyntax.Block
	// backend is the cloud or backend block.
	backend *hclsyntax.Block
}

var fileSchema = &hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{
	{Type: "resource", LabelNames: typeAndName},
	{Type: "data", LabelNames: typeAndName},
	{Type: "ephemeral", LabelNames: typeAndName},
	{Type: "module", LabelNames: nameOnly},
	{Type: "variable", LabelNames: nameOnly},
	{Type: "output", LabelNames: nameOnly},
	{Type: "provider", LabelNames: nameOnly},
	{Type: "check", LabelNames: nameOnly},
	{Type: "locals"},
	{Type: "terraform"},
}}

func readCode(b *budget, dir location, files []location) (*moduleCode, error) {
	c := &moduleCode{
		budget: b, dir: dir, blocks: map[string]*hclsyntax.Block{}, outputs: map[string]*hclsyntax.Block{},
		locals: map[string]*hclsyntax.Attribute{}, providers: map[string]*hclsyntax.Block{},
	}
	for _, override := range []bool{false, true} {
		for _, file := range files {
			if isOverride(file.path) != override {
				continue
			}
			if err := c.readFile(file, override); err != nil {
				return nil, err
			}
		}
	}
	return c, c.readDeclarations()
}

func (c *moduleCode) readDeclarations() (err error) {
	c.variables = map[string]*declaration{}
	for _, key := range slices.Sorted(maps.Keys(c.blocks)) {
		if block := c.blocks[key]; block.Type == "variable" {
			if c.variables[block.Labels[0]], err = readDeclaration(c.budget, block); err != nil {
				return err
			}
		}
	}
	return nil
}

func (c *moduleCode) readFile(file location, override bool) error {
	body, err := parseFile(file)
	if err != nil {
		return err
	}
	content, _, diags := body.PartialContent(fileSchema)
	if diags.HasErrors() {
		return invalid(diags, hcl.Range{Filename: file.String()})
	}
	for _, found := range content.Blocks {
		block, err := toNativeBlock(found)
		if err != nil && found.Type == "provider" {
			continue // In JSON it may repeat a nested block's name, and no verdict depends on it.
		}
		if err != nil {
			return err
		}
		if err := c.add(block, override); err != nil {
			return err
		}
	}
	return nil
}

func (c *moduleCode) add(block *hclsyntax.Block, override bool) error {
	name := strings.Join(block.Labels, ".")
	switch block.Type {
	case "terraform":
		for _, inner := range block.Body.Blocks {
			if inner.Type == "cloud" || inner.Type == "backend" {
				c.backend = inner
			}
		}
		return nil
	case "check":
		// Its data source is stored in state like any other.
		if source := innerBlock(block.Body, "data"); source != nil && len(source.Labels) == len(typeAndName) {
			return c.add(source, override)
		}
		return nil
	case "locals":
		for name, local := range block.Body.Attributes {
			if other := c.locals[name]; other != nil && !override {
				return declaredTwice("local."+name, local.SrcRange, other.SrcRange)
			}
			c.locals[name] = local
		}
		return nil
	case "provider":
		if alias := constantText(block.Body, "alias"); alias != "" {
			name += "." + alias
		}
		// Unlike other blocks, a provider may be declared in an override file alone.
		if other := c.providers[name]; other != nil {
			other.Body = overridden(other.Body, block.Body)
		} else {
			c.providers[name] = block
		}
		return nil
	case "output":
		return declare(c.outputs, name, block, override)
	case "variable":
		return declare(c.blocks, "var."+name, block, override)
	case "resource":
		return declare(c.blocks, name, block, override)
	default:
		return declare(c.blocks, block.Type+"."+name, block, override)
	}
}

func declare(blocks map[string]*hclsyntax.Block, name string, block *hclsyntax.Block, override bool) error {
	switch other := blocks[name]; {
	case slices.ContainsFunc(block.Labels, func(label string) bool { return !hclsyntax.ValidIdentifier(label) }):
		return errorAt(block.TypeRange, "the block's name is not valid; use letters, digits, _ and -, and start with a letter")
	case other == nil && override:
		return errorAt(block.TypeRange, "%s is in an override file, but there is nothing to override; declare it in an ordinary file, or remove it", name)
	case other == nil:
		blocks[name] = block
	case override:
		other.Body = overridden(other.Body, block.Body)
	default:
		return declaredTwice(name, block.TypeRange, other.TypeRange)
	}
	return nil
}

func declaredTwice(name string, at, other hcl.Range) error {
	return errorAt(at, "%s is also declared at %s; remove one of the two", name, placeOf(other))
}

// overridden merges an override as Terraform does. An argument replaces the one of the same name, and a block
// replaces all blocks of its type, except that lifecycle blocks are merged. It returns a copy, since evaluations share
// what has been parsed.
func overridden(base, over *hclsyntax.Body) *hclsyntax.Body {
	merged := *base
	merged.Attributes, merged.Blocks = maps.Clone(base.Attributes), slices.Clone(base.Blocks)
	maps.Copy(merged.Attributes, over.Attributes)
	var added hclsyntax.Blocks
	for _, block := range over.Blocks {
		if lifecycle := innerBlock(&merged, "lifecycle"); lifecycle != nil && block.Type == "lifecycle" {
			both := *lifecycle
			both.Body = overridden(lifecycle.Body, block.Body)
			merged.Blocks[slices.Index(merged.Blocks, lifecycle)] = &both
			continue
		}
		merged.Blocks = slices.DeleteFunc(merged.Blocks, func(b *hclsyntax.Block) bool { return effectiveType(b) == effectiveType(block) })
		added = append(added, block)
	}
	merged.Blocks = append(merged.Blocks, added...)
	return &merged
}

// effectiveType returns a block's type or, for a dynamic block, the type of the blocks that it generates.
func effectiveType(block *hclsyntax.Block) string {
	if block.Type == "dynamic" && len(block.Labels) == 1 {
		return block.Labels[0]
	}
	return block.Type
}

func innerBlock(body *hclsyntax.Body, blockType string) *hclsyntax.Block {
	if i := slices.IndexFunc(body.Blocks, func(b *hclsyntax.Block) bool { return b.Type == blockType }); i >= 0 {
		return body.Blocks[i]
	}
	return nil
}

// innerAttribute returns an argument of a nested block, or nil if either is missing.
func innerAttribute(body *hclsyntax.Body, blockType, name string) *hclsyntax.Attribute {
	if block := innerBlock(body, blockType); block != nil {
		return block.Body.Attributes[name]
	}
	return nil
}

// constantText returns the text of an argument that is a literal, and otherwise "".
func constantText(body *hclsyntax.Body, name string) string {
	attribute := body.Attributes[name]
	if attribute == nil {
		return ""
	}
	return literalText(attribute.Expr)
}

func (c *moduleCode) organization() string {
	if c.backend == nil {
		return ""
	}
	return strings.TrimSpace(constantText(c.backend.Body, "organization"))
}

// workspace returns "" unless the cloud or backend block names exactly one workspace.
func (c *moduleCode) workspace() string {
	if c.backend == nil {
		return ""
	}
	workspaces := innerBlock(c.backend.Body, "workspaces")
	if workspaces == nil {
		return ""
	}
	return constantText(workspaces.Body, "name")
}
