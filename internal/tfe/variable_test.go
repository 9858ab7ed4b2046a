package tfe_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/wobump/wobump/internal/remote"
	"github.com/wobump/wobump/internal/sim"
)

func TestVariables(t *testing.T) {
	play(t, func(s *scene) {
		s.ws.SetVariable(sim.Variable{Key: "TF_VAR_x", Value: "3", Env: true})
		s.ws.SetVariable(sim.Variable{Key: "password", Value: "planted", Sensitive: true})
		got := must(s.client.Variables(s.Context(), s.ws.ID()))
		equal(s, got, remote.Variables{
			{ID: got[0].ID, Name: "db_version", Value: "2"},
			{ID: got[1].ID, Name: "TF_VAR_x", Value: "3", Env: true},
			{ID: got[2].ID, Name: "password", Sensitive: true},
		})
	})
}

func TestSetValueChangesNothingElse(t *testing.T) {
	play(t, func(s *scene) {
		want := sim.Variable{Key: "db_version", Value: "{ db = 2 }", Description: "ours", HCL: true}
		s.ws.SetVariable(want)
		v := must(s.client.Variables(s.Context(), s.ws.ID()))[0]
		v.Value = "{\n  db = 3 # <&>\n}"
		equal(s, s.client.SetValue(s.Context(), s.ws.ID(), v), nil)
		want.Value = v.Value
		equal(s, s.ws.Variable("db_version"), want)
	})
}

func TestAListIsWholeOrFails(t *testing.T) {
	firstOfMany := sim.Answer(http.StatusOK, `{"data": [{"id": "var-1"}], "meta": {"pagination": {"next-page": 2}}}`)
	playAs(t, "it has no end", func(s *scene) {
		s.inject(sim.OpListVariables, firstOfMany)
		equal(s, s.fails(calls[sim.OpListVariables](s), remote.Unclear).Cause, "listing the variables: the list does not end")
	})
	playAs(t, "its second page fails", func(s *scene) {
		s.world.Inject(sim.Fault{Times: 1, Hook: firstOfMany})
		s.inject(sim.OpListVariables, sim.Status(http.StatusBadGateway))
		got, err := s.client.Variables(s.Context(), s.ws.ID())
		s.fails(err, remote.Unclear)
		equal(s, got, nil)
	})
}

func TestPrioritySets(t *testing.T) {
	variables := []sim.Variable{{Key: "db_version", Value: "planted"}, {Key: "TF_VAR_x", Value: "planted", Env: true}}
	strong := sim.VariableSet{Name: "strong", Priority: true, Variables: variables}
	read := func(s *scene) ([]remote.VariableSet, error) { return s.client.PrioritySets(s.Context(), s.ws.ID()) }

	playAs(t, "the readable ones, from every page, without values", func(s *scene) {
		for i := range 120 {
			s.ws.AttachSet(sim.VariableSet{Name: fmt.Sprint("ordinary-", i), Variables: variables})
		}
		s.ws.AttachSet(sim.VariableSet{Name: "private", Priority: true, Unreadable: true, Variables: variables})
		s.ws.AttachSet(strong)
		equal(s, must(read(s)), []remote.VariableSet{{Name: "strong", Variables: remote.Variables{{Name: "db_version"}, {Name: "TF_VAR_x", Env: true}}}})
		equal(s, len(s.world.Calls(sim.OpListSetVariables)), 2)
	})
	playAs(t, "none may be read", func(s *scene) {
		s.ws.AttachSet(strong)
		s.ws.Configure(func(c *sim.Settings) { c.Denied = sim.ReadVariableSets })
		equal(s, must(read(s)), nil)
	})
	for _, op := range []sim.Op{sim.OpListVariableSets, sim.OpListSetVariables} {
		for name, hook := range map[string]sim.Hook{"an outage": sim.Status(http.StatusBadGateway), "no list": sim.Answer(http.StatusOK, "{}")} {
			playAs(t, fmt.Sprint(op, "/", name), func(s *scene) {
				s.ws.AttachSet(strong)
				s.inject(op, hook)
				s.fails(errOf(read(s)), remote.Unclear)
			})
		}
	}
}
