package scan

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/wobump/wobump/internal/ref"
)

// A draft gathers a configuration's sites, and turns them into bindings and findings.
type draft struct {
	directory
	findings findings
	links    []*link
	// causes are the links that have a finding.
	causes []*link
	// unseen are the calls of modules whose code is missing.
	unseen  []*instance
	writers map[ref.Secret]*link
	ties    map[*link][]tie
	// effects are the other arguments that each source goes into.
	effects map[source][]effect
	strays  []stray
	idle    []idle
	// triggers are by the address that they name.
	triggers map[string][]trigger
	// keys are the sources that look like generated keys, each with an argument that shows it.
	keys map[source]*link
	// fixed are the constants that give a key or a placeholder its version, each with one such site.
	fixed map[written]*link
}

func newDraft(vaults map[string]string) *draft {
	return &draft{
		directory: directory{vaults: vaults, used: map[string]bool{}, known: map[*instance]secret{}},
		findings:  findings{}, writers: map[ref.Secret]*link{}, ties: map[*link][]tie{}, effects: map[source][]effect{},
		triggers: map[string][]trigger{}, keys: map[source]*link{}, fixed: map[written]*link{},
	}
}

// walk visits every instance in a module and the modules in it, in the order of their names.
func (d *draft) walk(s *scope) {
	for _, name := range slices.Sorted(maps.Keys(s.code.blocks)) {
		if s.code.blocks[name].Type == "variable" || s.err != nil {
			continue
		}
		b := s.block(name)
		if len(b.instances) == 0 {
			d.noteIdle(b)
		}
		for _, i := range b.instances {
			d.visit(i)
		}
	}
}

func (d *draft) visit(i *instance) {
	switch {
	case i.module != nil:
		d.walk(i.module)
	case i.Type == "module":
		f := fault{i.placeOf("source"), ModuleMissing, "the module is not installed, so its write-only arguments are not seen", `run "terraform get" in the root module's folder`}
		if isLocal(constant(i.Body, "source")) {
			f.message, f.remedy = "the module's folder is missing, or has no code", "mend source"
		}
		d.findings.add(f, i.address)
		d.unseen = append(d.unseen, i)
	case i.Type == "data" && i.resourceType() == secretType:
		d.findings.add(fault{
			placeOf(i.TypeRange), SecretInState, "a data source keeps the secret's value in state",
			`replace it with ephemeral "` + secretType + `", and give the value to write-only arguments`,
		}, i.address)
	case i.Type == "resource":
		s := surveyOf(i)
		for _, site := range s.sites {
			d.links = append(d.links, newLink(site))
		}
		for _, f := range s.others {
			for _, from := range marked[derived](derive(f.Value)) {
				d.effects[source(from)] = append(d.effects[source(from)], effect{i, f})
			}
			if s, is := strayOf(effect{i, f}); is {
				d.strays = append(d.strays, s)
			}
		}
		d.noteTriggers(i)
	}
}

func (d *draft) finish(root *scope, r *Report) {
	// Each pass needs all that the one before it has found.
	d.noteKeys()
	for _, pass := range []func(*link){d.noteFixed, d.judge} {
		for _, l := range d.links {
			pass(l)
		}
	}
	byCounter := map[source][]*link{}
	for _, l := range d.links {
		if l.hasCounter() {
			byCounter[l.counter] = append(byCounter[l.counter], l)
		}
	}
	counters := slices.SortedFunc(maps.Keys(byCounter), func(a, b source) int {
		return cmp.Or(strings.Compare(a.variable, b.variable), strings.Compare(a.path, b.path))
	})
	d.checkMakers()
	d.checkWriters()
	for _, counter := range counters {
		d.checkCounter(byCounter[counter])
	}
	for _, call := range d.unseen {
		d.checkUnseen(call)
	}
	producers := slices.DeleteFunc(slices.Clone(d.links), func(l *link) bool { return l.settled || !l.produces() })
	for _, s := range d.strays {
		d.checkStray(s, producers)
	}
	for _, i := range d.idle {
		d.checkIdle(i, producers)
	}
	for _, l := range d.links {
		d.tieComputed(l, counters, byCounter)
	}
	d.withhold()

	r.Bindings = []Binding{}
	for _, counter := range counters {
		r.Counters = append(r.Counters, counter.counter())
		if links := byCounter[counter]; !links[0].faulty {
			r.Bindings = append(r.Bindings, d.bindings(r.qualified(), links)...)
			for _, l := range links {
				r.Assumed = append(r.Assumed, root.assumed(l.assumptions())...)
			}
		}
	}
	if r.Workspace == "" && len(counters) > 0 {
		r.Bindings, r.Assumed = []Binding{}, nil
		d.findings.add(unknownWorkspace(root.code))
	}
	for _, pattern := range d.unused() {
		d.findings.add(fault{
			place{file: "--vault " + pattern},
			VaultUnused, "it stands for no vault whose name the code leaves open",
			"use an address that a finding names, or remove it; to change a name that comes from a variable, give --var",
		})
	}
	r.Assumed, r.Findings = distinct(r.Assumed), d.findings.sorted()
}

func unknownWorkspace(root *code) fault {
	f := fault{place{file: root.dir}, UnknownWorkspace, "the code names no single workspace", "give --workspace NAME"}
	if root.backend != nil {
		f.at = placeOf(root.backend.TypeRange)
	}
	return f
}

// bindings are those of one counter, none of whose sites has a finding. Each lists all that a bump
// reaches, or the guard would hold its run for the rest.
func (d *draft) bindings(workspace string, links []*link) []Binding {
	counter := links[0].counter.counter()
	b := Binding{Workspace: workspace, Variable: counter.Variable, Key: counter.Key, AllowReplace: d.sideEffects(links)}
	var secrets []ref.Secret
	for _, l := range links {
		b.Resources, secrets = append(b.Resources, l.of.address), append(secrets, d.consumed(l)...)
	}
	if producer := producerOf(links); producer != nil {
		b.Renew, secrets = &Renew{}, []ref.Secret{producer.written}
	}
	b.Resources = distinct(b.Resources)
	var bindings []Binding
	for _, b.Secret = range distinct(secrets) {
		bindings = append(bindings, b)
	}
	return bindings
}

// consumed returns the secrets that the site reads, but for those that its own counter writes.
func (d *draft) consumed(l *link) []ref.Secret {
	return slices.DeleteFunc(slices.Collect(maps.Values(l.secrets)), func(id ref.Secret) bool {
		return d.writers[id] != nil && d.writers[id].counter == l.counter
	})
}

// assumed returns the root variables that had a say, with a value that the workspace may replace.
func (e *evaluation) assumed(marks cty.ValueMarks) (names []string) {
	for _, name := range marked[restsOn](marks) {
		if e.inCode[string(name)] {
			names = append(names, string(name))
		}
	}
	return names
}
