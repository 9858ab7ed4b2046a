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

func TestMemoryOfEveryShape(t *testing.T) {
	for _, s := range shapes {
		if !s.capped {
			t.Run(s.name, func(t *testing.T) { s.staysSmall(t, 512<<10) })
		}
	}
}

func TestMemoryOfManyResourcesAtTheSizeLimit(t *testing.T) {
	shapes[1].staysSmall(t, plan.MaxSize)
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

func TestPastALimitAPlanIsUnreadable(t *testing.T) {
	// The invoked actions use up all but a few entries, so that little of each other kind is needed.
	crowded := func(invoked int, members string, resources ...resource) plan.Source {
		return document(`"format_version": "1.2", "action_invocations": [`+repeat(`{}`, invoked)+`], `+members, resources...)
	}
	const none, tooMany = `"errored": false`, "more than 200000 changes"
	role := `"provider_schemas": {"test": {"resource_schemas": {"db_role": {"block": {"attributes": {"id": {"computed": true}}}}}}}`
	tests := []struct {
		name string
		plan plan.Source
		want string
	}{
		{"the most entries", crowded(199_998, none, bumped(app)), ""},
		{"an invoked action more", crowded(200_001, none), tooMany},
		{"a deferred change more", crowded(200_000, `"deferred_changes": [{}]`), tooMany},
		{"a resource more", crowded(200_000, none, renamed(app)), tooMany},
		{"a version attribute more", crowded(199_999, none, bumped(app)), tooMany},
		{"a computed attribute more", crowded(199_998, role, renamed(app)), tooMany},
		{"the longest address", redacted(bumped(strings.Repeat("a", 64<<10-2))), ""},
		{"a longer one", redacted(bumped(strings.Repeat("a", 64<<10-1))), "longer than 64 KiB"},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			_, err := plan.Read(tt.plan, nil)
			if tt.want == "" && err != nil || tt.want != "" && (!errors.Is(err, plan.ErrNotUnderstood) || !strings.Contains(err.Error(), tt.want)) {
				t.Errorf("Read = %v, want %q", err, tt.want)
			}
		})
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
