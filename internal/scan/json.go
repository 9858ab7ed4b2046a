package scan

import (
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
		expr, err := toNativeExpression(attribute.Expr, readerOf(from.Type, name))
		if err != nil {
			return nil, err
		}
		block.Body.Attributes[name] = &hclsyntax.Attribute{Name: name, Expr: expr, SrcRange: attribute.Range}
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

func toNativeExpression(from hcl.Expression, read stringReader) (hclsyntax.Expression, error) {
	if items, diags := hcl.ExprList(from); !diags.HasErrors() {
		tuple := &hclsyntax.TupleConsExpr{SrcRange: from.Range()}
		for _, item := range items {
			expr, err := toNativeExpression(item, read)
			if err != nil {
				return nil, err
			}
			tuple.Exprs = append(tuple.Exprs, expr)
		}
		return tuple, nil
	}
	if pairs, diags := hcl.ExprMap(from); !diags.HasErrors() {
		return toNativeObject(pairs, from.Range(), read)
	}
	value, _ := from.Value(nil) // Without a context a JSON string is plain text.
	if text, ok := textOf(value); ok && value.Type() == cty.String {
		return read(text, from.Range())
	}
	return literal(value, from.Range()), nil
}

func toNativeObject(pairs []hcl.KeyValuePair, at hcl.Range, read stringReader) (hclsyntax.Expression, error) {
	object := &hclsyntax.ObjectConsExpr{SrcRange: at}
	for _, pair := range pairs {
		key, err := toNativeExpression(pair.Key, read)
		if err != nil {
			return nil, err
		}
		value, err := toNativeExpression(pair.Value, read)
		if err != nil {
			return nil, err
		}
		object.Items = append(object.Items, hclsyntax.ObjectConsItem{KeyExpr: key, ValueExpr: value})
	}
	return object, nil
}

func literal(value cty.Value, at hcl.Range) hclsyntax.Expression {
	return &hclsyntax.LiteralValueExpr{Val: value, SrcRange: at}
}
