package reader_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/wobump/wobump/internal/code"
	"github.com/wobump/wobump/internal/reader"
	"github.com/wobump/wobump/internal/remote"
	"github.com/wobump/wobump/internal/sim"
)

const role = "app.terraform.io/acme/role/postgresql"

func (s *scene) publish(version string, files sim.Code) {
	s.world.PublishModule("role/postgresql", version, files)
}

func TestTheNewestVersionThatFitsIsRead(t *testing.T) {
	for constraint, want := range map[string]string{
		"": "2.0.0", "~> 1.0": "1.10.0", ">= 1.0, < 1.10": "1.9.0", "3.0.0-beta": "3.0.0-beta", "= 3.0.0-beta": "3.0.0-beta", ">= 3.0.0-alpha": "", "4.0.0": "",
	} {
		playAs(t, constraint, func(s *scene) {
			for _, version := range []string{"2.0.0", "1.10.0", "3.0.0-beta", "1.9.0"} {
				s.publish(version, sending("v"+strings.ReplaceAll(version, ".", "-")))
			}
			reading := s.read(s.upload(calling(role, constraint)))
			equal(s, "the modules", reading.Modules, []code.Module{{ModuleCall: code.ModuleCall{Source: role, Constraint: constraint}, Version: want}})
			if want == "" {
				s.shows(reading, "no version of acme/role/postgresql")
			} else {
				s.shows(reading, "kv-prod/v"+strings.ReplaceAll(want, ".", "-"))
			}
		})
	}
}

func TestSources(t *testing.T) {
	const elsewhere = "not in the uploaded code or in the private registry"
	for _, tt := range []struct{ source, version, want string }{
		{"localterraform.com/acme/role/postgresql", "", "kv-prod/top"},
		{"App.Terraform.io:443/acme/role/postgresql", "", "kv-prod/top"},
		{role + "//modules/inner", "", "kv-prod/inner"},
		{"app.terraform.io/acme/outer/postgresql", "", "kv-prod/inner"},
		{"app.terraform.io/acme/absent/postgresql", "", "let the token read the module"},
		{role + "//../planted", "", "outside the module"},
		{role, "planted", "not a valid version constraint"},
		{"registry.example/acme/role/postgresql", "", elsewhere},
		{"acme/role/postgresql", "", elsewhere},
		{"git::https://user:planted@git.example/role.git", "", elsewhere},
	} {
		playAs(t, tt.source, func(s *scene) {
			s.publish("1.0.0", sending("top").With("modules/inner/main.tf", sending("inner")["main.tf"]))
			s.world.PublishModule("outer/postgresql", "1.0.0", calling(role+"//modules/inner", "1.0.0"))
			s.shows(s.read(s.upload(calling(tt.source, tt.version))), tt.want)
		})
	}
}

func TestAModuleIsDownloadedOnce(t *testing.T) {
	for want, files := range map[string]sim.Code{"kv-prod/db": sending("db"), "is not a .tar.gz file": sim.Archive("planted")} {
		playAs(t, want, func(s *scene) {
			s.publish("1.0.0", files)
			for range 2 {
				s.shows(s.read(s.upload(calling(role, ""))), want)
			}
			equal(s, "the downloads", len(s.world.Calls(sim.OpDownloadModule)), 1)
		})
	}
}

func TestACommandListsAModulesVersionsOnce(t *testing.T) {
	play(t, func(s *scene) {
		s.reader = reader.NewForCommand(s.terraform)
		s.publish("1.0.0", sending("one"))
		s.publish("2.0.0", sending("two"))
		s.world.Inject(sim.Fault{Op: sim.OpListModuleVersions, Times: 1, Hook: sim.Status(http.StatusNotFound)})
		s.shows(s.read(s.upload(calling(role, ""))), "no version of")
		s.shows(s.read(s.upload(calling(role, ""))), "kv-prod/two")
		s.shows(s.read(s.upload(calling(role, "~> 1.0"))), "kv-prod/one")
		equal(s, "the listings, with the one that failed", len(s.world.Calls(sim.OpListModuleVersions)), 2)
	})
}

func TestTroubleWithTheRegistry(t *testing.T) {
	for _, op := range []sim.Op{sim.OpListModuleVersions, sim.OpDownloadModule} {
		playAs(t, string(op), func(s *scene) {
			s.publish("1.0.0", sending("db"))
			in := s.upload(calling(role, ""))
			s.world.Inject(sim.Fault{Op: op, Times: 1, Hook: sim.Status(http.StatusBadGateway)})
			s.fails(errOf(s.reader.Read(s.Context(), in, false)), remote.Unclear, "HTTP 502")
			s.shows(s.read(in), "kv-prod/db")
		})
	}
	for _, link := range []string{"", "git::https://git.example/planted.git", "http://localhost/planted"} {
		playAs(t, "the link "+link, func(s *scene) {
			s.publish("1.0.0", sending("db"))
			s.world.Inject(sim.Fault{Op: sim.OpDownloadModule, Hook: sim.Answer(http.StatusNoContent, "", "X-Terraform-Get", link)})
			reading := s.read(s.upload(calling(role, "")))
			s.shows(reading, "not an https URL")
			equal(s, "whether it is tried again", must(s.reader.Outdated(s.Context(), reading.Modules)), true)
		})
	}
}

func TestTheModulesOfAWorkspaceAreLimited(t *testing.T) {
	playAs(t, "in number", func(s *scene) {
		s.publish("1.0.0", sending("db"))
		var calls strings.Builder
		for i := range 101 {
			fmt.Fprintf(&calls, "module \"m%d\" {\n source = %q\n version = \"< 2.%d\"\n}\n", i, role, i)
		}
		s.shows(s.read(s.upload(sim.Files{"main.tf": calls.String()})), "more than 100 different modules")
	})
	playAs(t, "in size, as is the cache", func(s *scene) {
		large := strings.Repeat(" ", 17<<20)
		s.publish("1.0.0", calling(role, "2.0.0").With("examples/main.tf", large))
		s.publish("2.0.0", sending("db").With("examples/main.tf", large))
		s.shows(s.read(s.upload(calling(role, "1.0.0"))), "more than 32 MiB")
		s.read(s.upload(calling(role+"//absent", "1.0.0")))
		equal(s, "the downloads", len(s.world.Calls(sim.OpDownloadModule)), 3)
	})
}

func TestOutdated(t *testing.T) {
	play(t, func(s *scene) {
		in := s.upload(calling(role, "~> 1.0"))
		modules := s.read(in).Modules
		outdated := func() bool { return must(s.reader.Outdated(s.Context(), modules)) }
		equal(s, "while the module is missing", outdated(), false)
		s.publish("1.0.0", sending("db"))
		equal(s, "once it is there", outdated(), true)
		modules = s.read(in).Modules
		s.publish("2.0.0", sending("db"))
		equal(s, "after a version that does not fit", outdated(), false)
		s.publish("1.1.0", sending("db"))
		equal(s, "after one that fits", outdated(), true)
		s.world.Inject(sim.Fault{Op: sim.OpListModuleVersions, Hook: sim.Answer(http.StatusOK, "{}")})
		s.fails(errOf(s.reader.Outdated(s.Context(), modules)), remote.Unclear, "no list")
	})
}
