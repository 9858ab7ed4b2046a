package sim

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/wobump/wobump/internal/sim/terraform"
)

// WorkspaceSpec describes a new workspace.
type WorkspaceSpec struct {
	Name         string
	ID           string // if not a new one
	Variables    []Variable
	VariableSets []VariableSet
	Settings     Settings

	// Code is the first configuration. The default is a Folder's files, or else one whose download is a 404.
	Code Code
	// NoHistory leaves out the earlier run that applied the first configuration and created the Resources.
	NoHistory bool

	// Resources are planned and applied by a model of Terraform. With a Folder,
	// the real Terraform runs that instead, and the model's methods panic.
	Resources []Resource
	Folder    *terraform.Folder
	// Defaults are those that the model's configuration gives its variables, in HCL.
	Defaults map[string]string
}

// Settings are a workspace's switches. The zero value is a healthy remote
// workspace in which the server's token has the least privilege it needs.
type Settings struct {
	ExecutionMode    string // "remote"
	AgentPool        string // under the mode "agent"; it has no run slots until [World.SetRunSlots] gives it some
	TerraformVersion string // "1.11.4"
	WorkingDirectory string // of the root module in the code; the real Terraform knows only the top
	VCS              bool   // a configuration is archived once it is neither current nor in use
	AutoApply        bool
	NoConfiguration  bool

	Repository, Branch string   // as HCP Terraform names what is connected, such as "acme/infra"
	Project            string   // "Default Project"
	Tags               []string // names, and key=value

	Hidden bool       // the token may not see the workspace at all
	Denied Permission // what else it may not do
	Admin  bool       // it may read full plans and schemas
	Flags  Flags

	CostEstimation bool
	Policy         Policy
	PlanDuration   time.Duration // if not that of [Options]
	ApplyDuration  time.Duration // likewise
	PostApplyTask  time.Duration // how long a run stays in post_apply_running once it has applied
	AgentsDown     bool          // runs stay in planning or apply_queued, without a run slot, until this is switched off
	ConsoleLogs    bool          // logs are coloured text, not JSON lines

	// ShowsPlanOnly lists plan-only runs, and makes a new one the current run. HCP Terraform documents only that it
	// does not list them, and compatible services differ in both.
	ShowsPlanOnly bool

	RedactedPlan Serving
	DigestNulls  bool // a redacted plan has digests even for sensitive values that are null
	HYOK         bool // it holds its own key: one constant stands for every sensitive value, and the full plan is a 404
}

// Permission is a set of things that a token may do in a workspace.
type Permission int

// The permissions that can be denied.
const (
	ReadVariables Permission = 1 << iota
	WriteVariables
	ReadVariableSets
	QueueRuns
	ApplyRuns // and discard and cancel them
)

// Flags is how a workspace reports the token's permissions. They are enforced however they are reported.
type Flags int

// The ways to report permissions.
const (
	FlagsReported Flags = iota
	FlagsNull           // "permissions" is null
	FlagsMissing        // it has none of the flags about variables and runs
)

// Policy is the outcome of a workspace's policy check.
type Policy int

// The outcomes of a policy check.
const (
	NoPolicy Policy = iota
	PolicyPasses
	PolicySoftFails // the run waits in policy_override
	PolicyHardFails // the run errors
)

// Serving is how a finished plan's redacted form is served.
type Serving int

// The ways to serve a plan.
const (
	Redirected  Serving = iota // 307 to a link that lasts one minute
	Inline                     // 200
	NeverServed                // 404
)

// Workspace is one HCP Terraform workspace, with the state of its resources.
// Its methods that change something do so as a person would.
type Workspace struct {
	world *World
	id    string

	name      string
	settings  Settings
	deleted   bool
	locked    bool // by a person
	variables []*variable
	sets      []*variableSet
	worker    worker

	current *configuration

	runs       []*run // oldest first
	creation   *run   // the first past run, if there is one
	currentRun *run   // the last to have come to the front of the queue
}

// AddWorkspace creates a workspace, with a new id even if its name was in use before.
func (w *World) AddWorkspace(spec WorkspaceSpec) *Workspace {
	defer w.enter()()
	w.requireFreeName(spec.Name)
	ws := &Workspace{world: w, id: cmp.Or(spec.ID, w.newID("ws")), name: spec.Name, settings: spec.Settings, worker: &model{world: w, defaults: maps.Clone(spec.Defaults)}}
	if spec.Folder != nil {
		ws.worker = &realWorker{folder: spec.Folder}
		if spec.Code == nil {
			spec.Code = Files(spec.Folder.Files())
		}
	}
	suffix := strings.TrimPrefix(ws.id, "ws-")
	first := ws.addConfiguration("cv-"+suffix, spec.Code)
	if spec.Folder == nil && !spec.NoHistory && !spec.Settings.NoConfiguration {
		ws.addPastRun("run-"+suffix, first)
	}
	for _, v := range spec.Variables {
		ws.setVariable(v)
	}
	for _, set := range spec.VariableSets {
		ws.attach(set)
	}
	for _, r := range spec.Resources {
		ws.addResource(r)
	}
	w.workspaces = append(w.workspaces, ws)
	return ws
}

// Workspace returns the workspace of that name, or nil.
func (w *World) Workspace(name string) *Workspace {
	defer w.enter()()
	return w.workspaceNamed(name)
}

// Workspaces returns those that have not been deleted, oldest first.
func (w *World) Workspaces() []*Workspace {
	defer w.enter()()
	return slices.DeleteFunc(slices.Clone(w.workspaces), func(ws *Workspace) bool { return ws.deleted })
}

// Name returns the workspace's present name.
func (ws *Workspace) Name() string {
	defer ws.world.enter()()
	return ws.name
}

// ID returns the workspace's ws- id.
func (ws *Workspace) ID() string { return ws.id }

// Configure changes the workspace's switches.
func (ws *Workspace) Configure(edit func(*Settings)) {
	defer ws.world.enter()()
	edit(&ws.settings)
}

// Rename changes the workspace's name and keeps its id.
func (ws *Workspace) Rename(name string) {
	defer ws.world.enter()()
	ws.world.requireFreeName(name)
	ws.name = name
}

// Delete removes the workspace with its runs, and frees its name.
func (ws *Workspace) Delete() {
	w := ws.world
	defer w.enter()()
	ws.deleted = true
	w.unfinished = slices.DeleteFunc(w.unfinished, func(r *run) bool { return r.ws == ws })
}

func (ws *Workspace) may(p Permission) bool { return ws.settings.Denied&p == 0 }

func (w *World) findWorkspace(match func(*Workspace) bool) *Workspace {
	for _, ws := range w.workspaces {
		if !ws.deleted && match(ws) {
			return ws
		}
	}
	return nil
}

func (w *World) workspaceNamed(name string) *Workspace {
	return w.findWorkspace(func(ws *Workspace) bool { return strings.EqualFold(ws.name, name) })
}

func (w *World) requireFreeName(name string) {
	if w.workspaceNamed(name) != nil {
		panic(fmt.Sprintf("sim: workspace %s exists already", name))
	}
}
