//go:build full

package browser

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/wobump/wobump/api"
	"github.com/wobump/wobump/internal/sim"
	"github.com/wobump/wobump/internal/sim/sandbox"
)

func TestFindingAHeldRotation(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	held := s.hold(mail)
	page := s.operator()

	page.see("h1", "1 binding needs a person")
	page.see(".troubles li", "held", mail.Secret(), "unrelated_changes", "azurerm_subnet.main")
	page.see(fmt.Sprintf(".troubles a[href=%q]", held.RunURL))
	page.click(".troubles a", "Timeline")
	page.see(".outcome", "held", "unrelated_changes", "azurerm_subnet.main")
	page.see(fmt.Sprintf(".outcome a[href=%q]", held.RunURL), "Confirm or discard")
	page.await(`/Opened[^]*Counter raised[^]*Run created[^]*held/.test(%s.innerText)`, find(".timeline"))
	page.lacks("button", "Cancel")

	must(t, s.World.Workspace(mail.Workspace).Confirm(held.RunID))
	page.see(".outcome", "applied")
	page.see(".facts", mail.Address)

	page.click("#bar a", "Overview")
	page.see("h1", "Nothing needs a person")
	page.see(`.plot svg[role=img][aria-label^="The last 1 applied rotation:"]`)
	page.click(".plot summary")
	page.see(".plot td", mail.Secret())
	page.see(fmt.Sprintf(`.plot a[href="#/rotations/%s"] circle`, held.ID))
}

func TestTheRunThatIsAheadIsALink(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	ws := s.World.Workspace(mail.Workspace)
	ws.AddResource(sim.Resource{Address: "azurerm_subnet.main", Drift: "address_prefixes"})
	ahead := ws.QueueRun(sim.RunSpec{Message: "nobody confirms this"})
	waiting := s.change(mail, api.StateRunning)
	page := s.operator()
	page.visit("#/rotations/" + waiting.ID)
	page.see(".outcome", "behind_run")
	page.see(fmt.Sprintf(`.outcome .message a[href^=%q][href$="/%s"]`, sim.TerraformAddress, ahead), ahead)
}

// More bindings than one page of the API holds wait for a freeze, and sort before the one that is held.
func TestAStormHidesNothingAndListsArePaged(t *testing.T) {
	t.Parallel()
	crowd := make([]sandbox.Binding, 520)
	for i := range crowd {
		name := fmt.Sprintf("n%03d", i)
		crowd[i] = sandbox.Binding{Vault: "kv-big", Name: "shared", Workspace: "big", Variable: name, Address: "postgresql_role." + name}
	}
	s := newScene(t, crowd...)
	s.freeze("big", "a migration")
	s.change(crowd[0], api.StatePending)
	s.hold(mail)
	page := s.operator()

	page.see("h1", "1 binding needs a person")
	page.see(".troubles li", mail.Secret())
	page.see(".counts", "521")
	page.see(".more", "And 495 more")
	page.visit("#/secrets/kv-big/shared")
	page.await(`document.querySelectorAll('[aria-label=Consumers] tbody tr').length === 520`)

	page.visit("#/bindings")
	first := page.text("tbody code")
	page.click("a", "Next page")
	page.see("a", "First page")
	page.lacks("tbody code", first)

	// A new filter starts at the first page again.
	page.click("input[type=search]")
	page.press("SHOP db_")
	rows := `[...document.querySelectorAll('td[data-label=Workspace]')].map((e) => e.innerText).sort().join()`
	page.await("%s === 'orders,reports'", rows)
	page.see("input:focus")
	page.click(".choices a", "behind")
	page.see(".empty", "No binding matches")
	page.back()
	page.await("%s === 'orders,reports'", rows)
	page.do(chromedp.Reload())
	page.await("%s === 'orders,reports' && document.querySelector('input').value === 'SHOP db_'", rows)
}

func TestABadLinkSaysWhatIsWrong(t *testing.T) {
	t.Parallel()
	page := newScene(t).operator()
	page.watch.expect("status of 40")
	for route, want := range map[string]string{
		"#/nowhere":                "There is no such page",
		"#/rotations/../freezes":   "There is no such page",
		"#/rotations/absent":       "There is no rotation with this id",
		"#/secrets/kv-shop/absent": "No binding has this secret",
		"#/rotations?state=%":      "state must be",
	} {
		if page.visit(route); !strings.Contains(page.text("main"), want) {
			t.Errorf("%s lacks %q:\n%s", route, want, page.text("main"))
		}
	}
}
