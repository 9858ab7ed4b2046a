package sim

import (
	"cmp"
	"slices"
	"strings"
	"time"
)

// Resource is a managed resource: its configuration and its state.
//
// It is simpler than a real one. Its version is a whole number even where a string attribute
// would take "1.5", and no provider refuses a 0.
type Resource struct {
	Address string

	// Attribute is the attribute that the counter feeds. The default is
	// password_wo_version, or value_wo_version with Writes.
	Attribute string
	String    bool // the attribute is a string, not a number
	Sensitive bool // the configuration declares it so, and a redacted plan has a digest in its place

	// Variable and Key say where the counter is; without a Variable or a Literal, the attribute
	// stays as it is. The variable is declared as a number unless there is a Key.
	Variable string
	Key      []string
	Literal  int64 // the number that the code has in place of a counter
	Version  int64 // the number in state; 0 stands for null, unless an apply has saved it
	zero     bool

	// Secret is the "vault/name" whose current value is sent when the version
	// changes. Plans and applies fail while it is missing or disabled. Without
	// one, each apply makes up a password.
	Secret string
	// Writes is the "vault/name" of which this azurerm_key_vault_secret writes a
	// new version when its own version changes.
	Writes string
	// Written says how those versions differ from ordinary ones. With a Lifetime, each expires that long after its apply.
	Written  VersionSpec
	Lifetime time.Duration

	Absent          bool   // it is not in state, so that the next apply creates it, and sends it the secret
	Replace         bool   // a change of the version replaces the resource
	Unknown         string // a computed attribute that turns unknown on any update
	UnknownOptional bool   // the schema calls that attribute optional as well
	Drift           string // an attribute that differs from the configuration, until an apply
	MovedFrom       string // the address in state, until an apply; targets must hold both addresses

	// NoSensitiveValue leaves the [SensitiveAttribute] null. To have that attribute change, name it as the Drift.
	NoSensitiveValue bool
	// LogsInAs is the resource with whose Secret this one's provider logs in. A plan that covers this one errors while
	// that has not been sent the current version.
	LogsInAs string

	// DependsOn are the resources, without instance keys, that a target on this one brings along.
	DependsOn []string
}

// SensitiveAttribute is one that every resource has, and that its schema calls sensitive.
const SensitiveAttribute = "admin_key"

// Send is one arrival of a secret's value at a resource.
type Send struct {
	Address       string
	RunID         string
	Time          time.Time
	Version       int64  // the counter
	SecretVersion string // the id of the version read, if the resource has a Secret
	Value         string
}

// AddResource adds a resource, as if the workspace's first run had created it just now.
func (ws *Workspace) AddResource(r Resource) {
	defer ws.world.enter()()
	ws.addResource(r)
}

// EditResource changes a resource's configuration or state, for later plans.
func (ws *Workspace) EditResource(address string, edit func(*Resource)) {
	defer ws.world.enter()()
	r := ws.model().resource(address)
	edited := r.clone()
	edit(&edited)
	parseAddress(edited.Address) // A bad one should panic now, not in some later plan.
	*r = edited.clone()
}

// Resource returns a resource as it stands.
func (ws *Workspace) Resource(address string) Resource {
	defer ws.world.enter()()
	return ws.model().resource(address).clone()
}

// Resources returns all the resources as they stand.
func (ws *Workspace) Resources() (all []Resource) {
	defer ws.world.enter()()
	for _, r := range ws.model().resources {
		all = append(all, r.clone())
	}
	return all
}

// Sends returns everything that applies have sent, oldest first.
func (ws *Workspace) Sends() []Send {
	defer ws.world.enter()()
	return slices.Clone(ws.model().sends)
}

// LastSend returns what a resource was sent last, or the zero Send.
func (ws *Workspace) LastSend(address string) Send {
	for _, send := range slices.Backward(ws.Sends()) {
		if send.Address == address {
			return send
		}
	}
	return Send{}
}

// Type returns the resource's type, such as postgresql_role.
func (r Resource) Type() string { return parseAddress(r.Address).kind }

func (r Resource) clone() Resource {
	r.Key, r.DependsOn = slices.Clone(r.Key), slices.Clone(r.DependsOn)
	return r
}

func (r Resource) attribute() string {
	if r.Writes != "" {
		return cmp.Or(r.Attribute, "value_wo_version")
	}
	return cmp.Or(r.Attribute, "password_wo_version")
}

// writeOnly returns the name of the version attribute's write-only partner.
func (r Resource) writeOnly() (name string, ok bool) {
	stem, _, ok := strings.Cut(r.attribute(), "_wo_")
	return stem + "_wo", ok
}

// version is the value of a version attribute. The zero version is null.
type version struct {
	number int64
	set    bool
}

func (r Resource) version() version { return version{r.Version, r.Version != 0 || r.zero} }

func (r *Resource) save(v version) { r.Version, r.zero = v.number, v == version{set: true} }
