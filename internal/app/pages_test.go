package app_test

import (
	"net/http"
	"testing"

	"github.com/wobump/wobump/api"
)

func TestAListCountsAndLeadsBack(t *testing.T) {
	play(t, func(s *scene) {
		s.team("viewer", `"pay-*"`)
		for _, workspace := range []string{"pay-a", "pay-b", "pay-c", "foreign"} {
			s.bind("db", workspace, 3)
		}
		s.start()
		s.rotateAs(operatorToken, wholeSecret, http.StatusAccepted)
		ask := func(query string) api.RotationPage {
			return askAs[api.RotationPage](s, teamToken, http.MethodGet, "/v1/rotations?limit=2&"+query, "", http.StatusOK)
		}
		first := ask("count=true")
		equal(s.t, "count", first.Count, &api.Count{Matches: 3})
		second := ask("cursor=" + *first.NextCursor)
		equal(s.t, "a count that nobody asked for", second.Count, nil)
		back := ask("cursor=" + second.PreviousCursor)
		equal(s.t, "the page before", []string{back.Rotations[0].ID, back.Rotations[1].ID, back.PreviousCursor}, []string{first.Rotations[0].ID, first.Rotations[1].ID, ""})

		const since = "since=1999-01-01T00:00:00Z"
		equal(s.t, "the way back in a period", ask(since+"&cursor="+*first.NextCursor).PreviousCursor, "")
		for _, path := range []string{"/v1/rotations?count=true&" + since, "/v1/rotations?cursor=" + second.PreviousCursor + "&" + since, "/v1/audit?cursor=" + second.PreviousCursor + "&" + since} {
			askAs[api.Problem](s, teamToken, http.MethodGet, path, "", http.StatusBadRequest)
		}
	})
}

func TestARefusedParameterIsNamed(t *testing.T) {
	play(t, func(s *scene) {
		s.db()
		s.start()
		for path, want := range map[string]string{
			"/v1/rotations?secret=db": "secret", "/v1/uses?workspace=a+b": "workspace", "/v1/bindings?search=%00": "search",
			"/v1/rotations?state=done": "state", "/v1/uses?status=": "status", "/v1/bindings?count=yes": "count",
			"/v1/audit?limit=0": "limit", "/v1/audit?since=today": "since", "/v1/bindings?cursor=%00": "cursor",
		} {
			problem := askAs[api.Problem](s, viewerToken, http.MethodGet, path, "", http.StatusBadRequest)
			equal(s.t, path, problem.Faults, []api.Fault{{Field: want, Detail: problem.Detail}})
		}
	})
}
