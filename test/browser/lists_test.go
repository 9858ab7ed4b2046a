//go:build full

package browser

import (
	"fmt"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/wobump/wobump/api"
	"github.com/wobump/wobump/internal/sim/sandbox"
)

// crowdScene has 120 bindings of one secret with their code, and a pending rotation for each.
func crowdScene(t *testing.T) *scene {
	t.Helper()
	crowd := make(sandbox.Fleet, 120)
	for i := range crowd {
		name := fmt.Sprintf("n%03d", i)
		crowd[i] = sandbox.Binding{Vault: "kv-big", Name: "shared", Workspace: "big", Variable: name, Address: "postgresql_role." + name}
	}
	world := quickWorld()
	crowd.AddWithCode(world)
	s := serve(t, world, crowd)
	s.freeze("big", "a migration")
	s.change(crowd[0], api.StatePending)
	return s
}

// rows is an expression for the keys of the items of whichever list is shown.
const rows = `[...document.querySelectorAll('main tbody tr:not(.note), main .troubles li')].map((e) => e.dataset.key).join()`

func (t *tab) back() {
	t.tb.Helper()
	t.do(chromedp.Evaluate[chromedp.Void]("history.back()"))
}

// fill replaces the text of a filter's field.
func (t *tab) fill(field, text string) {
	t.tb.Helper()
	t.click("input[name=" + field + "]")
	eval[chromedp.Void](t, "document.activeElement.select()")
	t.press(kb.Backspace + text)
}

func TestEveryListCountsItsMatchesAndGoesBothWays(t *testing.T) {
	t.Parallel()
	page := crowdScene(t).operator()
	for route, count := range map[string]string{"#/bindings": "120 bindings", "#/rotations": "120 rotations", "#/uses?status=bound": "120 uses"} {
		page.visit(route)
		page.see(".matches", count)
		page.lacks("a", "Previous page")
		first := eval[string](page, rows)
		page.click("a", "Next page")
		page.await("%s !== %q", rows, first)
		second := eval[string](page, rows)
		page.click("a", "Next page")
		page.await("!%s", find("a", "Next page"))

		// Somebody who opens the address has not seen the pages before it.
		page.do(chromedp.Reload())
		page.see(".matches", count)
		page.click("a", "Previous page")
		page.await("%s === %q", rows, second)
		page.click("a", "Previous page")
		page.await("%s === %q", rows, first)
		page.lacks("a", "Previous page")
	}
}

func TestBackRestoresTheScrollPosition(t *testing.T) {
	t.Parallel()
	page := crowdScene(t).operator()
	for route, link := range map[string]string{
		"#/bindings":              "tr:nth-last-child(30) a",
		"#/rotations":             ".pager a",
		"#/secrets/kv-big/shared": "[aria-label=Consumers] tr:last-child a",
	} {
		page.visit(route)
		page.see(link)
		eval[chromedp.Void](page, "document.querySelector('.callout details')?.toggleAttribute('open')")
		left := eval[float64](page, "%s.scrollIntoView({block: 'center'}), scrollY", find(link))
		page.click(link)
		page.await("scrollY === 0 && %f > 0", left)
		page.back()
		page.await("location.hash === %q && Math.abs(scrollY - %f) < 2", route, left)
	}
}

func TestRotationsAreFilteredBySecretAndWorkspace(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	s.change(orders, api.StateApplied)
	s.change(mail, api.StateApplied)
	page := s.operator()
	page.visit("#/rotations")
	page.see(".matches", "3 rotations")
	page.fill("secret", orders.Secret())
	page.see(".matches", "2 rotations")
	page.fill("workspace", " reports ")
	page.see(".matches", "1 rotation ")
	page.see("tbody tr:only-child", orders.Secret(), "reports")
}

func TestAFieldAndAChoiceBothHoldInEitherOrder(t *testing.T) {
	t.Parallel()
	page := newScene(t).operator()
	for _, list := range []struct{ route, field, choice string }{
		{"#/bindings", "search", "adopted"}, {"#/rotations", "workspace", "held"}, {"#/uses", "search", "unread"},
	} {
		// Both steps are in one script, so that no update of the page can come between them.
		typing := fmt.Sprintf(`%s.focus(); document.execCommand('insertText', false, 'mail');`, find("input[name="+list.field+"]"))
		choosing := find(".choices a", list.choice) + ".click();"
		for _, steps := range []string{typing + choosing, choosing + typing} {
			page.visit(list.route)
			page.see("input[name=" + list.field + "]")
			eval[chromedp.Void](page, "%s", steps)
			page.see("main:not([aria-busy]) .choices a[aria-current]", list.choice)
			if got := eval[string](page, "%s.value", find("input[name="+list.field+"]")); got != "mail" {
				t.Errorf("%s: the field has %q after %s", list.route, got, steps)
			}
		}
	}
}

func TestARefusedFilterIsShownAtItsField(t *testing.T) {
	t.Parallel()
	page := newScene(t).operator()
	page.watch.expect("status of 400")
	for _, tt := range []struct{ route, field, text, says string }{
		{"#/bindings", "search", "a b c d e f g h i j k", "at most 10 words"},
		{"#/rotations", "secret", "db-password", "vault/name"},
		{"#/uses", "workspace", "no such name", "workspace"},
	} {
		page.visit(tt.route)
		page.fill(tt.field, tt.text)
		page.await("document.getElementById(%s?.getAttribute('aria-describedby'))?.innerText.includes(%q)", find("input[aria-invalid]:focus"), tt.says)
		page.lacks("#stale p")
		page.lacks(".matches", "match")
		page.look("refused-" + tt.field)

		// The same address can also come from a link.
		page.do(chromedp.Reload())
		page.see(".field", tt.says)
		page.fill(tt.field, "")
		page.see(".matches", "match")
		page.lacks("[aria-invalid]")
	}
	page.visit("#/bindings?cursor=%25")
	page.see(".failure", "cursor")
	page.click("a", "First page")
	page.see(".matches", "3 bindings")
}

func TestABindingByIDShowsTheNameOfItsWorkspace(t *testing.T) {
	t.Parallel()
	world := quickWorld()
	mail.AddTo(world)
	byID := mail
	byID.Workspace = world.Workspace(mail.Workspace).ID()
	s := serve(t, world, sandbox.Fleet{byID})
	world.Workspace(mail.Workspace).DeleteVariable(mail.Variable)
	blocked := s.change(byID, api.StateBlocked)
	page := s.operator()
	for _, route := range []string{"#/", "#/bindings", "#/rotations", "#/secrets/" + mail.Secret()} {
		page.visit(route)
		page.see(`a[href="#/bindings?workspace=mail"]`, "mail")
		page.lacks("main :is(a, strong)", byID.Workspace)
	}

	// Without a rotation, the overview offers to rotate this one binding.
	page.visit("#/rotations/" + blocked.ID)
	page.click("main button", "Cancel…")
	page.answer("")
	page.see(".outcome", "canceled")
	page.visit("#/")
	page.click("main button", "Rotate…")
	page.see("dialog .touched")
	page.lacks("dialog", byID.Workspace)
}
