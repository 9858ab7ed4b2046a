package record_test

import (
	"fmt"
	"testing"

	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/record/recordtest"
)

func TestLookupsFindWhatIsAddedAfterThem(t *testing.T) {
	ws := recordtest.NewWorkspace()
	ws.StartRun()
	for n := 1; n <= 20; n++ {
		b := ws.Bind(fmt.Sprint("secret-", n), "shared")
		r := ws.Bump(b, 2)
		if ws.IsMember(r) {
			t.Fatalf("rotation %d is a member too soon", n)
		}
		ws.Run.Members = append(ws.Run.Members, r.ID)
		c, every := b.Settings.Counter, func(*record.Binding) bool { return true }
		got := [...]int{len(ws.LiveOf(b.ID)), len(ws.Members()), len(ws.RotationsOn(c)), len(ws.BindingsOn(c)), len(ws.SentBy(every, ws.Rotations...))}
		if want := [...]int{1, n, n, n, n}; got != want {
			t.Fatalf("got %v, want %v", got, want)
		}
	}
}

func TestAnotherRunHasItsOwnMembers(t *testing.T) {
	ws := recordtest.NewWorkspace()
	db, api := ws.Bump(ws.Bind("db", "db_version"), 2), ws.Bump(ws.Bind("api", "api_version"), 3)
	for _, member := range []*record.Rotation{db, api} {
		ws.StartRun(member)
		if got := ws.Members(); len(got) != 1 || got[0] != member {
			t.Errorf("got %v, want %v", ids(got...), ids(member))
		}
	}
}
