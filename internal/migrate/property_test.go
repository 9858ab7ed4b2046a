package migrate

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"github.com/wobump/wobump/internal/property"
	"github.com/wobump/wobump/internal/scan"
)

func TestMain(m *testing.M) { property.Main(m, 150) }

// repositories makes a root, "prod", whose secret takes a random way to a role: through locals, objects, modules' variables and
// their outputs. Other things may read it on the way, and the root "dev" may call any of the modules.
var repositories = rapid.Custom(func(t *rapid.T) files {
	sometimes := func(what string) bool { return rapid.IntRange(0, 5).Draw(t, what) == 5 }
	all, dir, value := files{"prod/main.tf": "# prod\n" + read("s")}, "prod", secret
	add := func(code string) { all[dir+"/main.tf"] += code }
	for i := range rapid.IntRange(0, 4).Draw(t, "steps") {
		name := "n" + strconv.Itoa(i)
		switch rapid.SampledFrom([]string{"local", "object", "template", "variable", "output"}).Draw(t, "step") {
		case "local":
			add(hclBlock("locals", name+" = "+value+" # "+name))
			value = "local." + name
		case "object":
			add(hclBlock("locals", name+" = { plain = 1, secret = "+value+" }") + hclBlock(`resource "terraform_data" "plain_`+name+`"`, "input = local."+name+".plain"))
			value = "local." + name + ".secret"
		case "template":
			value = `"-${` + value + `}"`
		case "output":
			add(call(name, "../"+name, "in = "+value))
			all[name+"/main.tf"], value = "variable \"in\" {} # "+name+"\noutput \"out\" { value = var.in }\n", "module."+name+".out"
		case "variable":
			add(call(name, "../"+name, "in = "+value))
			if sometimes("a second call") {
				add(call(name+"_again", "../"+name, "in = "+rapid.SampledFrom([]string{value, `"plain"`}).Draw(t, "its value")))
			}
			all[name+"/main.tf"], dir, value = "variable \"in\" { type = string }\n", name, "var.in"
		}
		if all[name+"/main.tf"] != "" && sometimes("another root") {
			all["dev/main.tf"] = cmp.Or(all["dev/main.tf"], read("s")) + call(name, "../"+name, "in = "+secret)
		}
		if sometimes("another reader") {
			add(hclBlock(`resource "terraform_data" "`+name+`"`, "input = "+value))
		}
	}
	add(providers + role(rapid.SampledFrom([]string{"password = ", "password = ", "password_wo_version = 2\npassword_wo = "}).Draw(t, "argument")+value+" # role"))
	return all
})

var comment = regexp.MustCompile(`# \w+`)

func TestWhatHoldsForEveryRewrite(t *testing.T) {
	t.Parallel()
	var rewritten int
	rapid.Check(t, func(t *rapid.T) {
		before := repositories.Draw(t, "repository")
		after, m := before.migrated(t, "prod")
		rewritten += min(len(m.Files), 1)
		for name := range before {
			wantEqual(t, "the comments of "+name, comment.FindAllString(before[name], -1), comment.FindAllString(after[name], -1))
		}
		_, again := after.migrated(t, "prod")
		wantEqual(t, "the files of a second run", 0, len(again.Files))
		if len(m.Findings) == 0 {
			t.Fatalf("nothing is said of the secret")
		}

		now, err := evaluate(after.root("prod"))
		must(t, err)
		for _, f := range m.Findings.With(Moved) {
			wantEqual(t, "whether scan binds "+f.Address, true, now.bound[f.Address])
		}
		wantEqual(t, "whether something is left", len(now.report.InState) > 0 || !now.report.Complete(), len(m.Findings.With(Left)) > 0)
		if before["dev/main.tf"] != "" {
			wantEqual(t, "what the other root sends", sends(t, before.root("dev")), sends(t, after.root("dev")))
		}
	})
	if rewritten == 0 {
		t.Error("no case was rewritten")
	}
}

// sends has a line for each argument that takes a secret.
func sends(t fataler, root scan.Root) (lines []string) {
	e, err := evaluate(root)
	must(t, err)
	for _, a := range e.reading.Arguments {
		lines = append(lines, fmt.Sprint(a.Address, a.Name, a.InState, a.Counter, len(a.Reads)))
	}
	return lines
}
