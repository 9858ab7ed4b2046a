package scan

import (
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/wobump/wobump/internal/lists"
	"github.com/wobump/wobump/internal/ref"
)

// An analysis gathers the uses in a configuration, and turns them into bindings and findings.
type analysis struct {
	secretResolver
	findings findings
	uses     []*use
	// faulty are the uses that have a finding of their own, from which ties are followed.
	faulty []*use
	// missingModules are the calls of modules whose code is not installed.
	missingModules []*instance
	// inState are the data sources that read a secret, and managedSecrets the resources that write one, by any argument.
	inState, managedSecrets []*instance
	// writers has the use that writes each secret.
	writers map[ref.Secret]*use
	ties    map[*use][]tie
	// otherArguments has the ordinary arguments that each source goes into.
	otherArguments map[source][]otherArgument
	// unpaired are the arguments that take a secret, and for which no version attribute was found.
	unpaired    []*use
	emptyBlocks []emptyBlock
	// triggers has the entries of replace_triggered_by, by the address that they name.
	triggers map[string][]trigger
	// keys are the sources that look like generated cryptographic keys, each with the use that suggests it.
	keys map[source]*use
	// fixedVersions are the constants that give a key or a placeholder its version, each with one such use.
	fixedVersions map[literalAt]*use
}

func newAnalysis(vaults map[string]string) *analysis {
	return &analysis{
		secretResolver: newSecretResolver(vaults),
		findings:       findings{}, writers: map[ref.Secret]*use{}, ties: map[*use][]tie{}, otherArguments: map[source][]otherArgument{},
		triggers: map[string][]trigger{}, keys: map[source]*use{}, fixedVersions: map[literalAt]*use{},
	}
}

// walk visits every instance.
func (a *analysis) walk(root *scope) {
	for b := range root.allBlocks {
		if len(b.instances) == 0 {
			a.noteEmptyBlock(b)
		}
		for _, i := range b.instances {
			if b.scope.err == nil {
				a.visit(i)
			}
		}
	}
}

func (a *analysis) visit(i *instance) {
	switch {
	case i.module != nil: // Its blocks follow.
	case i.Type == "module":
		f := fault{i.placeOf("source"), ModuleMissing, "the module is not installed, so wobump cannot see its write-only arguments", `run "terraform get" in the root module's folder`}
		if source := i.argument("source"); !source.IsKnown() {
			f = *unknownFault(f.at, ModuleMissing, "the module's source", derivedMarks(source), "write it as a literal string, or build it from root variables")
		} else if isLocal(i.moduleCall().Source) {
			f.message, f.remedy = "the module's folder is missing, or has no code", "correct the module's source"
		}
		a.findings.add(f, i.address)
		a.missingModules = append(a.missingModules, i)
	case i.Type == "data":
		a.checkReadInState(i)
	case i.Type == "resource":
		finder := findUses(i)
		a.uses = append(a.uses, finder.uses...)
		for _, f := range finder.others {
			for _, from := range marksOf[derivedFrom](derivedMarks(f.Value)) {
				a.otherArguments[source(from)] = append(a.otherArguments[source(from)], otherArgument{i, f})
			}
		}
		a.unpaired = append(a.unpaired, finder.unpairedUses()...)
		a.noteTriggers(i)
		if i.resourceType() == secretType {
			a.managedSecrets = append(a.managedSecrets, i)
		}
		a.checkGeneratedInState(i)
	}
}

// checkSkippedFiles warns of OpenTofu's own files in each folder that was read.
func (a *analysis) checkSkippedFiles(root *scope) {
	for _, dir := range append(slices.Collect(maps.Keys(root.modules.folders)), root.code.dir) {
		files, _ := dir.list(isOpenTofuCode) // The folder has been listed before.
		for _, file := range files {
			a.findings.add(fault{place{file: file.String()}, FileSkipped, "scan skips this file, as Terraform does", "if Terraform should read the file, rename it to end in .tf"})
		}
	}
}

// finish runs every check, and fills in the report. Each check relies on the results of those before it.
func (a *analysis) finish(root *scope, r *Report) {
	a.checkSkippedFiles(root)
	a.noteKeys()
	for _, u := range a.uses {
		a.noteFixedVersion(u)
	}
	for _, u := range a.uses {
		a.checkUse(u)
	}
	byCounter := map[source][]*use{}
	for _, u := range a.uses {
		if u.hasCounter() {
			byCounter[u.counter] = append(byCounter[u.counter], u)
		}
	}
	counters := slices.SortedFunc(maps.Keys(byCounter), compareCounters)
	a.checkNewValues()
	a.checkWriters()
	for _, counter := range counters {
		a.checkCounter(byCounter[counter])
	}
	for _, call := range a.missingModules {
		a.checkMissingModule(call)
	}
	producers := lists.Keep(a.uses, func(u *use) bool { return u.produces() && !u.skipValueChecks })
	for _, u := range a.unpaired {
		a.checkUnpaired(u, producers)
	}
	for _, b := range a.emptyBlocks {
		a.checkEmptyBlock(b, producers)
	}
	for _, u := range a.uses {
		a.tieComputedVersion(u, counters, byCounter)
	}
	a.withholdTied()

	r.Bindings = []Binding{}
	for _, counter := range counters {
		r.Counters = append(r.Counters, counter.counter())
		if uses := byCounter[counter]; !uses[0].faulty {
			r.Bindings = append(r.Bindings, a.bindings(r.qualifiedWorkspace(), uses)...)
			for _, u := range uses {
				r.Assumed = append(r.Assumed, root.assumedVariables(u.decidingMarks())...)
			}
		}
	}
	if r.Workspace == "" && len(counters) > 0 {
		r.Bindings, r.WithoutWorkspace, r.Assumed = []Binding{}, r.Bindings, nil
		a.findings.add(unknownWorkspace(root.code))
	}
	r.InState, r.PlainWrites = a.secretsInState(), a.plainWrites()
	for _, pattern := range a.unusedVaults() {
		a.findings.add(fault{
			place{file: "--vault " + pattern},
			VaultUnused, "this address matches no vault whose name is missing from the code",
			"use the address from an unknown_vault finding, or remove this --vault; to change a name that comes from a variable, use --var",
		})
	}
	r.Assumed, r.Findings = distinct(r.Assumed), a.findings.sorted()
}

func unknownWorkspace(root *moduleCode) fault {
	f := fault{place{file: root.dir.String()}, UnknownWorkspace, "the code does not name exactly one workspace", "add --workspace NAME"}
	if root.backend != nil {
		f.at = placeOf(root.backend.TypeRange)
	}
	return f
}

// bindings returns a binding for each secret of one counter. Each lists every resource that the counter reaches,
// because the guard would hold a run that changes one that is not listed.
func (a *analysis) bindings(workspace string, uses []*use) []Binding {
	counter := uses[0].counter.counter()
	b := Binding{Workspace: workspace, Variable: counter.Variable, Key: counter.Key, AllowReplace: a.checkSideEffects(uses)}
	var secrets []ref.Secret
	for _, u := range uses {
		b.Resources, secrets = append(b.Resources, u.of.address), append(secrets, a.consumedSecrets(u)...)
	}
	if producer := producerOf(uses); producer != nil {
		b.Renew, secrets = &Renew{}, []ref.Secret{producer.written}
	}
	b.Resources = distinct(b.Resources)
	var bindings []Binding
	for _, b.Secret = range distinct(secrets) {
		bindings = append(bindings, b)
	}
	return bindings
}

// consumedSecrets returns the secrets that a use reads, except those that are written under the same counter.
func (a *analysis) consumedSecrets(u *use) []ref.Secret {
	return slices.DeleteFunc(slices.Collect(maps.Values(u.secrets)), func(id ref.Secret) bool {
		return a.writers[id] != nil && a.writers[id].counter == u.counter
	})
}

// assumedVariables returns the root variables in the marks whose values came from the code, and so may differ in the
// workspace.
func (e *evaluation) assumedVariables(marks cty.ValueMarks) (names []string) {
	for _, name := range marksOf[dependsOn](marks) {
		if e.inCode[string(name)] {
			names = append(names, string(name))
		}
	}
	return names
}
