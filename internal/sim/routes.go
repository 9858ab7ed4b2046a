package sim

import (
	"net/http"
	"strings"
)

// Op names a kind of call, for [Fault] and [Call].
type Op string

// Operations of Entra and Key Vault.
const (
	OpDiscoverInstance Op = "discover instance"
	OpDiscoverTenant   Op = "discover tenant"
	OpListKeys         Op = "list keys"
	OpIssueToken       Op = "issue token"
	OpChallenge        Op = "challenge"          // any request to a vault without a token
	OpListSecrets      Op = "list secrets"       // any page of a vault's list
	OpListVersions     Op = "list versions"      // the first page
	OpListMoreVersions Op = "list more versions" // every later page
	OpReadSecret       Op = "read secret"        // a violation, unless by Terraform
	OpSetSecret        Op = "set secret"         // likewise
	OpUpdateSecret     Op = "update secret"      // likewise
)

// Operations of Azure Resource Manager, which only Terraform calls.
const (
	OpPutSQLServer Op = "put SQL server"
	OpManage       Op = "manage" // any other
)

// Operations of HCP Terraform.
const (
	OpPing             Op = "ping"
	OpReadAccount      Op = "read account"
	OpReadToken        Op = "read token"
	OpReadUser         Op = "read user"
	OpReadWorkspace    Op = "read workspace"
	OpListWorkspaces   Op = "list workspaces"
	OpListProjects     Op = "list projects"
	OpListAllVariables Op = "list all variables" // with those of sets
	OpListVariables    Op = "list variables"
	OpCreateVariable   Op = "create variable" // a violation, before [World.ExpectNewVariables]
	OpUpdateVariable   Op = "update variable"
	OpListVariableSets Op = "list variable sets"
	OpListSetVariables Op = "list set variables"
	OpCreateRun        Op = "create run"
	OpReadRun          Op = "read run"
	OpListRuns         Op = "list runs"
	OpApplyRun         Op = "apply run"
	OpDiscardRun       Op = "discard run"
	OpCancelRun        Op = "cancel run"
	OpReadPlan         Op = "read plan"  // its status and the link to its log
	OpReadApply        Op = "read apply" // likewise
	OpReadLog          Op = "read log"   // at that link
	OpReadRedactedPlan Op = "read redacted plan"
	OpReadFullPlan     Op = "read full plan"
	OpReadSchemas      Op = "read schemas"
	OpReadBlob         Op = "read blob" // where the three above redirect to
)

// Operations of HCP Terraform that lead to code.
const (
	OpReadConfiguration     Op = "read configuration"
	OpDownloadConfiguration Op = "download configuration"
	OpListModuleVersions    Op = "list module versions"
	OpDownloadModule        Op = "download module"
	OpReadArchive           Op = "read archive" // where the two downloads point to
)

// OpUnexpected is any other call, such as an unlock, a policy override or a
// forced cancel. It is a violation and gets a 404.
const OpUnexpected Op = "unexpected"

// A handler runs with the world locked.
type handler func(*World, *request) Reply

type route struct {
	method  string
	pattern string // a path in which {name} stands for one segment
	op      Op
	handle  handler
}

// A service is what answers under one host name.
type service struct {
	routes []route
	// errorReply returns the reply that this service gives with an error status.
	errorReply func(status int) Reply
}

var entraService = service{
	errorReply: entraError,
	routes: []route{
		{"GET", "/common/discovery/instance", OpDiscoverInstance, (*World).discoverInstance},
		{"GET", "/{tenant}/v2.0/.well-known/openid-configuration", OpDiscoverTenant, V2.discoverTenant},
		{"GET", "/{tenant}/.well-known/openid-configuration", OpDiscoverTenant, V1.discoverTenant},
		{"GET", "/{tenant}/discovery/v2.0/keys", OpListKeys, V2.listKeys},
		{"GET", "/{tenant}/discovery/keys", OpListKeys, V1.listKeys},
		{"POST", "/{tenant}/oauth2/v2.0/token", OpIssueToken, (*World).issueToken},
	},
}

var vaultService = service{
	errorReply: vaultError,
	routes: []route{
		{"GET", "/secrets", OpListSecrets, (*World).listSecrets},
		{"GET", "/secrets/{secret}/versions", OpListVersions, (*World).listVersions},
		{"GET", "/secrets/{secret}", OpReadSecret, forProviders("asked for the value of", (*Vault).readSecret)},
		{"GET", "/secrets/{secret}/{version}", OpReadSecret, forProviders("asked for the value of", (*Vault).readSecret)},
		{"PUT", "/secrets/{secret}", OpSetSecret, forProviders("tried to set the value of", (*Vault).setSecret)},
		{"PATCH", "/secrets/{secret}", OpUpdateSecret, forProviders("tried to change the attributes of", (*Vault).updateSecret)},
		{"PATCH", "/secrets/{secret}/{version}", OpUpdateSecret, forProviders("tried to change the attributes of", (*Vault).updateSecret)},
	},
}

var terraformService = service{
	errorReply: terraformError,
	routes: []route{
		{"GET", "/api/v2/ping", OpPing, (*World).ping},
		{"GET", "/api/v2/account/details", OpReadAccount, authenticated((*World).readAccount)},
		{"GET", "/api/v2/authentication-tokens/{token}", OpReadToken, authenticated((*World).readToken)},
		{"GET", "/api/v2/users/{user}", OpReadUser, authenticated((*World).readUser)},
		{"GET", "/api/v2/organizations/{organization}/projects", OpListProjects, authenticated((*World).listProjects)},
		{"GET", "/api/v2/organizations/{organization}/workspaces", OpListWorkspaces, authenticated((*World).listWorkspaces)},
		{"GET", "/api/v2/organizations/{organization}/workspaces/{name}", OpReadWorkspace, inWorkspace(0, (*Workspace).read)},
		{"GET", "/api/v2/workspaces/{workspace}", OpReadWorkspace, inWorkspace(0, (*Workspace).read)},
		{"GET", "/api/v2/workspaces/{workspace}/vars", OpListVariables, inWorkspace(ReadVariables, (*Workspace).listVariables)},
		{"GET", "/api/v2/workspaces/{workspace}/all-vars", OpListAllVariables, inWorkspace(ReadVariables, (*Workspace).listAllVariables)},
		{"POST", "/api/v2/workspaces/{workspace}/vars", OpCreateVariable, inWorkspace(WriteVariables, (*Workspace).createVariable)},
		{"PATCH", "/api/v2/workspaces/{workspace}/vars/{variable}", OpUpdateVariable, inWorkspace(WriteVariables, (*Workspace).updateVariable)},
		{"GET", "/api/v2/workspaces/{workspace}/varsets", OpListVariableSets, inWorkspace(ReadVariableSets, (*Workspace).listVariableSets)},
		{"GET", "/api/v2/varsets/{set}/relationships/vars", OpListSetVariables, inWorkspace(ReadVariableSets, (*Workspace).listSetVariables)},
		{"GET", "/api/v2/workspaces/{workspace}/runs", OpListRuns, inWorkspace(0, (*Workspace).listRuns)},
		{"POST", "/api/v2/runs", OpCreateRun, inWorkspace(QueueRuns, (*Workspace).createRun)},
		{"GET", "/api/v2/runs/{run}", OpReadRun, inWorkspace(0, (*Workspace).readRun)},
		{"POST", "/api/v2/runs/{run}/actions/apply", OpApplyRun, inWorkspace(ApplyRuns, confirmAction.serve)},
		{"POST", "/api/v2/runs/{run}/actions/discard", OpDiscardRun, inWorkspace(ApplyRuns, discardAction.serve)},
		{"POST", "/api/v2/runs/{run}/actions/cancel", OpCancelRun, inWorkspace(ApplyRuns, cancelAction.serve)},
		{"GET", "/api/v2/applies/{apply}", OpReadApply, inWorkspace(0, (*Workspace).readApply)},
		{"GET", "/api/v2/plans/{plan}", OpReadPlan, inWorkspace(0, (*Workspace).readPlan)},
		{"GET", "/api/v2/plans/{plan}/json-output-redacted", OpReadRedactedPlan, inWorkspace(0, (*Workspace).readRedactedPlan)},
		{"GET", "/api/v2/plans/{plan}/json-output", OpReadFullPlan, inWorkspace(0, (*Workspace).readFullPlan)},
		{"GET", "/api/v2/plans/{plan}/json-schema", OpReadSchemas, inWorkspace(0, (*Workspace).readSchemas)},
		{"GET", "/api/v2/configuration-versions/{configuration}", OpReadConfiguration, inWorkspace(0, (*Workspace).readConfiguration)},
		{"GET", "/api/v2/configuration-versions/{configuration}/download", OpDownloadConfiguration, inWorkspace(0, (*Workspace).downloadConfiguration)},
		{"GET", "/api/v2/runs/{run}/configuration-version/download", OpDownloadConfiguration, inWorkspace(0, (*Workspace).downloadConfiguration)},
		{"GET", "/api/registry/v1/modules/{namespace}/{module}/{provider}/versions", OpListModuleVersions, authenticated((*World).listModuleVersions)},
		{"GET", "/api/registry/v1/modules/{namespace}/{module}/{provider}/{version}/download", OpDownloadModule, authenticated((*World).downloadModule)},
	},
}

var blobService = service{
	errorReply: blobError,
	routes:     []route{{"GET", "/v1/object/{blob}", OpReadBlob, (*World).readBlob}},
}

// serviceAt returns nil, and notes a violation, for a host that does not exist.
func (w *World) serviceAt(host string) *service {
	switch {
	case host == w.cloud.loginHost:
		return &entraService
	case host == armHost:
		return &armService
	case host == terraformHost:
		return &terraformService
	case host == blobHost:
		return &blobService
	case w.vaultAt(host) != nil:
		return &vaultService
	}
	w.violate("called the unknown host %s", host)
	return nil
}

// match finds the route for r and sets r's path values.
func (s *service) match(r *http.Request) route {
	for _, rt := range s.routes {
		if values, ok := matchPath(rt.pattern, r.URL.Path); ok && rt.method == r.Method {
			for name, value := range values {
				r.SetPathValue(name, value)
			}
			return rt
		}
	}
	return route{op: OpUnexpected, handle: func(w *World, r *request) Reply {
		w.violate("made the unexpected call %s %s%s", r.Method, r.host, r.URL.Path)
		return s.errorReply(http.StatusNotFound)
	}}
}

func matchPath(pattern, path string) (values map[string]string, ok bool) {
	want, got := strings.Split(pattern, "/"), strings.Split(strings.TrimSuffix(path, "/"), "/")
	if len(want) != len(got) {
		return nil, false
	}
	values = map[string]string{}
	for i, segment := range want {
		if strings.HasPrefix(segment, "{") {
			values[strings.Trim(segment, "{}")] = got[i]
		} else if segment != got[i] {
			return nil, false
		}
	}
	return values, true
}
