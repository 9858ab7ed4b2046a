//go:build full

package browser

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"

	"github.com/wobump/wobump/internal/config"
	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/sim"
	"github.com/wobump/wobump/internal/sim/sandbox"
)

// paste returns what a person would get by pasting.
func (t *tab) paste() string {
	t.tb.Helper()
	eval[chromedp.Void](t, "(document.querySelector('dialog') ?? document.body).appendChild(document.createElement('textarea')).focus()")
	_, err := chromedp.Call(t.ctx, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: "keyDown", Commands: []string{"paste"}})
	must(t.tb, err)
	return eval[string](t, "((area) => (area.remove(), area.value))(document.activeElement)")
}

// clipboard is held by a test while it copies and pastes, because all tabs share the browser's clipboard.
var clipboard sync.Mutex

// copy presses the Copy button within an element, and returns what it copied.
func (t *tab) copy(within string) string {
	t.tb.Helper()
	clipboard.Lock()
	defer clipboard.Unlock()
	t.click(within+" button", "Copy")
	t.see(within+" button", "Copied")
	return t.paste()
}

// consumerCode sends orders' secret to a role, with the given arguments.
func consumerCode(kind, role, arguments string) string {
	return fmt.Sprintf(`
		data "azurerm_key_vault" %[2]q {
		  name                = "kv-shop"
		  resource_group_name = "secrets"
		}
		%[1]s "azurerm_key_vault_secret" %[2]q {
		  name         = "db-password"
		  key_vault_id = data.azurerm_key_vault.%[2]s.id
		}
		resource "postgresql_role" %[2]q {
		  %[3]s
		}
	`, kind, role, arguments)
}

func writeOnly(role, version string) string {
	return consumerCode("ephemeral", role, "password_wo = ephemeral.azurerm_key_vault_secret."+role+".value\npassword_wo_version = "+version)
}

func TestTheUsesSayWhatToDoAndTheMissedOnesLinkToThem(t *testing.T) {
	t.Parallel()
	world := quickWorld()
	for name, code := range map[string]string{
		"orders": "variable \"db_version\" {}\n" + writeOnly("orders", "var.db_version") + writeOnly("left_out", "var.db_version"),
		"fixed":  writeOnly("fixed", "1"),
		"legacy": consumerCode("data", "legacy", "password = data.azurerm_key_vault_secret.legacy.value"),
		"vpn":    "module \"vpn\" {\n source = \"git::https://git.example/vpn.git\"\n}",
	} {
		world.AddWorkspace(sim.WorkspaceSpec{Name: name, Code: sim.Files{"main.tf": code}})
	}
	orders.AddTo(world)
	page := start(t, world, settings+"bindings:\n"+orders.Entry("resources: ["+orders.Address+"]")).operator()

	page.see("h1", "3 missed uses")
	page.click(`a[href^="#/uses?missed"]`)
	page.see(".matches", "3 uses")
	page.visit("#/secrets/" + orders.Secret())
	page.click(`main a[href^="#/uses"]`)
	page.await("%s?.value === %q", find("input[name=secret]"), orders.Secret())
	page.see(".matches", "3 uses")

	page.click("#bar a", "Uses")
	page.see(".matches", "4 uses")
	page.see("li", "in_state", "legacy", "main.tf:", "wobump migrate")
	page.see("li", "no_counter", "fixed", "wobump migrate")
	page.see("li", "unread", "vpn", "wobump scan")
	// The server would refuse a second binding with this secret and counter.
	page.see("li:not(:has(pre))", "unbound", "postgresql_role.left_out", "resources")
	page.look("uses-to-fix")
	page.click(".choices a", "in_state")
	page.see(".matches", "1 use ")
	page.click(".choices a", "all")
	page.see("li", "bound", orders.Address)
}

func TestACopiedBindingIsAcceptedAsPasted(t *testing.T) {
	t.Parallel()
	world := quickWorld()
	sandbox.Fleet{orders}.AddWithCode(world)
	world.AddOrganization("acme-dev")
	world.AddWorkspace(sim.WorkspaceSpec{Name: "acme-dev/orders", Code: sim.Files{"main.tf": "variable \"v\" {}\n" + writeOnly("dev", "var.v")}})
	world.AddWorkspace(sim.WorkspaceSpec{Name: "007", Code: sim.Files{"main.tf": "variable \"no\" {}\n" + writeOnly("nested", `var.no["a: #b"]["1.50"]`)}})
	s := start(t, world, strings.Replace(settings, "terraform:\n", "terraform:\n  organizations: [{name: acme-dev, token: {env: TFE_FURTHER_TOKEN}}]\n", 1)+sandbox.Fleet{orders}.YAML())
	page := s.operator()

	page.visit("#/uses?workspace=acme-dev/orders")
	pasted := page.copy("li")
	// A page that is served over plain HTTP has no clipboard API.
	eval[bool](page, "delete Navigator.prototype.clipboard")
	page.visit("#/uses?workspace=007")
	pasted += page.copy("li")

	s.reconfigure(orders.Entry(), orders.Entry()+pasted)
	page.visit("#/uses?status=bound")
	page.see(".matches", "3 uses")
	page.see("li", "007", `no["a: #b"]["1.50"]`)
}

func TestAnyNameSurvivesAsYAML(t *testing.T) {
	t.Parallel()
	page := open(t, newScene(t).page)
	keys := append(strings.Fields(`plain null True 1e3 0x1F ~ - a,b [x] {y} *z &z !z %z @z ${HOME} "' \n \ é 🔑 <<`),
		"a  b", "a\nb", "a\tb", "\x7f", "a\u0085b", "a\u2028b", "\u202e", "\ufeff", "\U000e0001")
	for _, key := range append(slices.Collect(slices.Chunk(keys, 1)), keys) {
		list, err := json.Marshal(key)
		must(t, err)
		text := eval[string](page, `import('./assets/yaml.js').then(({bindingYAML}) => bindingYAML({secret: 'kv-shop/db', workspace: 'null', variable: 'true', key: %s}))`, list)
		parsed, err := config.Scope{Cloud: "public", Organizations: ref.Organizations{"acme"}}.ParseFile([]byte("bindings:\n" + text))
		if err != nil || parsed[0].Workspace != "null" || !parsed[0].Counter.Is(ref.Counter{Variable: "true", Key: key}) {
			t.Errorf("the key %q is read as %v, %v from:\n%s", key, parsed, err, text)
		}
	}
}
