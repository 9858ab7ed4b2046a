package scan

import (
	"cmp"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

var (
	typeAndName = []string{"type", "name"}
	nameOnly    = []string{"name"}

	inResource = []hcl.BlockHeaderSchema{{Type: "lifecycle"}, {Type: "dynamic", LabelNames: nameOnly}, {Type: "provisioner", LabelNames: nameOnly}}

	// innerBlocks are the blocks that Terraform itself defines inside each kind of block. In JSON a
	// provider's blocks look like objects, and reading them as such does no harm.
	innerBlocks = map[string][]hcl.BlockHeaderSchema{
		"resource": inResource, "data": inResource, "ephemeral": inResource, "content": inResource,
		"check":     {{Type: "data", LabelNames: typeAndName}, {Type: "assert"}},
		"dynamic":   {{Type: "content"}},
		"terraform": {{Type: "cloud"}, {Type: "backend", LabelNames: nameOnly}},
		"cloud":     {{Type: "workspaces"}},
		"backend":   {{Type: "workspaces"}},
	}
)

// toNativeBlock returns a block in HCL's native syntax, so that one evaluator serves .tf and .tf.json.
func toNativeBlock(from *hcl.Block) (*hclsyntax.Block, error) {
	block := &hclsyntax.Block{Type: from.Type, Labels: from.Labels, TypeRange: from.DefRange}
	if body, ok := from.Body.(*hclsyntax.Body); ok {
		block.Body = body
		return block, nil
	}
	content, rest, diags := from.Body.PartialContent(&hcl.BodySchema{Blocks: innerBlocks[from.Type]})
	attributes, more := rest.JustAttributes()
	if diags = diags.Extend(more); diags.HasErrors() {
		return nil, invalid(diags, from.DefRange)
	}
	block.Body = &hclsyntax.Body{Attributes: hclsyntax.Attributes{}}
	for name, attribute := range attributes {
		converter := jsonConverter{read: readerOf(from.Type, name)}
		block.Body.Attributes[name] = &hclsyntax.Attribute{Name: name, Expr: converter.expression(attribute.Expr), SrcRange: attribute.Range}
		if converter.err != nil {
			return nil, converter.err
		}
	}
	for _, inner := range content.Blocks {
		converted, err := toNativeBlock(inner)
		if err != nil {
			return nil, err
		}
		block.Body.Blocks = append(block.Body.Blocks, converted)
	}
	return block, nil
}

// A stringReader parses a JSON string. Depending on the argument, that holds an expression, a template or plain text.
type stringReader func(text string, at hcl.Range) (hclsyntax.Expression, error)

func readerOf(block, attribute string) stringReader {
	switch {
	case attribute == "depends_on", slices.Contains([]string{"variable.type", "lifecycle.ignore_changes", "dynamic.iterator"}, block+"."+attribute):
		return parseExpression
	case block == "variable", block == "workspaces":
		return func(text string, at hcl.Range) (hclsyntax.Expression, error) {
			return literal(cty.StringVal(text), at), nil
		}
	default:
		return parseTemplate
	}
}

// A jsonConverter turns the JSON value of one argument into a native expression, and keeps the first error.
type jsonConverter struct {
	read stringReader
	err  error
}

func (c *jsonConverter) expression(from hcl.Expression) hclsyntax.Expression {
	if items, diags := hcl.ExprList(from); !diags.HasErrors() {
		tuple := &hclsyntax.TupleConsExpr{SrcRange: from.Range()}
		for _, item := range items {
			tuple.Exprs = append(tuple.Exprs, c.expression(item))
		}
		return tuple
	}
	if pairs, diags := hcl.ExprMap(from); !diags.HasErrors() {
		object := &hclsyntax.ObjectConsExpr{SrcRange: from.Range()}
		for _, pair := range pairs {
			object.Items = append(object.Items, hclsyntax.ObjectConsItem{KeyExpr: c.expression(pair.Key), ValueExpr: c.expression(pair.Value)})
		}
		return object
	}
	value, _ := from.Value(nil) // Without a context a JSON string is plain text.
	if text, ok := textOf(value); ok && value.Type() == cty.String {
		expr, err := c.read(text, from.Range())
		c.err = cmp.Or(c.err, err)
		return expr
	}
	return literal(value, from.Range())
}

func literal(value cty.Value, at hcl.Range) hclsyntax.Expression {
	return &hclsyntax.LiteralValueExpr{Val: value, SrcRange: at}
}
