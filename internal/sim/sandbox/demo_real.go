package sandbox

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/wobump/wobump/api"
	"github.com/wobump/wobump/internal/sim"
)

// roleName is what the example calls its role.
const roleName = "app"

// A realDemo is wobump-sandbox demo-real, which runs the real Terraform and PostgreSQL.
type realDemo struct {
	lab     *Lab
	example string
	out     *printer

	ws       Workspace
	server   *Server
	old, new sim.Version
}

func demoReal(ctx context.Context, paths Paths, out *printer) (err error) {
	s := &realDemo{example: filepath.Join(paths.Examples, "postgresql-role"), out: out}
	bindings, err := os.ReadFile(filepath.Join(s.example, "bindings.yaml"))
	if err != nil {
		return fmt.Errorf("%w. Run the demo at the top of your clone of wobump, or give the path of its examples folder with --examples", err)
	}
	if s.lab, err = NewLab(ctx, paths, string(bindings)); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, s.lab.Close()) }()

	out.paragraph("This demo changes the password of a PostgreSQL role. Terraform, its azurerm and postgresql providers, " +
		"PostgreSQL and wobump are all real. Azure and HCP Terraform are stand-ins: imitations that run on this machine. " +
		"The Terraform code is in " + s.example + ".")
	err = runSteps(ctx, out, []demoStep{
		{
			title: "Terraform creates the role, with a password from Key Vault",
			about: "The password goes into the write-only argument password_wo. The number beside it, password_wo_version, comes from " +
				"a variable that is called the counter. wobump is set up to raise the counter when the secret changes.",
			run: s.provision,
		},
		{
			title: "Without wobump: the secret changes, and Terraform does not notice",
			about: "Terraform sends the password again only when the counter changes, so the database keeps the old password.",
			run:   s.changeWithoutBump,
		},
		{
			title: "With wobump: the database gets the new password",
			about: "wobump raises the counter, starts a Terraform run, checks the plan and applies it. This is called a rotation.",
			run:   s.land,
		},
		{
			title: "Neither Terraform nor wobump has stored a password",
			about: "The demo searches Terraform's state and its backup, the unzipped saved plans, and the plans' JSON and logs. " +
				"It also searches wobump's log, database and API replies.",
			run: s.searchForLeaks,
		},
	})
	if err != nil && s.server != nil {
		return s.server.withLogTail(err)
	}
	if err == nil {
		out.heading(allPassed)
	}
	return err
}

func (s *realDemo) provision(ctx context.Context) (err error) {
	s.old = s.lab.SeedSecret(Role)
	s.out.fact(fromVault, "%s is at version %.8s", Role.Secret(), s.old.ID)
	s.ws, err = s.lab.AddWorkspace(ctx, WorkspaceSpec{Name: Role.Workspace, Source: s.example, Settings: sim.Settings{ConsoleLogs: true}, Variables: []sim.Variable{
		{Key: "key_vault_id", Value: s.lab.World.Vault(Role.Vault).ID()},
		{Key: Role.Variable, Value: strconv.Itoa(firstNumber)},
	}})
	if err != nil {
		return err
	}
	version, err := s.ws.Folder.Version(ctx)
	if err != nil {
		return err
	}
	if err := s.ws.Provision(ctx); err != nil {
		return err
	}
	s.out.fact(fromCLI, "%s applied the code, with %s = %d", version, Role.Variable, firstNumber)
	if err := s.logIn(ctx, "the", s.old, true); err != nil {
		return err
	}
	if s.server, err = s.lab.Start(ctx); err != nil {
		return err
	}
	bindings, err := s.server.AwaitAdoption(ctx)
	s.out.printBindings(bindings)
	return err
}

func (s *realDemo) changeWithoutBump(ctx context.Context) error {
	s.new = s.lab.ChangeSecret(Role)
	s.out.fact(fromVault, "%s has a new version, %.8s", Role.Secret(), s.new.ID)
	s.out.fact(fromGrid, "has not told wobump about the new version yet")
	run, err := s.lab.RunByHand(ctx, s.ws)
	if err != nil {
		return err
	}
	s.out.fact(fromTerraform, "someone started a run by hand")
	var c checks
	equal(&c, "the run's status", run.Status, sim.RunPlannedAndFinished)
	s.printPlanLines(&c, run, "No changes.")
	return errors.Join(c.err(), s.logIn(ctx, "the new", s.new, false), s.logIn(ctx, "the old", s.old, true))
}

func (s *realDemo) land(ctx context.Context) error {
	if err := s.server.Announce(ctx, s.new); err != nil {
		return err
	}
	s.out.fact(fromGrid, "told wobump about the new version")
	rotation, err := s.server.AwaitOutcome(ctx, Role)
	if err != nil {
		return err
	}
	counter, runs := s.ws.Variable(Role.Variable).Value, s.ws.Runs()
	s.out.fact(fromTerraform, "the counter %s in workspace %s went from %d to %s", Role.Variable, Role.Workspace, firstNumber, counter)
	var c checks
	last := runs[len(runs)-1]
	s.printPlanLines(&c, last, "password_wo_version", "Plan:")
	s.out.printRotation(rotation)

	equal(&c, "the rotation's state", rotation.State, api.StateApplied)
	equal(&c, "the rotation's run", rotation.RunID, last.ID)
	equal(&c, "the counter", counter, strconv.Itoa(firstNumber+1))
	equal(&c, "the number of runs, including the one started by hand", len(runs), 2)
	return errors.Join(c.err(), last.Err, s.logIn(ctx, "the new", s.new, true), s.logIn(ctx, "the old", s.old, false))
}

func (s *realDemo) searchForLeaks(ctx context.Context) error {
	evidence, err := s.lab.Gather(ctx, s.server)
	if err != nil {
		return err
	}
	s.out.fact("searched", "%d files and replies", len(evidence))
	var c checks
	for _, item := range []struct {
		what, text string
		secret     bool
	}{
		{"the old password", s.old.Value, true},
		{"the new password", s.new.Value, true},
		{"the role's address, which is not secret and shows that the search works", Role.Address, false},
	} {
		places := evidence.Holding(item.text)
		s.out.fact("found in "+strconv.Itoa(len(places)), "%s", item.what)
		c.require(item.secret == (len(places) == 0), fmt.Sprintf("%s is in %q", item.what, places))
	}
	c.noViolations(s.lab.World)
	return c.err()
}

var colorCodes = regexp.MustCompile("\x1b\\[[0-9;]*m")

// printPlanLines prints the first line of a plan that holds each text.
func (s *realDemo) printPlanLines(c *checks, run sim.Run, texts ...string) {
	source := fromCLI
	for _, text := range texts {
		line, found := firstLine(colorCodes.ReplaceAllString(run.Log, ""), text)
		c.require(found, fmt.Sprintf("the plan does not say %q", text))
		if found {
			s.out.fact(source, "%s", strings.Join(strings.Fields(line), " "))
			source = ""
		}
	}
}

func (s *realDemo) logIn(ctx context.Context, which string, version sim.Version, want bool) error {
	accepted, err := s.lab.Database.Accepts(ctx, roleName, version.Value)
	if err != nil {
		return fmt.Errorf("logging in with %s password: %w", which, err)
	}
	answer := s.out.paint(red, "refused")
	if accepted {
		answer = s.out.paint(green, "accepted")
	}
	s.out.fact(fromDatabase, "%s %s password", answer, which)
	var c checks
	equal(&c, "whether "+which+" password logs in", accepted, want)
	return c.err()
}
