package plan_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/wobump/wobump/internal/plan"
	"github.com/wobump/wobump/internal/property"
)

// No test here is parallel, since the count of bytes allocated is the whole process's.

const (
	// frame is room for what a shape holds besides its bulk.
	frame = 8 << 10
	// mostMultiple bounds all that judging a plan allocates, garbage included, and so its peak too.
	mostMultiple = 3
)

// judge uses every setting of a binding that costs something.
func judge(src plan.Source) (outcome, error) {
	p, err := plan.Read(src, []string{"login[0].serial"})
	if err != nil {
		return unreadable, err
	}
	f := p.Inspect([]plan.Bump{{
		Target: target, Secret: "kv/db", Attribute: "login[0].serial",
		Resources: []plan.Pattern{app, "module.m"}, AllowChanges: []plan.Pattern{"kube.*"}, AllowReplace: []plan.Pattern{"kube.job"},
	}})
	if len(f.Unrelated) > 0 || len(f.Effects[0].Delivered) == 0 {
		return holds, nil
	}
	return applies, nil
}

func (s shape) staysSmall(t *testing.T, size int) {
	t.Helper()
	src := s.build(size - frame)
	if built := len(src.JSON) + len(src.Schemas); built > size || built < size*9/10 {
		t.Fatalf("the plan has %d bytes, want about %d", built, size)
	}
	var got outcome
	var err error
	multiple := float64(property.Allocated(func() { got, err = judge(src) })) / float64(size)
	t.Logf("allocated %.2f times its size", multiple)
	if got != s.want || multiple > mostMultiple {
		t.Errorf("it %s (%v) at %.1f times its size; want %s within %d", got, err, multiple, s.want, mostMultiple)
	}
}

func TestOnePastTheSizeLimitIsUnreadableAtOnce(t *testing.T) {
	// Parsing it would find that it is not JSON.
	past := make([]byte, plan.MaxSize+1)
	for name, src := range map[string]plan.Source{"plan": {JSON: past}, "schemas": {JSON: []byte("?"), Schemas: past}} {
		var err error
		if bytes := property.Allocated(func() { _, err = plan.Read(src, nil) }); !errors.Is(err, plan.ErrTooLarge) || bytes > 64<<10 {
			t.Errorf("%s: Read = %v after allocating %d bytes; want ErrTooLarge, and next to none", name, err, bytes)
		}
	}
}

func TestAPlanWithTooManyDifferencesToNameIsStillJudged(t *testing.T) {
	key := strings.Repeat("€", 100)
	noisy := resource{address: other, after: `"l": [` + repeat(`0`, 5000) + `]`}
	secret := resource{address: "a.secret", kind: "azurerm_key_vault_secret", before: `"value_wo_version": 6`, after: `"value_wo_version": 7`}
	f := inspect(t, redacted(noisy, bumped(app).and(``, `"`+key+`": 1, "中": 1`), secret), plan.Bump{Target: target})
	equal(t, f.Effects, []plan.Effect{{Delivered: []string{app, secret.address}, OtherSecrets: []string{secret.address}}})
	equal(t, len(f.Unrelated[0].Details), 1000)
	equal(t, f.Unrelated[1:], beside(strings.Repeat("€", 66)+"..."))
}

func BenchmarkJudge(b *testing.B) {
	for _, s := range shapes {
		b.Run(s.name, func(b *testing.B) {
			src := s.build(plan.MaxSize - frame)
			b.SetBytes(int64(len(src.JSON) + len(src.Schemas)))
			b.ReportAllocs()
			for b.Loop() {
				_, _ = judge(src)
			}
		})
	}
}
