package sim_test

import (
	"io"
	"net/http"
	"testing"
	"testing/synctest"
	"time"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/policy"
	"github.com/Azure/azure-sdk-for-go/sdk/azidentity"
	"github.com/Azure/azure-sdk-for-go/sdk/security/keyvault/azsecrets"
	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/hashicorp/go-tfe"

	"github.com/wobump/wobump/internal/sim"
)

const role = "postgresql_role.app"

// scene is a world with one secret that one counter carries to one resource.
type scene struct {
	t      *testing.T
	world  *sim.World
	vault  *sim.Vault
	ws     *sim.Workspace
	client *http.Client
	tfe    *tfe.Client
}

// play runs test on synctest's clock, so that no sleep in it is real.
func play(t *testing.T, test func(*testing.T, *scene)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		world := sim.New(sim.Options{})
		test(t, newScene(t, world, world))
	})
}

func newScene(t *testing.T, world *sim.World, transport http.RoundTripper) *scene {
	t.Helper()
	s := &scene{t: t, world: world, vault: world.Vault("KV-Prod"), client: &http.Client{Transport: transport}}
	s.vault.Set("db-password")
	s.ws = world.AddWorkspace(sim.WorkspaceSpec{
		Name:      "db-prod",
		Variables: []sim.Variable{{Key: "v", Value: "1", Description: "raised by wobump"}},
		Resources: []sim.Resource{{Address: role, Variable: "v", Version: 1, Secret: "kv-prod/db-password"}},
	})
	s.tfe = must(tfe.NewClient(&tfe.Config{Address: sim.TerraformAddress, Token: sim.TerraformToken, HTTPClient: s.client}))
	return s
}

func (s *scene) azureOptions() azcore.ClientOptions {
	return azcore.ClientOptions{Transport: s.client, Retry: policy.RetryOptions{MaxRetries: -1}}
}

func (s *scene) credential(secret string) azcore.TokenCredential {
	options := &azidentity.ClientSecretCredentialOptions{ClientOptions: s.azureOptions()}
	return must(azidentity.NewClientSecretCredential(sim.TenantID, sim.ClientID, secret, options))
}

func (s *scene) secrets(credential azcore.TokenCredential) *azsecrets.Client {
	return must(azsecrets.NewClient(s.vault.URL(), credential, &azsecrets.ClientOptions{ClientOptions: s.azureOptions()}))
}

func (s *scene) versions(client *azsecrets.Client, name string) ([]*azsecrets.SecretProperties, error) {
	var all []*azsecrets.SecretProperties
	for pager := client.NewListSecretPropertiesVersionsPager(name, nil); pager.More(); {
		page, err := pager.NextPage(s.t.Context())
		if err != nil {
			return nil, err
		}
		all = append(all, page.Value...)
	}
	return all, nil
}

func (s *scene) workspace() *tfe.Workspace {
	return must(s.tfe.Workspaces.ReadByID(s.t.Context(), s.ws.ID()))
}

func (s *scene) variables() []*tfe.Variable {
	return must(s.tfe.Variables.List(s.t.Context(), s.ws.ID(), nil)).Items
}

func (s *scene) bump(value string) {
	must(s.tfe.Variables.Update(s.t.Context(), s.ws.ID(), s.variables()[0].ID, tfe.VariableUpdateOptions{Value: &value}))
}

func (s *scene) createRun(options tfe.RunCreateOptions) (*tfe.Run, error) {
	options.Workspace = &tfe.Workspace{ID: s.ws.ID()}
	return s.tfe.Runs.Create(s.t.Context(), options)
}

func (s *scene) readRun(id string) *tfe.Run {
	return must(s.tfe.Runs.ReadWithOptions(s.t.Context(), id, &tfe.RunReadOptions{Include: []tfe.RunIncludeOpt{tfe.RunPlan}}))
}

// settledRun creates a run and reads it once it has gone as far as it can.
func (s *scene) settledRun(options tfe.RunCreateOptions) *tfe.Run {
	id := must(s.createRun(options)).ID
	settle()
	return s.readRun(id)
}

// get sends one request with the server's token and follows no redirect.
func (s *scene) get(path string) sim.Reply {
	return s.fetch(sim.TerraformAddress+"/api/v2/"+path, http.Header{"Authorization": {"Bearer " + sim.TerraformToken}})
}

func (s *scene) fetch(url string, header http.Header) sim.Reply {
	s.t.Helper()
	req := must(http.NewRequestWithContext(s.t.Context(), http.MethodGet, url, nil))
	req.Header = header
	resp, err := s.world.RoundTrip(req)
	if err != nil {
		s.t.Fatal(err)
	}
	defer resp.Body.Close()
	return sim.Reply{Status: resp.StatusCode, Header: resp.Header, Body: must(io.ReadAll(resp.Body))}
}

func settle() { time.Sleep(time.Minute) }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func succeeds(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateErrors(), cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}
