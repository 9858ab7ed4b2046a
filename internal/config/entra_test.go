package config_test

import (
	"strings"
	"testing"

	"github.com/wobump/wobump/internal/config"
)

const (
	tenant    = "7d1e4c52-90ab-4f36-8c07-5be2a9d31f64"
	client    = "c3a8f0d6-41be-4e97-a5d2-6f08b7e19c34"
	eventGrid = "4962773b-9cdb-44cf-a8bf-237846a00ab7"
)

func TestAudienceTakesEveryFormThatATokenMayHave(t *testing.T) {
	t.Parallel()
	both := []string{"api://" + client, client}
	for audience, want := range map[string][]string{
		strings.ToUpper(client):                       both,
		"api://" + client + "/":                       both,
		"[" + client + ", api://" + client + "]":      both,
		"[" + client + ", 'https://Wobump.example/']": append(both, "https://wobump.example"),
	} {
		cfg := mustLoad(t, folder(t, files{mainFile: oneBinding + "api:\n entra:\n  tenant_id: " + strings.ToUpper(tenant) + "\n  audience: " + audience}), nil)
		wantEqual(t, &config.Entra{TenantID: tenant, Audiences: want}, cfg.APIEntra)
		wantEqual(t, nil, cfg.WebhookEntra)
		wantEqual(t, nil, cfg.Warnings)
	}
}

func TestAudienceWithoutAClientIDIsWarnedOf(t *testing.T) {
	t.Parallel()
	cfg := mustLoad(t, folder(t, files{mainFile: oneBinding + "api: {entra: {tenant_id: " + tenant + ", audience: 'api://wobump'}}"}), nil)
	wantEqual(t, []string{"api://wobump"}, cfg.APIEntra.Audiences)
	if len(cfg.Warnings) != 1 || !strings.Contains(cfg.Warnings[0].String(), ":5: api.entra.audience: the audience has no application (client) id") {
		t.Errorf("warnings: %v", cfg.Warnings)
	}
}

func TestCallerIsEventGridOfTheCloudUnlessNamed(t *testing.T) {
	t.Parallel()
	for rest, want := range map[string]string{
		"}}":                               eventGrid,
		"}}\nazure: {cloud: usgovernment}": "54316b56-3481-47f9-8f30-0300f5542a7b",
		", caller_ids: [" + strings.ToUpper(client) + "]}}\nazure: {cloud: china}": client,
	} {
		cfg := mustLoad(t, folder(t, files{mainFile: "webhook: {entra: {tenant_id: " + tenant + ", audience: " + client + rest}), nil)
		wantEqual(t, []string{want}, cfg.WebhookEntra.CallerIDs)
	}
}

func TestEntraFaults(t *testing.T) {
	t.Parallel()
	wantOneFaultEach(t, "api:\n  entra:\n    audience: "+client+"\n", map[string]string{
		"":                               "2: api.entra.tenant_id: the key is missing",
		"    tenant_id: common":          "4: api.entra.tenant_id: the value is not a GUID…not a domain or common",
		"    tenant_id: hunter2.example": "4: api.entra.tenant_id: the value is not a GUID",
		"    tenant_id: " + tenant + "\n    caller_ids: []": "5: api.entra.caller_ids: unknown key",
	})
	const good = client + "\n    "
	wantOneFaultEach(t, "webhook:\n  entra:\n    tenant_id: "+tenant+"\n    audience: ", map[string]string{
		"hunter2":                          "4: webhook.entra.audience: the value is neither a GUID nor a URI",
		"''":                               "4: webhook.entra.audience: the value is neither a GUID nor a URI",
		"[]":                               "4: webhook.entra.audience: the list is empty",
		"[" + client + ", 7]":              "4: webhook.entra.audience[1]: the value has the wrong type",
		"api://" + client + "/.default":    "4: webhook.entra.audience: the value is a scope, not an audience",
		tenant:                             "4: webhook.entra.audience: the value is the tenant id",
		eventGrid:                          "4: webhook.entra.audience: the value is Event Grid's id",
		good + "caller_ids: []":            "5: webhook.entra.caller_ids: the list is empty",
		good + "caller_ids: [hunter2]":     "5: webhook.entra.caller_ids[0]: the value is not a GUID",
		good + "caller_ids: " + eventGrid:  "5: webhook.entra.caller_ids: …write a list",
		client + "\nazure: {cloud: china}": "2: webhook.entra.caller_ids: the key is missing, and has no default in the china cloud",
		client + "\nazure: {cloud: mars}":  "5: azure.cloud: the value is not one of the choices",
	})
	wantOneFaultEach(t, "", map[string]string{"api:\n  entra:": "2: api.entra: the value is missing…audience, roles, tenant_id"})
}
