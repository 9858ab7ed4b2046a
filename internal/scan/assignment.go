package scan

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/wobump/wobump/internal/code"
	"github.com/wobump/wobump/internal/remote"
)

// An assignment is a value for a root variable, and where it was given.
type assignment struct {
	value cty.Value
	at    hcl.Range
	// inCode is set if the value comes from the code's own files, and a workspace that scan cannot see may override it.
	inCode bool
}

// hidden returns the assignment of a value that a run has, and that scan cannot know.
func hidden(name, why string) assignment {
	return assignment{value: cty.DynamicVal.Mark(hiddenVariable("var." + name + " " + why))}
}

// assignments are keyed by the names of root variables.
type assignments map[string]assignment

// optionAssignments reads the values of root variables in Terraform's order, in which a later one wins.
func optionAssignments(root *moduleCode, o Options) (assignments, error) {
	given, automatic, err := root.fileAssignments()
	if err != nil {
		return nil, err
	}
	maps.Copy(given, automatic)
	for name := range root.variables {
		given[name] = assignment{given[name].value, given[name].at, true}
	}
	for _, name := range o.VarFiles {
		if err := given.readFile(root.budget, onDisk(name)); err != nil {
			return nil, err
		}
	}
	for _, name := range slices.Sorted(maps.Keys(o.Vars)) {
		at, d := hcl.Range{Filename: "--var " + name}, root.variables[name]
		if d == nil {
			return nil, errorAt(at, "the root module in %s declares no such variable; check the spelling, or use --var-file, which ignores variables that are not declared", root.dir)
		}
		var ok bool
		if given[name], ok = parseValue(root.budget, o.Vars[name], d.takesHCL(), at); !ok {
			return nil, errorAt(at, `the variable's type needs a value in HCL, such as {api = 1} or ["a"]; check the shell's quoting, or use --var-file`)
		}
	}
	return given, nil
}

// runAssignments returns the values that wobump's run gives the root variables.
func runAssignments(root *moduleCode, in code.Inputs) (assignments, error) {
	standard, automatic, err := root.fileAssignments()
	if err != nil {
		return nil, err
	}
	if in.Hosted {
		// HCP Terraform reads terraform.tfvars as it does the other files.
		maps.Copy(standard, automatic)
		standard, automatic = nil, standard
	}
	own, environment := map[string]*remote.Variable{}, map[string]*remote.Variable{"TFC_WORKSPACE_NAME": {Value: in.Workspace}}
	for _, v := range in.Variables {
		if !v.Env {
			own[v.Name] = &v
		} else if name, ok := strings.CutPrefix(v.Name, "TF_VAR_"); ok {
			environment[name] = &v
		}
	}
	inArguments, given := setByArguments(in.Variables), assignments{}
	for _, name := range slices.Sorted(maps.Keys(root.variables)) {
		var a assignment
		d := root.variables[name]
		switch {
		case in.HiddenSets:
			a = hidden(name, "may come from a variable set that the token cannot read")
		case own[name] != nil:
			a, err = workspaceValue(root.budget, name, own[name], own[name].HCL)
		case inArguments(name):
			a = hidden(name, "may be set by TF_CLI_ARGS")
		case automatic[name].value != cty.NilVal:
			a = automatic[name]
		case environment[name] != nil:
			a, err = workspaceValue(root.budget, name, environment[name], d.takesHCL())
			a = withStandardFile(name, d, a, standard[name])
		case setByService.MatchString(name):
			a = hidden(name, "may be set by HCP Terraform for each run")
		default:
			a = withStandardFile(name, d, assignment{value: d.defaultValue, at: d.at}, standard[name])
		}
		switch {
		case err != nil:
			return nil, err
		case a.value == cty.NilVal && in.OnAgent:
			a = hidden(name, "may come from the agent's environment")
		case a.value != cty.NilVal && d.sensitive && !isBlank(a.value):
			// The value would otherwise be stored wherever the code makes a key or a name of it.
			a = hidden(name, "is sensitive")
		}
		given[name] = a
	}
	return given, nil
}

// setByService matches the variables that describe a run, such as TFC_RUN_ID, and those of dynamic credentials.
var setByService = regexp.MustCompile(`^(TFC|TFE|ATLAS)_|^tfc_\w+_dynamic_credentials$`)

// withStandardFile lays a value from terraform.tfvars, which Terraform Enterprise may ignore, over a weaker one. If
// there is no weaker one, a run that ignores the file fails, so every run that sends anything has the file's value.
func withStandardFile(name string, d *declaration, weaker, file assignment) assignment {
	if file.value == cty.NilVal {
		return weaker
	}
	if weaker.value == cty.NilVal {
		return file
	}
	with, fits := d.convert(file.value)
	if without, alsoFits := d.convert(weaker.value); fits && alsoFits && with.RawEquals(without) {
		return file
	}
	return hidden(name, "is set at "+placeOf(file.at).String()+", a file that Terraform Enterprise may ignore")
}

func workspaceValue(b *budget, name string, v *remote.Variable, isHCL bool) (assignment, error) {
	if v.Sensitive {
		return hidden(name, "is sensitive"), nil
	}
	a, ok := parseValue(b, v.Value, isHCL, hcl.Range{Filename: "the workspace's variable " + v.Name})
	if !ok {
		return a, fmt.Errorf("the workspace's variable %s is not valid HCL; correct its value in the workspace", v.Name)
	}
	return a, nil
}

var (
	shellQuotes = strings.NewReplacer(`"`, "", `'`, "", `\`, "")
	// varFlag matches -var and -var-file, and gives the name that a -var sets.
	varFlag = regexp.MustCompile(`-var(?:[=\s]+([\w-]+)=)?`)
)

// setByArguments returns a test for the variables that TF_CLI_ARGS and its kin may set.
func setByArguments(variables remote.Variables) func(name string) bool {
	const all = ""
	names := map[string]bool{}
	for _, v := range variables {
		if v.Env && strings.HasPrefix(v.Name, "TF_CLI_ARGS") {
			names[all] = names[all] || v.Sensitive
			for _, flag := range varFlag.FindAllStringSubmatch(shellQuotes.Replace(v.Value), -1) {
				names[flag[1]] = true
			}
		}
	}
	return func(name string) bool { return names[all] || names[name] }
}

// fileAssignments reads the files that Terraform reads by itself: terraform.tfvars, and the stronger *.auto.tfvars.
func (c *moduleCode) fileAssignments() (standard, automatic assignments, err error) {
	if standard, err = c.readVarFiles(isStandardVarFile); err == nil {
		automatic, err = c.readVarFiles(isAutomaticVarFile)
	}
	return standard, automatic, err
}

func (c *moduleCode) readVarFiles(wanted func(name string) bool) (assignments, error) {
	files, err := c.dir.list(wanted)
	if err != nil {
		return nil, err
	}
	given := assignments{}
	for _, file := range files {
		if err := given.readFile(c.budget, file); err != nil {
			return nil, err
		}
	}
	return given, nil
}

func (given assignments) readFile(b *budget, file location) error {
	body, err := parseFile(file)
	if err != nil {
		return err
	}
	attributes, diags := body.JustAttributes()
	if diags.HasErrors() {
		return invalid(diags, hcl.Range{Filename: file.String()})
	}
	for _, name := range slices.Sorted(maps.Keys(attributes)) {
		value, err := b.constant(attributes[name].Expr)
		if err != nil {
			return err
		}
		given[name] = assignment{value: value, at: attributes[name].Range}
	}
	return nil
}

// parseValue reads text as a plain string, or as HCL.
func parseValue(b *budget, text string, isHCL bool, at hcl.Range) (_ assignment, ok bool) {
	if !isHCL {
		return assignment{value: cty.StringVal(text), at: at}, true
	}
	// A heredoc is complete only at the end of a line.
	expr, err := parseExpression(text+"\n", at)
	if err != nil {
		return assignment{}, false
	}
	value, err := b.constant(expr)
	return assignment{value: value, at: at}, err == nil
}
