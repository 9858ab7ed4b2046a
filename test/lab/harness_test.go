//go:build full

// Package lab tests the built server with the real Terraform, real providers and a real PostgreSQL.
// Only Azure and HCP Terraform's API are stand-ins. make test-full gathers the tools and runs it.
package lab

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	gocmp "github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/wobump/wobump/api"
	"github.com/wobump/wobump/internal/sim"
	"github.com/wobump/wobump/internal/sim/sandbox"
	"github.com/wobump/wobump/test/built"
)

const (
	root     = "../.."
	tools    = root + "/.tools/real"
	examples = root + "/examples"
)

func TestMain(m *testing.M) { built.Main(m, root, "sandbox", "wobump") }

// A setup describes a scene. Its zero value is the example postgresql-role.
type setup struct {
	source  string // the folder of a configuration and its bindings
	program string
	// files are added to the configuration, or replace its own, by name.
	files map[string]string
	// secrets are those that the configuration reads. Their first one names the workspace.
	secrets []sandbox.Binding
	// unseeded leaves it to the configuration to create them.
	unseeded bool
	// variables are the workspace's, in place of key_vault_id and the first secret's counter at 1.
	variables []sim.Variable
	workspace sim.Settings
	// defaults are the members of the server's defaults, and bindings replace the folder's.
	defaults, bindings string
	debounce           string
	fullPlans          bool
	unverified         bool // verify_code is false
	sweepInterval      string
	// provision takes the place of the first apply.
	provision func(*scene)
}

// A scene is one example that has been applied, and a server that has adopted it.
type scene struct {
	t *testing.T
	*sandbox.Lab
	ws     sandbox.Workspace
	server *sandbox.Server
	// first has the version with which each secret started.
	first map[sandbox.Binding]sim.Version
}

var role = sandbox.Role

// vaultID is the same in every world.
var vaultID = sim.New(sim.Options{}).Vault(role.Vault).ID()

// play returns a scene whose bindings are adopted. Those of an example, left as it is, must match its code.
func play(t *testing.T, set setup) *scene {
	t.Helper()
	s := start(t, set)
	_, err := s.server.AwaitAdoption(t.Context())
	must(t, err)
	if (set.source == "" || strings.HasPrefix(set.source, examples)) && set.files == nil && set.bindings == "" {
		s.awaitMatches()
	}
	return s
}

// start is play for a scene in which some binding is not to be adopted.
func start(t *testing.T, set setup) *scene {
	t.Helper()
	t.Parallel()
	source := cmp.Or(set.source, examples+"/postgresql-role")
	settings := fmt.Sprintf("defaults: {retry_delay: 200ms, debounce: %s, verify_code: %t, %s}\n", cmp.Or(set.debounce, "200ms"), !set.unverified, set.defaults) +
		cmp.Or(set.bindings, read(t, filepath.Join(source, "bindings.yaml")))
	s := &scene{t: t, Lab: newLab(t, settings), first: map[sandbox.Binding]sim.Version{}}

	if set.secrets == nil {
		set.secrets = []sandbox.Binding{role}
	}
	for _, b := range set.secrets {
		s.World.Vault(b.Vault)
		if !set.unseeded {
			s.first[b] = s.SeedSecret(b)
		}
	}
	if set.variables == nil {
		set.variables = counterAtOne(set.secrets[0])
	}
	var err error
	s.ws, err = s.AddWorkspace(t.Context(), sandbox.WorkspaceSpec{
		Name: set.secrets[0].Workspace, Source: source, Program: set.program, Variables: set.variables, Settings: set.workspace,
	})
	must(t, err)
	for name, text := range set.files {
		s.write(name, text)
	}
	if set.provision == nil {
		set.provision = (*scene).apply
	}
	set.provision(s)

	if set.fullPlans {
		s.configure("terraform:\n", "terraform:\n  full_plans: true\n")
	}
	if set.sweepInterval != "" {
		s.configure("sweep_interval: 1h", "sweep_interval: "+set.sweepInterval)
	}
	s.server, err = s.Start(inTime(t))
	must(t, err)
	t.Cleanup(s.explainFailure)
	return s
}

func (s *scene) bindings() []api.Binding {
	s.t.Helper()
	bindings, err := s.server.Bindings(s.t.Context())
	must(s.t, err)
	return bindings
}

func (s *scene) awaitMatches() {
	s.t.Helper()
	s.await("the code to match every binding", func() bool {
		return !slices.ContainsFunc(s.bindings(), func(b api.Binding) bool { return b.Code != api.CodeMatches })
	})
}

// binding returns a binding as the API shows it.
func (s *scene) binding(b sandbox.Binding) api.Binding {
	s.t.Helper()
	bindings := s.bindings()
	i := slices.IndexFunc(bindings, func(other api.Binding) bool { return other.Workspace == b.Workspace && other.Secret == b.Secret() })
	if i < 0 {
		s.t.Fatalf("%s is not bound in %s", b.Secret(), b.Workspace)
	}
	return bindings[i]
}

func (s *scene) awaitStatus(b sandbox.Binding, status api.Status, reason string) (shown api.Binding) {
	s.t.Helper()
	s.await(fmt.Sprintf("%s to be %s %s", b.Secret(), status, reason), func() bool {
		shown = s.binding(b)
		return shown.Status == status && shown.Reason == reason
	})
	return shown
}

// apply applies the configuration outside any run, which takes half the time of one.
func (s *scene) apply() {
	s.t.Helper()
	must(s.t, s.ws.Provision(inTime(s.t)))
}

// configure edits the server's configuration.
func (s *scene) configure(old, edited string) {
	s.t.Helper()
	before, after, found := strings.Cut(read(s.t, s.ConfigFile), old)
	if !found {
		s.t.Fatalf("the configuration lacks %q", old)
	}
	must(s.t, os.WriteFile(s.ConfigFile, []byte(before+edited+after), 0o600))
}

// reload is configure for a server that is running.
func (s *scene) reload(old, edited string) {
	s.t.Helper()
	s.configure(old, edited)
	must(s.t, s.server.Signal(syscall.SIGHUP))
}

// inTime ends before go test would, which runs no clean-up and so would leave processes behind.
func inTime(t *testing.T) context.Context {
	deadline, ok := t.Deadline()
	if !ok {
		return t.Context()
	}
	ctx, cancel := context.WithDeadline(t.Context(), deadline.Add(-time.Minute))
	t.Cleanup(cancel)
	return ctx
}

// newLab returns a lab that fails the test if its stand-ins see a violation.
func newLab(t *testing.T, settings string) *sandbox.Lab {
	t.Helper()
	lab, err := sandbox.NewLab(inTime(t), sandbox.Paths{Server: built.Binary(t, "server"), Tools: tools}, settings)
	must(t, err)
	t.Cleanup(func() {
		for _, violation := range lab.World.Violations() {
			t.Errorf("violation: %s", violation)
		}
		must(t, lab.Close())
	})
	return lab
}

func counterAtOne(b sandbox.Binding, others ...sim.Variable) []sim.Variable {
	return append(others, sim.Variable{Key: "key_vault_id", Value: vaultID}, sim.Variable{Key: b.Variable, Value: "1"})
}

// files reads a file of testdata, for a setup.
func files(t *testing.T, name string) map[string]string {
	return map[string]string{name: read(t, filepath.Join("testdata", name))}
}

func (s *scene) explainFailure() {
	if !s.t.Failed() {
		return
	}
	for _, run := range s.ws.Runs() {
		s.t.Logf("%s is %s (error %v):\n%s", run.ID, run.Status, run.Err, run.Log)
	}
	if s.server != nil {
		s.t.Logf("the server's log:\n%s", s.server.Log())
	}
}

// write changes the configuration, as a push to its repository would.
func (s *scene) write(name, text string) {
	s.t.Helper()
	s.ws.Upload(s.ws.Files().With(name, text))
}

// change writes a new version of a secret, and delivers its event.
func (s *scene) change(b sandbox.Binding) sim.Version {
	s.t.Helper()
	version := s.ChangeSecret(b)
	must(s.t, s.server.Announce(s.t.Context(), version))
	return version
}

// newest returns a binding's newest rotation, which must exist.
func (s *scene) newest(b sandbox.Binding) api.Rotation {
	s.t.Helper()
	rotations, err := s.server.Rotations(s.t.Context(), b)
	must(s.t, err)
	return rotations[0]
}

func (s *scene) await(what string, happened func() bool) {
	s.t.Helper()
	if err := s.server.Await(s.t.Context(), what, func() (bool, error) { return happened(), nil }); err != nil {
		for _, b := range s.bindings() {
			s.t.Logf("%s in %s is %s %s, and its code %s: %s %s", b.Secret, b.Workspace, b.Status, b.Reason, b.Code, b.Message, b.CodeMessage)
		}
		s.t.Fatal(err)
	}
}

// awaitApplied waits for the role's newest rotation, also while that is held.
func (s *scene) awaitApplied() {
	s.t.Helper()
	s.await("the rotation to be applied", func() bool { return s.newest(role).State == api.StateApplied })
}

// discardByHand plans the current configuration as a person would, and then thinks better of it.
func (s *scene) discardByHand() {
	s.t.Helper()
	id := s.ws.QueueRun(sim.RunSpec{})
	s.await("a person's plan", func() bool { return s.ws.Run(id).Confirmable || s.ws.Run(id).Finished })
	must(s.t, s.ws.Discard(id))
}

// wantHeld checks that the role's rotation is held for a change that its message names.
func (s *scene) wantHeld(change string) api.Rotation {
	s.t.Helper()
	rotation := s.wantOutcome(role, api.StateHeld, "unrelated_changes")
	s.wantMessage(rotation.Message, change)
	return rotation
}

func (s *scene) wantMessage(message, text string) {
	s.t.Helper()
	if !strings.Contains(message, text) {
		s.t.Errorf("the message lacks %q: %s", text, message)
	}
}

// wantOutcome waits until a binding's rotation has ended or waits for a person.
func (s *scene) wantOutcome(b sandbox.Binding, state api.State, reason string) api.Rotation {
	s.t.Helper()
	rotation, err := s.server.AwaitOutcome(s.t.Context(), b)
	must(s.t, err)
	if rotation.State != state || rotation.Reason != reason {
		s.t.Fatalf("the rotation of %s is %s/%s, want %s/%s: %s", b.Secret(), rotation.State, rotation.Reason, state, reason, rotation.Message)
	}
	return rotation
}

// wantApplied also checks that the rotation names the binding's resource and no other.
func (s *scene) wantApplied(b sandbox.Binding) api.Rotation {
	s.t.Helper()
	rotation := s.wantOutcome(b, api.StateApplied, "")
	equal(s.t, "the resources delivered to", rotation.Resources, []string{b.Address})
	return rotation
}

func (s *scene) wantRuns(want ...sim.RunStatus) []sim.Run {
	s.t.Helper()
	runs := s.ws.Runs()
	var got []sim.RunStatus
	for _, run := range runs {
		got = append(got, run.Status)
	}
	equal(s.t, "the runs", got, want)
	return runs
}

// wantPassword logs in as a role with one version, and is refused with the others.
func (s *scene) wantPassword(name string, works sim.Version, refused ...sim.Version) {
	s.t.Helper()
	for _, version := range append(refused, works) {
		accepted, err := s.Database.Accepts(s.t.Context(), name, version.Value)
		must(s.t, err)
		equal(s.t, "whether "+name+" logs in with version "+version.ID, accepted, version.ID == works.ID)
	}
}

// sql runs a statement as the superuser, and returns the first value of its result.
func (s *scene) sql(statement string) string {
	s.t.Helper()
	value, err := s.Database.Query(s.t.Context(), statement)
	must(s.t, err)
	return value
}

func (s *scene) runByHand() sim.Run {
	s.t.Helper()
	run, err := s.RunByHand(inTime(s.t), s.ws)
	must(s.t, err)
	return run
}

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	must(t, err)
	return string(text)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := gocmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}
