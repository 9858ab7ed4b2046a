//go:build full

package plan_test

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/wobump/wobump/internal/sim/postgres"
	"github.com/wobump/wobump/internal/sim/terraform"
)

const casesDir = "testdata/cases"

var (
	updatePlans = flag.Bool("update", false, "replace the recorded plans with the fresh ones, if those pass")
	realTools   = flag.String("tools", "../../.tools/real", "the `folder` that scripts/real-tools has filled")
)

// TestFreshPlans makes every recorded plan anew, and holds it to the same cases.
func TestFreshPlans(t *testing.T) {
	for _, program := range []string{terraformPlans, tofuPlans} {
		t.Run(program, func(t *testing.T) {
			t.Parallel()
			r := newRecorder(t, program)
			for _, s := range planScripts {
				if program == terraformPlans || s.tofu {
					t.Run(s.name, func(t *testing.T) { s.run(t, r) })
				}
			}
			if t.Failed() {
				return
			}
			r.save(t, schemasFile, r.schemas.encode(t))
			checkPlans(t, os.DirFS(r.dir), casesFor(program))
			if *updatePlans && !t.Failed() {
				recorded := filepath.Join(plansDir, program)
				if err := errors.Join(os.RemoveAll(recorded), os.CopyFS(recorded, os.DirFS(r.dir))); err != nil {
					t.Fatal(err)
				}
			}
		})
	}
}

// A recorder gathers one program's plans in a folder.
type recorder struct {
	program, dir string
	database     *postgres.Server
	schemas      cutSchemas
}

func newRecorder(t *testing.T, program string) *recorder {
	t.Helper()
	database, err := postgres.Start(t.Context(), filepath.Join(*realTools, "postgresql"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := database.Close(); err != nil {
			t.Error(err)
		}
	})
	return &recorder{program: program, dir: t.TempDir(), database: database}
}

func (r *recorder) save(t *testing.T, name string, data []byte) {
	t.Helper()
	if err := os.WriteFile(filepath.Join(r.dir, name), data, 0o644); err != nil {
		t.Fatal(err)
	}
}

// A recording is one configuration with its state. Each of its methods fails the test if it fails.
type recording struct {
	*recorder
	t      *testing.T
	folder *terraform.Folder
	env    []terraform.Variable
}

// open initialises a configuration of casesDir. spec needs only the way to the stand-ins, if any.
func (r *recorder) open(t *testing.T, config string, spec terraform.Spec, env map[string]string) *recording {
	t.Helper()
	spec.Program, spec.Providers = filepath.Join(*realTools, r.program), filepath.Join(*realTools, "providers")
	spec.Source, spec.Dir = filepath.Join(casesDir, config), t.TempDir()
	folder, err := terraform.Init(t.Context(), spec)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(folder.Close)
	rec := &recording{recorder: r, t: t, folder: folder}
	for _, name := range slices.Sorted(maps.Keys(env)) {
		rec.env = append(rec.env, terraform.Variable{Key: name, Value: env[name], Env: true})
	}
	return rec
}

func (r *recorder) openOnDatabase(t *testing.T, config string) *recording {
	t.Helper()
	return r.open(t, config, terraform.Spec{}, r.database.Env())
}

// variables takes settings of the form "name = expression".
func (r *recording) variables(settings []string) []terraform.Variable {
	variables := slices.Clone(r.env)
	for _, setting := range settings {
		name, value, _ := strings.Cut(setting, " = ")
		variables = append(variables, terraform.Variable{Key: name, Value: value, HCL: true})
	}
	return variables
}

func (r *recording) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

func (r *recording) apply(settings ...string) {
	r.t.Helper()
	r.must(r.folder.Apply(r.t.Context(), r.variables(settings)))
}

func (r *recording) sql(statement string) {
	r.t.Helper()
	_, err := r.database.Query(r.t.Context(), statement)
	r.must(err)
}

func (r *recording) plan(name string, settings ...string) {
	r.t.Helper()
	r.must(r.try(name, nil, settings))
}

func (r *recording) planTarget(name, target string, settings ...string) {
	r.t.Helper()
	r.must(r.try(name, []string{target}, settings))
}

// planErrored keeps the partial plan of a run that must fail with the given message.
func (r *recording) planErrored(name, message string, settings ...string) {
	r.t.Helper()
	if err := r.try(name, nil, settings); r.wants(name) && (err == nil || !strings.Contains(err.Error(), message)) {
		r.t.Fatalf("%s: got the error %v, want %q", name, err, message)
	}
}

func (r *recorder) wants(name string) bool {
	return r.program == terraformPlans || slices.Contains(onOpenTofu, name)
}

func (r *recording) try(name string, targets, settings []string) error {
	r.t.Helper()
	if !r.wants(name) {
		return nil
	}
	p, err := r.folder.Plan(r.t.Context(), terraform.Request{Name: name, Variables: r.variables(settings), Targets: targets})
	if p == nil {
		return err
	}
	if bytes.Contains(p.JSON, []byte(r.folder.Dir)) {
		r.t.Errorf("%s holds a path of this machine", name)
	}
	if err == nil {
		r.checkSummary(name, p)
	}
	r.save(r.t, name+".json", p.JSON)
	r.must(r.schemas.add(p))
	return err
}

var printedTotal = regexp.MustCompile(`(\d+) to (import|add|change|destroy)\b`)

// checkSummary holds the counts that the cases use to those which the program printed.
func (r *recording) checkSummary(name string, p *terraform.Plan) {
	r.t.Helper()
	s, err := terraform.Summarize(p.JSON)
	r.must(err)
	printed := map[string]string{"import": "0", "add": "0", "change": "0", "destroy": "0"}
	for _, total := range printedTotal.FindAllStringSubmatch(p.Log, -1) {
		printed[total[2]] = total[1]
	}
	summed := map[string]int{"import": s.Imports, "add": s.Additions, "change": s.Changes, "destroy": s.Destructions}
	if fmt.Sprint(summed) != fmt.Sprint(printed) || s.HasChanges == strings.Contains(p.Log, "No changes.") {
		r.t.Errorf("%s is summed up as %+v, but %s printed:\n%s", name, s, r.program, p.Log)
	}
}
