//go:build full

package browser

import (
	"fmt"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/google/go-cmp/cmp"

	"github.com/wobump/wobump/api"
	"github.com/wobump/wobump/internal/sim"
	"github.com/wobump/wobump/internal/sim/sandbox"
)

func TestARotationThatWaitsForOthersNeedsAPerson(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	ws := s.World.Workspace(mail.Workspace)
	ws.AddResource(sim.Resource{Address: "azurerm_subnet.main", Drift: "address_prefixes"})
	ahead := ws.QueueRun(sim.RunSpec{Message: "nobody confirms this"})
	must(t, s.World.Workspace(orders.Workspace).Lock())
	s.change(mail, api.StateRunning)
	s.change(reports, api.StateApplied)

	page := s.operator()
	page.see("h1", "2 bindings need a person")
	page.see(fmt.Sprintf(`.troubles li:has(.message a[href$="/%s"])`, ahead), mail.Secret(), "behind_run")
	page.see(`.troubles li:has(a[href*="/workspaces/orders/"])`, orders.Secret(), "workspace_locked")
	page.lacks("h2", "Pending or running")
	page.look("overview-waiting")

	page.visit("#/bindings")
	page.click(".choices a", "needs a person")
	page.see(".matches", "2 bindings")
	s.World.Workspace(orders.Workspace).Unlock()
	page.see(".matches", "1 binding ")
}

func TestBrokenConsumersAreGroupedByCause(t *testing.T) {
	t.Parallel()
	world := quickWorld()
	orders.AddTo(world)
	fleet := sandbox.Fleet{orders}
	for i := range 120 {
		b := orders
		b.Variable = fmt.Sprintf("absent_%03d", i)
		fleet = append(fleet, b)
	}
	page := start(t, world, settings+fleet.YAML()).operator()
	page.visit("#/secrets/" + orders.Secret())
	page.see(".callout", "120 bindings", "variable_missing")
	page.await("document.querySelectorAll('.callout').length <= 2 && %s.getBoundingClientRect().top < innerHeight", find("[aria-label=Consumers]"))
	page.await("!%s.open", find(".callout details"))
	page.look("secret-broken")
	page.tabTo("Show all 120")
	page.press(kb.Enter)
	page.see(".callout", "absent_119")
}

func TestNoRemedyNeedsAMouse(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	s.hold(mail)
	s.change(orders, api.StateApplied)
	page := s.operator()
	for _, route := range []string{"#/", "#/rotations", "#/secrets/" + mail.Secret(), "#/bindings"} {
		page.visit(route)
		page.see("main .message", "azurerm_subnet.main")
		page.lacks("main [title]")
	}
	page.tabTo("unread")
	page.press(kb.Enter)
	page.see("td[data-label=Code] details[open] .message")
}

func TestATimeInAMessageIsInTheReadersZone(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	until := time.Date(time.Now().Year()+1, time.March, 4, 20, 0, 0, 0, time.UTC)
	const typed = "as agreed at 2020-01-02T03:04:05Z"
	_, err := s.server.Client.CreateFreezeWithResponse(t.Context(), api.FreezeRequest{Until: &until, Reason: typed})
	must(t, err)
	frozen := s.change(mail, api.StatePending)

	page := open(t, s.page)
	_, err = chromedp.Call(page.ctx, emulation.SetTimezoneOverride, emulation.SetTimezoneOverrideParams{TimezoneID: "Asia/Tokyo"})
	must(t, err)
	page.do(chromedp.Reload())
	page.see("input:focus")
	page.signIn(s.APIToken)
	page.see(".callout .message", typed)
	for _, route := range []string{"#/", "#/bindings", "#/rotations", "#/rotations/" + frozen.ID, "#/secrets/" + mail.Secret()} {
		page.visit(route)
		page.see(".message time", "Mar 5", "05:00:00", "GMT+9")
		page.lacks("main", until.Format(time.RFC3339))
		page.see(".message", typed)
	}
}

func TestACommandInAMessageCanBeCopied(t *testing.T) {
	t.Parallel()
	page := open(t, newScene(t).page)
	show := func(text string) []string {
		return eval[[]string](page, `(async () => {
			const {message} = await import('./assets/parts.js');
			document.querySelector('main').replaceChildren(message(%q));
			return [...document.querySelectorAll('.message code')].map((e) => e.textContent);
		})()`, text)
	}
	// Each row has a message, and then its commands.
	for _, row := range [][]string{
		{"The run failed: wobump checks again by itself."},
		{"Apply only the rotation: wobump retry 42 --targeted", "wobump retry 42 --targeted"},
		{"Apply only the rotation: wobump retry 42 --targeted. wobump discards it.", "wobump retry 42 --targeted"},
		{`Send it: wobump rotate kv/db --reason "it leaked. Sorry"`, `wobump rotate kv/db --reason "it leaked. Sorry"`},
		{"Check it: wobump check --config wobump.yaml. Then list it: wobump status.", "wobump check --config wobump.yaml", "wobump status"},
		{"End it (wobump unfreeze 7), or send all with wobump rotate --behind.", "wobump unfreeze 7", "wobump rotate --behind"},
		{`It is frozen (lead: "never run: wobump rotate kv/db").`},
		{`To fix all, run wobump rotate --behind --reason "catching up". Or: wobump rotate kv/db --reason "never sent"`, `wobump rotate --behind --reason "catching up"`, `wobump rotate kv/db --reason "never sent"`},
		{`It changes a["\": wobump status"] (wobump show 42) and a["b"].`, "wobump show 42"},
		{`The set "a": wobump rotate kv/db --reason "b" overrides it.`},
		{"`wobump retry --targeted 42` can land it.", "wobump retry --targeted 42"},
	} {
		if diff := cmp.Diff(row[1:], show(row[0])); diff != "" {
			t.Errorf("the commands of %q (-want +got):\n%s", row[0], diff)
		}
	}
	show("Try again: wobump retry 42.")
	if got := page.copy(".message"); got != "wobump retry 42" {
		t.Errorf("copied %q", got)
	}
}
