package released

import (
	"cmp"
	"encoding"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/wobump/wobump/internal/binding"
	"github.com/wobump/wobump/internal/code"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/remote"
)

// Documents has the type of each column that holds JSON, by "table.column".
var Documents = map[string]reflect.Type{
	"audit.doc":        reflect.TypeFor[record.Entry](),
	"bindings.doc":     reflect.TypeFor[record.Binding](),
	"defaults.doc":     reflect.TypeFor[binding.Options](),
	"freezes.doc":      reflect.TypeFor[record.Freeze](),
	"hints.doc":        reflect.TypeFor[[]remote.Hint](),
	"outbox.doc":       reflect.TypeFor[record.Notice](),
	"readings.doc":     reflect.TypeFor[code.Reading](),
	"uses.doc":         reflect.TypeFor[record.Use](),
	"rotations.doc":    reflect.TypeFor[record.Rotation](),
	"secrets.hints":    reflect.TypeFor[[]remote.Hint](),
	"secrets.standing": reflect.TypeFor[record.SecretStatus](),
	"secrets.versions": reflect.TypeFor[record.Versions](),
	"tokens.doc":       reflect.TypeFor[record.Token](),
	"workspaces.doc":   reflect.TypeFor[record.Workspace](),
}

// retired are the fields that a release has stored, and that nothing reads any more. Their names are never used again.
var retired = []string{"bindings.doc.succession", "bindings.doc.heir", "bindings.doc.awaits_producer_until"}

// Retired reports whether a line of [StoredFields] is that of a retired field, or of a part of one.
func Retired(line string) bool {
	return slices.ContainsFunc(retired, func(field string) bool {
		return strings.HasPrefix(line, field+" ") || strings.HasPrefix(line, field+".")
	})
}

// StoredFields returns a line for each value that a document can hold, since no small database holds them all.
func StoredFields() (lines []string) {
	for _, column := range slices.Sorted(maps.Keys(Documents)) {
		lines = append(lines, fields(column, Documents[column])...)
	}
	return lines
}

func fields(path string, t reflect.Type) (lines []string) {
	switch kind := t.Kind(); {
	case kind == reflect.Pointer:
		return fields(path, t.Elem())
	case t.Implements(reflect.TypeFor[encoding.TextMarshaler]()):
		return []string{path + " text\n"}
	case kind == reflect.Slice, kind == reflect.Map:
		return fields(path+"[]", t.Elem())
	case kind != reflect.Struct:
		return []string{path + " " + kind.String() + "\n"}
	}
	for field := range t.Fields() {
		switch name, _, _ := strings.Cut(field.Tag.Get("json"), ","); {
		case name == "-", !field.IsExported():
		case name == "" && field.Anonymous:
			lines = append(lines, fields(path, field.Type)...)
		default:
			lines = append(lines, fields(path+"."+cmp.Or(name, field.Name), field.Type)...)
		}
	}
	return lines
}
