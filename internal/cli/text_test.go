package cli

import (
	"encoding/csv"
	"encoding/json"
	"errors"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/wobump/wobump/internal/build"
)

const hostile = "a\x1b[2Jb\rc\u009b0md\u202ee\x7f\U000e0041"

func TestStoredTextIsEscapedWhereverItIsPrinted(t *testing.T) {
	const want = `a\x1b[2Jb\rc\u009b0md\u202ee\x7f\U000e0041`
	for name, show := range map[string]func(*printer){
		"a string":  func(s *printer) { s.printf("%s", hostile) },
		"an error":  func(s *printer) { s.printf("%v", errors.New(hostile)) },
		"in colour": func(s *printer) { s.printf("%s", s.styled(bad, hostile)) },
		"prose":     func(s *printer) { s.paragraph("", hostile) },
		"a cell":    func(s *printer) { rows := s.table(); rows.row(hostile); rows.print() },
		"a note":    func(s *printer) { rows := s.table(); rows.row("x"); rows.note(hostile); rows.print() },
	} {
		var shown strings.Builder
		show(newPrinter(&shown))
		if !strings.HasSuffix(strings.TrimSpace(shown.String()), want) {
			t.Errorf("%s: got %q, want %q", name, shown.String(), want)
		}
	}
	if ordinary := `Größe 密码 "it's" C:\x`; escapeControls(ordinary) != ordinary {
		t.Errorf("ordinary text became %s", escapeControls(ordinary))
	}
}

func TestJSONIsEscapedAndKeepsItsValue(t *testing.T) {
	var shown strings.Builder
	var back string
	if err := errors.Join(printJSON(newPrinter(&shown), hostile), json.Unmarshal([]byte(shown.String()), &back)); err != nil {
		t.Fatal(err)
	}
	if line := strings.TrimSpace(shown.String()); back != hostile || escapeControls(line) != line {
		t.Errorf("%q reads back as %q", line, back)
	}
}

func TestACellIsNoFormula(t *testing.T) {
	for cell, want := range map[string]string{
		"=1+1": "'=1+1", "+1": "'+1", "-1": "'-1", "@A1": "'@A1", "＝1": "'＝1", "  =1": "'  =1", `"=1`: `'"=1`,
		"\t=1": `\t=1`, "\r=1": `\r=1`, "a\n=1": `a\n=1`, "a; =1;+2": "a;' =1;'+2",
		"a=1, b-2; c": "a=1, b-2; c",
	} {
		var file strings.Builder
		if err := printCSV(newPrinter(&file), []column[string]{{"text", func(s string) string { return s }}}, []string{cell}); err != nil {
			t.Fatal(err)
		}
		records, err := csv.NewReader(strings.NewReader(file.String())).ReadAll()
		if err != nil || len(records) != 2 || records[1][0] != want {
			t.Errorf("%q: got %q, %v; want %q", cell, records, err, want)
		}
	}
}

func TestTimeFlags(t *testing.T) {
	synctest.Test(t, func(t *testing.T) { // It is midnight on 2000-01-01.
		for _, tc := range []struct {
			timeFlag
			text, want string
		}{
			{timeFlag{}, "2026-03-31", "2026-03-31T00:00:00Z"},
			{timeFlag{endOfDay: true}, " 2026-03-31 ", "2026-04-01T00:00:00Z"},
			{timeFlag{endOfDay: true}, "2026-03-31t18:00:00+02:00", "2026-03-31T16:00:00Z"},
			{timeFlag{}, "2d", "1999-12-30T00:00:00Z"},
			{timeFlag{future: true, endOfDay: true}, "1h30m", "2000-01-01T01:30:00Z"},
			{timeFlag{}, "2026-03-31T18:00:00", ""},
			{timeFlag{}, "3M", ""},
			{timeFlag{}, "-1h", ""},
			{timeFlag{}, "", ""},
		} {
			if err := tc.Set(tc.text); tc.String() != tc.want || (err != nil) != (tc.want == "") {
				t.Errorf("%q: got %q, %v; want %q", tc.text, tc.String(), err, tc.want)
			}
		}
	})
}

func TestShortDurations(t *testing.T) {
	for d, want := range map[time.Duration]string{
		-time.Second: "0s", 59600 * time.Millisecond: "1m00s", 61 * time.Minute: "1h01m", 49 * time.Hour: "2d01h",
	} {
		if got := shortDuration(d); got != want {
			t.Errorf("%v: got %s, want %s", d, got, want)
		}
	}
}

func TestPeoplesTextShowsNoEscapesAndForgesNoLine(t *testing.T) {
	const typed, want = "one\r\ntwo\nthree\t\"4\" می\u200cخواهم 👩\u200d💻", "one two three \"4\" می\u200cخواهم 👩\u200d💻"
	var shown strings.Builder
	rows := newPrinter(&shown).table()
	rows.row(typed)
	rows.note(typed)
	rows.print()
	if got := shown.String(); got != want+"\n    "+want+"\n" {
		t.Errorf("got %q", got)
	}
}

func TestWrappingKeepsACommandWhole(t *testing.T) {
	for message, want := range map[string]string{
		"First you can run wobump seed --all --workspace db, and wait.": "First you can run\nwobump seed --all --workspace db,\nand wait.\n",
		"Try: wobump retry 42": "Try: wobump retry 42\n",
		"The plan has drift: wobump did not apply it. Run: wobump rotate kv/db --reason \"a: b\"": "The plan has drift: wobump did\nnot apply it. Run:\n  wobump rotate kv/db --reason \"a: b\"\n",
		"The plan has drift: wobump did not apply it.":                                            "The plan has drift: wobump did\nnot apply it.\n",
	} {
		var shown strings.Builder
		(&printer{w: &shown, width: 30}).paragraph("", message)
		if shown.String() != want {
			t.Errorf("got\n%swant\n%s", shown.String(), want)
		}
	}
}

func TestATableThatIsTooWideNamesEachCell(t *testing.T) {
	for width, want := range map[int]string{
		0:  "SECRET     WHY  WORKSPACE\nkv/orders  -    orders\n    Note.\nkv/db      x    app\n",
		25: "SECRET     WHY  WORKSPACE\nkv/orders  -    orders\n    Note.\nkv/db      x    app\n",
		24: "secret: kv/orders\nworkspace: orders\n    Note.\n\nsecret: kv/db  why: x\nworkspace: app\n",
	} {
		var shown strings.Builder
		rows := (&printer{w: &shown, width: width}).table("secret", "why", "workspace")
		rows.row("kv/orders", "", "orders")
		rows.note("Note.")
		rows.row("kv/db", "x", "app")
		rows.print()
		if shown.String() != want {
			t.Errorf("at %d columns, got\n%swant\n%s", width, shown.String(), want)
		}
	}
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, errors.New("no space left") }

func TestAResultThatCannotBeWrittenIsAFailure(t *testing.T) {
	var stderr strings.Builder
	if status := Main(build.Info{}, []string{"--help"}, nil, fullDisk{}, &stderr); status != 1 || !strings.Contains(stderr.String(), "no space left") {
		t.Errorf("got status %d and %q", status, stderr.String())
	}
}
