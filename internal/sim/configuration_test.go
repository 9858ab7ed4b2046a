package sim_test

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"net/http"
	"path"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hashicorp/go-tfe"

	"github.com/wobump/wobump/internal/sim"
)

var someCode = sim.Files{"envs/prod/main.tf": "# prod\n"}

// unpack fetches an archive, and returns its files' texts and its links' targets.
func (s *scene) unpack(link string) map[string]string {
	archive := tar.NewReader(must(gzip.NewReader(bytes.NewReader(s.fetch(link, http.Header{}).Body))))
	entries := map[string]string{}
	for {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return entries
		}
		succeeds(s.t, err)
		entries[header.Name] = header.Linkname + string(must(io.ReadAll(archive)))
	}
}

func (s *scene) download(id string) sim.Reply {
	return s.get("configuration-versions/" + id + "/download")
}

func TestDownloadRedirectsToASecretLink(t *testing.T) {
	play(t, func(t *testing.T, s *scene) {
		equal(t, "without code", s.download(s.ws.Configuration()).Status, http.StatusNotFound)

		id := s.ws.Upload(someCode.WithLinks(map[string]string{"prod": "envs/prod"}))
		equal(t, "current", s.workspace().CurrentConfigurationVersion.ID, id)
		reply := s.download(id)
		link := reply.Header.Get("Location")
		equal(t, "status", reply.Status, http.StatusFound)
		equal(t, "the link is planted", slices.Contains(s.world.Planted(), path.Base(link)), true)
		equal(t, "entries", s.unpack(link), map[string]string{"envs/prod/main.tf": "# prod\n", "prod": "envs/prod"})
		equal(t, "subject", s.world.Calls(sim.OpReadArchive)[0].Subject, "db-prod")
		equal(t, "violations", s.world.Violations(), nil)

		time.Sleep(time.Minute)
		equal(t, "a minute later", s.fetch(link, http.Header{"Authorization": {"Bearer x"}}).Status, http.StatusNotFound)
		equal(t, "violations with a token", len(s.world.Violations()), 1)
	})
}

func TestPendingConfigurationRefusesDownloadsAndRuns(t *testing.T) {
	play(t, func(t *testing.T, s *scene) {
		id := s.ws.UploadWith(someCode, sim.UploadSpec{Status: sim.ConfigurationPending})
		equal(t, "status", must(s.tfe.ConfigurationVersions.Read(t.Context(), id)).Status, tfe.ConfigurationPending)
		equal(t, "download", s.download(id).Status, http.StatusNotFound)
		_, err := s.createRun(tfe.RunCreateOptions{})
		equal(t, "refusal", strings.Contains(err.Error(), "still being processed"), true)

		s.ws.SetConfigurationStatus(id, sim.ConfigurationUploaded)
		equal(t, "download once it is uploaded", s.download(id).Status, http.StatusFound)
	})
}

func TestRunKeepsItsConfigurationAndDiscardedCodeStaysCurrent(t *testing.T) {
	play(t, func(t *testing.T, s *scene) {
		s.ws.Configure(func(s *sim.Settings) { s.VCS = true })
		first := s.ws.Upload(someCode)
		run := s.settledRun(tfe.RunCreateOptions{})
		second := s.ws.Upload(someCode)
		equal(t, "the run's", s.readRun(run.ID).ConfigurationVersion.ID, first)
		equal(t, "in use", s.download(first).Status, http.StatusFound)
		succeeds(t, s.ws.Discard(run.ID))
		equal(t, "archived", s.download(first).Status, http.StatusNotFound)

		succeeds(t, s.ws.Discard(s.settledRun(tfe.RunCreateOptions{}).ID))
		equal(t, "current", s.workspace().CurrentConfigurationVersion.ID, second)

		applied := s.ws.UploadAndApply(someCode)
		settle()
		equal(t, "a person's run", s.ws.Run(applied).Status, sim.RunApplied)
		s.ws.UploadWith(someCode, sim.UploadSpec{SameOutputs: true})
		equal(t, "the same outputs", s.settledRun(tfe.RunCreateOptions{}).Status, tfe.RunPlannedAndFinished)

		equal(t, "violations", s.world.Violations(), nil)
		must(s.createRun(tfe.RunCreateOptions{ConfigurationVersion: &tfe.ConfigurationVersion{ID: first}}))
		equal(t, "violations after naming an older one", len(s.world.Violations()), 1)
	})
}

func TestWorkspaceListIsPagedAndLeavesOutTheHidden(t *testing.T) {
	play(t, func(t *testing.T, s *scene) {
		s.world.AddWorkspace(sim.WorkspaceSpec{Name: "hidden", Settings: sim.Settings{Hidden: true}})
		s.world.AddWorkspace(sim.WorkspaceSpec{Name: "app", Code: someCode, Settings: sim.Settings{WorkingDirectory: "envs/prod"}})
		page := must(s.tfe.Workspaces.List(t.Context(), sim.Organization, &tfe.WorkspaceListOptions{
			ListOptions: tfe.ListOptions{PageSize: 1}, Sort: "name", Include: []tfe.WSIncludeOpt{tfe.WSCurrentRun},
		}))
		app := page.Items[0]
		equal(t, "pages", *page.Pagination, tfe.Pagination{CurrentPage: 1, NextPage: 2, TotalCount: 2, TotalPages: 2})
		equal(t, "working directory", app.WorkingDirectory, "envs/prod")
		equal(t, "current run", app.CurrentRun.Status, tfe.RunApplied)
		equal(t, "its configuration", app.CurrentRun.ConfigurationVersion.ID, app.CurrentConfigurationVersion.ID)
	})
}

func TestRegistryNamesTheArchiveInAHeader(t *testing.T) {
	play(t, func(t *testing.T, s *scene) {
		equal(t, "source", s.world.PublishModule("role/postgresql", "1.10.0", someCode), "app.terraform.io/acme/role/postgresql")
		s.world.PublishModule("role/postgresql", "1.2.0", sim.Files{})
		get := func(path string) sim.Reply {
			return s.fetch(sim.TerraformAddress+"/api/registry/v1/modules/"+path, http.Header{"Authorization": {"Bearer " + sim.TerraformToken}})
		}
		equal(t, "versions", string(get("acme/role/postgresql/versions").Body),
			`{"modules":[{"source":"acme/role/postgresql","versions":[{"version":"1.10.0"},{"version":"1.2.0"}]}]}`)
		reply := get("acme/role/postgresql/1.10.0/download")
		equal(t, "status", reply.Status, http.StatusNoContent)
		equal(t, "files", s.unpack(reply.Header.Get("X-Terraform-Get")), someCode)
		equal(t, "another version", get("acme/role/postgresql/2.0.0/download").Status, http.StatusNotFound)
		equal(t, "another organization", get("other/role/postgresql/versions").Status, http.StatusNotFound)
	})
}

func TestSetsRankByScopeAndPrioritySetsTheOtherWayRound(t *testing.T) {
	play(t, func(t *testing.T, s *scene) {
		attach := func(name string, scope sim.Scope, priority bool, key string) {
			s.ws.AttachSet(sim.VariableSet{Name: name, Scope: scope, Priority: priority, Variables: []sim.Variable{{Key: key, Value: name}}})
		}
		attach("a", sim.Global, false, "ordinary")
		attach("b", sim.ProjectsOnProject, false, "ordinary")
		attach("c", sim.OnWorkspace, true, "v")
		attach("d", sim.OnProject, true, "v")
		var values []string
		for _, v := range must(s.tfe.Variables.ListAll(t.Context(), s.ws.ID(), nil)).Items {
			values = append(values, v.Value)
		}
		equal(t, "all variables", values, []string{"1", "b", "d"})

		sets := must(s.tfe.VariableSets.ListForWorkspace(t.Context(), s.ws.ID(), &tfe.VariableSetListOptions{Include: "vars"})).Items
		equal(t, "included", sets[0].Variables[0].Value, "a")
		equal(t, "global", sets[0].Global, true)
		equal(t, "the project's", sets[1].Parent.Project.ID, s.workspace().Project.ID)
		equal(t, "on the workspace", sets[2].Workspaces[0].ID, s.ws.ID())
		equal(t, "on the project", len(sets[3].Projects), 1)
	})
}
