package scan

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/wobump/wobump/internal/ref"
)

// A password can be replaced, but what a key has encrypted or signed is lost with it. Names count
// too, since random_password also makes keys, and a mistake here only withholds a binding.

var (
	keyType   = regexp.MustCompile(`^(tls_private_key|random_bytes)$`)
	keyWord   = regexp.MustCompile(`(?i)(^|[^a-z])(keys?|(encryption|signing|private|secret|ssh|master)key|salt|pepper|seed|passphrase|kek|dek)([^a-z]|$)`)
	product   = regexp.MustCompile(`(?i)key[_-]*(vault|cloak)`)
	camelHump = regexp.MustCompile(`([a-z])([A-Z])|([A-Z])([A-Z][a-z])`)
)

func namesKey(name string) bool {
	name = product.ReplaceAllString(name, " ")
	return keyWord.MatchString(name) || keyWord.MatchString(camelHump.ReplaceAllString(name, "$1$3 $2$4"))
}

// filedAsKeys returns a mark for each resource whose value an object holds under a key's name.
func filedAsKeys(values ...cty.Value) cty.ValueMarks {
	marks := cty.ValueMarks{}
	for path, part := range cty.DeepValues(cty.TupleVal(values)) {
		if len(path) == 0 || !namesKey(stepName(path[len(path)-1])) {
			continue
		}
		for _, from := range marked[derived](derive(part)) {
			marks[filedAsKey{from.of}] = struct{}{}
		}
	}
	return marks
}

func stepName(step cty.PathStep) (name string) {
	switch step := step.(type) {
	case cty.GetAttrStep:
		name = step.Name
	case cty.IndexStep:
		name, _ = textOf(step.Key)
	}
	return name
}

// names are what the code calls the site's resource and its argument.
func (s *site) names() string {
	names := []string{s.of.scope.prefix(), s.of.Labels[1], strings.TrimPrefix(s.of.address, s.of.name), s.value.name()}
	given := []cty.Value{s.of.argument("name"), index(s.of.argument("metadata"), cty.StringVal("name"), s.of.TypeRange)}
	if name := innerAttribute(s.of.Body, "metadata", "name"); name != nil {
		given = append(given, s.of.scope.eval(name.Expr, s.of.ctx))
	}
	for _, value := range given {
		name, _ := textOf(value)
		names = append(names, name)
	}
	return strings.Join(names, " ")
}

// noteKeys records the sources that some argument shows to be keys. They are then keys wherever they go.
func (d *draft) noteKeys() {
	uses := slices.Clone(d.links)
	for _, s := range d.strays {
		uses = append(uses, s.link())
	}
	var reads []keyRead
	for _, l := range uses {
		filed := filedAsKeys(l.value.Value)
		maps.Copy(filed, l.marks)
		for _, from := range sourcesOf(l.marks) {
			if d.keys[from] == nil && l.showsKey(from, filed) {
				d.keys[from] = l
			}
		}
		// Other names do not count here: one resource often reads both passwords and keys.
		named := namesKey(l.value.name())
		for _, read := range l.reads {
			if named || filed.Has(filedAsKey{read}) {
				reads = append(reads, keyRead{read, l})
			}
		}
	}
	if len(reads) > 0 {
		d.noteStoredKeys(reads)
	}
}

func (l *link) showsKey(from source, filed cty.ValueMarks) bool {
	switch own := strings.Join(from.steps(), " "); {
	case from.of == nil:
	case from.of.Type == "module":
		// Its code is missing, so only the output's name can tell.
		return strings.Contains(from.of.Labels[0]+" "+own, "private_key")
	case keyType.MatchString(from.of.resourceType()):
		return true
	case generatorType.MatchString(from.of.resourceType()) && (from.of.Type == "ephemeral" || len(l.reads) == 0):
		return filed.Has(filedAsKey{from.of}) || namesKey(from.of.address+" "+own+" "+l.names())
	}
	return false
}

// A keyRead is a secret that an argument takes for a key.
type keyRead struct {
	read *instance
	by   *link
}

// noteStoredKeys follows each such secret, through any copies, to what generates it.
func (d *draft) noteStoredKeys(reads []keyRead) {
	writers := map[ref.Secret][]*link{}
	for _, l := range d.links {
		if l.writes() && len(l.generators)+len(l.reads) > 0 {
			id := d.secretOf(l.of).id
			writers[id] = append(writers[id], l)
		}
	}
	delete(writers, "")
	for ; len(reads) > 0; reads = reads[1:] {
		id, by := d.secretOf(reads[0].read).id, reads[0].by
		for _, writer := range writers[id] {
			for _, read := range writer.reads {
				reads = append(reads, keyRead{read, by})
			}
			for _, from := range sourcesOf(writer.marks) {
				if d.keys[from] == nil && from.of != nil && from.of.isGenerator() {
					d.keys[from] = by
				}
			}
		}
		delete(writers, id)
	}
}

// generatedKey says what generates the value, if that looks like a key.
func (d *draft) generatedKey(l *link) (origin string, found bool) {
	for _, from := range sourcesOf(l.marks) {
		switch shown := d.keys[from]; {
		case shown == nil:
		case shown.of.Block == l.of.Block:
			return from.of.name + " generates", true
		default:
			return from.of.name + " generates and " + shown.of.name + " takes in " + shown.value.name(), true
		}
	}
	return "", false
}

// noteFixed records the constants behind a version that must stay as it is.
func (d *draft) noteFixed(l *link) {
	if _, isKey := d.generatedKey(l); isKey || l.isPlaceholder() {
		for _, w := range marked[written](l.version.Marks()) {
			d.fixed[w] = l
		}
	}
}

// versionAdvice is the site's version fault, with no advice to make a counter of a constant that must stay.
func (d *draft) versionAdvice(l *link) *fault {
	f := l.versionFault()
	for _, w := range marked[written](l.version.Marks()) {
		if other := d.fixed[w]; f != nil && other != nil {
			remedy := "leave that constant as it is, and give this a counter of its own: " + makeCounter + "use it here alone"
			if other.version.at == l.version.at {
				remedy = "this line serves both, so leave it as it is, and give this a block of its own, with a moved block; then " + makeCounter + "use it there"
			}
			return &fault{l.version.at, f.reason, l.version.name() + " shares a constant with " + other.of.address + ", whose version must not rise", remedy}
		}
	}
	return f
}
