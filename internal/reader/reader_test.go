package reader_test

import (
	"context"
	"errors"
	"io"
	"net/http"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/wobump/wobump/internal/code"
	"github.com/wobump/wobump/internal/reader"
	"github.com/wobump/wobump/internal/remote"
	"github.com/wobump/wobump/internal/sim"
)

func TestWhatAReadingShows(t *testing.T) {
	sound := sending("db-password")["main.tf"]
	byVariable := strings.Replace(sound, `"db-password"`, "var.name", 1) + "\nvariable \"name\" {}\n"
	// Each such file is just within scan's own limits.
	long := func(name string) string { return "locals {\n" + name + " = [" + strings.Repeat("1,", 390_000) + "]\n}" }
	for _, tt := range []struct {
		name, directory string
		code            sim.Code
		want            string
	}{
		{"a root module", "", sending("db-password").With(".env", "planted"), "kv-prod/db-password"},
		{"a working directory", "envs/prod", sim.Files{"./envs/prod/main.tf": sound, "./main.tf": "planted {"}, "envs/prod/main.tf"},
		{"a linked folder", "prod", sim.Files{"envs/prod/main.tf": sound}.WithLinks(map[string]string{"prod": "envs/prod"}), "kv-prod/db-password"},
		{
			"linked variables", "", sim.Files{"main.tf": byVariable, "vars/all.tfvars": `name = "linked"`}.WithLinks(map[string]string{"a.auto.tfvars": "vars/all.tfvars"}),
			"kv-prod/linked",
		},
		{"a link that leads out", "", sending("db").WithLinks(map[string]string{"more.tf": "/etc/planted"}), "link that points outside the archive"},
		{"a path that leads out", "", sending("db").With("../planted/main.tf", ""), "has a path that points outside"},
		{"a path that is too long", "", sending("db").With(strings.Repeat("planted/", 9000)+"a.tf", ""), "is too long"},
		{"no archive", "", sim.Archive("planted"), "is not a .tar.gz file"},
		{"no code", "", sim.Files{}, "no .tf"},
		{"code that does not parse", "", sim.Files{"main.tf": `a = "planted`}, "main.tf:1"},
		{"code that takes too much memory", "", sim.Files{"a.tf": long("a"), "b.tf": long("b"), "c.tf": long("c"), "d.tf": long("d")}, "memory"},
	} {
		playAs(t, tt.name, func(s *scene) {
			in := s.upload(tt.code)
			in.Directory, in.Variables = tt.directory, remote.Variables{{Name: "other", Value: "planted"}}
			s.shows(s.read(in), tt.want)
		})
	}
	playAs(t, "no configuration", func(s *scene) { s.shows(s.read(code.Inputs{}), "has no code") })
	playAs(t, "an archive in place of a redirect", func(s *scene) {
		s.world.Inject(sim.Fault{Op: sim.OpDownloadConfiguration, Hook: sim.Answer(http.StatusOK, string(sending("direct").Pack()))})
		s.shows(s.read(s.upload(sending("db"))), "kv-prod/direct")
	})
}

func TestADownloadThatFails(t *testing.T) {
	for _, tt := range []struct {
		name string
		op   sim.Op
		hook sim.Hook
		kind remote.FailureKind
		want string
	}{
		{"an outage", sim.OpDownloadConfiguration, sim.Status(http.StatusBadGateway), remote.Unclear, "HTTP 502"},
		{"a wrong token", sim.OpDownloadConfiguration, sim.Status(http.StatusUnauthorized), remote.Denied, "HTTP 401"},
		{"a 404 without a reason", sim.OpDownloadConfiguration, sim.Status(http.StatusNotFound), remote.Forbidden, "HTTP 404"},
		{"no permission", "", sim.Status(http.StatusNotFound), remote.Forbidden, "the token is not allowed to read it"},
		{"a link without TLS", sim.OpDownloadConfiguration, sim.Answer(http.StatusFound, "", "Location", "http://localhost/planted"), remote.Unclear, "not an https URL"},
		{"an outage of the store", sim.OpReadArchive, sim.Status(http.StatusInternalServerError), remote.Unclear, "which stores it"},
		{"a store that hangs", sim.OpReadArchive, sim.NeverAnswer, remote.Unclear, "no answer in time"},
	} {
		playAs(t, tt.name, func(s *scene) {
			s.world.Inject(sim.Fault{Op: tt.op, Hook: tt.hook})
			s.fails(errOf(s.reader.Read(s.Context(), s.upload(sending("db")), false)), tt.kind, tt.want)
		})
	}
}

func TestTheStatusExplainsA404(t *testing.T) {
	for status, want := range map[sim.ConfigurationStatus]remote.Failure{
		sim.ConfigurationPending:  {Kind: remote.Unclear, Cause: "upload has not finished"},
		sim.ConfigurationArchived: {Kind: remote.Forbidden, Cause: "was archived"},
		"errored":                 {Kind: remote.Forbidden, Cause: "upload failed"},
	} {
		playAs(t, string(status), func(s *scene) {
			id := s.world.AddWorkspace(sim.WorkspaceSpec{Name: "db"}).UploadWith(sending("db"), sim.UploadSpec{Status: status})
			s.fails(errOf(s.reader.Read(s.Context(), code.Inputs{Configuration: id}, false)), want.Kind, want.Cause)
		})
	}
}

// brokenStream serves a configuration whose stream fails with an error that quotes the link.
type brokenStream struct{ reader.Terraform }

func (brokenStream) Configuration(context.Context, string) (io.ReadCloser, error) {
	return io.NopCloser(iotest.ErrReader(errors.New("planted-link"))), nil
}

func TestAStreamThatBreaksIsTemporary(t *testing.T) {
	play(t, func(s *scene) {
		s.fails(errOf(reader.New(brokenStream{}).Read(s.Context(), code.Inputs{Configuration: "cv-1"}, false)), remote.Unclear, "was incomplete")
	})
}
