package binding_test

import (
	"maps"
	"reflect"
	"testing"

	"github.com/wobump/wobump/internal/binding"
	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/schedule"
)

func TestMerge(t *testing.T) {
	type declared = []binding.Declaration
	defaults := binding.Options{Apply: binding.ApplyManual}
	renewing := func(s settings) settings { s.Renew = &schedule.Schedule{}; return s }
	// A file's binding has its defaults already, and one from the API gets them here.
	file := func(s settings, overruled *settings) binding.Declaration {
		return binding.Declaration{ID: s.BindingID(), Settings: s, Source: binding.FromFile, Overruled: overruled}
	}
	api := func(s settings, overruled *settings) binding.Declaration {
		return binding.Declaration{ID: s.BindingID(), Settings: s.Under(defaults), Source: binding.FromAPI, Overruled: overruled}
	}
	a, b, smtp := db("a"), db("b"), renewing(settings{Secret: "kv-prod/smtp"})
	renewA, renewB := renewing(a), renewing(b)
	for _, tt := range []struct {
		name           string
		files, fromAPI []settings
		want           declared
		producers      []settings
	}{
		{"both sources count", []settings{a}, []settings{b}, declared{api(b, nil), file(a, nil)}, nil},
		{"the API wins a clash, and the file's is kept aside", []settings{renewB}, []settings{a, b}, declared{api(a, nil), api(b, &renewB)}, nil},
		{"each secret may have a producer", []settings{renewA}, []settings{smtp}, declared{api(smtp, nil), file(renewA, nil)}, []settings{renewA, smtp}},
		{"a file's second producer loses its renew", []settings{renewA}, []settings{renewB}, declared{api(renewB, nil), file(a, &renewA)}, []settings{renewB}},
		{"a file's consumer does not clash with a producer", []settings{a}, []settings{renewB}, declared{api(renewB, nil), file(a, nil)}, []settings{renewB}},
	} {
		t.Run(tt.name, func(t *testing.T) {
			want := map[ref.Secret]string{}
			for _, s := range tt.producers {
				want[s.Secret] = s.BindingID()
			}
			if all, producers := binding.Merge(tt.files, tt.fromAPI, defaults); !reflect.DeepEqual(all, tt.want) || !maps.Equal(producers, want) {
				t.Errorf("got %+v with the producers %v,\nwant %+v with %v", all, producers, tt.want, want)
			}
		})
	}
}
