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
		return fmt.Errorf("%w; run this in the project's folder, or name its examples with --examples", err)
	}
	if s.lab, err = NewLab(ctx, paths, string(bindings)); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, s.lab.Close()) }()

	out.paragraph("Terraform, its azurerm and postgresql providers, PostgreSQL and wobump are real here. Azure and " +
		"HCP Terraform's API are stand-ins on this machine. The configuration is " + s.example + ".")
	err = runSteps(ctx, out, []demoStep{
		{"Terraform gives a role its password from the vault", s.provision},
		{"The problem: the secret changes, and Terraform cannot see it", s.changeWithoutBump},
		{"wobump hears of it, and the new password lands", s.land},
		{"Neither password was written down", s.searchForLeaks},
	})
	if err != nil && s.server != nil {
		return s.server.withLogTail(err)
	}
	if err == nil {
		out.paragraph("All of that happened.")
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
	s.out.fact(fromCLI, "%s applied it, with %s = %d", version, Role.Variable, firstNumber)
	if err := s.logIn(ctx, "the", s.old, true); err != nil {
		return err
	}
	if s.server, err = s.lab.Start(ctx); err != nil {
		return err
	}
	bindings, err := s.server.AwaitAdoption(ctx)
	for _, b := range bindings {
		s.out.fact(fromServer, "%s %s -> %s in %s", b.Status, b.Secret, b.Variable, b.Workspace)
	}
	return err
}

func (s *realDemo) changeWithoutBump(ctx context.Context) error {
	s.new = s.lab.ChangeSecret(Role)
	s.out.fact(fromVault, "%s has a new version, %.8s", Role.Secret(), s.new.ID)
	s.out.fact(fromGrid, "holds its event back, so that wobump knows nothing yet")
	run, err := s.lab.RunByHand(ctx, s.ws)
	if err != nil {
		return err
	}
	s.out.fact(fromTerraform, "a person queued a run")
	var c checks
	equal(&c, "the run's status", run.Status, sim.RunPlannedAndFinished)
	s.printPlanLines(&c, run, "No changes.")
	return errors.Join(c.err(), s.logIn(ctx, "the new", s.new, false), s.logIn(ctx, "the old", s.old, true))
}

func (s *realDemo) land(ctx context.Context) error {
	if err := s.server.Announce(ctx, s.new); err != nil {
		return err
	}
	s.out.fact(fromGrid, "delivered the event")
	rotation, err := s.server.AwaitOutcome(ctx, Role)
	if err != nil {
		return err
	}
	counter, runs := s.ws.Variable(Role.Variable).Value, s.ws.Runs()
	s.out.fact(fromTerraform, "%s in %s went from %d to %s", Role.Variable, Role.Workspace, firstNumber, counter)
	var c checks
	last := runs[len(runs)-1]
	s.printPlanLines(&c, last, "password_wo_version", "Plan:")
	s.out.printRotation(rotation)

	equal(&c, "the rotation's state", rotation.State, api.StateApplied)
	equal(&c, "the rotation's run", rotation.RunID, last.ID)
	equal(&c, "the counter", counter, strconv.Itoa(firstNumber+1))
	equal(&c, "the number of runs, with the person's", len(runs), 2)
	return errors.Join(c.err(), last.Err, s.logIn(ctx, "the new", s.new, true), s.logIn(ctx, "the old", s.old, false))
}

func (s *realDemo) searchForLeaks(ctx context.Context) error {
	evidence, err := s.lab.Gather(ctx, s.server)
	if err != nil {
		return err
	}
	s.out.fact("searched", "%d places: Terraform's state, its backup, the saved plans unzipped, the plans' JSON and logs, "+
		"and wobump's log, database and replies", len(evidence))
	var c checks
	for _, item := range []struct {
		what, text string
		secret     bool
	}{
		{"the old password", s.old.Value, true},
		{"the new password", s.new.Value, true},
		{"the role's address, to show that the search works", Role.Address, false},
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
