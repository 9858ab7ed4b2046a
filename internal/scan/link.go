package scan

import (
	"maps"

	"github.com/zclconf/go-cty/cty"

	"github.com/wobump/wobump/internal/ref"
)

// A link is a site with both of its ends worked out, as far as they can be.
type link struct {
	*site
	origin
	// counter is the zero source unless a bump would reach the site.
	counter source
	// secrets names what each of its reads gets.
	secrets map[*instance]ref.Secret
	// written is the secret that it writes.
	written ref.Secret
	// grounds are the marks of all that decided which secrets those are.
	grounds cty.ValueMarks
	// faulty is set once it has a finding, and then nothing that shares its fate gets a binding.
	faulty bool
	// settled is set if more findings about its value would be guesses, or bad advice.
	settled bool
}

// reject records a fault, if there is one.
func (d *draft) reject(l *link, f *fault) {
	if f != nil {
		d.findings.add(*f, l.of.address)
		if !l.faulty {
			d.causes, l.faulty = append(d.causes, l), true
		}
	}
}

func newLink(s *site) *link {
	l := &link{site: s, origin: originOf(s.value.Value, s.of.scope.variables), secrets: map[*instance]ref.Secret{}}
	l.grounds = maps.Clone(l.marks)
	if counter, ok := s.counter(); ok && s.ignored() == nil {
		l.counter = counter
	}
	return l
}

// judge finds the faults that a site has by itself.
func (d *draft) judge(l *link) {
	s := l.site
	if origin, found := d.generatedKey(l); found {
		d.reject(l, &fault{
			s.value.at, GeneratedKey, s.value.name() + " looks like a key that " + origin + ", and what depends on a key breaks when it is replaced, so it gets no binding",
			"leave its version as it is, and share no counter with it",
		})
		l.settled = true
		return
	}
	if l.isPlaceholder() {
		d.reject(l, &fault{
			s.value.at, SecretPlaceholder, "value_wo does not come from Key Vault but is a constant, so a new version would overwrite whatever was stored since",
			"leave its version as it is, and bind the workspaces that read the secret",
		})
		return
	}
	d.reject(l, s.ignored())
	d.reject(l, d.versionAdvice(l))
	if s.doubt != nil {
		d.reject(l, unknown(s.doubt.at, UnknownInstances, s.doubt.what, s.doubt.marks, "build it from root variables and locals, or write the binding by hand"))
	}
	switch {
	case !s.value.IsWhollyKnown() && isOpaque(l.marks):
		if l.settled = true; s.doubt == nil {
			d.reject(l, unknown(s.value.at, UnknownValue, "the source of "+s.value.name(), l.marks, "refer to the secret directly, or write the binding by hand"))
		}
	case len(l.reads) == 0 && len(l.makers()) == 0:
		d.reject(l, l.notFromVault())
	default:
		d.nameSecrets(l)
	}
}

func (d *draft) nameSecrets(l *link) {
	named := func(i *instance) ref.Secret {
		s := d.secretOf(i)
		if l.doubt == nil {
			d.reject(l, s.fault)
		}
		maps.Copy(l.grounds, s.marks)
		return s.id
	}
	if l.writes() {
		l.written = named(l.of)
	}
	for _, read := range l.reads {
		d.reject(l, d.pinned(read))
		if id := named(read); id != "" {
			l.secrets[read] = id
		}
	}
	if len(l.reads) > 0 && l.steers(l.grounds) || l.writes() && l.steers(d.secretOf(l.of).marks) {
		d.reject(l, &fault{
			l.value.at, CounterUnusable, l.counter.String() + " also goes into the choice of the secret or into its value, so a bump may send another one",
			"use the counter for the version attribute alone",
		})
	}
}

// assumptions are the marks of all that decided the site's secrets, its counter, and that it exists.
func (l *link) assumptions() cty.ValueMarks {
	marks := background(l.version.Value)
	// The counter's own number is the workspace's to set.
	delete(marks, restsOn(l.counter.variable))
	maps.Copy(marks, l.grounds)
	for i := l.of; i != nil; i = i.scope.call {
		maps.Copy(marks, i.basis)
	}
	return marks
}

func (l *link) hasCounter() bool { return l.counter != source{} }

// produces reports whether the site writes a value that this workspace makes.
func (l *link) produces() bool { return l.writes() && len(l.makers()) > 0 }
