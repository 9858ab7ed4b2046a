package store

import (
	"encoding/json"
	"fmt"
	"reflect"
	"testing"
	"time"

	"github.com/wobump/wobump/internal/binding"
	"github.com/wobump/wobump/internal/code"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/remote"
)

// A filler gives every exported field a value of its own.
type filler struct{ n int }

func (f *filler) fill(v reflect.Value) {
	f.n++
	switch kind := v.Kind(); {
	case v.Type() == reflect.TypeFor[time.Time]():
		v.Set(reflect.ValueOf(time.Unix(int64(f.n), int64(f.n)).UTC()))
	case kind == reflect.Struct:
		for field, value := range v.Fields() {
			if field.IsExported() {
				f.fill(value)
			}
		}
	case kind == reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		f.fill(v.Elem())
	case kind == reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 2, 2))
		f.fill(v.Index(0))
		f.fill(v.Index(1))
	case kind == reflect.Map:
		v.Set(reflect.MakeMap(v.Type()))
		for range 2 {
			key, value := reflect.New(v.Type().Key()).Elem(), reflect.New(v.Type().Elem()).Elem()
			f.fill(key)
			f.fill(value)
			v.SetMapIndex(key, value)
		}
	case kind == reflect.String:
		v.SetString(fmt.Sprintf("%d \"<\\é\n\x00\u2028😀", f.n))
	case kind == reflect.Bool:
		v.SetBool(true)
	case v.CanInt():
		v.SetInt(1<<53 + int64(f.n))
	default:
		panic("the filler has no value for " + v.Type().String())
	}
}

// wantDecoded compares the store's decoder with the library that wrote the text, for an empty record and a full one.
func wantDecoded[T any](t *testing.T) {
	t.Helper()
	var empty, full T
	new(filler).fill(reflect.ValueOf(&full).Elem())
	for _, doc := range []T{empty, full} {
		text, err := encode(doc)
		check(t, err)
		var got, want T
		check(t, decode(text, &got))
		check(t, json.Unmarshal([]byte(text), &want))
		if !reflect.DeepEqual(got, want) {
			t.Errorf("decoding %s:\n got %+v\nwant %+v", text, got, want)
		}
	}
}

func TestEveryFieldOfEveryRecordIsDecoded(t *testing.T) {
	wantDecoded[record.Binding](t)
	wantDecoded[record.Rotation](t)
	wantDecoded[record.Workspace](t)
	wantDecoded[record.SecretStatus](t)
	wantDecoded[record.Versions](t)
	wantDecoded[record.Entry](t)
	wantDecoded[record.Notice](t)
	wantDecoded[record.Freeze](t)
	wantDecoded[record.Use](t)
	wantDecoded[record.Token](t)
	wantDecoded[code.Reading](t)
	wantDecoded[binding.Options](t)
	wantDecoded[[]remote.Hint](t)
}
