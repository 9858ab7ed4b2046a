package config

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/agext/levenshtein"
	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"

	"github.com/wobump/wobump/api"
)

type fileSchemas struct{ main, included, binding *jsonschema.Schema }

// schemas panics only if the embedded schema is broken, which every test would show.
var schemas = sync.OnceValue(func() fileSchemas {
	const name = "urn:wobump:config"
	compiler := jsonschema.NewCompiler()
	document, err := jsonschema.UnmarshalJSON(strings.NewReader(api.ConfigSchema))
	if err := errors.Join(err, compiler.AddResource(name, document)); err != nil {
		panic(err)
	}
	return fileSchemas{compiler.MustCompile(name), compiler.MustCompile(name + "#/$defs/included_file"), compiler.MustCompile(name + "#/$defs/binding")}
})

// A schemaValue is a value of a document, with its place and the part of the schema that describes it.
type schemaValue struct {
	place
	value  any
	schema *jsonschema.Schema
}

// validate reports where a document departs from its schema. The validator's own messages would
// quote values and give no remedy.
func (v schemaValue) validate() {
	// The validator cannot stop early, so it is given the bindings one at a time.
	var bindings []any
	if list, isList := fieldsOf(v.value)["bindings"].([]any); isList && v.schema.Properties["bindings"] != nil {
		bindings = list
		delete(fieldsOf(v.value), "bindings")
	}
	if failure, ok := errors.AsType[*jsonschema.ValidationError](v.schema.Validate(v.value)); ok {
		explain(v, failure)
	}
	for i := 0; i < len(bindings) && !v.doc.faults.overflow(); i++ {
		schemaValue{v.child("bindings").item(i), bindings[i], schemas().binding}.validate()
	}
}

func explain(root schemaValue, failure *jsonschema.ValidationError) {
	if root.doc.faults.overflow() {
		return
	}
	v := root.descend(failure.InstanceLocation)
	switch k := failure.ErrorKind.(type) {
	case *kind.Schema, *kind.Group, *kind.Reference:
		// The validator's order varies, and the same file must show the same faults when there are too many.
		slices.SortStableFunc(failure.Causes, func(a, b *jsonschema.ValidationError) int {
			return slices.Compare(a.InstanceLocation, b.InstanceLocation)
		})
		for _, cause := range failure.Causes {
			explain(root, cause)
		}
	case *kind.AdditionalProperties:
		for _, key := range slices.Sorted(slices.Values(k.Properties)) {
			v.unknownKey(key)
		}
	case *kind.Required:
		for _, key := range k.Missing {
			v.child(key).reject("the key is missing", "add it"+suggestion(followRefs(v.schema.Properties[key])))
		}
	case *kind.OneOf:
		// An unknown key is likely meant as the source, and has a fault of its own.
		if namesSource(v.value) || !v.hasUnknownKey() {
			v.report("a credential needs exactly one of env and file", sourceRemedy(v.schema))
		}
	case *kind.Type:
		v.wrongType(k)
	case *kind.Enum:
		v.reject("the value is not one of the choices", "write "+choices(k.Want))
	case *kind.Minimum:
		v.reject("the number is too small", "write "+k.Want.RatString()+" or more")
	case *kind.ExclusiveMinimum:
		v.reject("the number is too small", "write a number above "+k.Want.RatString())
	case *kind.MinItems:
		v.reject("the list is empty", "add an entry, or remove the key")
	case *kind.MaxItems:
		v.reject("the list is too long", "use at most "+strconv.Itoa(k.Want)+" entries")
	default:
		v.reject("the value does not fit the schema", "see api/config.schema.json")
	}
}

func (v schemaValue) descend(path []string) schemaValue {
	for _, step := range path {
		if list, isList := v.value.([]any); isList {
			i, _ := strconv.Atoi(step)
			v = schemaValue{v.item(i), list[i], followRefs(v.schema.Items2020)}
		} else {
			v = schemaValue{v.child(step), fieldsOf(v.value)[step], followRefs(v.schema.Properties[step])}
		}
	}
	return v
}

// fieldsOf returns nil for a value that is not a mapping.
func fieldsOf(value any) map[string]any {
	fields, _ := value.(map[string]any)
	return fields
}

func followRefs(schema *jsonschema.Schema) *jsonschema.Schema {
	for schema.Ref != nil {
		schema = schema.Ref
	}
	return schema
}

func holdsCredential(schema *jsonschema.Schema) bool { return schema.Properties["env"] != nil }

func namesSource(value any) bool {
	_, hasEnv := fieldsOf(value)["env"]
	_, hasFile := fieldsOf(value)["file"]
	return hasEnv || hasFile
}

// sourceRemedy says how a value that holds a credential is written.
func sourceRemedy(schema *jsonschema.Schema) string {
	if schema.Properties["role"] != nil {
		return "put env or file directly on the entry, as in {name: oncall, role: operator, env: NAME}"
	}
	return "use {env: NAME} or {file: PATH}"
}

var typeWords = map[string]string{
	"object":  "keys with values",
	"array":   "a list",
	"string":  "text",
	"integer": "a whole number",
	"number":  "a number",
	"boolean": "true or false",
}

func (v schemaValue) wrongType(mismatch *kind.Type) {
	wanted := typeWords[mismatch.Want[len(mismatch.Want)-1]]
	// Where the schema takes text, it takes numbers and booleans only as text without its quotes.
	takesText := slices.Contains(mismatch.Want, "string")
	if takesText {
		wanted = typeWords["string"]
	}
	switch {
	case holdsCredential(v.schema):
		v.reject("a credential must not be written in the configuration", sourceRemedy(v.schema))
	case mismatch.Got == "null":
		v.reject("the value is missing", "remove the key or entry, or write "+wanted+suggestion(v.schema))
	case mismatch.Got == "object" && takesText:
		v.reject("YAML reads the value as keys and values, which can happen to text with a colon", "put the text in quotes"+suggestion(v.schema))
	default:
		v.reject("the value has the wrong type", "write "+wanted+suggestion(v.schema))
	}
}

// suggestion ends a remedy with what the schema knows of a good value.
func suggestion(schema *jsonschema.Schema) string {
	switch {
	case schema.Enum != nil:
		return ": " + choices(schema.Enum.Values)
	case holdsCredential(schema):
		return ", as {env: NAME} or {file: PATH}"
	case len(schema.Examples) > 0:
		return example(schema.Examples[0])
	case schema.Default != nil:
		return example(*schema.Default)
	case schema.Properties != nil:
		return " (the keys are " + strings.Join(knownKeys(schema), ", ") + ")"
	case schema.Items2020 != nil:
		return `, each entry starting with "- "`
	default:
		return ""
	}
}

func example(value any) string {
	text, _ := json.Marshal(value) // It was read from JSON.
	return ", such as " + string(text)
}

func choices(values []any) string {
	words := make([]string, len(values))
	for i, value := range values {
		words[i] = fmt.Sprint(value)
	}
	return strings.Join(words[:len(words)-1], ", ") + " or " + words[len(words)-1]
}

func knownKeys(schema *jsonschema.Schema) []string {
	return slices.Sorted(maps.Keys(schema.Properties))
}

func (v schemaValue) hasUnknownKey() bool {
	for key := range fieldsOf(v.value) {
		if v.schema.Properties[key] == nil {
			return true
		}
	}
	return false
}

func (v schemaValue) unknownKey(key string) {
	at, value, known := v.child(key), fieldsOf(v.value)[key], knownKeys(v.schema)
	if holdsCredential(v.schema) && namesSource(value) {
		at.report("env or file is nested one level too deep", "put env or file directly on the entry, instead of this key")
		return
	}
	nearest := nearestKey(key, known)
	// YAML reads a credential written as {abc} as the key abc, without a value.
	if mayBeCredential := holdsCredential(v.schema) || value == nil; mayBeCredential && nearest == "" {
		at = v.child(hiddenKey).onLine(at.line())
	}
	switch {
	case nearest != "":
		at.report("unknown key", "did you mean "+nearest+"?")
	case holdsCredential(v.schema):
		at.report("unknown key, and a credential must not be written in the configuration", sourceRemedy(v.schema))
	case v.schema == schemas().included:
		at.report("an included file holds only bindings", "move the key to the main file, or remove it")
	default:
		at.report("unknown key", "remove it or move it (the keys here are "+strings.Join(known, ", ")+")")
	}
}

// nearestKey returns the known key that key is most likely a misspelling of, or "".
func nearestKey(key string, known []string) (nearest string) {
	key = strings.ToLower(key)
	best := math.MaxInt
	for _, candidate := range known {
		distance := levenshtein.Distance(key, candidate, nil)
		misspelt := distance <= max(2, len(candidate)/3)
		abbreviated := len(key) >= 3 && strings.HasPrefix(candidate, key)
		if (misspelt || abbreviated) && distance < best {
			nearest, best = candidate, distance
		}
	}
	return nearest
}
