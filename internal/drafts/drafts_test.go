package drafts_test

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/wobump/wobump/internal/code"
	"github.com/wobump/wobump/internal/config"
	"github.com/wobump/wobump/internal/discover"
	"github.com/wobump/wobump/internal/drafts"
	"github.com/wobump/wobump/internal/remote"
	"github.com/wobump/wobump/internal/scan"
)

const (
	id       = "ws-AAAAaaaa11112222"
	mainFile = "terraform: {organization: acme}\ninclude: [d/*.yaml]\n"
	counters = "variable \"v\" { default = 1 }\nvariable \"w\" { default = 1 }\n"
	vault    = `key_vault_id = "/subscriptions/0/resourceGroups/g/providers/Microsoft.KeyVault/vaults/kv-a"`
	producer = `ephemeral "random_password" "p" { length = 20 }
resource "azurerm_key_vault_secret" "db" {
  name = "db"
  ` + vault + `
  value_wo = ephemeral.random_password.p.result
  value_wo_version = var.v
}
`
	missingModule = `module "m" { source = "git::https://example.com/m.git" }` + "\n"
)

// role returns the code of a role that takes a secret of kv-a under a counter.
func role(name, secret, counter string) string {
	return fmt.Sprintf(`ephemeral "azurerm_key_vault_secret" %[1]q {
  name = %[2]q
  %[4]s
}
resource "postgresql_role" %[1]q {
  password_wo = ephemeral.azurerm_key_vault_secret.%[1]s.value
  password_wo_version = var.%[3]s
}
`, name, secret, counter, vault)
}

var app = role("app", "db", "v")

// A listed workspace is not read if its code is empty.
type listed struct{ id, name, code string }

func workspace(name, code string) listed { return listed{id, name, code} }

// discoverWith makes a report as the command does.
func discoverWith(t *testing.T, f drafts.Folder, workspaces ...listed) *discover.Report {
	t.Helper()
	configured, err := f.Configured()
	must(t, err)
	var found []*discover.Workspace
	for _, w := range workspaces {
		evidence := discover.NotRead("It is not served.")
		if w.code != "" {
			files, in := fstest.MapFS{"main.tf": {Data: []byte(counters + w.code)}}, code.Inputs{Workspace: w.name}
			evidence.Reading, _ = scan.Workspace(files, in, nil)
			evidence.Report, err = scan.Archive(files, in, nil).Report()
			must(t, err)
		}
		found = append(found, discover.NewWorkspace(&remote.Workspace{ID: w.id, Name: w.name}, evidence, configured))
	}
	return discover.NewReport(discover.Scope{}, found)
}

// files are contents by path. The folder of bindings is d.
type files map[string]string

func folderWith(t *testing.T, start files) drafts.Folder {
	t.Helper()
	root := t.TempDir()
	for name, content := range start {
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(root, name)), 0o700))
		must(t, os.WriteFile(filepath.Join(root, name), []byte(content), 0o600))
	}
	return drafts.Folder{Dir: filepath.Join(root, "d"), Main: filepath.Join(root, "wobump.yaml"), Address: "https://tfe.example", Organization: "acme"}
}

func contents(t *testing.T, f drafts.Folder) files {
	t.Helper()
	all, root := files{}, os.DirFS(filepath.Dir(f.Main))
	must(t, fs.WalkDir(root, ".", func(path string, e fs.DirEntry, err error) error {
		if err == nil && !e.IsDir() {
			var content []byte
			content, err = fs.ReadFile(root, path)
			all[path] = string(content)
		}
		return err
	}))
	return all
}

// update also makes sure that the server takes the result, if it took the files before, and that a second run adds nothing.
func update(t *testing.T, f drafts.Folder, workspaces ...listed) *drafts.Result {
	t.Helper()
	result, err := f.Update(discoverWith(t, f, workspaces...))
	must(t, err)
	if len(result.Faults) == 0 {
		cfg, err := config.LoadFor(config.ToRead, f.Main, os.LookupEnv)
		must(t, err)
		configured, err := f.Configured()
		must(t, err)
		equal(t, "the server's bindings", len(cfg.Bindings), len(configured.Bindings))
	}
	before := contents(t, f)
	_, err = f.Update(discoverWith(t, f, workspaces...))
	must(t, err)
	equal(t, "the files after a second run", contents(t, f), before)
	return result
}

func outline(result *drafts.Result) string {
	var lines []string
	for _, c := range result.Changes {
		lines = append(lines, fmt.Sprint(c.Kind, " ", c.Secret, " ", c.Counter))
	}
	return strings.Join(lines, ", ")
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestWhatDiffers(t *testing.T) {
	bound := func(more string) string { return "{secret: kv-a/db, workspace: db, variable: v" + more + "}" }
	two := app + role("report", "db", "v")
	for name, tc := range map[string]struct{ code, binding, ignore, want, says string }{
		"nothing is bound":       {app, "", "", "new kv-a/db v", ""},
		"as drafted":             {app, bound(", resources: [postgresql_role.app]"), "", "", ""},
		"with settings":          {app, bound(", apply: manual"), "", "", ""},
		"by a URL and an id":     {app, "{secret: 'https://KV-A.vault.azure.net/secrets/DB/1f', workspace: " + id + ", variable: v}", "", "", ""},
		"in another case":        {app, "{secret: KV-A/Db, workspace: ACME/DB, variable: v}", "", "", ""},
		"under another counter":  {role("app", "db", "w"), bound(""), "", "new kv-a/db w, gone kv-a/db v", "No *_wo_version argument uses"},
		"with another secret":    {role("app", "other", "v"), bound(""), "", "new kv-a/other v, gone kv-a/db v", "does not send this secret"},
		"a resource more":        {two, bound(", resources: [postgresql_role.app]"), "", "changed kv-a/db v", "also reaches postgresql_role.report"},
		"under a pattern":        {two, bound(", resources: ['postgresql_role.*']"), "", "", ""},
		"with no resources":      {two, bound(""), "", "", ""},
		"one that may change":    {two, bound(", resources: [postgresql_role.app], allow_changes: [postgresql_role.report]"), "", "", ""},
		"one that is ignored":    {two, bound(", resources: [postgresql_role.app]"), "{workspace: db, address: postgresql_role.report}", "", ""},
		"a resource less":        {app, bound(", resources: [postgresql_role.app, a.b]"), "", "changed kv-a/db v", "does not reach a.b"},
		"less, and read in part": {app + missingModule, bound(", resources: [postgresql_role.app, module.m]"), "", "", ""},

		"now pinned":          {strings.Replace(app, vault, vault+"\nversion = \"01\"", 1), bound(""), "", "changed kv-a/db v", "version"},
		"an input is missing": {app + `variable "in" {}`, bound(""), "", "changed kv-a/db v", "has no value"},

		"a new producer":       {producer, "", "", "new kv-a/db v", "writes the secret"},
		"with a schedule":      {producer, bound(", renew: {every: 30d}"), "", "", ""},
		"now a producer":       {producer, bound(""), "", "changed kv-a/db v", "Add renew: {}"},
		"no longer a producer": {app, bound(", renew: {}"), "", "changed kv-a/db v", "Remove renew"},

		"the resource has gone":    {"\n", bound(""), "", "gone kv-a/db v", ""},
		"the code is not trusted":  {"\n", bound(", verify_code: false"), "", "", ""},
		"the code was not read":    {"", bound(""), "", "", ""},
		"a module was not read":    {missingModule, bound(""), "", "", ""},
		"the name is not known":    {strings.Replace(app, `"db"`, "azurerm_subnet.a.name", 1) + `resource "azurerm_subnet" "a" {}`, bound(""), "", "", ""},
		"an attribute of its own":  {strings.Replace(app, "password_wo_version", "secure_version", 1), bound(", attribute: secure_version"), "", "", ""},
		"the workspace has gone":   {"\n", "{secret: kv-a/db, workspace: old, variable: v}", "", "unlisted kv-a/db v", "cannot see it"},
		"the workspace is ignored": {app, "", "{workspace: 'd*'}", "", ""},
		"another one is ignored":   {app, "", "{workspace: other}", "new kv-a/db v", ""},
		"one use of two":           {two, "", "{workspace: db, address: postgresql_role.app}", "new kv-a/db v", ""},
		"one secret of a counter":  {app + role("report", "other", "v"), "", "{workspace: db, address: postgresql_role.app}", "new kv-a/other v", ""},
		"a producer is ignored":    {producer, "", "{workspace: db, address: azurerm_key_vault_secret.db}", "", ""},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			theirs := "bindings: [" + tc.binding + "]\n"
			f := folderWith(t, files{"wobump.yaml": mainFile + "ignore_uses: [" + tc.ignore + "]\n", "d/team.yaml": theirs})
			result := update(t, f, workspace("db", tc.code))
			equal(t, "the changes", outline(result), tc.want)
			if !strings.Contains(fmt.Sprint(result.Changes), tc.says) {
				t.Errorf("no change says %q: %v", tc.says, result.Changes)
			}
			equal(t, "the person's file", contents(t, f)["d/team.yaml"], theirs)
		})
	}
}

func TestTheDefaultsMayDistrustTheCode(t *testing.T) {
	f := folderWith(t, files{"wobump.yaml": mainFile + "defaults: {verify_code: false}", "d/db.yaml": "bindings: [{secret: kv-a/db, workspace: db, variable: v}]"})
	equal(t, "the changes", outline(update(t, f, workspace("db", "\n"))), "")
}

func TestWorkspaceOutsideTheFiltersHasNothingGone(t *testing.T) {
	narrowed := discover.NewReport(discover.Scope{Selection: discover.Selection{Tags: []string{"prod"}}}, nil)
	result, err := folderWith(t, files{"d/db.yaml": "bindings: [{secret: kv-a/db, workspace: db, variable: v}]"}).Update(narrowed)
	must(t, err)
	equal(t, "the changes", outline(result), "")
}

func TestHowAFileIsExtended(t *testing.T) {
	const theirs = "{secret: kv-a/other, workspace: db, variable: w, verify_code: false}"
	entry := func(indent string) string {
		return indent + strings.Join([]string{"- secret: kv-a/db", "  workspace: db", "  variable: v", "  resources:", "    - postgresql_role.app"}, "\n"+indent) + "\n"
	}
	crlf := strings.NewReplacer("\n", "\r\n").Replace
	for name, tc := range map[string]struct{ before, added string }{
		"comments":           {"# ours\nbindings: # all\n  - " + theirs + " # why\n\n# the end\n", entry("  ")},
		"no indent":          {"bindings:\n- " + theirs + "\n", entry("")},
		"a wide indent":      {"---\nbindings:\n    -   " + theirs + "\n", entry("    ")},
		"no last line break": {"bindings:\n  - " + theirs, "\n" + entry("  ")},
		"Windows":            {crlf("\uFEFFbindings:\n  - " + theirs + "\n"), crlf(entry("  "))},
		"only a comment":     {"# later\n", "bindings:\n" + entry("  ")},
		"only the key":       {"bindings:\n", entry("  ")},

		"a list in brackets":  {"bindings: [" + theirs + "]\n", ""},
		"JSON":                {`{"bindings": []}`, ""},
		"the end of the text": {"bindings:\n  - " + theirs + "\n...\n", ""},
		"UTF-16":              {"\xff\xfe#\x00\n\x00", ""},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := folderWith(t, files{"wobump.yaml": mainFile, "d/DB.yaml": tc.before})
			result := update(t, f, workspace("db", app))
			equal(t, "the changes", outline(result), "new kv-a/db v")
			equal(t, "the file", contents(t, f)["d/DB.yaml"], tc.before+tc.added)
			equal(t, "whether a second file took it", filepath.Base(result.Changes[0].File) == "db.2.yaml", tc.added == "")
		})
	}
}

func TestEmptyListTakesEntries(t *testing.T) {
	f := folderWith(t, files{"wobump.yaml": mainFile, "d/db.yaml": "bindings: [] # none yet\n"})
	update(t, f, workspace("db", app))
	if text := contents(t, f)["d/db.yaml"]; !strings.HasPrefix(text, "bindings: # none yet\n  - secret: kv-a/db\n") {
		t.Errorf("the file is\n%s", text)
	}
}

func TestNamesOfFiles(t *testing.T) {
	const byID = "d/ws-aaaaaaaa11112222.yaml"
	for name, want := range map[string]string{
		"DB-Prod": "d/db-prod.yaml", "../../out": byID, "acme/db": byID, "a.b": byID, "ws-BBBBbbbb11112222": byID, "NUL": "d/nul+.yaml", "010": "d/010.yaml", "null": "d/null.yaml",
	} {
		f := folderWith(t, nil)
		equal(t, "the changes in "+name, outline(update(t, f, workspace(name, app))), "new kv-a/db v")
		equal(t, "the files of "+name, slices.Sorted(maps.Keys(contents(t, f))), []string{want, "wobump.yaml"})
	}
}

func TestNamesThatDifferByCaseAloneDoNotCollide(t *testing.T) {
	f, other := folderWith(t, nil), workspace("DB", app)
	other.id = "ws-BBBBbbbb11112222"
	equal(t, "the changes", len(update(t, f, workspace("db", app), other).Changes), 2)
	equal(t, "the files", len(contents(t, f)), 3)
}

func TestFileWithFaultsIsLeftAlone(t *testing.T) {
	for name, tc := range map[string]struct{ path, text, want string }{
		"the workspace's own":        {"d/db.yaml", "bindings: [", "withheld"},
		"one that names it":          {"d/team.yml", "bindings:\n  - workspace: acme/DB\n secret: x", "withheld"},
		"one that has its id":        {"d/team.yaml", "bindings: [{workspace: " + id + "}]", "withheld"},
		"one about other workspaces": {"d/team.yaml", "bindings: [{workspace: db-test", "new"},
	} {
		t.Run(name, func(t *testing.T) {
			f := folderWith(t, files{tc.path: tc.text})
			result := update(t, f, workspace("db", app))
			equal(t, "the changes", outline(result), tc.want+" kv-a/db v")
			equal(t, "the file at fault", result.Faults[0].File, filepath.Join(f.Dir, filepath.Base(tc.path)))
			equal(t, "its text", contents(t, f)[tc.path], tc.text)
		})
	}
}

func TestFileThatCannotBeReadMayHoldAnyBinding(t *testing.T) {
	f := folderWith(t, files{"d/.keep": ""})
	must(t, os.Symlink("nowhere", filepath.Join(f.Dir, "team.yaml")))
	result, err := f.Update(discoverWith(t, f, workspace("db", app)))
	must(t, err)
	equal(t, "the changes", outline(result), "withheld kv-a/db v")
}

func TestOddKeysSurvive(t *testing.T) {
	const keys = `variable "m" { default = {"? a" = 1, "010" = 1, "a: #b" = 1, "true" = 1} }
resource "postgresql_role" "each" {
  for_each = var.m
  password_wo = ephemeral.azurerm_key_vault_secret.app.value
  password_wo_version = each.value
}`
	f := folderWith(t, nil)
	equal(t, "the new bindings", strings.Count(outline(update(t, f, workspace("db", app+keys))), "new "), 5)
	equal(t, "the changes of the next run", outline(update(t, f, workspace("db", app+keys))), "")
}

func TestSecondProducerIsWithheld(t *testing.T) {
	other := workspace("other", producer)
	other.id = "ws-BBBBbbbb11112222"
	equal(t, "the changes", outline(update(t, folderWith(t, nil), workspace("db", producer), other)), "new kv-a/db v, withheld kv-a/db v")
}

func TestMainFile(t *testing.T) {
	const bound = "bindings: [{secret: kv-a/db, workspace: db, variable: v}]\n"
	for name, tc := range map[string]struct {
		start         files
		want, include string
	}{
		"none":                 {nil, "new kv-a/db v", ""},
		"no include":           {files{"wobump.yaml": "bindings: []"}, "new kv-a/db v", `add "d/*.yaml"`},
		"another ending":       {files{"wobump.yaml": mainFile, "d/db.yml": bound}, "", `add "d/*.yml"`},
		"it has the binding":   {files{"wobump.yaml": mainFile + bound}, "", ""},
		"another file has it":  {files{"wobump.yaml": "include: [other.yaml]", "other.yaml": bound}, "", ""},
		"a hidden file has it": {files{"wobump.yaml": mainFile, "d/.db.yaml": bound}, "new kv-a/db v", ""},
	} {
		t.Run(name, func(t *testing.T) {
			f := folderWith(t, tc.start)
			result := update(t, f, workspace("db", app))
			equal(t, "the changes", outline(result), tc.want)
			var remedies []string
			for _, fault := range result.Faults {
				remedies = append(remedies, fault.Remedy)
			}
			equal(t, "what to include", strings.Join(remedies, "; "), tc.include)
			if equal(t, "whether it was written", result.WroteMain, tc.start == nil); !result.WroteMain {
				equal(t, "its text", contents(t, f)["wobump.yaml"], tc.start["wobump.yaml"])
			}
		})
	}
}

func TestAnyFolderCanBeIncluded(t *testing.T) {
	for _, dir := range []string{".", "a [1]/b*", "~d"} {
		f := folderWith(t, nil)
		f.Dir = filepath.Join(filepath.Dir(f.Main), dir)
		result := update(t, f, workspace("wobump", app))
		equal(t, "the changes in "+dir, outline(result), "new kv-a/db v")
		equal(t, "the faults in "+dir, result.Faults, nil)
	}
}

func TestWhatStopsAnUpdate(t *testing.T) {
	for want, start := range map[string]files{
		`terraform.organization: this configuration is not for the organization "acme"`: {"wobump.yaml": "terraform: {organization: other}"},
		"wobump.yaml:1: a [list]":         {"wobump.yaml": "bindings: ["},
		"cannot be read: not a directory": {"d": ""},
	} {
		f := folderWith(t, start)
		_, err := f.Update(&discover.Report{})
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("the error is %v, want %s", err, want)
		}
		equal(t, "the files", contents(t, f), start)
	}
}

func TestFileIsReplacedOnlyIfItChanges(t *testing.T) {
	f := folderWith(t, files{"d/db.yaml": ""})
	stat := func() fs.FileInfo {
		info, err := os.Stat(filepath.Join(f.Dir, "db.yaml"))
		must(t, err)
		return info
	}
	empty := stat()
	update(t, f, workspace("db", app))
	extended := stat()
	equal(t, "whether it was written in place", os.SameFile(empty, extended), false)
	equal(t, "its mode", extended.Mode(), empty.Mode())
	update(t, f, workspace("db", app))
	equal(t, "whether it was kept", os.SameFile(extended, stat()) && extended.ModTime().Equal(stat().ModTime()), true)
}

func TestLinkIsNotWrittenThrough(t *testing.T) {
	f := folderWith(t, files{"outside.txt": "bindings:\n", "d/.keep": ""})
	must(t, os.Symlink("../outside.txt", filepath.Join(f.Dir, "db.yaml")))
	equal(t, "the file", filepath.Base(update(t, f, workspace("db", app)).Changes[0].File), "db.2.yaml")
	equal(t, "the link's target", contents(t, f)["outside.txt"], "bindings:\n")
}
