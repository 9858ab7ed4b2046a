package config

import (
	"cmp"
	"strings"

	"github.com/wobump/wobump/internal/auth"
)

// A Command is what a person's shell gives a command that calls HCP Terraform. Unlike the server, it also takes the settings
// and the token that the person keeps for Terraform.
type Command struct {
	// Address and Organization are the flags of those names. They count only without a file.
	Address, Organization string
	LookupEnv             func(string) (string, bool)
	// FindToken returns the token that is kept for a host. Its error reads "cause; remedy".
	FindToken func(host string) (auth.Credential, error)
}

// Load is [LoadFor], but finds the token if the file names none and TFE_TOKEN is not set.
func (c Command) Load(purpose Purpose, path string) (Located, error) {
	return load(parseMain(read(path)), purpose, Flags{findToken: c.FindToken}, c.LookupEnv)
}

// LoadSettings is [Command.Load] without the bindings, for a command that goes on although some of their files have faults.
func (c Command) LoadSettings(purpose Purpose, path string) (Located, error) {
	main := parseMain(read(path))
	main.Include, main.Bindings = nil, nil
	return load(main, purpose, Flags{findToken: c.FindToken}, c.LookupEnv)
}

// WithoutFile returns the defaults of the sections terraform and azure, with the address, the organization and the token
// that the flags and the environment give. The error is a [Faults].
func (c Command) WithoutFile() (*Config, error) {
	l := &loader{purpose: ToCallTerraform, lookupEnv: c.LookupEnv}
	defaults := defaultMain("")
	cfg := &Config{Azure: defaults.Azure, Terraform: defaults.Terraform.limits(defaults.root)}

	only := &cfg.Terraform.Organizations[0]
	text, at := l.namedAddress(c.Address)
	only.Address = address(cmp.Or(text, defaults.Terraform.Address), at)
	if !at.rejected() {
		only.Token = foundToken(c.FindToken, only.Address, l.newDocument("token"))
	}

	text, at = l.firstSet("--organization", c.Organization, organizationVariable, "TF_CLOUD_ORGANIZATION")
	if text == "" {
		at.reject("no organization is named", "give the organization's name, or set TFE_ORGANIZATION")
	}
	only.Name = l.firstOrganization(text, at)

	if err := l.faults(); err != nil {
		return nil, err
	}
	return cfg, nil
}

// NamedAddress returns the address that the flag or the environment gives, or "".
func (c Command) NamedAddress() string {
	text, _ := (&loader{lookupEnv: c.LookupEnv}).namedAddress(c.Address)
	return text
}

func (l *loader) namedAddress(flag string) (string, place) {
	text, at := l.firstSet("--address", flag, addressVariable, "TFE_HOSTNAME", "TF_CLOUD_HOSTNAME")
	if strings.HasSuffix(at.doc.name, "_HOSTNAME") && !strings.Contains(text, "://") {
		text = "https://" + text
	}
	return text, at
}

// CheckAzure returns the [Faults] that keep a credential from being used. source names where it was chosen.
func (c Command) CheckAzure(azure Azure, source string) error {
	l := &loader{purpose: ToCallBoth, lookupEnv: c.LookupEnv}
	if azure.Credential == "environment" {
		l.checkAzureVariables(l.newDocument(source))
	}
	return l.faults()
}

// faults returns those of the flags and the variables, or nil.
func (l *loader) faults() error {
	var faults Faults
	for _, doc := range l.documents {
		faults = append(faults, doc.faults...)
	}
	if len(faults) == 0 {
		return nil
	}
	return faults
}

// firstSet returns the flag's value, or else that of the first variable that is set.
func (l *loader) firstSet(flag, flagValue string, variables ...string) (string, place) {
	if flagValue = strings.TrimSpace(flagValue); flagValue == "" {
		for _, name := range variables {
			if value := l.getenv(name); value != "" {
				return value, l.newDocument(name)
			}
		}
	}
	return flagValue, l.newDocument(flag)
}

func foundToken(find func(host string) (auth.Credential, error), address string, at place) auth.Credential {
	token, err := find(strings.TrimPrefix(address, "https://"))
	if err != nil {
		at.rejectFor(err, "set TFE_TOKEN")
	}
	return token
}
