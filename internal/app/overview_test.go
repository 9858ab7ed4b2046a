package app_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/wobump/wobump/api"
	"github.com/wobump/wobump/internal/sim"
)

func TestBindingsAreFilteredAndCounted(t *testing.T) {
	play(t, func(s *scene) {
		held, broken, _ := s.db(), s.bind("api", "api-prod", 1), s.bind("mail", "Mail-Prod", 1)
		held.drift(true)
		broken.ws.DeleteVariable(broken.variable)
		s.start()
		held.rotate()

		for want, params := range map[string]api.ListBindingsParams{
			"api db":      {Status: []api.Status{api.StatusBehind, api.StatusBroken}, Limit: new(1)},
			"db":          {Status: []api.Status{api.StatusBehind}, Search: new("PROD")},
			"mail":        {Search: new(" mail-prod  l_version ")},
			"api db mail": {Search: new("kv-prod/")},
			"":            {Status: []api.Status{api.StatusCurrent}},
		} {
			var names []string
			for _, b := range s.listBindings(params) {
				names = append(names, strings.TrimPrefix(b.Secret, "kv-prod/"))
			}
			equal(t, "bindings", strings.Join(names, " "), want)
		}
		for _, query := range []string{"status=late", "status=behind,", "search=", "search=%00", "search=%ff", "search=" + strings.Repeat("a+", 11)} {
			equal(t, query, s.send(http.MethodGet, "/v1/bindings?"+query, "", bearer(viewerToken)).status, http.StatusBadRequest)
		}

		shown, newest := held.shown(), s.vault.Versions("db")[1]
		equal(t, "rotation", []string{shown.RotationID, string(shown.RotationState)}, []string{held.last().ID, "held"})
		equal(t, "version", shown.SecretVersion, newest.ID)
		equal(t, "its time", shown.SecretVersionCreatedAt.Unix(), newest.Created.Unix())
		equal(t, "summary", s.send(http.MethodGet, "/v1/summary", "", bearer(viewerToken)).body,
			`{"bindings":{"adopted":1,"behind":1,"broken":1,"current":0,"unknown":0},`+
				`"missed_count":0,"uses":{"bound":0,"ignored":0,"in_state":0,"no_counter":0,"unbound":0,"unread":3}}`+"\n")
		equal(t, "caller", s.send(http.MethodGet, "/v1/caller", "", bearer(viewerToken)).body,
			`{"name":"dashboard","organizations":["acme"],"role":"viewer","roles":[{"role":"viewer","workspaces":["*"]}]}`+"\n")
	})
}

func TestAChangeThatASweepFindsIsDatedByTheVault(t *testing.T) {
	play(t, func(s *scene) {
		db := s.db()
		s.start()
		s.pass(time.Minute)
		changed := s.vault.Set("db")
		s.pass(aSweep)
		equal(t, "changed_at", db.last().ChangedAt.Unix(), changed.Created.Unix())
	})
}

func TestWhoConfirmed(t *testing.T) {
	confirmOurs := func(db *binding) { check(db.t, db.ws.Confirm(db.lastRun().ID)) }
	for name, tc := range map[string]struct {
		apply string
		then  func(db *binding)
		want  string
	}{
		"wobump":   {"guarded", func(*binding) {}, "wobump"},
		"a person": {"manual", confirmOurs, confirmingPerson},
		"a person whose name cannot be read": {"manual", func(db *binding) {
			db.world.Inject(sim.Fault{Op: sim.OpReadUser, Hook: sim.Status(http.StatusBadGateway)})
			confirmOurs(db)
		}, "terraform:" + sim.PersonUserID},
		"a person, in their own run": {"manual", func(db *binding) {
			check(db.t, db.ws.Discard(db.lastRun().ID))
			theirs := db.ws.QueueRun(sim.RunSpec{})
			db.pass(aWhile)
			check(db.t, db.ws.Confirm(theirs))
		}, confirmingPerson},
		"nobody": {"manual", func(db *binding) {
			check(db.t, db.ws.Discard(db.lastRun().ID))
			db.ws.QueueRun(sim.RunSpec{AutoApply: true})
		}, "auto-apply"},
	} {
		t.Run(name, func(t *testing.T) {
			play(t, func(s *scene) {
				db := s.db("apply: " + tc.apply)
				s.start()
				db.rotate()
				tc.then(db)
				s.pass(aSweep)
				db.wantLanded(8)
				equal(t, "confirmed_by", db.last().ConfirmedBy, tc.want)
			})
		})
	}
}

func TestAPersonWhoIsQuickerThanWobumpHasConfirmed(t *testing.T) {
	play(t, func(s *scene) {
		db := s.db()
		s.start()
		s.before(sim.OpApplyRun, func() { check(t, db.ws.Confirm(db.lastRun().ID)) })
		db.rotate()
		contains(t, "confirmed_by", db.last().ConfirmedBy, sim.PersonUserName)
	})
}

func TestARetryInsideARunIsNotAnsweredWithBlocked(t *testing.T) {
	play(t, func(s *scene) {
		db := s.db()
		mend := setting(sim.Settings{Denied: sim.ApplyRuns, Flags: sim.FlagsNull})(db)
		s.start()
		db.rotate()
		s.pass(aWhile)
		db.post("retry", "", http.StatusOK)
		s.pass(aWhile)
		db.want("blocked/permission_denied 8")

		mend()
		res, err := s.api().RetryRotationWithResponse(s.t.Context(), db.last().ID, api.RetryRequest{})
		check(s.t, err)
		equal(s.t, "the answer's state", res.JSON200.State, api.StateRunning)
		s.pass(aWhile)
		db.wantOnce(8)
	})
}

// Whoever waits for a rotation gives up when it is blocked.
func TestAMendedFaultBlocksNoRotationForAMoment(t *testing.T) {
	for name, start := range map[string]func(*binding){
		"an event": (*binding).rotate,
		"by hand":  func(db *binding) { db.ask(false) },
	} {
		t.Run(name, func(t *testing.T) {
			play(t, func(s *scene) {
				db := s.db()
				db.ws.DeleteVariable(db.variable)
				s.start()
				db.wantStatus("broken/variable_missing")
				db.setCounter(7)
				start(db)
				s.pass(aWhile)
				db.wantOnce(8)
				for _, e := range s.audit() {
					if e.State == api.StateBlocked {
						t.Errorf("it was blocked: %s", e.Message)
					}
				}
			})
		})
	}
}
