package notify

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/wobump/wobump/internal/code"
	"github.com/wobump/wobump/internal/reason"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/ref"
)

func TestAFewNoticesAreEachShownInFull(t *testing.T) {
	got := newDigest("acme", []*record.Notice{
		notice(1, record.NoticeRotationRecovered, ""),
		notice(2, record.NoticeHeld, reason.Policy),
		notice(3, record.NoticeHeld, reason.Policy),
		// Only the last word on a rotation counts, and its binding's is another matter.
		notice(3, record.NoticeFailed, reason.HoldExpired),
		notice(3, record.NoticeBindingRecovered, ""),
	})
	equal(t, "digest", got, digest{
		title: "wobump in acme: 1 rotation has failed, 1 rotation is held, 1 rotation has recovered, 1 binding has recovered",
		sections: []section{
			{"1 rotation has failed (hold_expired)", "kv/s3 in app (v)", "Do this.", "https://tf.example/runs/3", bad},
			{"1 rotation is held (policy)", "kv/s2 in app (v)", "Do this.", "https://tf.example/runs/2", bad},
			{"1 rotation has recovered", "kv/s1 in app (v)", "Do this.", "https://tf.example/runs/1", good},
			{"1 binding has recovered", "kv/s3 in app (v)", "Do this.", "", good},
		},
	})
}

func TestChatShowsWhereARunErrored(t *testing.T) {
	n := notice(1, record.NoticeErrored, reason.Retrying)
	n.Message = "The plan errored at module.db.azurerm_mssql_server.main (db/main.tf:12)."
	for _, kind := range []string{"slack", "teams"} {
		_, body := sent(t, kind, "", n)
		for _, part := range []string{"1 rotation's run has errored and will be tried again", n.Message} {
			if !strings.Contains(body, part) {
				t.Errorf("the message for %s lacks %q", kind, part)
			}
		}
	}
}

func TestEachMissedUseIsShown(t *testing.T) {
	missed := func(id string, status code.UseStatus, variable string) *record.Notice {
		return &record.Notice{
			ID: id, Kind: record.NoticeMissed, Reason: reason.Code(status), Secret: "kv/db", Workspace: "app", Counter: ref.Counter{Variable: variable}, Message: "Bind it.",
		}
	}
	equal(t, "digest", newDigest("acme", []*record.Notice{missed("1", code.UseUnbound, "v"), missed("2", code.UseInState, "")}), digest{
		title: "wobump in acme: 2 uses are missed by rotations",
		sections: []section{
			{"1 use is missed by rotations (in_state)", "kv/db in app", "Bind it.", "", bad},
			{"1 use is missed by rotations (unbound)", "kv/db in app (v)", "Bind it.", "", bad},
		},
	})
}

func TestTheLastWordOnATokenIsShown(t *testing.T) {
	equal(t, "digest", newDigest("acme", []*record.Notice{
		{ID: "1", Kind: record.NoticeTokenExpiring, Organization: "acme", Message: "Replace it."},
		{ID: "2", Kind: record.NoticeTokenReplaced, Organization: "acme", Message: "It lasts."},
	}), digest{title: "wobump in acme: 1 token was replaced", sections: []section{{"1 token was replaced", "The token for acme", "It lasts.", "", good}}})
}

func TestAStormIsGrouped(t *testing.T) {
	var storm []*record.Notice
	for i := range digestCapacity - 1 {
		storm = append(storm, notice(i, record.NoticeBroken, reason.PermissionDenied))
	}
	equal(t, "digest", newDigest("acme", append(storm, notice(9999, record.NoticeFailed, reason.NoEffect))), digest{
		title: "wobump in acme: 1 rotation has failed, 1999 bindings are broken",
		sections: []section{
			{"1 rotation has failed (no_effect)", "kv/s9999 in app (v)", "Do this.", "https://tf.example/runs/9999", bad},
			{"1999 bindings are broken (permission_denied)", "kv/s0 in app (v), kv/s1 in app (v), kv/s2 in app (v), and 1996 more", "For the first of them: Do this.", "", bad},
		},
	})
}

func TestTheLargestDigestFitsATeamsCard(t *testing.T) {
	var storm []*record.Notice
	for i := range digestCapacity {
		n := notice(i, wordings[i%len(wordings)].kind, reason.TerraformUnavailable)
		n.Message, n.Counter.Key = "Start "+strings.Repeat("<", 50_000)+" remedy.", []string{strings.Repeat("&", 1000)}
		n.RunURL = "https://" + strings.Repeat("x", 240)
		storm = append(storm, n)
	}
	_, body := sent(t, "teams", "", storm...)
	if size := 2 * len(utf16.Encode([]rune(body))); size > 28<<10 {
		t.Errorf("the card has %d bytes as UTF-16", size)
	}
	for _, part := range []string{"Start <<", "<< remedy.", " more. To see everything that needs attention: wobump status"} {
		if !strings.Contains(body, part) {
			t.Errorf("the card lacks %q", part)
		}
	}
}

// hostile is what a resource's key, or a variable set's name, can bring into a message.
const hostile = "<!channel> <https://evil.example|here> [here](https://evil.example) *bold* <at>all</at> {{DATE(2030-01-01T00:00:00Z)}} \"x\"\nrecovered"

// In each file, outside text lies only where its service reads no markup.
func TestOutsideTextStaysText(t *testing.T) {
	n := notice(1, record.NoticeHeld, reason.UnrelatedChanges)
	n.Message, n.Counter.Key = hostile, []string{"<@U1>"}
	for kind := range formats {
		t.Run(kind, func(t *testing.T) {
			_, body := sent(t, kind, signingKey, n)
			want, err := os.ReadFile("testdata/" + kind + ".json")
			if err != nil {
				t.Fatal(err)
			}
			equal(t, "body", indented(t, body), string(want))
		})
	}
}

func TestALineCannotBeBrokenOrTurned(t *testing.T) {
	equal(t, "line", oneLine("a\r\nb\u2028c\u202ed\x1b[0m é", 100), "a  b c d [0m é")
	equal(t, "a cut inside a letter", oneLine("aéééb", 4), "a … b")
}

func indented(t *testing.T, body string) string {
	t.Helper()
	var out bytes.Buffer
	if err := json.Indent(&out, []byte(strings.TrimSpace(body)+"\n"), "", "  "); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestEveryKindIsWordedAndDocumented(t *testing.T) {
	source, err := os.ReadFile("../record/notice.go")
	if err != nil {
		t.Fatal(err)
	}
	page, err := os.ReadFile("../../docs/reference/notifications.md")
	if err != nil {
		t.Fatal(err)
	}
	kinds := regexp.MustCompile(`NoticeKind += "(.+)"`).FindAllSubmatch(source, -1)
	equal(t, "kinds", len(kinds), len(wordings))
	for _, kind := range kinds {
		if rank(&record.Notice{Kind: record.NoticeKind(kind[1])}) < 0 || !bytes.Contains(page, fmt.Appendf(nil, "| `%s` |", kind[1])) {
			t.Errorf("%s lacks its wording, or its row in docs/reference/notifications.md", kind[1])
		}
	}
}
