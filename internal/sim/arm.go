package sim

import (
	"net/http"
	"strings"
)

const (
	subscriptionID = "5f0c2b7e-3d41-4a98-b6e2-91c8d7a04e35"
	subscription   = "/subscriptions/" + subscriptionID
	// inGroup begins the pattern of a resource's path.
	inGroup = subscription + "/resourceGroups/{group}/providers/"
	// operationPath is the one status URL for all asynchronous writes, since each has succeeded by the first poll.
	operationPath = "/operations/done"
)

// armService is as much of Azure Resource Manager as the azurerm provider needs to find a vault and
// to manage a SQL server.
var armService = service{
	errorReply: armError,
	routes: []route{
		{"GET", inGroup + "Microsoft.KeyVault/vaults/{vault}", OpManage, managed((*World).readVault)},
		{"GET", subscription + "/providers/Microsoft.KeyVault/vaults", OpManage, managed((*World).listVaults)},
		{"GET", subscription + "/resources", OpManage, managed((*World).listVaults)}, // Only vaults are asked for.
		{"GET", sqlServerPath, OpManage, managed(onSQLServer((*sqlServer).read))},
		{"PUT", sqlServerPath, OpPutSQLServer, managed((*World).putSQLServer)},
		{"GET", sqlSettingPath, OpManage, managed(onSQLServer((*sqlServer).readSetting))},
		{"PUT", sqlSettingPath, OpManage, managed(onSQLServer((*sqlServer).putSetting))},
		{"GET", sqlServerPath + "/restorableDroppedDatabases", OpManage, managed(onSQLServer((*sqlServer).listDropped))},
		{"GET", operationPath, OpManage, managed((*World).readOperation)},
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
		if w.caller(r, "https://"+armHost) == "" {
			return armError(http.StatusUnauthorized)
		}
		return next(w, r)
	}
}

func (w *World) readVault(r *request) Reply {
	vault := w.vaults[strings.ToLower(r.PathValue("vault"))]
	if vault == nil || !strings.EqualFold(r.URL.Path, vault.ID()) {
		return armError(http.StatusNotFound)
	}
	return jsonReply(http.StatusOK, vault.resource())
}

func (w *World) listVaults(*request) Reply {
	var list struct {
		Value []armResource[vaultProperties] `json:"value"`
	}
	for _, vault := range w.vaults {
		list.Value = append(list.Value, vault.resource())
	}
	return jsonReply(http.StatusOK, list)
}

type vaultProperties struct {
	URI string `json:"vaultUri"`
}

func (v *Vault) resource() armResource[vaultProperties] {
	return armResource[vaultProperties]{ID: v.ID(), Name: v.name, Properties: vaultProperties{v.URL() + "/"}}
}

type armResource[P any] struct {
	ID         string            `json:"id"`
	Name       string            `json:"name"`
	Location   string            `json:"location,omitempty"`
	Tags       map[string]string `json:"tags,omitempty"`
	Properties P                 `json:"properties"`
}

// accepted answers a write as ARM does a slow one: with an operation for the client to poll.
func accepted() Reply {
	header := http.Header{}
	header.Set("Azure-AsyncOperation", "https://"+armHost+operationPath+"?api-version=2023-08-01")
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
