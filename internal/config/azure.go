package config

import (
	"regexp"
	"slices"
	"strings"
)

// tenantID matches a GUID or a domain's name.
var tenantID = regexp.MustCompile(`(?i)^(?:` + guidForm + `|[a-z0-9-]+(?:\.[a-z0-9-]+)+)$`)

// Azure says how to reach Key Vault.
type Azure struct {
	Cloud      string // public, usgovernment or china
	Credential string // environment, managed-identity or azure-cli
}

func (l *loader) azure(azure Azure, at place) Azure {
	if at.child("cloud").rejected() {
		azure.Cloud = "" // This keeps every secret's URL from being faulted for its cloud too.
	}
	if l.purpose >= ToCallBoth && azure.Credential == "environment" {
		l.checkAzureVariables(at.child("credential"))
	}
	return azure
}

func (l *loader) checkAzureVariables(at place) {
	isSet := func(name string) bool { return l.getenv(name) != "" }
	missing := slices.DeleteFunc([]string{tenantVariable, clientVariable}, isSet)
	if isSet(tenantVariable) && !tenantID.MatchString(l.getenv(tenantVariable)) {
		l.newDocument(tenantVariable).reject("the value is not a tenant id", "set it to the directory's GUID, or a domain such as acme.onmicrosoft.com")
	}

	// Only the first of these that is set is used to sign in.
	credentials := []string{federatedTokenVariable, secretVariable, certificateVariable}
	if i := slices.IndexFunc(credentials, isSet); i < 0 {
		missing = append(missing, "one of "+strings.Join(credentials, ", "))
	} else if name := credentials[i]; name != secretVariable {
		if _, err := readFile(l.getenv(name)); err != nil {
			l.newDocument(name).reject("the file cannot be read: "+err.Error(), "set it to the path of a readable file, not to the file's content")
		}
	}

	if len(missing) > 0 {
		at.reject("wobump cannot sign in to Azure, because the environment lacks "+strings.Join(missing, " and "),
			"choose environment (and set those variables), managed-identity (on an Azure host) or azure-cli (after az login)")
	}
}
