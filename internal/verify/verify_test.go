package verify_test

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/wobump/wobump/internal/binding"
	"github.com/wobump/wobump/internal/code"
	"github.com/wobump/wobump/internal/plan"
	"github.com/wobump/wobump/internal/property"
	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/schedule"
	"github.com/wobump/wobump/internal/verify"
)

type (
	argument  = code.Argument
	arguments = []code.Argument
	edit      = func(*code.Argument)
)

var (
	counter = ref.Counter{Variable: "m", Key: []string{"v"}}
	other   = ref.Counter{Variable: "w"}
)

func secretName(secret string) code.SecretName {
	vault, name, _ := strings.Cut(secret, "/")
	if vault == "" || name == "" {
		return code.SecretName{Vault: vault, Name: name, Unread: "a part is open"}
	}
	return code.SecretName{Vault: vault, Name: name}
}

// role returns an argument under counter. Without edits it gets a constant.
func role(name string, edits ...edit) argument {
	arg := argument{Address: "role." + name, Name: "password_wo", At: code.Place{File: "main.tf", Line: 7}, Counter: counter}
	for _, edit := range edits {
		edit(&arg)
	}
	return arg
}

func reads(secret string) edit {
	return func(a *argument) {
		a.Reads = append(a.Reads, code.Read{SecretName: secretName(secret), At: code.Place{File: "read.tf", Line: 2}})
	}
}
func writes(secret string) edit { return func(a *argument) { a.Writes = new(secretName(secret)) } }
func pinned(x code.Answer) edit { return func(a *argument) { a.Reads[len(a.Reads)-1].Pinned = x } }
func early(x code.Answer) edit  { return func(a *argument) { a.Reads[len(a.Reads)-1].Early = x } }
func under(c ref.Counter) edit  { return func(a *argument) { a.Counter = c } }
func generated(a *argument)     { a.Origins = []string{"ephemeral.random_password.p"} }
func doubted(a *argument)       { a.Doubt = "its count is not known" }
func foreign(a *argument)       { a.Foreign = "data.x.y.z" }
func fixed(a *argument)         { a.Counter, a.NoCounter = ref.Counter{}, "its version is hard-coded" }
func triggered(a *argument)     { a.Triggers.Parts = []ref.Counter{{Variable: "m"}} }

func byAttribute(a *argument) {
	fixed(a)
	a.Attributes = []code.Attribute{{Path: []string{"auth", "0", "n"}, Counter: counter}}
}

func bind(secret ref.Secret, resources ...plan.Pattern) binding.Settings {
	return binding.Settings{Secret: secret, Counter: counter, Resources: resources}
}

// A question is a reading, and the verdict that it gives a binding of kv/a to counter.
type question struct {
	reading   code.Reading
	arguments arguments
	resources []plan.Pattern
	attribute string
	others    []binding.Settings
	// want is the reason or else the result, and then the resources and those that read back. says must be in the message.
	want, says string
}

func ask(t *testing.T, renew *schedule.Schedule, questions map[string]question) {
	t.Helper()
	for name, q := range questions {
		t.Run(name, func(t *testing.T) {
			q.reading.Arguments = q.arguments
			b := bind("kv/a", q.resources...)
			b.Attribute, b.Renew = q.attribute, renew
			v := verify.Bindings(&q.reading, append(q.others, b))[len(q.others)]
			got := strings.Join(slices.Concat([]string{cmp.Or(string(v.Reason), string(v.Result))}, v.Resources, v.ReadBack), " ")
			if got != q.want || !strings.Contains(v.Message, q.says) || !strings.HasSuffix(v.Message, ".") || (v.Result == code.Differs) != (v.Reason != "") {
				t.Errorf("got %+v\nwant %s, saying %q", v, q.want, q.says)
			}
		})
	}
}

func TestStillFed(t *testing.T) {
	reading := code.Reading{Arguments: arguments{role("a"), role("b", under(other)), role("new")}}
	before := []string{"role.a", "role.b", "role.gone"}
	if got := verify.StillFed(&reading, bind("kv/a"), before); !slices.Equal(got, before[:1]) {
		t.Errorf("got %v", got)
	}
	if got := verify.StillFed(&code.Reading{Unread: "It is too large."}, bind("kv/a"), before); !slices.Equal(got, before) {
		t.Errorf("of unread code, got %v", got)
	}
}

func TestAMatchSaysWhetherItsResourcesAreAll(t *testing.T) {
	beside := func(edits ...edit) code.Reading {
		return code.Reading{Arguments: arguments{role("a", reads("kv/db")), role("b", edits...)}}
	}
	withModule := beside()
	withModule.Gaps = []code.Gap{{Address: "module.m", Module: true, Inputs: code.CounterSet{Parts: []ref.Counter{counter}}}}
	for name, tt := range map[string]struct {
		reading    code.Reading
		incomplete bool
	}{
		"another resource gets another secret":   {beside(reads("kv/smtp")), false},
		"or one whose name is not known":         {beside(reads("kv/")), true},
		"or this one, perhaps":                   {beside(reads("kv/db"), doubted), true},
		"or a value from elsewhere":              {beside(foreign), true},
		"another version may follow the counter": {beside(fixed, triggered), true},
		"the counter goes into an unread module": {withModule, true},
	} {
		if got := verify.Bindings(&tt.reading, []binding.Settings{bind("kv/db")})[0]; got.Result != code.Matches || got.Incomplete != tt.incomplete {
			t.Errorf("%s: got %+v, want a match with Incomplete %t", name, got, tt.incomplete)
		}
	}
}

func TestAConsumer(t *testing.T) {
	right, wrong, old := role("a", reads("kv/a")), role("b", reads("kv/b")), role("old", reads("kv/a"), pinned(code.Yes))
	gap := func(inputs code.CounterSet) code.Reading {
		return code.Reading{Gaps: []code.Gap{{Address: "module.m", Module: true, Why: "It is public.", Inputs: inputs}}}
	}
	type patterns = []plan.Pattern
	ask(t, nil, map[string]question{
		"unread code": {reading: code.Reading{Unread: "It is too large."}, want: "unread", says: "It is too large."},
		"an input is missing": {
			reading:   code.Reading{Missing: []code.MissingInput{{Name: "x", At: code.Place{File: "v.tf", Line: 1}}, {Name: "y", PassedToRuns: true}}},
			arguments: arguments{right}, want: "input_missing", says: "x (v.tf:1), y (:0). People pass y with each of their runs",
		},
		"the message points to the resource that no binding accounts for": {
			arguments: arguments{wrong, role("c", reads("kv/c"))}, others: []binding.Settings{bind("kv/b")}, want: "wrong_secret", says: "of role.c",
		},
		"the counter chooses": {reading: code.Reading{Choices: []code.Choice{{Counter: counter}}}, arguments: arguments{right}, want: "unread", says: "also decides"},
		"another chooses":     {reading: code.Reading{Choices: []code.Choice{{Counter: other}}}, arguments: arguments{right}, want: "matches role.a"},

		"twice, and another":      {arguments: arguments{role("z", reads("kv/a")), wrong, right}, want: "matches role.a role.z", says: "main.tf:7"},
		"beside what is unknown":  {reading: gap(code.CounterSet{All: true}), arguments: arguments{role("a", reads("kv/a"), foreign), role("x", doubted)}, want: "matches role.a"},
		"others":                  {arguments: arguments{role("c"), wrong, role("d", reads("dev/a"))}, want: "wrong_secret", says: "dev/a, kv/b, and not kv/a: see password_wo of role.b (main.tf:7)"},
		"under another counter":   {arguments: arguments{wrong, role("a", reads("kv/a"), under(other))}, want: "wrong_secret"},
		"a constant":              {arguments: arguments{role("c")}, want: "value_not_from_vault", says: "a constant or an input variable"},
		"a generated value":       {arguments: arguments{role("c", generated)}, want: "value_not_from_vault", says: "random_password.p"},
		"nothing":                 {want: "unread", says: "Only a plan can show"},
		"a doubt":                 {arguments: arguments{role("a", reads("kv/a"), doubted)}, want: "unread", says: "its count is not known"},
		"another, and a doubt":    {arguments: arguments{wrong, role("x", doubted)}, want: "unread", says: "its count is not known"},
		"another, and a stranger": {arguments: arguments{role("b", reads("kv/b"), foreign)}, want: "unread", says: "data.x.y.z"},
		"an open vault":           {arguments: arguments{role("a", reads("/a"))}, want: "unread", says: "a part is open"},
		"an open name":            {arguments: arguments{role("a", reads("kv/"))}, want: "unread"},
		"both open":               {arguments: arguments{role("a", reads("/"))}, want: "unread"},
		"open, but not this one":  {arguments: arguments{role("a", reads("/b"), reads("dev/"))}, want: "wrong_secret", says: "a secret in dev, a secret named b"},
		"its own write":           {arguments: arguments{role("a", writes("kv/a"), generated)}, want: "unread", says: "renew"},
		"its own write and read":  {arguments: arguments{role("w", writes("kv/a"), generated), right}, want: "unread", says: "renew"},

		"an unread module":      {reading: gap(code.CounterSet{Parts: []ref.Counter{{Variable: "m"}}}), arguments: arguments{wrong}, want: "unread", says: "module.m"},
		"with any counter":      {reading: gap(code.CounterSet{All: true}), arguments: arguments{wrong}, want: "unread"},
		"with another key":      {reading: gap(code.CounterSet{Parts: []ref.Counter{{Variable: "m", Key: []string{"x"}}}}), arguments: arguments{wrong}, want: "wrong_secret"},
		"it triggers the right": {arguments: arguments{wrong, role("a", reads("kv/a"), fixed, triggered)}, want: "unread", says: "may send kv/a"},
		"it triggers another":   {arguments: arguments{wrong, role("c", reads("kv/c"), fixed, triggered)}, want: "wrong_secret"},

		"pinned":                  {arguments: arguments{old}, want: "secret_pinned", says: "read.tf:2"},
		"pinned in one of two":    {arguments: arguments{right, old}, want: "secret_pinned", says: "role.old"},
		"pinned, but not listed":  {arguments: arguments{right, old}, resources: patterns{"role.a"}, want: "matches role.a"},
		"pinned, and nothing new": {arguments: arguments{wrong, old}, resources: patterns{"role.b"}, want: "unread"},
		"the old beside the new":  {arguments: arguments{role("a", reads("kv/a"), reads("kv/a"), pinned(code.Yes))}, want: "matches role.a"},
		"perhaps pinned":          {arguments: arguments{right, role("x", reads("kv/a"), pinned(code.Maybe))}, want: "unread", says: "may not be the newest"},
		"pinned with a doubt":     {arguments: arguments{role("x", reads("kv/a"), pinned(code.Yes), doubted)}, want: "unread"},
		"another is pinned":       {arguments: arguments{right, role("b", reads("kv/b"), pinned(code.Yes))}, want: "matches role.a"},
		"early, in a later run":   {arguments: arguments{role("a", reads("kv/a"), early(code.Yes))}, want: "matches role.a"},

		"a pattern":                {arguments: arguments{right, wrong}, resources: patterns{"role.*"}, want: "matches role.a"},
		"it lands elsewhere":       {arguments: arguments{right, wrong}, resources: patterns{"role.b"}, others: []binding.Settings{bind("kv/b")}, want: "unread", says: "not in the binding's resources"},
		"an entry gets another":    {arguments: arguments{right, wrong}, resources: patterns{"role.a", "role.b"}, want: "unread", says: "to role.b"},
		"that another binding has": {arguments: arguments{right, wrong}, resources: patterns{"role.a", "role.b"}, others: []binding.Settings{bind("kv/b")}, want: "matches role.a"},
		"an entry is not there":    {arguments: arguments{right}, resources: patterns{"role.a", "role.x"}, want: "unread"},

		"an attribute":       {arguments: arguments{role("a", reads("kv/a"), byAttribute)}, attribute: "n", want: "matches role.a"},
		"in full":            {arguments: arguments{role("a", reads("kv/b"), byAttribute)}, attribute: "auth[0].n", want: "wrong_secret"},
		"another attribute":  {arguments: arguments{role("a", reads("kv/a"), byAttribute)}, attribute: "auth", want: "unread"},
		"for either of two":  {arguments: arguments{role("a", reads("kv/a"), byAttribute), role("a", reads("kv/b"), byAttribute)}, attribute: "n", want: "unread"},
		"beside a wrong one": {arguments: arguments{wrong}, attribute: "n", want: "unread"},
		"beside a usual one": {arguments: arguments{right}, attribute: "n", want: "matches role.a"},
	})
}

func TestAProducer(t *testing.T) {
	writer := role("w", writes("kv/a"), generated)
	ask(t, &schedule.Schedule{}, map[string]question{
		"each way":          {arguments: arguments{writer, role("g", generated), role("r", reads("kv/a")), role("b", reads("kv/b"))}, want: "matches role.g role.r role.w role.r"},
		"a constant":        {arguments: arguments{role("w", writes("kv/a"))}, want: "matches role.w"},
		"a doubt":           {arguments: arguments{role("w", writes("kv/a"), doubted)}, want: "unread"},
		"a doubted user":    {arguments: arguments{writer, role("g", generated, doubted)}, want: "unread"},
		"another secret":    {arguments: arguments{role("w", writes("kv/b"), generated), role("g", generated)}, want: "wrong_secret", says: "kv/b"},
		"an open vault":     {arguments: arguments{role("w", writes("/a"))}, want: "unread"},
		"no write":          {arguments: arguments{role("g", generated)}, want: "unread", says: "does not seem to write"},
		"a read of another": {arguments: arguments{role("r", reads("kv/b"))}, want: "unread", says: "does not seem to write"},
		"only a read":       {arguments: arguments{role("r", reads("kv/a"))}, want: "unread", says: "does not seem to write"},
		"early":             {arguments: arguments{writer, role("r", reads("kv/a"), early(code.Yes))}, want: "secret_read_early", says: "read.tf:2"},
		"perhaps early":     {arguments: arguments{writer, role("r", reads("kv/a"), early(code.Maybe))}, want: "unread", says: "might not wait"},
		"perhaps this one":  {arguments: arguments{writer, role("r", reads("/a"))}, want: "unread"},
		"pinned":            {arguments: arguments{writer, role("r", reads("kv/a"), early(code.Yes), pinned(code.Yes))}, want: "secret_pinned"},
		"a later consumer":  {arguments: arguments{writer, role("r", reads("kv/a"), early(code.Yes), under(other))}, want: "matches role.w"},
		"another password":  {arguments: arguments{role("w", writes("kv/a")), role("g", generated)}, want: "unread", says: "no secret stores"},
		"an entry is left":  {arguments: arguments{writer, role("c")}, resources: []plan.Pattern{"role.c"}, want: "unread"},
	})
}

// Allocation stands in for time, which a busy machine would distort.
func TestItAllocatesInProportionToTheBindings(t *testing.T) {
	for name, build := range map[string]func(i int) (argument, binding.Settings){
		"a counter each": func(i int) (argument, binding.Settings) {
			b := bind(ref.Secret(fmt.Sprint("kv/s", i)), plan.Pattern(fmt.Sprint("role.", i)))
			b.Counter = ref.Counter{Variable: "m", Key: []string{fmt.Sprint(i)}}
			return role(fmt.Sprint(i), reads(string(b.Secret)), under(b.Counter), triggered), b
		},
		"one counter": func(i int) (argument, binding.Settings) {
			return role(fmt.Sprint(i), reads(fmt.Sprint("kv/s", i))), bind(ref.Secret(fmt.Sprint("kv/s", i)), plan.Pattern(fmt.Sprint("role.", i)))
		},
		"one counter, all wrong": func(i int) (argument, binding.Settings) {
			return role(fmt.Sprint(i), reads(fmt.Sprint("dev/s", i)), triggered), bind(ref.Secret(fmt.Sprint("kv/s", i)))
		},
		"one counter, and patterns": func(i int) (argument, binding.Settings) {
			return role(fmt.Sprint("r", i, "[0]"), reads(fmt.Sprint("kv/s", i))), bind(ref.Secret(fmt.Sprint("kv/s", i)), plan.Pattern(fmt.Sprint("role.r", i)))
		},
	} {
		cost := func(n int) uint64 {
			reading, bindings := &code.Reading{Arguments: make(arguments, n)}, make([]binding.Settings, n)
			for i := range n {
				reading.Arguments[i], bindings[i] = build(i)
			}
			return property.Allocated(func() {
				verify.Bindings(reading, bindings)
				verify.Uses(reading, ref.ResolvedWorkspace{}, bindings, nil)
			})
		}
		if small, large := cost(500), cost(2000); large > 6*small {
			t.Errorf("%s: 500 bindings take %d bytes, and 2,000 take %d", name, small, large)
		}
	}
}
