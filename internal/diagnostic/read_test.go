package diagnostic

import (
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"unicode"

	"github.com/google/go-cmp/cmp"

	"github.com/wobump/wobump/internal/remote"
)

const (
	with     = "  with x_y.z,\n"
	on       = `  on main.tf line 7, in resource "x_y" "z":` + "\n"
	imitated = "  with planted.address,\n  on planted.tf line 1:\n"
)

var (
	located = []remote.Diagnostic{{Address: "x_y.z", File: "main.tf", Line: 7}}
	named   = []remote.Diagnostic{{Summary: "Invalid index"}}
	whole   = []remote.Diagnostic{{Address: "x_y.z", File: "main.tf", Line: 7, Summary: "Invalid index"}}
)

// box draws a diagnostic as Terraform does.
func box(severity, summary, rest string) string {
	const left = "\n\x1b[31m│\x1b[0m \x1b[0m"
	text := "\n\x1b[1m\x1b[31m" + severity + ": \x1b[0m\x1b[0m\x1b[1m" + summary + "\x1b[0m\n\n\x1b[0m" + rest
	return "\x1b[31m╷\x1b[0m\x1b[0m" + strings.ReplaceAll(text, "\n", left) + "\n\x1b[31m╵\x1b[0m\x1b[0m\n"
}

func jsonLine(severity, summary string, line int) string {
	return fmt.Sprintf(`{"diagnostic":{"severity":%q,"summary":%q,"detail":"planted","address":"x_y.z",`+
		`"range":{"filename":"main.tf","start":{"line":%d}}},"type":"diagnostic"}`+"\n", severity, summary, line)
}

func wantRead(t *testing.T, log string, want []remote.Diagnostic) {
	t.Helper()
	got, err := Read(strings.NewReader(log))
	if diff := cmp.Diff(want, got); diff != "" || err != nil {
		t.Errorf("error %v (-want +got):\n%s", err, diff)
	}
}

func TestRead(t *testing.T) {
	inJSON, inText := jsonLine("error", "Invalid index", 7), box("Error", "Invalid index", with+on)
	upTo := func(text string) string {
		before, _, _ := strings.Cut(inText, text)
		return before
	}
	atLine := func(line int) remote.Diagnostic {
		return remote.Diagnostic{Address: "x_y.z", File: "main.tf", Line: line}
	}
	for name, tc := range map[string]struct {
		log  string
		want []remote.Diagnostic
	}{
		"an empty log has no error":      {"", nil},
		"a line of JSON is read":         {inJSON, whole},
		"a box is read":                  {inText, whole},
		"the log's frame is left out":    {"\x02" + strings.TrimSpace(inJSON) + "\x03", whole},
		"lines may end in CRLF":          {strings.ReplaceAll(inText, "\n", "\r\n"), whole},
		"warnings are left out":          {jsonLine("warning", "Invalid index", 7) + box("Warning", "Invalid index", with+on), nil},
		"other messages are left out":    {strings.Replace(inJSON, `"type":"diagnostic"`, `"type":"outputs"`, 1), nil},
		"broken JSON is left out":        {inJSON[:len(inJSON)-3], nil},
		"an error is given once":         {inJSON + inText + inJSON, whole},
		"an error may have only a place": {box("Error", "planted", "  on main.tf line 7:\n"), []remote.Diagnostic{{File: "main.tf", Line: 7}}},
		"a box may lack its bottom":      {upTo("  with") + "\n" + inJSON, slices.Concat(named, whole)},
		"a log may end within a place":   {upTo(", in resource"), []remote.Diagnostic{{Address: "x_y.z", Summary: "Invalid index"}}},
		"only the first few are given": {
			jsonLine("error", "", 1) + jsonLine("error", "", 2) + jsonLine("error", "", 3) + inJSON,
			[]remote.Diagnostic{atLine(1), atLine(2), atLine(3)},
		},
		"an error of which nothing is kept takes no room": {strings.Repeat(box("Error", "planted", "planted"), Max) + inText, whole},

		"a summary must match whole":                 {jsonLine("error", "Invalid index planted", 7), located},
		"a summary's first line is not enough":       {box("Error", "Invalid index\nplanted", with+on), located},
		"a summary cannot imitate a place":           {box("Error", "planted\n\n"+imitated, with+on), located},
		"a detail cannot imitate a place":            {box("Error", "Invalid index", "It is\n\n"+imitated), named},
		"a detail cannot imitate an error":           {box("Error", "planted", inText+inJSON), nil},
		"a warning cannot imitate an error":          {box("Warning", "planted", inText+inJSON), nil},
		"an indented value cannot imitate an error":  {"    " + strings.ReplaceAll(inText+inJSON, "\n", "\n    "), nil},
		"a box needs its top":                        {strings.Replace(inText, boxTop, "", 1), nil},
		"a box needs its colours":                    {colour.ReplaceAllString(inText, ""), nil},
		"nothing is read after an error with no box": {inText + "Error: planted\n\n" + imitated + jsonLine("error", "", 1), whole},
		"nor after a warning with no box":            {"Warning: planted\n\n" + inText, nil},

		"a long line is passed over":             {strings.Repeat("x", 3*MaxLine) + "\n" + inJSON, whole},
		"the rest of a long line begins nothing": {strings.Repeat("x", MaxLine) + inJSON, nil},
		"a long line of JSON is left out":        {jsonLine("error", strings.Repeat("x", MaxLine), 7), nil},
	} {
		t.Run(name, func(t *testing.T) { wantRead(t, tc.log, tc.want) })
	}
}

func TestReadGivesWhatItFoundBeforeAFailure(t *testing.T) {
	got, err := Read(io.MultiReader(strings.NewReader(jsonLine("error", "", 7)), iotest.ErrReader(io.ErrUnexpectedEOF)))
	if !slices.Equal(got, located) || !errors.Is(err, io.ErrUnexpectedEOF) {
		t.Errorf("got %v and %v", got, err)
	}
}

// longLogs have 16 MiB of progress before their error.
func longLogs() map[string]string {
	repeat := func(line string) string { return strings.Repeat(line, 16<<20/len(line)) }
	return map[string]string{
		"json": repeat(`{"@level":"info","@message":"x_y.z: Refreshing state...","hook":{"resource":{"addr":"x_y.z"}},"type":"refresh_start"}`+"\n") +
			jsonLine("error", "", 7),
		"text": repeat("\x1b[0m\x1b[1mx_y.z: Refreshing state... [id=z]\x1b[0m\n") + box("Error", "planted", with+on),
	}
}

func TestReadAllocatesLittleForALongLog(t *testing.T) {
	for form, log := range longLogs() {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		wantRead(t, log, located)
		runtime.ReadMemStats(&after)
		if allocated := after.TotalAlloc - before.TotalAlloc; allocated > 2*MaxLine {
			t.Errorf("%s takes %d bytes", form, allocated)
		}
	}
}

func BenchmarkRead(b *testing.B) {
	for form, log := range longLogs() {
		b.Run(form, func(b *testing.B) {
			b.SetBytes(int64(len(log)))
			b.ReportAllocs()
			for b.Loop() {
				if _, err := Read(strings.NewReader(log)); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

// FuzzRead takes its input as a log, and then as a secret that an error quotes.
func FuzzRead(f *testing.F) {
	f.Add("\n\n" + imitated)
	for _, r := range recordings {
		f.Add(r.read(f))
	}
	f.Fuzz(func(t *testing.T, input string) {
		found, err := Read(strings.NewReader(input))
		if err != nil || len(found) > Max {
			t.Fatalf("got %v and %v", found, err)
		}
		for _, d := range found {
			names := d.Address + d.File
			if len(names) > 2*maxName || strings.ContainsFunc(names, func(r rune) bool { return r <= ' ' || r >= unicode.MaxASCII }) {
				t.Errorf("it keeps %+v", d)
			}
		}
		// A secret with a reset of its own could end a summary early.
		summary := "planted" + strings.ReplaceAll(input, "\x1b", "")
		wantRead(t, box("Warning", input, input)+box("Error", summary, with+on+input)+jsonLine("error", summary, 7), located)
	})
}
