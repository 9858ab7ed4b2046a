package preflight_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/wobump/wobump/internal/preflight"
	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/scan"
	"github.com/wobump/wobump/internal/sim"
)

// A plot is a workspace whose counter v is only a default, and a folder with its code.
type plot struct {
	*scene
	*fixture
	code string
}

// declaring returns code that declares v, and feeds an expression of it to the role.
func declaring(declaration, version string) string {
	return fmt.Sprintf("variable \"v\" {\n%s\n}\nresource \"postgresql_role\" \"app\" {\npassword_wo = \"\"\npassword_wo_version = %s\n}\n", declaration, version)
}

// plot gives the workspace's own configuration a default, which is empty for none. State holds 3.
func (s *scene) plot(value string, key ...string) *plot {
	s.world.ExpectNewVariables()
	spec := sim.WorkspaceSpec{Name: "db", Resources: []sim.Resource{{Address: role, Variable: "v", Key: key, Version: 3}}}
	if value != "" {
		spec.Defaults = map[string]string{"v": value}
	}
	return &plot{s, s.bindIn(s.world.AddWorkspace(spec), "db", "db", "v", key...), declaring("default = 3", "var.v")}
}

func (p *plot) prepare() (preflight.Seed, *preflight.Seeding, error) {
	dir := p.TempDir()
	equal(p, "writing the code", os.WriteFile(filepath.Join(dir, "main.tf"), []byte(p.code), 0o600), nil)
	seed := preflight.Seed{Terraform: p.terraform(), Limits: limits, Progress: quietly}
	seeding, err := seed.Prepare(p.Context(), "DB", p.settings(), must(scan.Read(dir, scan.Options{})))
	equal(p, "the variables created before anybody agreed", p.world.Calls(sim.OpCreateVariable), nil)
	return seed, seeding, err
}

// seed goes through with it. meanwhile happens while the person is asked.
func (p *plot) seed(meanwhile func()) []*preflight.Need {
	seed, seeding, err := p.prepare()
	if err != nil {
		p.Fatal(err)
	}
	meanwhile()
	seed.Create(p.Context(), []*preflight.Seeding{seeding})
	return seeding.Needs
}

func nothing() {}

func (p *plot) wantNeed(n *preflight.Need, want string) {
	p.Helper()
	p.wantNoLeak(n.Findings)
	if equal(p, "the outcome", strings.TrimSpace(string(n.Outcome)+" "+outline(n.Findings)), want); p.Failed() {
		p.Logf("%+v", n.Findings)
	}
}

func TestSeedCreatesTheWholeValue(t *testing.T) {
	for name, tc := range map[string]struct {
		value, version string
		key            []string
		want           string
		hcl            bool
	}{
		"a number":                {"3", "var.v", nil, "3", false},
		"a string":                {`"3"`, "var.v", nil, "3", false},
		"a map":                   {`{a = 3, "b c" = {d = 7}}`, "var.v.a\nother_wo = \"\"\nother_wo_version = var.v[\"b c\"].d", []string{"a"}, "{\n  \"a\" = 3\n  \"b c\" = {\n    \"d\" = 7\n  }\n}", true},
		"a key that is a keyword": {`{"for" = 3}`, `var.v["for"]`, []string{"for"}, "{\n  \"for\" = 3\n}", true},
	} {
		playAs(t, name, func(s *scene) {
			p := s.plot(tc.value, tc.key...)
			p.code = declaring("default = "+tc.value, tc.version)
			p.wantNeed(p.seed(nothing)[0], "created")
			v := p.ws.Variable("v")
			equal(s, "the variable", v, sim.Variable{Key: "v", Value: tc.want, HCL: tc.hcl, Description: v.Description})
			s.want(s.wiring(), "pass")
		})
	}
}

func TestWhatSeedRefuses(t *testing.T) {
	declare := func(declaration, version string, key ...string) func(*plot) {
		return func(p *plot) { p.code, p.Counter.Key = declaring(declaration, version), key }
	}
	hidden := func(use string) func(*plot) {
		return func(p *plot) { declare("default = {n = 3, m = 1}", "var.v.n", "n")(p); p.code += use }
	}
	drift := func(p *plot) { p.ws.AddResource(sim.Resource{Address: "azurerm_subnet.main", Drift: "name"}) }
	set := func(set sim.VariableSet) func(*plot) { return func(p *plot) { p.ws.AttachSet(set) } }
	for name, tc := range map[string]struct {
		remote     string
		arrange    func(*plot)
		want, says string
	}{
		"undeclared":        {"3", func(p *plot) { p.Counter.Variable = "vv" }, "fault/variable_not_declared", ""},
		"no value":          {"3", declare("type = number", "var.v"), "fault/variable_without_value", "main.tf:1: wobump cannot tell the value of v from the code. Give it a default"},
		"sensitive":         {"3", declare("default = \"planted-\"\nsensitive = true", "var.v"), "fault/counter_sensitive", ""},
		"ephemeral":         {"3", declare("default = 3\nephemeral = true", "var.v"), "fault/not_only_counters", ""},
		"no number":         {"3", declare(`default = "planted-text"`, "var.v"), "fault/variable_not_integer", ""},
		"beside text":       {"3", declare(`default = {n = 3, pw = "planted-text"}`, "var.v.n", "n"), "fault/not_only_counters", `(v["pw"])`},
		"beside a port":     {"3", declare(`default = {n = 3, port = 5432}`, "var.v.n", "n"), "fault/not_only_counters", "If they are not, move the counters"},
		"beside a list":     {"3", declare(`default = {n = 3, zones = [1], tags = {}}`, "var.v.n", "n"), "fault/not_only_counters", `v["tags"], v["zones"]`},
		"lacking the key":   {"3", declare(`default = {n = 3}`, "var.v.n", "m"), "fault/variable_missing", `v["m"]`},
		"supplied by a set": {"3", set(sim.VariableSet{Name: "shared", Variables: []sim.Variable{{Key: "TF_VAR_v", Value: "3", Env: true}}}), "fault/variable_in_set", `"shared"`},
		"an unreadable set": {"3", set(sim.VariableSet{Name: "shared", Unreadable: true, Variables: []sim.Variable{{Key: "v", Value: "4"}}}), "fault/value_changes_plan", role},
		"no leave to write": {"3", func(p *plot) { p.ws.Configure(func(s *sim.Settings) { s.Denied = sim.WriteVariables }) }, "fault/permission_denied", ""},

		"a module that is missing": {"3", hidden(`module "m" { source = "acme/db/azurerm" }`), "fault/not_only_counters warning/module_missing", `does not see in any *_wo_version argument (v["m"])`},
		"a resource that is off":   {"3", hidden("resource \"a\" \"b\" {\ncount = var.v.n - 3\nkey_wo_version = var.v.m\n}"), "fault/not_only_counters warning/no_instances", "in a.b"},
		"a key that is not known":  {"3", hidden("variable \"k\" {}\nresource \"a\" \"b\" {\nkey_wo = \"\"\nkey_wo_version = var.v[var.k]\n}"), "fault/not_only_counters warning/unknown_version", "--var k=VALUE"},

		"less than was passed":         {"1", declare("default = 2", "var.v"), "fault/value_changes_plan", role},
		"less than that, with drift":   {"1", func(p *plot) { drift(p); declare("default = 2", "var.v")(p) }, "fault/value_changes_plan", role},
		"a default below state":        {"1", declare("default = 1", "var.v"), "fault/counter_lowered", role},
		"an older folder":              {"3", declare("default = 2", "var.v"), "fault/value_changes_plan", role},
		"an older folder, with drift":  {"3", func(p *plot) { drift(p); declare("default = 2", "var.v")(p) }, "fault/value_changes_plan", "to " + role + "."},
		"it would undo a waiting bump": {"4", func(*plot) {}, "fault/value_changes_plan", role},
		"both would bump":              {"4", declare("default = 5", "var.v"), "fault/value_changes_plan", role},
		"required there, with drift":   {"", drift, "fault/value_changes_plan", "cannot tell whether the values cause"},
		"ignored by the plan":          {"3", func(p *plot) { p.ws.EditResource(role, func(r *sim.Resource) { r.Variable = "" }) }, "fault/no_effect", ""},
		"plans fail":                   {"3", func(p *plot) { p.ws.FailPlans(3) }, "fault/run_errored", ""},
		"no plan is served":            {"3", func(p *plot) { p.ws.Configure(func(s *sim.Settings) { s.RedactedPlan = sim.NeverServed }) }, "unchecked/plan_unreadable", ""},
	} {
		playAs(t, name, func(s *scene) {
			p := s.plot(tc.remote)
			tc.arrange(p)
			n := p.seed(nothing)[0]
			p.wantNeed(n, "not_created "+tc.want)
			s.says(n.Findings, tc.says)
			equal(s, "whether its value may be shown", strings.Contains(n.Variable.Value, "planted"), false)
			equal(s, "the variables", p.ws.Variables(), nil)
		})
	}
}

func TestSeedGoesAhead(t *testing.T) {
	playAs(t, "with drift", func(s *scene) {
		p := s.plot("3")
		p.ws.AddResource(sim.Resource{Address: "azurerm_subnet.main", Drift: "name"})
		p.wantNeed(p.seed(nothing)[0], "created warning/unrelated_changes")
	})
	playAs(t, "where people have been passing the value", func(s *scene) {
		p := s.plot("")
		p.wantNeed(p.seed(nothing)[0], "created")
	})
	playAs(t, "where they have been passing more than the default", func(s *scene) {
		p := s.plot("1")
		p.wantNeed(p.seed(nothing)[0], "created")
		equal(s, "the value", p.ws.Variable("v").Value, "3")
	})
	playAs(t, "where they have, and there is drift", func(s *scene) {
		p := s.plot("1")
		p.ws.AddResource(sim.Resource{Address: "azurerm_subnet.main", Drift: "name"})
		p.wantNeed(p.seed(nothing)[0], "created warning/unrelated_changes")
	})
	playAs(t, "beside a variable that is refused, and one that exists", func(s *scene) {
		p := s.plot("3")
		s.beside(p.fixture, "typo", "vv")
		s.beside(p.fixture, "old", "old")
		p.ws.SetVariable(sim.Variable{Key: "TF_VAR_old", Value: "1", Env: true})
		s.bind("elsewhere").ws.DeleteVariable("v")
		needs := p.seed(nothing)
		equal(s, "the needs", len(needs), 3)
		for i, want := range []string{"created", "not_created fault/variable_not_declared", "exists"} {
			p.wantNeed(needs[i], want)
		}
	})
	playAs(t, "where its own run becomes the current one", func(s *scene) {
		p := s.plot("3")
		p.ws.Configure(func(s *sim.Settings) { s.ShowsPlanOnly = true })
		p.wantNeed(p.seed(nothing)[0], "created")
	})
	playAs(t, "after a lost reply", func(s *scene) {
		p := s.plot("3")
		s.world.Inject(sim.Fault{Op: sim.OpCreateVariable, Times: 1, Hook: sim.LoseReply})
		p.wantNeed(p.seed(nothing)[0], "created")
	})
}

func TestSeedNeverOverwrites(t *testing.T) {
	theirs := sim.Variable{Key: "v", Value: "9"}
	wantOnly := func(p *plot, v sim.Variable) { equal(p, "the variables", p.ws.Variables(), []sim.Variable{v}) }
	playAs(t, "one that lacks the key", func(s *scene) {
		p, partial := s.plot("{a = 3}", "a"), sim.Variable{Key: "v", Value: "{b = 1}", HCL: true}
		p.ws.SetVariable(partial)
		p.wantNeed(p.seed(nothing)[0], "exists fault/variable_missing")
		wantOnly(p, partial)
		equal(s, "the runs", p.ws.Runs(), nil)
	})
	playAs(t, "one that comes while the person is asked", func(s *scene) {
		p, exported := s.plot("3"), sim.Variable{Key: "TF_VAR_v", Value: "9", Env: true}
		p.wantNeed(p.seed(func() { p.ws.SetVariable(exported) })[0], "exists warning/created_meanwhile")
		wantOnly(p, exported)
	})
	playAs(t, "one that comes at the last moment", func(s *scene) {
		p := s.plot("3")
		s.before(sim.OpCreateVariable, func() { p.ws.SetVariable(theirs) })
		p.wantNeed(p.seed(nothing)[0], "exists warning/created_meanwhile")
		wantOnly(p, theirs)
	})
}

func TestSeedStopsShort(t *testing.T) {
	playAs(t, "after somebody's run", func(s *scene) {
		p := s.plot("3")
		p.wantNeed(p.seed(func() { p.ws.QueueRun(sim.RunSpec{}) })[0], "not_created fault/workspace_changed")
		equal(s, "the variables", p.ws.Variables(), nil)
	})
	playAs(t, "if the creation fails", func(s *scene) {
		p := s.plot("3")
		s.world.Inject(sim.Fault{Op: sim.OpCreateVariable, Hook: sim.Status(http.StatusBadGateway)})
		p.wantNeed(p.seed(nothing)[0], "not_created unchecked/terraform_unavailable")
	})
	playAs(t, "if it cannot be read back", func(s *scene) {
		p := s.plot("3")
		s.before(sim.OpCreateVariable, func() { s.world.Inject(sim.Fault{Op: sim.OpListVariables, Hook: sim.Status(http.StatusBadGateway)}) })
		s.says(p.seed(nothing)[0].Findings, "may have been created")
	})
	playAs(t, "if it cannot see the variables", func(s *scene) {
		p := s.plot("3")
		p.ws.Configure(func(s *sim.Settings) { s.Denied = sim.ReadVariables })
		_, _, err := p.prepare()
		equal(s, "whether the error says why", strings.Contains(fmt.Sprint(err), "read the variables"), true)
	})
	playAs(t, "without a binding there", func(s *scene) {
		p := s.plot("3")
		p.Workspace = ref.Workspace("other")
		_, _, err := p.prepare()
		equal(s, "the error", fmt.Sprint(err), "no binding has the workspace db; draft its bindings with wobump scan, and add them to the configuration")
	})
}
