package scan

import (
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

// native returns a block in HCL's own syntax, so that one evaluator serves .tf and .tf.json.
func native(from *hcl.Block) (*hclsyntax.Block, error) {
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
		expr, err := nativeExpression(attribute.Expr, readerOf(from.Type, name))
		if err != nil {
			return nil, err
		}
		block.Body.Attributes[name] = &hclsyntax.Attribute{Name: name, Expr: expr, SrcRange: attribute.Range}
	}
	for _, inner := range content.Blocks {
		converted, err := native(inner)
		if err != nil {
			return nil, err
		}
		block.Body.Blocks = append(block.Body.Blocks, converted)
	}
	return block, nil
}

// A stringReader says what a JSON string means.
type stringReader func(text string, at hcl.Range) (hclsyntax.Expression, error)

func readerOf(block, attribute string) stringReader {
	switch {
	case block == "variable" && attribute == "type", attribute == "ignore_changes" && block == "lifecycle", attribute == "depends_on", block == "dynamic" && attribute == "iterator":
		return parseExpression
	case block == "variable", block == "workspaces":
		return func(text string, at hcl.Range) (hclsyntax.Expression, error) {
			return literal(cty.StringVal(text), at), nil
		}
	default:
		return parseTemplate
	}
}

func nativeExpression(from hcl.Expression, read stringReader) (hclsyntax.Expression, error) {
	if items, diags := hcl.ExprList(from); !diags.HasErrors() {
		tuple := &hclsyntax.TupleConsExpr{SrcRange: from.Range()}
		for _, item := range items {
			expr, err := nativeExpression(item, read)
			if err != nil {
				return nil, err
			}
			tuple.Exprs = append(tuple.Exprs, expr)
		}
		return tuple, nil
	}
	if pairs, diags := hcl.ExprMap(from); !diags.HasErrors() {
		return nativeObject(pairs, from.Range(), read)
	}
	value, _ := from.Value(nil) // Without a context a JSON string is plain text.
	if text, ok := textOf(value); ok && value.Type() == cty.String {
		return read(text, from.Range())
	}
	return literal(value, from.Range()), nil
}

func nativeObject(pairs []hcl.KeyValuePair, at hcl.Range, read stringReader) (hclsyntax.Expression, error) {
	object := &hclsyntax.ObjectConsExpr{SrcRange: at}
	for _, pair := range pairs {
		key, err := nativeExpression(pair.Key, read)
		if err != nil {
			return nil, err
		}
		value, err := nativeExpression(pair.Value, read)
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
