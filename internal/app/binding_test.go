package app_test

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/wobump/wobump/api"
	"github.com/wobump/wobump/internal/sim"
)

// bystander is in every workspace, and no counter feeds it.
const bystander = "postgresql_role.bystander"

// A binding ties a secret, a counter and a resource together, in the stand-ins and in wobump.yaml.
type binding struct {
	*scene
	ws                                 *sim.Workspace
	name, workspace, variable, address string
	// workspaceAs and variableAs are how the configuration spells them, if otherwise.
	workspaceAs, variableAs string
	settings                []string
	// unfiled keeps it out of wobump.yaml.
	unfiled bool
}

// bind creates whatever a rotation of the secret needs and does not exist yet.
func (s *scene) bind(secret, workspace string, from int64, settings ...string) *binding {
	short := strings.ReplaceAll(secret, "-", "_")
	b := &binding{
		scene: s, ws: s.world.Workspace(workspace), settings: settings,
		name: secret, workspace: workspace, variable: short + "_version", address: "postgresql_role." + short,
	}
	if len(s.vault.Versions(secret)) == 0 {
		s.vault.SetWith(secret, sim.VersionSpec{Age: 30 * 24 * time.Hour})
	}
	if b.ws == nil {
		b.ws = s.world.AddWorkspace(sim.WorkspaceSpec{
			Name: workspace, Settings: sim.Settings{AutoApply: true}, Resources: []sim.Resource{{Address: bystander, Version: 1}},
		})
	}
	b.setCounter(from)
	b.ws.AddResource(sim.Resource{Address: b.address, Variable: b.variable, Version: from, Secret: b.secret()})
	s.bindings = append(s.bindings, b)
	return b
}

// db is the binding that most scenes use. Its counter stands at 7.
func (s *scene) db(settings ...string) *binding { return s.bind("db", "db-prod", 7, settings...) }

// sibling is a second binding in db's workspace.
func (s *scene) sibling(from int64, settings ...string) *binding {
	return s.bind("api", "db-prod", from, settings...)
}

func (b *binding) secret() string { return "kv-prod/" + b.name }

func (b *binding) setCounter(n int64) {
	b.ws.SetVariable(sim.Variable{Key: b.variable, Value: strconv.FormatInt(n, 10), Description: "Raised by wobump"})
}

func (b *binding) edit(change func(*sim.Resource)) { b.ws.EditResource(b.address, change) }
func (b *binding) unwire()                         { b.edit(func(r *sim.Resource) { r.Variable = "" }) }

// also adds a resource that the binding's counter feeds as well.
func (b *binding) also(r sim.Resource) {
	r.Variable, r.Version = b.variable, b.ws.Resource(b.address).Version
	b.ws.AddResource(r)
}

// drift makes the bystander differ from its configuration, or agree with it again.
func (b *binding) drift(on bool) {
	b.ws.EditResource(bystander, func(r *sim.Resource) {
		if r.Drift = ""; on {
			r.Drift = "connection_limit"
		}
	})
}

// change writes a new version, and returns the event that announces it.
func (b *binding) change() sim.Event { return b.vault.Set(b.name).Event() }

// rotate changes the secret, tells the server, and gives it a while.
func (b *binding) rotate() {
	b.t.Helper()
	b.deliver(b.change())
	b.pass(aWhile)
}

// ask requests a manual rotation.
func (b *binding) ask(targeted bool) api.Rotation {
	b.t.Helper()
	res, err := b.api().CreateRotationsWithResponse(b.t.Context(), nil, api.RotateRequest{Secret: new(b.secret()), Workspace: new(b.workspace), Reason: "drill", Targeted: targeted})
	check(b.t, err)
	equal(b.t, "status of a manual rotation", res.StatusCode(), http.StatusAccepted)
	return res.JSON202.Rotations[0]
}

// post retries or cancels the latest rotation.
func (b *binding) post(action, body string, want int) reply {
	b.t.Helper()
	res := b.send(http.MethodPost, "/v1/rotations/"+b.last().ID+"/"+action, body, bearer(operatorToken))
	equal(b.t, "status of "+action, res.status, want)
	return res
}

func (b *binding) retry() {
	b.t.Helper()
	b.post("retry", "", http.StatusOK)
	b.pass(aWhile)
}

func (b *binding) own() []api.Rotation {
	b.t.Helper()
	return b.rotations(api.ListRotationsParams{Secret: new(b.secret()), Workspace: new(cmp.Or(b.workspaceAs, b.workspace))})
}

func (b *binding) last() api.Rotation {
	b.t.Helper()
	all := b.own()
	if len(all) == 0 {
		b.t.Fatalf("%s has no rotation", b.name)
	}
	return all[len(all)-1]
}

// brief sums a rotation up as "state/reason target", without the parts that it lacks.
func brief(r api.Rotation) string {
	text := strings.TrimSuffix(string(r.State)+"/"+r.Reason, "/")
	if r.To != nil {
		text += fmt.Sprint(" ", *r.To)
	}
	return text
}

// want checks all of the binding's rotations in brief, oldest first.
func (b *binding) want(rotations ...string) {
	b.t.Helper()
	var got []string
	for _, r := range b.own() {
		got = append(got, brief(r))
		if r.Message == "" {
			b.t.Errorf("%s has no message", brief(r))
		}
	}
	equal(b.t, "rotations of "+b.name+" in "+b.workspace, got, rotations)
}

func (b *binding) shown() api.Binding {
	b.t.Helper()
	found := b.listBindings(api.ListBindingsParams{Secret: new(b.secret()), Workspace: new(cmp.Or(b.workspaceAs, b.workspace))})
	equal(b.t, "bindings of "+b.name, len(found), 1)
	return found[0]
}

// wantStatus checks the binding's "status" or "status/reason".
func (b *binding) wantStatus(want string) {
	b.t.Helper()
	shown := b.shown()
	equal(b.t, "status of "+b.name, strings.TrimSuffix(string(shown.Status)+"/"+shown.Reason, "/"), want)
	if (shown.Status == api.StatusBehind || shown.Status == api.StatusBroken) && (shown.Since.IsZero() || shown.Message == "") {
		b.t.Errorf("%s lacks its time or its message: %+v", want, shown)
	}
}

func (b *binding) ourRuns() []sim.Run {
	return slices.DeleteFunc(b.ws.Runs(), func(r sim.Run) bool { return !r.ByServer })
}

func (b *binding) lastRun() sim.Run {
	b.t.Helper()
	runs := b.ourRuns()
	if len(runs) == 0 {
		b.t.Fatal("the server has created no run")
	}
	return runs[len(runs)-1]
}

// wantRuns checks the counter, and the statuses of the server's runs in the workspace.
func (b *binding) wantRuns(counter int64, statuses ...sim.RunStatus) {
	b.t.Helper()
	var got []sim.RunStatus
	for _, r := range b.ourRuns() {
		got = append(got, r.Status)
	}
	equal(b.t, "runs in "+b.workspace, got, statuses)
	equal(b.t, b.variable, b.ws.Variable(b.variable).Value, strconv.FormatInt(counter, 10))
}

// wantLanded checks that the resource has the vault's newest version under a number, and that the API says so.
func (b *binding) wantLanded(number int64) {
	b.t.Helper()
	versions, sent := b.vault.Versions(b.name), b.ws.LastSend(b.address)
	equal(b.t, "number sent to "+b.address, sent.Version, number)
	equal(b.t, "version sent to "+b.address, sent.SecretVersion, versions[len(versions)-1].ID)
	b.wantStatus("current")
}

// wantOnce checks for one rotation, one bump and one run, applied.
func (b *binding) wantOnce(number int64) {
	b.t.Helper()
	b.want(fmt.Sprint("applied ", number))
	b.wantRuns(number, sim.RunApplied)
	b.wantLanded(number)
}

func (s *scene) wantNoWrites() {
	s.t.Helper()
	equal(s.t, "writes", s.world.Calls(writes...), nil)
}

func (s *scene) calls(ops ...sim.Op) int { return len(s.world.Calls(ops...)) }
