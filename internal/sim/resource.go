package sim

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"
)

// Resource is a managed resource: its configuration and its state.
type Resource struct {
	Address string

	// Attribute is the attribute that the counter feeds. The default is
	// password_wo_version, or value_wo_version with Writes.
	Attribute string
	String    bool // the attribute is a string, not a number
	Sensitive bool // so that a redacted plan has a digest in its place

	// Variable and Key say where the counter is. If there is no such variable,
	// the attribute stays as it is; a variable without the key fails the plan.
	Variable string
	Key      []string
	Version  int64 // the number in state; 0 stands for null

	// Secret is the "vault/name" whose current value is sent when the version
	// changes. Plans and applies fail while it is missing or disabled. Without
	// one, each apply makes up a password.
	Secret string
	// Writes is the "vault/name" of which this azurerm_key_vault_secret writes a
	// new version when its own version changes.
	Writes string

	Replace         bool   // a change of the version replaces the resource
	Unknown         string // a computed attribute that turns unknown on any update
	UnknownOptional bool   // the schema calls that attribute optional as well
	Drift           string // an attribute that differs from the configuration, until an apply
	MovedFrom       string // the address in state, until an apply; targets must hold both addresses
}

// Send is one arrival of a secret's value at a resource.
type Send struct {
	Address       string
	RunID         string
	Time          time.Time
	Version       int64  // the counter
	SecretVersion string // the id of the version read, if the resource has a Secret
	Value         string
}

// AddResource adds a resource, as if it had been applied already.
func (ws *Workspace) AddResource(r Resource) {
	defer ws.world.enter()()
	ws.model().add(r)
}

// EditResource changes a resource's configuration or state, for later plans.
func (ws *Workspace) EditResource(address string, edit func(*Resource)) {
	defer ws.world.enter()()
	r := ws.model().resource(address)
	edit(r)
	*r = r.clone()
}

// Resource returns a resource as it stands.
func (ws *Workspace) Resource(address string) Resource {
	defer ws.world.enter()()
	return ws.model().resource(address).clone()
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

func (r Resource) clone() Resource {
	r.Key = slices.Clone(r.Key)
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

// within reports whether a resource is one of addresses, or lies in one. An
// empty list holds everything.
func within(resource string, addresses []string) bool {
	return len(addresses) == 0 || slices.ContainsFunc(addresses, func(a string) bool {
		rest, ok := strings.CutPrefix(resource, a)
		return ok && (rest == "" || rest[0] == '.' || rest[0] == '[')
	})
}

type address struct {
	module, kind, name string
	index              string // in JSON
}

var addressPattern = regexp.MustCompile(`^((?:module\.[\w-]+(?:\[[^\]]+\])?\.)*)(\w+)\.([\w-]+)(?:\[(\d+|"[^"\\]*")\])?$`)

func parseAddress(text string) address {
	m := addressPattern.FindStringSubmatch(text)
	if m == nil {
		panic(fmt.Sprintf("sim: %q is not the address of a managed resource", text))
	}
	return address{module: strings.TrimSuffix(m[1], "."), kind: m[2], name: m[3], index: m[4]}
}

func (a address) provider() string {
	name, _, _ := strings.Cut(a.kind, "_")
	if name == "terraform" {
		return "terraform.io/builtin/terraform"
	}
	return "registry.terraform.io/hashicorp/" + name
}
