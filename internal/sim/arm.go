package sim

import (
	"net/http"
	"strings"
)

const (
	subscriptionID = "5f0c2b7e-3d41-4a98-b6e2-91c8d7a04e35"
	// inGroup begins the pattern of a resource's path.
	inGroup = "/subscriptions/" + subscriptionID + "/resourceGroups/{group}/providers/"
)

// armService is as much of Azure Resource Manager as the azurerm provider needs to find a vault and
// to manage a SQL server.
var armService = service{
	refuse: armError,
	routes: []route{
		{"GET", inGroup + "Microsoft.KeyVault/vaults/{vault}", OpManage, managed((*World).readVault)},
		{"GET", sqlServerPath, OpManage, managed(onSQLServer((*sqlServer).read))},
		{"PUT", sqlServerPath, OpPutSQLServer, managed((*World).putSQLServer)},
		{"GET", "/operations/{operation}", OpManage, managed((*World).readOperation)},
	},
}

// ProviderEnv returns the environment variables that give the azurerm provider an identity of its
// own, which may read and write secrets' values, and that keep it from looking for any other.
func (*World) ProviderEnv() map[string]string {
	return map[string]string{
		"ARM_TENANT_ID": TenantID, "ARM_SUBSCRIPTION_ID": subscriptionID,
		"ARM_CLIENT_ID": providerClientID, "ARM_CLIENT_SECRET": providerClientSecret,
		"ARM_USE_CLI": "false", "ARM_USE_MSI": "false", "ARM_USE_OIDC": "false",
		"ARM_RESOURCE_PROVIDER_REGISTRATIONS": "none", "ARM_PROVIDER_ENHANCED_VALIDATION": "false",
	}
}

func managed(next handler) handler {
	return func(w *World, r *request) Reply {
		switch w.caller(r, "https://"+armHost) {
		case providerClientID:
			return next(w, r)
		default:
			return armError(http.StatusUnauthorized)
		}
	}
}

func (w *World) readVault(r *request) Reply {
	vault := w.vaults[strings.ToLower(r.PathValue("vault"))]
	if vault == nil || !strings.EqualFold(r.URL.Path, vault.ID()) {
		return armError(http.StatusNotFound)
	}
	type properties struct {
		URI string `json:"vaultUri"`
	}
	return jsonReply(http.StatusOK, armResource[properties]{ID: vault.ID(), Name: vault.name, Properties: properties{vault.URL() + "/"}})
}

type armResource[P any] struct {
	ID         string            `json:"id"`
	Name       string            `json:"name"`
	Location   string            `json:"location,omitempty"`
	Tags       map[string]string `json:"tags,omitempty"`
	Properties P                 `json:"properties"`
}

// accepted answers a write as ARM does a slow one: with an operation for the client to poll.
func (w *World) accepted() Reply {
	header := http.Header{}
	header.Set("Azure-AsyncOperation", "https://"+armHost+"/operations/"+w.newGUID()+"?api-version=2023-08-01")
	header.Set("Retry-After", "0")
	return Reply{Status: http.StatusAccepted, Header: header}
}

func (*World) readOperation(*request) Reply {
	return jsonReply(http.StatusOK, struct {
		Status string `json:"status"`
	}{"Succeeded"})
}

func armError(status int) Reply {
	type problem struct {
		Code    string `json:"code"`
		Message string `json:"message"`
	}
	return jsonReply(status, struct {
		Error problem `json:"error"`
	}{problem{strings.ReplaceAll(http.StatusText(status), " ", ""), http.StatusText(status)}})
}
