package counter

import (
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"
)

// Spell writes a known value as an HCL literal.
func Spell(value cty.Value) string { return string(hclwrite.Format(tokens(value).Bytes())) }

// Quote writes text as an HCL string.
func Quote(text string) string { return Spell(cty.StringVal(text)) }

// IsMap reports whether a key can name a part of the value.
func IsMap(value cty.Value) bool {
	return !value.IsNull() && (value.Type().IsMapType() || value.Type().IsObjectType())
}

// tokens quotes every key, because hclwrite would leave the key "for" bare, and HCL then reads a for expression.
func tokens(value cty.Value) hclwrite.Tokens {
	if !IsMap(value) {
		return hclwrite.TokensForValue(value)
	}
	var entries []hclwrite.ObjectAttrTokens
	for key, member := range value.Elements() {
		entries = append(entries, hclwrite.ObjectAttrTokens{Name: hclwrite.TokensForValue(key), Value: tokens(member)})
	}
	return hclwrite.TokensForObject(entries)
}
