package counter

import (
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"
)

// Spell writes a known value as an HCL literal.
func Spell(value cty.Value) string { return string(hclwrite.TokensForValue(value).Bytes()) }
