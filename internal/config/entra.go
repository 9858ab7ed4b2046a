package config

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/wobump/wobump/internal/auth"
	"github.com/wobump/wobump/internal/ref"
)

// Entra says which Microsoft Entra tokens a route takes. All of it but the names of Roles is in lower case.
type Entra struct {
	TenantID string
	// Audiences are each way in which a token may name wobump, without a final slash.
	Audiences []string
	// CallerIDs are the applications that may deliver events. The API has none.
	CallerIDs []string
	// Roles has what some app roles grant. The webhook has none.
	Roles map[string]auth.Grant
}

const guidForm = `[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}`

var (
	guid     = regexp.MustCompile(`^` + guidForm + `$`)
	appIDURI = regexp.MustCompile(`^(?:[a-z][a-z0-9+.-]*://|urn:)\S+$`)
)

// eventGridIDs are the application ids of Microsoft.EventGrid, by cloud. China's is not published.
var eventGridIDs = map[string]string{
	"public":       "4962773b-9cdb-44cf-a8bf-237846a00ab7",
	"usgovernment": "54316b56-3481-47f9-8f30-0300f5542a7b",
}

type entraEntry struct {
	TenantID  string `json:"tenant_id"`
	Audience  oneOrMore
	CallerIDs []string `json:"caller_ids"`
	Roles     []grantEntry
}

// forAPI is trust with the app roles.
func (e *entraEntry) forAPI(at place, organizations ref.Organizations) *Entra {
	entra := e.trust(at)
	if e == nil || e.Roles == nil {
		return entra
	}
	entra.Roles = map[string]auth.Grant{}
	for i, entry := range e.Roles {
		at := at.child("roles").item(i)
		if _, taken := entra.Roles[entry.Name]; taken {
			at.child("name").reject("the app role is named twice", "list all its workspaces in one entry, or make a second app role")
		} else if entry.Name == "" || strings.ContainsFunc(entry.Name, unicode.IsSpace) {
			at.child("name").reject("this is not the value of an app role", "write the role's value, which has no spaces, and not its display name")
		}
		entra.Roles[entry.Name] = entry.grant(at, organizations)
	}
	return entra
}

// trust returns nil if the entry is nil.
func (e *entraEntry) trust(at place) *Entra {
	if e == nil {
		return nil
	}
	tenant := checkGUID(e.TenantID, at.child("tenant_id"), `write the directory's id as "az account show --query tenantId" prints it, not a domain or common`)
	return &Entra{TenantID: tenant, Audiences: e.audiences(at.child("audience"), tenant)}
}

// forWebhook is trust with the applications that may deliver events.
func (e *entraEntry) forWebhook(at place, cloud string) *Entra {
	const remedy = "write the application id of Microsoft.EventGrid, from the enterprise applications of your tenant"
	entra := e.trust(at)
	switch {
	case e == nil:
	case e.CallerIDs != nil:
		for i, id := range e.CallerIDs {
			entra.CallerIDs = append(entra.CallerIDs, checkGUID(id, at.child("caller_ids").item(i), remedy))
		}
	case eventGridIDs[cloud] != "":
		entra.CallerIDs = []string{eventGridIDs[cloud]}
	case cloud != "":
		at.child("caller_ids").reject("the key is missing, and has no default in the "+cloud+" cloud", remedy+", as a list")
	}
	return entra
}

// checkGUID returns the text in lower case.
func checkGUID(text string, at place, remedy string) string {
	if text = strings.ToLower(text); !guid.MatchString(text) {
		at.reject("the value is not a GUID", remedy)
	}
	return text
}

// audiences spares people from knowing which version of token their app registration gets: v2
// names it by its client id, and v1 by that or by a URI, which is api://GUID unless changed.
func (e *entraEntry) audiences(list place, tenant string) []string {
	const remedy = "write the application (client) id of wobump's app registration"
	var audiences []string
	for i, text := range e.Audience.items {
		at := e.Audience.itemPlace(list, i)
		text = strings.TrimSuffix(strings.ToLower(text), "/")
		switch id := strings.TrimPrefix(text, "api://"); {
		case strings.HasSuffix(text, "/.default"):
			at.reject("the value is a scope, not an audience", "remove /.default")
		case id == tenant && tenant != "":
			at.reject("the value is the tenant id", remedy)
		case slices.Contains(slices.Collect(maps.Values(eventGridIDs)), id):
			at.reject("the value is Event Grid's id, but Event Grid is the caller, not the audience", remedy)
		case guid.MatchString(id):
			audiences = append(audiences, id, "api://"+id)
		case appIDURI.MatchString(text):
			audiences = append(audiences, text)
		default:
			at.reject("the value is neither a GUID nor a URI", remedy)
		}
	}
	if !slices.ContainsFunc(audiences, guid.MatchString) {
		list.warn("the audience has no application (client) id, so every v2 token will be refused", "write a list with both the URI and the application (client) id")
	}
	slices.Sort(audiences)
	return slices.Compact(audiences)
}
