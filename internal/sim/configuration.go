package sim

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
)

// ConfigurationStatus is a configuration version's status as the API spells it.
type ConfigurationStatus string

// The statuses of a configuration. Only an uploaded one can be downloaded.
const (
	ConfigurationPending  ConfigurationStatus = "pending" // a new run is refused, as still being processed
	ConfigurationUploaded ConfigurationStatus = "uploaded"
	ConfigurationArchived ConfigurationStatus = "archived" // a run can use it, as it can one from a repository
)

// UploadSpec says how an upload differs from an ordinary one.
type UploadSpec struct {
	Status ConfigurationStatus // uploaded
	// SameOutputs has the model plan no change for it. Otherwise it changes an output, so that its run waits for a person.
	SameOutputs bool
}

// A configuration is one configuration version. Only its status ever changes.
type configuration struct {
	id      string
	ws      *Workspace
	status  ConfigurationStatus
	archive Archive
	files   Files // nil if it came as an archive
	output  int   // the value of the model's only output
}

// Upload gives the workspace a new current configuration, which nobody has applied, and returns its id. It starts no
// run. The model does not read code: its resources stay as they are.
func (ws *Workspace) Upload(code Code) (id string) { return ws.UploadWith(code, UploadSpec{}) }

// UploadWith is Upload for one that is out of the ordinary.
func (ws *Workspace) UploadWith(code Code, spec UploadSpec) (id string) {
	defer ws.world.enter()()
	return ws.upload(code, spec).id
}

// UploadAndApply uploads code and queues a person's run of it, which applies unasked and takes as long as any other.
func (ws *Workspace) UploadAndApply(code Code) (runID string) {
	defer ws.world.enter()()
	return ws.uploadAndApply(code)
}

func (ws *Workspace) uploadAndApply(code Code) (runID string) {
	ws.upload(code, UploadSpec{})
	return ws.queue(RunSpec{Message: "Triggered by an upload", AutoApply: true}, false).id
}

// Configuration returns the id of the current configuration.
func (ws *Workspace) Configuration() string {
	defer ws.world.enter()()
	return ws.current.id
}

// Files returns the files of the current configuration; none if it came as an [Archive].
func (ws *Workspace) Files() Files {
	defer ws.world.enter()()
	return maps.Clone(ws.current.files)
}

// SetConfigurationStatus changes the status of one of the workspace's configurations.
func (ws *Workspace) SetConfigurationStatus(id string, status ConfigurationStatus) {
	defer ws.world.enter()()
	c := ws.world.configurations[id]
	if c == nil || c.ws != ws {
		panic(fmt.Sprintf("sim: workspace %s has no configuration %q", ws.name, id))
	}
	c.status = status
}

func (ws *Workspace) upload(code Code, spec UploadSpec) *configuration {
	output := ws.current.output
	if !spec.SameOutputs {
		output++
	}
	c := ws.addConfiguration(ws.world.newID("cv"), code)
	c.status, c.output = cmp.Or(spec.Status, c.status), output
	return c
}

// addConfiguration makes a configuration the current one. Without code it is archived, which explains the 404 of its
// download.
func (ws *Workspace) addConfiguration(id string, code Code) *configuration {
	c := &configuration{id: id, ws: ws, status: ConfigurationArchived}
	if code != nil {
		files, _ := code.(Files)
		c.status, c.archive, c.files = ConfigurationUploaded, code.Pack(), maps.Clone(files)
	}
	ws.world.configurations[id], ws.current = c, c
	return c
}

// shownStatus allows for the archiving of a repository's commit once it is neither current nor in use.
func (c *configuration) shownStatus() ConfigurationStatus {
	inUse := func(r *run) bool { return r.configuration == c }
	if c.ws.settings.VCS && c != c.ws.current && !slices.ContainsFunc(c.ws.world.unfinished, inUse) {
		return ConfigurationArchived
	}
	return c.status
}
