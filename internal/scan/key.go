package scan

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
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
	if metadata := innerBlock(s.of.Body, "metadata"); metadata != nil && metadata.Body.Attributes["name"] != nil {
		given = append(given, s.of.scope.eval(metadata.Body.Attributes["name"].Expr, s.of.ctx))
	}
	for _, value := range given {
		name, _ := textOf(value)
		names = append(names, name)
	}
	return strings.Join(names, " ")
}

// noteKeys records the sources that this site shows to be keys. They are then keys wherever they go.
func (d *draft) noteKeys(l *link) {
	for _, from := range sourcesOf(l.marks) {
		var isKey bool
		switch own := strings.Join(from.steps(), " "); {
		case from.of == nil:
		case from.of.Type == "module":
			// Its code is missing, so only the output's name can tell.
			isKey = strings.Contains(from.of.Labels[0]+" "+own, "private_key")
		case keyType.MatchString(from.of.resourceType()):
			isKey = true
		case generatorType.MatchString(from.of.resourceType()) && (from.of.Type == "ephemeral" || len(l.reads) == 0):
			filed := filedAsKeys(l.value.Value)
			maps.Copy(filed, l.marks)
			isKey = filed.Has(filedAsKey{from.of}) || namesKey(from.of.address+" "+own+" "+l.names())
		}
		if isKey {
			d.keys[from] = true
		}
	}
}

// generatedKey returns what generates the value, if that looks like a key.
func (d *draft) generatedKey(l *link) (maker string, found bool) {
	sources := sourcesOf(l.marks)
	if i := slices.IndexFunc(sources, func(from source) bool { return d.keys[from] }); i >= 0 {
		return sources[i].of.name, true
	}
	return "", false
}

// noteFixed records the constants behind a version that must stay as it is.
func (d *draft) noteFixed(l *link) {
	if _, isKey := d.generatedKey(l); isKey || l.isPlaceholder(l.origin) {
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
			return &fault{
				l.version.at, f.code, l.version.name() + " shares a constant with " + other.of.address + ", whose version must not rise",
				"leave that constant as it is, and give this a counter of its own: " + makeCounter + "use it here alone",
			}
		}
	}
	return f
}

// tieComputedKey ties a key to the counters from which its version is computed.
func (d *draft) tieComputedKey(l *link, byCounter map[source][]*link) {
	if _, isKey := d.generatedKey(l); !isKey || l.hasCounter() || l.ignored() != nil {
		return
	}
	for _, from := range sourcesOf(derive(l.version.Value)) {
		if links := byCounter[from]; len(links) > 0 {
			d.tie(l, links[0], "the counter "+from.String())
		}
	}
}
