package scan

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/wobump/wobump/internal/ref"
)

// This file finds generated cryptographic keys, which must get no binding: replacing one loses whatever it has
// encrypted or signed. It goes by names as well as types, because random_password also makes keys. A wrong guess only
// withholds a binding.

var (
	keyType     = regexp.MustCompile(`^(tls_private_key|random_bytes)$`)
	keyWord     = regexp.MustCompile(`(?i)(^|[^a-z])(keys?|(encryption|signing|private|secret|ssh|master)key|salt|pepper|seed|passphrase|kek|dek)([^a-z]|$)`)
	productName = regexp.MustCompile(`(?i)key[_-]*(vault|cloak)`)
	camelHump   = regexp.MustCompile(`([a-z])([A-Z])|([A-Z])([A-Z][a-z])`)
)

func looksLikeKeyName(name string) bool {
	name = productName.ReplaceAllString(name, " ")
	return keyWord.MatchString(name) || keyWord.MatchString(camelHump.ReplaceAllString(name, "$1$3 $2$4"))
}

// encodedKeyMarks returns a mark for each resource whose value an object holds under a name such as "signing_key".
func encodedKeyMarks(values ...cty.Value) cty.ValueMarks {
	marks := cty.ValueMarks{}
	for path, part := range cty.DeepValues(cty.TupleVal(values)) {
		if len(path) == 0 || !looksLikeKeyName(stepName(path[len(path)-1])) {
			continue
		}
		for _, from := range marksOf[derivedFrom](derivedMarks(part)) {
			marks[encodedKey{from.of}] = struct{}{}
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

// names returns, in one string, every name that the code gives the use's resource and argument.
func (u *use) names() string {
	names := []string{u.of.scope.prefix(), u.of.Labels[1], strings.TrimPrefix(u.of.address, u.of.name), u.value.name()}
	given := []cty.Value{u.of.argument("name"), index(u.of.argument("metadata"), cty.StringVal("name"), u.of.TypeRange)}
	if name := innerAttribute(u.of.Body, "metadata", "name"); name != nil {
		given = append(given, u.of.scope.eval(name.Expr, u.of.ctx))
	}
	for _, value := range given {
		name, _ := textOf(value)
		names = append(names, name)
	}
	return strings.Join(names, " ")
}

// noteKeys records the sources that any one use shows to be keys. They then count as keys in every use.
func (a *analysis) noteKeys() {
	var reads []keyRead
	for _, u := range slices.Concat(a.uses, a.unpaired) {
		encoded := encodedKeyMarks(u.value.Value)
		maps.Copy(encoded, u.marks)
		for _, from := range sourcesOf(u.marks) {
			if a.keys[from] == nil && u.suggestsKey(from, encoded) {
				a.keys[from] = u
			}
		}
		// Only the argument's name counts here, not the resource's: one resource often reads both passwords and keys.
		named := looksLikeKeyName(u.value.name())
		for _, read := range u.reads {
			if named || encoded.Has(encodedKey{read}) {
				reads = append(reads, keyRead{read, u})
			}
		}
	}
	if len(reads) > 0 {
		a.noteStoredKeys(reads)
	}
}

func (u *use) suggestsKey(from source, encoded cty.ValueMarks) bool {
	switch own := strings.Join(from.steps(), " "); {
	case from.of == nil:
	case from.of.Type == "module":
		// Its code is missing, so only the output's name can tell.
		return strings.Contains(from.of.Labels[0]+" "+own, "private_key")
	case keyType.MatchString(from.of.resourceType()):
		return true
	case generatorType.MatchString(from.of.resourceType()) && (from.of.Type == "ephemeral" || len(u.reads) == 0):
		return encoded.Has(encodedKey{from.of}) || looksLikeKeyName(from.of.address+" "+own+" "+u.names())
	}
	return false
}

// A keyRead is the read of a secret that a use treats as a key.
type keyRead struct {
	read *instance
	by   *use
}

// noteStoredKeys follows each secret that is read as a key, through any copies in other secrets, to the resource that
// generates it, and records that as a key.
func (a *analysis) noteStoredKeys(reads []keyRead) {
	writers := map[ref.Secret][]*use{}
	for _, u := range a.uses {
		if u.writesSecret() && len(u.generators)+len(u.reads) > 0 {
			id := a.secretOf(u.of).id
			writers[id] = append(writers[id], u)
		}
	}
	delete(writers, "")
	for ; len(reads) > 0; reads = reads[1:] {
		id, by := a.secretOf(reads[0].read).id, reads[0].by
		for _, writer := range writers[id] {
			for _, read := range writer.reads {
				reads = append(reads, keyRead{read, by})
			}
			for _, from := range sourcesOf(writer.marks) {
				if a.keys[from] == nil && from.of != nil && from.of.isGenerator() {
					a.keys[from] = by
				}
			}
		}
		delete(writers, id)
	}
}

// generatedKey says what generates the value, if that looks like a key.
func (a *analysis) generatedKey(u *use) (origin string, found bool) {
	for _, from := range sourcesOf(u.marks) {
		switch shown := a.keys[from]; {
		case shown == nil:
		case shown.of.Block == u.of.Block:
			return from.of.name + " generates", true
		default:
			return from.of.name + " generates and " + shown.of.name + " takes in " + shown.value.name(), true
		}
	}
	return "", false
}

// noteFixedVersion records the constants that give a key or a placeholder its version, which must never rise.
func (a *analysis) noteFixedVersion(u *use) {
	if _, isKey := a.generatedKey(u); isKey || u.isPlaceholder() {
		for _, w := range marksOf[literalAt](u.version.Marks()) {
			a.fixedVersions[w] = u
		}
	}
}

// versionFault returns the fault of a use's version. If the version shares a constant with a key or a placeholder, the
// usual remedy of making that constant a counter would do harm, so it gives another.
func (a *analysis) versionFault(u *use) *fault {
	f := u.versionFault()
	for _, w := range marksOf[literalAt](u.version.Marks()) {
		if other := a.fixedVersions[w]; f != nil && other != nil {
			remedy := "do not change that constant, and give this resource its own counter: " + makeCounter + "use it only here"
			if other.version.at == u.version.at {
				remedy = "do not change this line, because both use it; move this instance to its own resource block, with a moved block; then " + makeCounter + "use it there"
			}
			return &fault{u.version.at, f.reason, u.version.name() + " shares a constant with " + other.of.address + ", whose version must not rise", remedy}
		}
	}
	return f
}
