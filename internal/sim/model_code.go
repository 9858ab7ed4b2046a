package sim

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path"
	"reflect"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// An input is a counter or a secret on its way through the code. It is opaque, so code that computes with one is refused.
type input struct {
	variable  string
	number    int64
	secret    string
	ephemeral bool
}

var inputType = cty.Capsule("a counter or a secret", reflect.TypeFor[input]())

func (in input) value() cty.Value { return cty.CapsuleVal(inputType, &in) }

// inputIn returns the counter or the secret that a value holds at any depth, or the zero input.
func inputIn(value cty.Value) (found input) {
	for _, part := range cty.DeepValues(value) {
		if part.Type() == inputType {
			found = *part.EncapsulatedValue().(*input)
		}
	}
	return found
}

// A codeModel is what the model makes of plain code: variables, Key Vault reads, local modules and resources, without
// locals, functions or instances. It refuses the mistakes with write-only arguments that Terraform refuses, and whatever
// it does not understand.
type codeModel struct {
	files Files
	// resources are those that take a secret. Each one's Version is the number that the code gives it.
	resources []Resource
	defaults  map[string]string
}

func modelOf(files Files, variables []Variable) (*codeModel, error) {
	given := map[string]cty.Value{}
	for name, v := range byName(variables) {
		value, diags := v.evaluate(false)
		if diags.HasErrors() {
			return nil, diags
		}
		given[name] = value
	}
	m := &codeModel{files: files, defaults: map[string]string{}}
	return m, m.read(&module{dir: ".", given: given})
}

// A module is one call of a folder, or the root.
type module struct {
	dir, prefix string
	given       map[string]cty.Value
	// named has what expressions can refer to, by address.
	named map[string]cty.Value
}

func (m *codeModel) read(mod *module) error {
	blocks, err := m.parse(mod.dir)
	if err != nil {
		return err
	}
	mod.named = map[string]cty.Value{}
	// Each kind of block can refer only to the kinds before it.
	for _, step := range []struct {
		kind string
		read func(*module, *hclsyntax.Block) error
	}{
		{"variable.*", m.readVariable},
		{"data.azurerm_key_vault.*", readVault},
		{"*.azurerm_key_vault_secret.*", readSecret},
		{"ephemeral.random_password.*", readGenerator},
		{"module.*", m.readCall},
		{"resource.*.*", m.readResource},
	} {
		for _, block := range blocks {
			if fits, _ := path.Match(step.kind, addressOf(block)); fits {
				if err := step.read(mod, block); err != nil {
					return fmt.Errorf("%s:%d: %w", block.TypeRange.Filename, block.TypeRange.Start.Line, err)
				}
			}
		}
	}
	for name := range mod.given {
		if _, declared := mod.named["var."+name]; !declared && mod.prefix != "" {
			return fmt.Errorf("%s has no variable %s", mod.dir, name)
		}
	}
	return nil
}

func (m *codeModel) parse(dir string) (blocks hclsyntax.Blocks, _ error) {
	for _, name := range slices.Sorted(maps.Keys(m.files)) {
		if path.Dir(name) != dir || path.Ext(name) != ".tf" {
			continue
		}
		file, diags := hclsyntax.ParseConfig([]byte(m.files[name]), name, hcl.InitialPos)
		if diags.HasErrors() {
			return nil, diags
		}
		blocks = append(blocks, file.Body.(*hclsyntax.Body).Blocks...)
	}
	if blocks == nil {
		return nil, fmt.Errorf("the folder %s has no code", dir)
	}
	return blocks, nil
}

func addressOf(block *hclsyntax.Block) string {
	return strings.Join(append([]string{block.Type}, block.Labels...), ".")
}

func (m *codeModel) readVariable(mod *module, block *hclsyntax.Block) error {
	name, attributes := block.Labels[0], block.Body.Attributes
	value, ok := mod.given[name]
	if fallback := attributes["default"]; fallback != nil {
		if mod.prefix == "" {
			m.defaults[name] = string(fallback.Expr.Range().SliceBytes([]byte(m.files[fallback.SrcRange.Filename])))
		}
		if !ok {
			var diags hcl.Diagnostics
			value, diags = fallback.Expr.Value(nil)
			ok = !diags.HasErrors()
		}
	}
	switch {
	case !ok:
		return fmt.Errorf("no value for required variable %s", name)
	case inputIn(value).ephemeral && attributes["ephemeral"] == nil:
		return fmt.Errorf("the variable %s is given an ephemeral value, and is not declared ephemeral", name)
	case mod.prefix == "" && attributes["type"] != nil && hcl.ExprAsKeyword(attributes["type"].Expr) == "number":
		v, err := counter(value, nil)
		if err != nil {
			return err
		}
		value = input{variable: name, number: v.number}.value()
	}
	return mod.declare("var."+name, value)
}

// readVault has a vault's name stand for its id.
func readVault(mod *module, block *hclsyntax.Block) error {
	name, err := mod.text(block, "name")
	if err != nil {
		return err
	}
	return mod.declare(addressOf(block)+".id", cty.StringVal(name))
}

func readSecret(mod *module, block *hclsyntax.Block) error {
	if block.Type == "resource" {
		return nil
	}
	vault, vaultErr := mod.text(block, "key_vault_id")
	name, nameErr := mod.text(block, "name")
	if err := cmp.Or(understand(block), vaultErr, nameErr); err != nil {
		return err
	}
	return mod.declare(addressOf(block)+".value", input{secret: vault + "/" + name, ephemeral: block.Type == "ephemeral"}.value())
}

func readGenerator(mod *module, block *hclsyntax.Block) error {
	return mod.declare(addressOf(block)+".result", input{ephemeral: true}.value())
}

// readCall leaves out a module that is not below the caller's folder, so the model has none of its resources.
func (m *codeModel) readCall(mod *module, block *hclsyntax.Block) error {
	source, err := mod.text(block, "source")
	if err != nil {
		return err
	}
	dir := path.Join(mod.dir, source)
	if !strings.HasPrefix(source, "./") || strings.Contains(source, "..") || dir == mod.dir {
		return nil
	}
	given, err := mod.arguments(block)
	if err != nil {
		return err
	}
	delete(given, "source")
	return m.read(&module{dir: dir, prefix: mod.prefix + addressOf(block) + ".", given: given})
}

func (m *codeModel) readResource(mod *module, block *hclsyntax.Block) error {
	arguments, err := mod.arguments(block)
	if err != nil {
		return err
	}
	r := Resource{Address: mod.prefix + strings.Join(block.Labels, ".")}
	for _, name := range slices.Sorted(maps.Keys(arguments)) {
		in := inputIn(arguments[name])
		switch {
		case strings.HasSuffix(name, "_wo"):
			r.Secret = in.secret
			if err := r.wire(name, arguments); err != nil {
				return err
			}
		case in.ephemeral:
			return fmt.Errorf("%s is given an ephemeral value, and is not write-only", name)
		case in.secret != "" && r.Attribute == "":
			r.Secret = in.secret
		}
	}
	if r.Secret != "" || r.Attribute != "" {
		m.resources = append(m.resources, r)
	}
	return nil
}

// wire takes the version attribute of a write-only argument.
func (r *Resource) wire(writeOnly string, arguments map[string]cty.Value) error {
	plain := strings.TrimSuffix(writeOnly, "_wo")
	if _, both := arguments[plain]; both {
		return fmt.Errorf("%s conflicts with %s", writeOnly, plain)
	}
	for _, attribute := range []string{writeOnly + "_version", writeOnly + "_revision"} {
		value, ok := arguments[attribute]
		if !ok {
			continue
		}
		if in := inputIn(value); in.variable != "" {
			r.Attribute, r.Variable, r.Version = attribute, in.variable, in.number
			return nil
		}
		literal, err := counter(value, nil)
		r.Attribute, r.Literal, r.Version = attribute, literal.number, literal.number
		return err
	}
	return errNullVersion
}

func (mod *module) declare(address string, value cty.Value) error {
	if _, taken := mod.named[address]; taken {
		return errors.New("this is declared twice")
	}
	mod.named[address] = value
	return nil
}

// understand refuses a block with something that changes what Terraform sends, and which the model would ignore.
func understand(block *hclsyntax.Block) error {
	for _, name := range []string{"count", "for_each", "lifecycle", "version"} {
		if block.Body.Attributes[name] != nil || slices.ContainsFunc(block.Body.Blocks, func(b *hclsyntax.Block) bool { return b.Type == name }) {
			return fmt.Errorf("the model of Terraform does not understand %s", name)
		}
	}
	return nil
}

func (mod *module) arguments(block *hclsyntax.Block) (_ map[string]cty.Value, err error) {
	values := map[string]cty.Value{}
	for name, attribute := range block.Body.Attributes {
		if values[name], err = mod.evaluate(attribute); err != nil {
			return nil, err
		}
	}
	return values, understand(block)
}

func (mod *module) text(block *hclsyntax.Block, name string) (string, error) {
	if attribute := block.Body.Attributes[name]; attribute != nil {
		if value, err := mod.evaluate(attribute); err == nil && value.Type() == cty.String && !value.IsNull() {
			return value.AsString(), nil
		}
	}
	return "", fmt.Errorf("%s is missing, or is no string that the model of Terraform can work out", name)
}

func (mod *module) evaluate(attribute *hclsyntax.Attribute) (cty.Value, error) {
	value, diags := attribute.Expr.Value(&hcl.EvalContext{Variables: nest(mod.named)})
	if diags.HasErrors() {
		return cty.NilVal, fmt.Errorf("the model of Terraform cannot work out %s: %s", attribute.Name, strings.TrimSuffix(diags[0].Detail, "."))
	}
	return value, nil
}

// nest turns values by dotted address into objects.
func nest(named map[string]cty.Value) map[string]cty.Value {
	nested, below := map[string]cty.Value{}, map[string]map[string]cty.Value{}
	for address, value := range named {
		first, rest, deeper := strings.Cut(address, ".")
		if !deeper {
			nested[first] = value
			continue
		}
		if below[first] == nil {
			below[first] = map[string]cty.Value{}
		}
		below[first][rest] = value
	}
	for first, members := range below {
		nested[first] = cty.ObjectVal(nest(members))
	}
	return nested
}
