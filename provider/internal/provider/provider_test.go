//go:build full

package provider_test

import (
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
)

func TestTokensAndRoles(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	s.run(
		resource.TestStep{Config: s.as("wrong") + binding(), ExpectError: saying("refused the token", `Check "token" in the provider block, or the environment variable WOBUMP_API_TOKEN`)},
		resource.TestStep{Config: s.as(s.ViewerToken) + binding(), PlanOnly: true, ExpectNonEmptyPlan: true},
		resource.TestStep{Config: s.as(s.APIToken) + binding(), ExpectError: saying("Could not create the binding", "admin")},
		resource.TestStep{Config: s.config()},
		// Neither may be taken to say that the binding is gone.
		resource.TestStep{Config: s.as("wrong") + binding(), ExpectError: saying("Could not read the binding", "refused the token")},
		resource.TestStep{
			Config:      strings.Replace(s.config(), s.server.URL, s.server.URL+"/v1", 1),
			ExpectError: saying("Could not read the binding", "no such route", "without /v1"),
		},
		resource.TestStep{Config: s.config(), PlanOnly: true},
	)
}

func TestFaultsOfTheSettingsComeTogether(t *testing.T) {
	t.Parallel()
	const late = `
resource "terraform_data" "late" { input = "https://wobump.test" }
provider "wobump" {
  endpoint = terraform_data.late.output
  token    = "two\nlines"
}
`
	newScene(t).run(
		resource.TestStep{Config: binding(), ExpectError: saying("Missing endpoint", "WOBUMP_SERVER", "Missing token", "WOBUMP_API_TOKEN")},
		resource.TestStep{Config: late + binding(), PlanOnly: true, ExpectError: saying("Unknown endpoint", "WOBUMP_SERVER", "Malformed token", "WOBUMP_API_TOKEN")},
	)
}

func TestBlockWinsOverTheEnvironment(t *testing.T) {
	s := newScene(t)
	t.Setenv("WOBUMP_SERVER", s.server.URL)
	t.Setenv("WOBUMP_API_TOKEN", s.AdminToken)
	s.run(
		resource.TestStep{Config: `provider "wobump" { token = "wrong" }` + "\n" + binding(), ExpectError: saying("refused the token")},
		resource.TestStep{Config: binding(), Check: s.wantStored(plain())},
	)
}
