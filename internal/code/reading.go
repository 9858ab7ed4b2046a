package code

import (
	"strconv"

	"github.com/wobump/wobump/internal/plan"
	"github.com/wobump/wobump/internal/reason"
	"github.com/wobump/wobump/internal/ref"
)

// A Reading is what one workspace's code shows, whatever its bindings are. It is stored, and holds only names,
// addresses, files and lines.
type Reading struct {
	// Unread says why the code could not be read at all, as a sentence. Only Modules may be set beside it.
	Unread string `json:"unread,omitempty"`
	// Counters feed a version attribute unchanged, and their numbers decide nothing else that the reading shows.
	Counters []ref.Counter `json:"counters,omitempty"`
	// Modules are those that came from the registry.
	Modules []Module `json:"modules,omitempty"`

	// Arguments are all that are write-only or take a secret.
	Arguments []Argument `json:"arguments,omitempty"`
	// Gaps are the places whose arguments could not be read.
	Gaps []Gap `json:"gaps,omitempty"`
	// Choices are where a counter's number decides what is sent, so that the reading may not hold for the next number.
	Choices []Choice `json:"choices,omitempty"`
	// Missing are the required variables that have no value.
	Missing []MissingInput `json:"missing,omitempty"`
	// Dependencies has the nearest managed resources that each resource on a counter depends on. No address has a key.
	Dependencies map[plan.Pattern][]plan.Pattern `json:"dependencies,omitempty"`
}

// A Place is a line of a file. The file is a path in the archive, or in a module's archive after the module's name.
type Place struct {
	File string `json:"file"`
	Line int    `json:"line"`
}

func (p Place) String() string { return p.File + ":" + strconv.Itoa(p.Line) }

// An Argument is an argument of one resource instance, with what goes into it and what makes Terraform send it.
type Argument struct {
	Address string `json:"address"`
	Name    string `json:"name"`
	At      Place  `json:"at"`

	// Reads are the Key Vault secrets that go into the value.
	Reads []Read `json:"reads,omitempty"`
	// Origins name the generators and the ephemeral variables that go into it, or the variable that it is.
	Origins []string `json:"origins,omitempty"`
	// Foreign names a source whose content is not known, and so might be any secret, such as a file.
	Foreign string `json:"foreign,omitempty"`
	// Doubt says why it is not certain that the argument exists, or that it gets what Reads and Origins say.
	Doubt string `json:"doubt,omitempty"`
	// Writes is the Key Vault secret whose value the argument is, or nil.
	Writes *SecretName `json:"writes,omitempty"`
	// Hazard is what the provider would do wrong with the argument, or nil.
	Hazard *Hazard `json:"hazard,omitempty"`

	// Counter feeds the version attribute unchanged. It is zero if none does.
	Counter ref.Counter `json:"counter,omitzero"`
	// NoCounter says why the version attribute has no usable counter, and what to do.
	NoCounter string `json:"no_counter,omitempty"`
	// UnknownVersion says why the version attribute could not be worked out.
	UnknownVersion string `json:"unknown_version,omitempty"`
	// InState marks an ordinary argument, which has no version attribute.
	InState bool `json:"in_state,omitempty"`
	// Attributes are set where there is no version attribute of a known name. They are the resource's attributes that a
	// counter feeds unchanged, of which a binding may name one.
	Attributes []Attribute `json:"attributes,omitempty"`
	// Triggers are the other counters whose bump might make Terraform send the argument.
	Triggers CounterSet `json:"triggers,omitzero"`
}

// A Hazard is a way in which a provider mishandles a write-only argument.
type Hazard struct {
	// Reason is [reason.CannotRotate] if every bump goes wrong. Any other is a warning.
	Reason reason.Code `json:"reason"`
	At     Place       `json:"at"`
	// Cause and Remedy are clauses.
	Cause  string `json:"cause"`
	Remedy string `json:"remedy"`
}

// An Attribute is an argument that a counter feeds unchanged.
type Attribute struct {
	// Path has the names and indexes that lead to it.
	Path    []string    `json:"path"`
	Counter ref.Counter `json:"counter"`
}

// A CounterSet holds each counter that is one of its parts of variables, or lies inside one.
type CounterSet struct {
	Parts []ref.Counter `json:"parts,omitempty"`
	// All is set if the parts are not known, or are too many to keep.
	All bool `json:"all,omitempty"`
}

// A SecretName is as much of a secret's name as the code shows, in lower case.
type SecretName struct {
	Vault string `json:"vault,omitempty"`
	Name  string `json:"name,omitempty"`
	// Unread says why a part is empty.
	Unread string `json:"unread,omitempty"`
}

// Secret returns "" unless both parts are known.
func (n SecretName) Secret() ref.Secret {
	if n.Vault == "" || n.Name == "" {
		return ""
	}
	return ref.Secret(n.Vault + "/" + n.Name)
}

// A Read is an ephemeral resource or a data source that reads a Key Vault secret.
type Read struct {
	SecretName
	At Place `json:"at"`
	// Pinned says whether it asks for a fixed version.
	Pinned Answer `json:"pinned,omitempty"`
	// Early says whether it may get the old value in a run that writes the secret.
	Early Answer `json:"early,omitempty"`
}

// An Answer is what the code says to a question.
type Answer string

// The answers.
const (
	No    Answer = ""
	Maybe Answer = "maybe"
	Yes   Answer = "yes"
)

// A Gap is a module whose code could not be had, or a resource with a provisioner.
type Gap struct {
	Address string `json:"address"`
	At      Place  `json:"at"`
	// Module is set for a module.
	Module bool `json:"module,omitempty"`
	// Why says why it is not read, in whole sentences.
	Why string `json:"why"`
	// Inputs are the counters that go into it.
	Inputs CounterSet `json:"inputs,omitzero"`
}

// A Choice is a place where a counter decides a value, a secret's name, or how many instances there are.
type Choice struct {
	Counter ref.Counter `json:"counter"`
	At      Place       `json:"at"`
}

// A MissingInput is a root variable that has neither a default nor a value.
type MissingInput struct {
	Name string `json:"name"`
	At   Place  `json:"at"`
	// PassedToRuns is set if somebody gave it to the workspace's last run, for that run alone.
	PassedToRuns bool `json:"passed_to_runs,omitempty"`
}
