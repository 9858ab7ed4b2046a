package terraform

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"
)

// A Variable is a workspace's variable.
type Variable struct {
	Key, Value string
	Env        bool // it is exported, not passed to Terraform
	HCL        bool // its value is an expression, not a string
}

// A Request asks for a plan.
type Request struct {
	Name string // of its files
	// Files, by path, take the place of the folder's configuration, unless they are nil. Nothing runs init again, so
	// they must call the same modules and providers.
	Files                map[string]string
	Variables            []Variable
	Targets, Replace     []string
	RefreshOnly, Destroy bool
	Output               Output // of the plan and of its apply
}

// Output is the form of a log.
type Output int

// The forms of a log. HCP Terraform has the last two.
const (
	PlainText Output = iota
	JSONLines
	ColoredText
)

var outputFlags = map[Output][]string{PlainText: {"-no-color"}, JSONLines: {"-json"}}

func (r Request) planFlags() []string {
	flags := []string{"-refresh-only=" + strconv.FormatBool(r.RefreshOnly), "-destroy=" + strconv.FormatBool(r.Destroy)}
	for _, address := range r.Targets {
		flags = append(flags, "-target="+address)
	}
	for _, address := range r.Replace {
		flags = append(flags, "-replace="+address)
	}
	return flags
}

// A Plan is a saved plan.
type Plan struct {
	JSON    []byte // from terraform show -json
	Schemas []byte // from terraform providers schema -json
	Log     string // as Terraform wrote it

	folder  *Folder
	request Request
}

// Plan runs terraform plan -out and show -json. With an error comes the partial plan, if Terraform
// has saved one.
func (f *Folder) Plan(ctx context.Context, req Request) (*Plan, error) {
	p := &Plan{folder: f, request: req}
	var failure error
	p.Log, failure = f.operate(ctx, req, "plan", append(req.planFlags(), "-out="+p.file())...)
	if _, err := os.Stat(filepath.Join(f.Dir, p.file())); err != nil {
		return nil, failure
	}
	if err := p.render(ctx); err != nil {
		return nil, errors.Join(failure, err)
	}
	return p, failure
}

func (p *Plan) file() string { return p.request.Name + ".tfplan" }

func (p *Plan) render(ctx context.Context) (err error) {
	f := p.folder
	if p.JSON, err = f.run(ctx, nil, "show", "-json", p.file()); err != nil {
		return err
	}
	schemas := f.schemas.Load()
	if schemas == nil {
		out, err := f.run(ctx, nil, "providers", "schema", "-json")
		if err != nil {
			return err
		}
		schemas = &out
		f.schemas.Store(schemas)
	}
	p.Schemas = *schemas
	return f.write(p.request.Name+".json", string(p.JSON))
}

// Apply applies the saved plan. It returns the log, also if it fails.
func (p *Plan) Apply(ctx context.Context) (log string, err error) {
	return p.folder.operate(ctx, p.request, "apply", p.file())
}

// Apply plans and applies at once, which is the quick way to a first state.
func (f *Folder) Apply(ctx context.Context, variables []Variable) error {
	return f.ApplyRequest(ctx, Request{Name: "first", Variables: variables})
}

// ApplyRequest is Apply for any request.
func (f *Folder) ApplyRequest(ctx context.Context, req Request) error {
	_, err := f.operate(ctx, req, "apply", append(req.planFlags(), "-auto-approve")...)
	return err
}

// Destroy removes all that the state holds.
func (f *Folder) Destroy(ctx context.Context, variables []Variable) error {
	_, err := f.operate(ctx, Request{Name: "last", Variables: variables}, "destroy", "-auto-approve")
	return err
}

// operate runs a command with a request's variables, and keeps the log. An apply needs them
// again, since a saved plan lacks the ephemeral ones.
func (f *Folder) operate(ctx context.Context, req Request, command string, args ...string) (log string, err error) {
	f.editing.Lock()
	defer f.editing.Unlock()
	if err := f.checkOut(req.Files); err != nil {
		return "", err
	}
	file, env := split(req.Variables)
	name := req.Name + ".tfvars"
	if err := f.write(name, file); err != nil {
		return "", err
	}
	defer os.Remove(filepath.Join(f.Dir, name))
	// As a -var-file they outrank the configuration's own *.auto.tfvars.
	out, failure := f.run(ctx, env, slices.Concat([]string{command, "-var-file=" + name}, outputFlags[req.Output], args)...)
	log = string(out)
	if failure != nil {
		log = LogOf(failure)
	}
	return log, errors.Join(failure, f.write(req.Name+"."+command+".log", log))
}

// split turns variables into a tfvars file and an environment.
func split(variables []Variable) (file string, env []string) {
	var text strings.Builder
	for _, v := range variables {
		switch {
		case v.Env:
			env = append(env, v.Key+"="+v.Value)
		case v.HCL:
			fmt.Fprintf(&text, "%s = %s\n", v.Key, v.Value)
		default:
			fmt.Fprintf(&text, "%s = %s\n", v.Key, hclwrite.TokensForValue(cty.StringVal(v.Value)).Bytes())
		}
	}
	return text.String(), env
}
