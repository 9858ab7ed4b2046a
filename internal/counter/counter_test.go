package counter_test

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/wobump/wobump/internal/counter"
)

// planted stands for somebody's secret beside the counter.
const planted = "hunter2"

func key(names ...string) []string { return names }

func read(value string, key []string) (int64, error) { return counter.Parse(value).Read(key) }

func write(value string, key []string, n int64) (string, error) {
	edit := counter.Parse(value).Edit()
	if err := edit.Set(key, n); err != nil {
		return "", err
	}
	return edit.Text(), nil
}

func TestEdit(t *testing.T) {
	const text = `{ a = 9, b = "100", c = 3 } # kept`
	value := counter.Parse(text)
	edit := value.Edit()
	err := errors.Join(edit.Set(key("b"), 0), edit.Set(key("a"), 5), edit.Set(key("a"), 10))
	if got, want := edit.Text(), `{ a = 10, b = "0", c = 3 } # kept`; got != want || err != nil {
		t.Errorf("got %s and %v, want %s", got, err, want)
	}
	if n, _ := value.Read(key("a")); n != 9 || !value.IsOf(text) || value.IsOf(edit.Text()) {
		t.Error("the edit has changed the value")
	}
}

func TestAnEditStopsAtTheLargestValue(t *testing.T) {
	const counters = "{ a = 1, b = 1 } #"
	edit := counter.Parse(counters + strings.Repeat("x", 256<<10-len(counters)-1)).Edit()
	if err := errors.Join(edit.Set(key("a"), 10), edit.Set(key("a"), 11)); err != nil {
		t.Errorf("one more digit fits, but got %v", err)
	}
	if err := edit.Set(key("b"), 10); !errors.Is(err, counter.ErrNotInteger) || !strings.HasPrefix(edit.Text(), "{ a = 11, b = 1 }") {
		t.Errorf("a second does not, but got %v and %.20s", err, edit.Text())
	}
}

func TestReadAndWrite(t *testing.T) {
	t.Parallel()
	// § marks the counter. Everything else must come through a write unchanged.
	tests := map[string]struct {
		value string
		key   []string
	}{
		"plain":                   {`§`, nil},
		"quoted":                  {`"§"`, nil},
		"stray spaces":            {" \t§ \r\n", nil},
		"spaces in quotes":        {`" § "`, nil},
		"zero fraction":           {`§.0`, nil},
		"parentheses":             {`(§)`, nil},
		"comments around":         {"# was 41\n/* 41 */ § // 41", nil},
		"BOM":                     {"\ufeff{a = §}", key("a")},
		"map":                     {`{a = 41, b = §, c = 41}`, key("b")},
		"quoted key and number":   {`{"a b" = "§"}`, key("a b")},
		"colon":                   {`{a: §}`, key("a")},
		"hyphen in key":           {`{api-key = §}`, key("api-key")},
		"dot in key":              {`{a = {b = 1}, "a.b" = §}`, key("a.b")},
		"numeric key":             {`{2024 = §}`, key("2024")},
		"numeric key, respelt":    {`{007 = 1, 1.50 = {1e3 = §}}`, key("1.5", "1000")},
		"many lines":              {"{s = <<E\n" + strings.Repeat("a\n", 5000) + "E\nb = §}", key("b")},
		"keyword as key":          {`{null = 1, true = §}`, key("true")},
		"key in parentheses":      {`{("a") = §}`, key("a")},
		"empty key":               {`{"" = §}`, key("")},
		"escaped key":             {`{"a\"$${b}" = §}`, key(`a"${b}`)},
		"decomposed key":          {"{\"cle\u0301\" = §}", key("cl\u00e9")},
		"keys differ in case":     {`{A = 1, a = §}`, key("a")},
		"nested":                  {`{v = 1, db = {v = 2, main = {v = §}}}`, key("db", "main", "v")},
		"layout and CRLF":         {"{\r\n\ta    = 1 # b = 2\r\n\r\n\tb=§,   // why\r\n}\r\n", key("b")},
		"neighbours of any type":  {`{s = "b = 1 ✓", l = [1, {b = 2}], n = null, f = -1.5, e = 1 > 2 ? 3 : 4, b = §}`, key("b")},
		"heredoc":                 {"{\n  pem = <<-EOT\n    b = 1 }\n    \"\n  EOT\n  b = §\n}", key("b")},
		"heredoc with CRLF":       {"{\r\n  pem = <<EOT\r\nb = 1\r\nEOT\r\n  b = §\r\n}", key("b")},
		"template":                {`{s = "${"}"}%{if true}x%{endif}", b = §}`, key("b")},
		"comment sign in string":  {`{s = "bucket/*", b = §}`, key("b")},
		"other key twice":         {`{a = 1, a = 2, b = §}`, key("b")},
		"computed key elsewhere":  {`{a = {(1 + 1) = 2}, b = §}`, key("b")},
		"huge neighbours":         {`{1e999999999 = 1e99999999, b = §}`, key("b")},
		"many negative numbers":   {`{l = [` + strings.Repeat("-1,", 5000) + `], b = §}`, key("b")},
		"as deep as allowed":      {`{b = §, l = ` + strings.Repeat("[", 63) + strings.Repeat("]", 63) + `}`, key("b")},
		"JSON":                    {`{"a":41,"b":§}`, key("b")},
		"JSON nested and quoted":  {`{"l": [{"v": 1}], "db": {"v": "§"}}`, key("db", "v")},
		"JSON that is not HCL":    {"{\"s\": \"${ \\/\", \"b\"\r\n:\r\n§}", key("b")},
		"JSON escaped key":        {`{"\u0062": §}`, key("b")},
		"JSON huge neighbour":     {`{"a": 1e999, "b": §}`, key("b")},
		"JSON as deep as allowed": {`{"b": §, "l": ` + strings.Repeat("[", 63) + strings.Repeat("]", 63) + `}`, key("b")},
	}
	for name, tt := range tests {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			before, want := strings.Replace(tt.value, "§", "41", 1), strings.Replace(tt.value, "§", "100", 1)
			if n, err := read(before, tt.key); n != 41 || err != nil {
				t.Errorf("Read = %d, %v; want 41", n, err)
			}
			if got, err := write(before, tt.key, 100); got != want || err != nil {
				t.Errorf("Write = %q, %v; want %q", got, err, want)
			}
		})
	}
}

func TestReadRange(t *testing.T) {
	t.Parallel()
	for value, want := range map[string]int64{"0": 0, "010": 10, `"007"`: 7, "9007199254740991": counter.Max} {
		if got, err := read(value, nil); got != want || err != nil {
			t.Errorf("Read(%s) = %d, %v; want %d", value, got, err, want)
		}
	}
}

func TestRefusals(t *testing.T) {
	t.Parallel()
	missing, notInteger := counter.ErrMissing, counter.ErrNotInteger
	tests := map[string]struct {
		value string
		key   []string
		want  error
		cause string
	}{
		"no such key":          {`{hunter2 = 1}`, key("a"), missing, "no key"},
		"no such JSON key":     {`{"hunter2": 1}`, key("a"), missing, "no key"},
		"empty map":            {`{}`, key("a"), missing, "no key"},
		"other case":           {`{A = 1}`, key("a"), missing, "case"},
		"only in a comment":    {"{\n# a = 1\n}", key("a"), missing, "no key"},
		"no such nested key":   {`{a = {c = 1}}`, key("a", "b"), missing, "key 2 of 2"},
		"empty":                {" \n", nil, notInteger, "empty"},
		"word":                 {`hunter2`, nil, notInteger, "digits"},
		"string":               {`{a = "hunter2"}`, key("a"), notInteger, "digits"},
		"null":                 {`{"a": null}`, key("a"), notInteger, "digits"},
		"negative":             {`-1`, nil, notInteger, "digits"},
		"fraction":             {`1.5`, nil, notInteger, "digits"},
		"exponent":             {`1e3`, nil, notInteger, "digits"},
		"sum":                  {`1 + 1`, nil, notInteger, "digits"},
		"list":                 {`[1]`, nil, notInteger, "digits"},
		"heredoc":              {"<<EOT\n1\nEOT", nil, notInteger, "digits"},
		"above Max":            {`9007199254740992`, nil, notInteger, "between"},
		"above int64":          {strings.Repeat("9", 100), nil, notInteger, "between"},
		"no key on a map":      {`{hunter2 = 1}`, nil, notInteger, "is a map"},
		"key on a number":      {`1`, key("a"), notInteger, "not a map"},
		"key on a list":        {`[1]`, key("0"), notInteger, "not a map"},
		"map in a string":      {`"{a = 1}"`, key("a"), notInteger, "not a map"},
		"key twice":            {`{a = 1, "a" = 2}`, key("a"), notInteger, "more than once"},
		"numeric key twice":    {`{7 = 1, 07 = 2}`, key("7"), notInteger, "more than once"},
		"too many lines":       {"<<E\n" + strings.Repeat("a\n", 5001) + "E", nil, notInteger, "lines"},
		"too many digits":      {"(" + strings.Repeat("9", 1001) + ")", nil, notInteger, "1000 digits"},
		"JSON outer key twice": {`{"a": {"b": 1}, "a": {}}`, key("a", "b"), notInteger, "more than once"},
		"computed key":         {`{a = 1, (hunter2) = 2}`, key("a"), notInteger, "expression"},
		"template as key":      {`{a = 1, "x${hunter2}" = 2}`, key("a"), notInteger, "expression"},
		"two numbers":          {`1 2`, nil, notInteger, "neither HCL nor JSON"},
		"syntax error":         {"{\na = 1\nb = f(hunter2 hunter2)\n}", key("a"), notInteger, "line 3"},
		"open string":          {`{a = 1, b = "hunter2`, key("a"), notInteger, "neither HCL nor JSON"},
		"open heredoc":         {"{a = 1, b = <<hunter2\n", key("a"), notInteger, "does not end"},
		"open comments":        {"1 " + strings.Repeat("/* ", many), nil, notInteger, "does not end"},
		"not UTF-8":            {"{a = 1, b = \"\xff\"}", key("a"), notInteger, "neither HCL nor JSON"},
		"too large":            {"1" + strings.Repeat(" ", 256<<10), nil, notInteger, "256 KiB"},
		"deep JSON":            {strings.Repeat("[", 65) + strings.Repeat("]", 65), nil, notInteger, "64 levels"},
		"deep maps":            {strings.Repeat("{a=", many), nil, notInteger, "64 levels"},
		"deep after closers":   {strings.Repeat(")", many) + strings.Repeat("(", many), nil, notInteger, "64 levels"},
		"deep templates":       {strings.Repeat(`"${`, many), nil, notInteger, "64 levels"},
		"chain of negations":   {strings.Repeat("-!", many) + "1", nil, notInteger, "operators"},
		"chain of conditions":  {strings.Repeat("1?1:", many) + "1", nil, notInteger, "operators"},
		"chain of splats":      {"a" + strings.Repeat("[*]", many), nil, notInteger, "operators"},
		"chain of directives":  {`("` + strings.Repeat("%{if a}", many/2) + `")`, nil, notInteger, "operators"},
		"long sum":             {strings.Repeat("1+", many) + "1", nil, notInteger, "digits"},
	}
	for name, tt := range tests {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			_, readErr := read(tt.value, tt.key)
			_, writeErr := write(tt.value, tt.key, 1)
			for _, err := range []error{readErr, writeErr} {
				if !errors.Is(err, tt.want) || !strings.Contains(err.Error(), tt.cause) {
					t.Fatalf("got %v; want %q because of %q", err, tt.want, tt.cause)
				}
				if strings.Contains(err.Error(), planted) {
					t.Errorf("the error quotes the value: %v", err)
				}
			}
		})
	}
}

func TestWriteRefusesWhatCouldNotBeReadBack(t *testing.T) {
	t.Parallel()
	for value, n := range map[string]int64{"1": -1, "2": counter.Max + 1, "9" + strings.Repeat(" ", 256<<10-1): 10} {
		if _, err := write(value, nil, n); !errors.Is(err, counter.ErrNotInteger) {
			t.Errorf("Write(%d) = %v; want ErrNotInteger", n, err)
		}
	}
}

func TestWriteAgreesWithJSONEncoder(t *testing.T) {
	t.Parallel()
	type settings struct {
		Before  map[string]string `json:"before"`
		Version int64             `json:"version"`
		After   []string          `json:"after"`
	}
	rapid.Check(t, func(t *rapid.T) {
		s := rapid.Make[settings]().Draw(t, "settings")
		encode := func(label string) string {
			s.Version = rapid.Int64Range(0, counter.Max).Draw(t, label)
			text, err := json.MarshalIndent(s, "", "\t")
			if err != nil {
				t.Fatal(err)
			}
			return string(text)
		}
		before, want := encode("from"), encode("to")
		if got, err := write(before, key("version"), s.Version); got != want || err != nil {
			t.Fatalf("Write = %q, %v; want %q", got, err, want)
		}
	})
}
