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

func TestSets(t *testing.T) {
	strong := sim.VariableSet{Name: "strong", Priority: true, Variables: []sim.Variable{{Key: "db_version", Value: "7"}}}
	read := func(s *scene) (remote.Sets, error) { return s.client.Sets(s.Context(), s.ws.ID()) }
	const (
		set      = `{"id": "varset-1", "attributes": {"name": "strong", "priority": true}, "relationships": {"vars": {"data": [{"id": "var-1"}]}}}`
		variable = `{"id": "var-1", "attributes": {"key": "TF_VAR_x", "value": "3", "category": "env"}}`
	)
	want := remote.Sets{Visible: []remote.VariableSet{{Name: "strong", Priority: true, Variables: remote.Variables{{ID: "var-1", Name: "TF_VAR_x", Value: "3", Env: true}}}}}

	playAs(t, "one call gives the values", func(s *scene) {
		s.inject(sim.OpListVariableSets, sim.Answer(http.StatusOK, `{"data": [`+set+`], "included": [`+variable+`]}`))
		equal(s, must(read(s)), want)
		equal(s, len(s.world.Calls(sim.OpListSetVariables)), 0)
	})
	playAs(t, "a set that is not included is listed", func(s *scene) {
		s.inject(sim.OpListVariableSets, sim.Answer(http.StatusOK, `{"data": [`+set+`]}`))
		s.inject(sim.OpListSetVariables, sim.Answer(http.StatusOK, `{"data": [`+variable+`]}`))
		equal(s, must(read(s)), want)
	})
	playAs(t, "the readable ones, from every page", func(s *scene) {
		for i := range 120 {
			s.ws.AttachSet(sim.VariableSet{Name: fmt.Sprint("ordinary-", i)})
		}
		s.ws.AttachSet(sim.VariableSet{Name: "private", Unreadable: true, Variables: strong.Variables})
		s.ws.AttachSet(strong)
		got := must(read(s))
		equal(s, len(got.Visible), 121)
		equal(s, got.Visible[120].Variables[0].Value, "7")
		equal(s, got.Hidden, true)
	})
	playAs(t, "none may be read", func(s *scene) {
		s.ws.AttachSet(strong)
		s.ws.Configure(func(c *sim.Settings) { c.Denied = sim.ReadVariableSets })
		equal(s, must(read(s)), remote.Sets{Hidden: true})
	})
	for _, op := range []sim.Op{sim.OpListVariableSets, sim.OpListSetVariables} {
		for name, hook := range map[string]sim.Hook{"an outage": sim.Status(http.StatusBadGateway), "no list": sim.Answer(http.StatusOK, "{}")} {
			playAs(t, fmt.Sprint(op, "/", name), func(s *scene) {
				s.inject(op, hook)
				s.inject(sim.OpListVariableSets, sim.Answer(http.StatusOK, `{"data": [`+set+`]}`))
				s.fails(errOf(read(s)), remote.Unclear)
			})
		}
	}
}
