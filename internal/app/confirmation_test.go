package app_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/wobump/wobump/internal/sim"
)

const confirmingPerson = "terraform:" + sim.PersonUserName + " (" + sim.PersonUserID + ")"

// afterHold returns the history of the last rotation since its run was held, as the actor and the action or the state.
func (b *binding) afterHold() string {
	b.t.Helper()
	res, err := b.api().GetRotationWithResponse(b.t.Context(), b.last().ID)
	check(b.t, err)
	var history []string
	for _, e := range res.JSON200.History {
		if e.Action == "rotation.transitioned" {
			history = append(history, strings.TrimSuffix(string(e.State)+"/"+e.Reason, "/"))
		} else {
			history = append(history, e.Action+" by "+e.Actor)
		}
	}
	_, after, _ := strings.Cut(strings.Join(history, ", "), "held/manual_apply, ")
	return after
}

func TestTheHistoryShowsWhatAPersonDidWithAHeldRun(t *testing.T) {
	const confirmed = "run.confirmed_by_person by " + confirmingPerson
	confirm := func(db *binding) { check(db.t, db.ws.Confirm(db.lastRun().ID)) }
	unseen := func(db *binding) {
		db.stop()
		confirm(db)
		db.pass(aWhile)
		db.start()
	}
	// The stand-in names the person only once the run is applied.
	for name, tc := range map[string]struct {
		then func(db *binding)
		want string
	}{
		"a confirmation, through a long apply and a restart": {func(db *binding) {
			db.ws.Configure(func(s *sim.Settings) { s.ApplyDuration = 2 * time.Minute })
			confirm(db)
			db.pass(time.Minute)
			db.stop()
			db.start()
		}, "running/applying, " + confirmed + ", applied"},
		"a confirmation that wobump sees only after the apply": {unseen, confirmed + ", applied"},
		"a confirmation whose apply fails": {func(db *binding) {
			db.ws.FailApplies(sim.ApplyFailure{Times: 1})
			unseen(db)
		}, "run.confirmed_by_person by terraform:unknown, failed/run_errored"},
		"a confirmation by a person whose name cannot be read": {func(db *binding) {
			db.world.Inject(sim.Fault{Op: sim.OpReadUser, Hook: sim.Status(http.StatusBadGateway)})
			unseen(db)
		}, "run.confirmed_by_person by terraform:" + sim.PersonUserID + ", applied"},
		"a discard": {func(db *binding) { check(db.t, db.ws.Discard(db.lastRun().ID)) }, "failed/run_discarded"},
	} {
		t.Run(name, func(t *testing.T) {
			play(t, func(s *scene) {
				db := s.db("apply: manual", "retries: 0")
				s.start()
				db.rotate()
				tc.then(db)
				s.pass(aSweep)
				equal(t, "the history after the hold", db.afterHold(), tc.want)
			})
		})
	}
}

func TestWobumpsOwnConfirmationIsNotAPersons(t *testing.T) {
	play(t, func(s *scene) {
		db := s.db()
		s.start()
		db.rotate()
		db.wantLanded(8)
		var actors []string
		for _, e := range s.audit("run.confirmed") {
			actors = append(actors, e.Actor)
		}
		equal(t, "who confirmed", actors, []string{"wobump"})
		equal(t, "confirmations by a person", len(s.audit("run.confirmed_by_person")), 0)
		equal(t, "look-ups of a user", s.calls(sim.OpReadUser), 0)
	})
}
