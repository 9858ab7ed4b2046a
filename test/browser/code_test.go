//go:build full

package browser

import (
	"testing"
	"time"

	"github.com/chromedp/chromedp/kb"

	"github.com/wobump/wobump/api"
	"github.com/wobump/wobump/internal/sim"
	"github.com/wobump/wobump/internal/sim/sandbox"
)

func TestAMissedUseNeedsAPersonAndItsRotationIsNotGreen(t *testing.T) {
	t.Parallel()
	world := quickWorld()
	sandbox.Fleet{orders, reports}.AddWithCode(world)
	s := serve(t, world, sandbox.Fleet{orders})
	page := s.operator()
	wantMissed := func(view string) {
		t.Helper()
		page.see(`[aria-label="Missed uses"] li:only-child`, "unbound", reports.Workspace, reports.Address, "reports.tf:")
		page.look(view)
	}
	page.see("h1", "1 missed use needs a person")
	wantMissed("overview-missed")

	applied := s.change(orders, api.StateApplied)
	page.visit("#/secrets/" + orders.Secret())
	page.see(`[aria-label="Consumers"] tr`, "current", "matches")
	page.see(`[aria-label="Rotations"] tr:has(.badge.doubt)`, "applied", "misses 1 use")
	wantMissed("secret-missed")
	page.click("button", "Rotate…")
	page.see("dialog", "misses 1 use")
	page.press(kb.Escape)
	page.visit("#/rotations/" + applied.ID)
	page.see(".outcome.doubt", "applied", "misses 1 use")
	wantMissed("rotation-missed")

	s.reconfigure(orders.Entry(), orders.Entry()+reports.Entry())
	page.see(".outcome.good", "applied")
	page.lacks(`[aria-label="Missed uses"]`)
}

func TestABindingShowsItsCodeAndWhenItWasDelivered(t *testing.T) {
	t.Parallel()
	world := quickWorld()
	sandbox.Fleet{mail}.AddWithCode(world)
	world.Vault(mail.Vault).SetWith(mail.Name, sim.VersionSpec{Age: time.Hour})
	world.AddWorkspace(sim.WorkspaceSpec{Name: orders.Workspace, Code: sim.Files{"main.tf": "resource {"}})
	orders.AddTo(world)
	s := serve(t, world, sandbox.Fleet{orders, mail})
	page := s.operator()
	page.see(".callout.doubt", "could not read the code in 1 place")
	page.visit("#/bindings")
	page.see("tr", mail.Workspace, "matches", "sent")
	page.see("tr", orders.Workspace, "unread")

	page.visit("#/secrets/" + orders.Secret())
	page.see(".callout.doubt", "the code is unread", "main.tf")
	page.visit("#/rotations/" + s.change(orders, api.StateApplied).ID)
	page.see(".callout.doubt", "the code is unread", "main.tf")
}
