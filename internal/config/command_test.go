package config_test

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/wobump/wobump/internal/auth"
	"github.com/wobump/wobump/internal/config"
)

// inShell returns a command with the variables NAME=VALUE, whose user keeps a token for every host but stranger.example.
func inShell(c config.Command, variables string) config.Command {
	c.LookupEnv = func(name string) (string, bool) {
		for variable := range strings.FieldsSeq(variables) {
			if value, ok := strings.CutPrefix(variable, name+"="); ok {
				return value, true
			}
		}
		return "", false
	}
	c.FindToken = func(host string) (auth.Credential, error) {
		if host == "stranger.example" {
			return auth.Credential{}, errors.New("there is none; log in")
		}
		return auth.FromEnv("FOUND", "for "+host), nil
	}
	return c
}

func describeTerraform(cfg *config.Config, err error) string {
	if err != nil {
		return err.Error()
	}
	token, _ := cfg.Terraform.First().Token.Value()
	return fmt.Sprintf("%s %s, %s, %v a second", cfg.Terraform.First().Address, cfg.Terraform.First().Name, token, cfg.Terraform.First().RateLimit)
}

func TestWithoutFile(t *testing.T) {
	const cloud = "TF_CLOUD_HOSTNAME=c.example TF_CLOUD_ORGANIZATION=c "
	for _, tt := range []struct {
		flags           config.Command
		variables, want string
	}{
		{config.Command{Organization: "a"}, "", "https://app.terraform.io a, for app.terraform.io, 28 a second"},
		{config.Command{}, cloud, "https://c.example c, for c.example, 28 a second"},
		{config.Command{}, cloud + "TFE_HOSTNAME=h.example:8443", "https://h.example:8443 c, for h.example:8443, 28 a second"},
		{config.Command{}, cloud + "TFE_ADDRESS=https://B.example/ TFE_ORGANIZATION=b", "https://b.example b, for b.example, 28 a second"},
		{config.Command{Address: "https://a.example", Organization: "a"}, "TFE_ADDRESS=https://b.example TFE_ORGANIZATION=b", "https://a.example a, for a.example, 28 a second"},
		{config.Command{Address: "https://stranger.example"}, "", "token: there is none; log in\n--organization: no organization is named; give the organization's name, or set TFE_ORGANIZATION"},
		{config.Command{Organization: "a"}, "TFE_ADDRESS=http://stranger.example", "TFE_ADDRESS: the value is not an https URL; write only the scheme and host, such as https://app.terraform.io"},
		{config.Command{}, "TF_CLOUD_ORGANIZATION=a/b", "TF_CLOUD_ORGANIZATION: the value is not an organization's name; use only letters, digits, - and _"},
	} {
		if got := describeTerraform(inShell(tt.flags, tt.variables).WithoutFile()); got != tt.want {
			t.Errorf("%s:\n got %s\nwant %s", tt.variables, got, tt.want)
		}
	}
}

func TestACommandFindsOnlyTheTokenThatTheFileLeavesOpen(t *testing.T) {
	for _, tt := range []struct{ token, variables, want string }{
		{"", "TF_CLOUD_HOSTNAME=c.example", "for tfe.example"},
		{"", "TFE_ADDRESS=https://b.example", "for b.example"},
		{"", "TFE_TOKEN=set", ", set,"},
		{"", "TFE_ADDRESS=https://stranger.example", "terraform.token: there is none; log in"},
		{", token: {env: OWN_TOKEN}", "", "OWN_TOKEN is not set"},
	} {
		dir := folder(t, files{mainFile: "bindings: []\nterraform: {organization: acme, address: 'https://tfe.example'" + tt.token + "}"})
		cfg, err := inShell(config.Command{}, tt.variables).Load(config.ToCallTerraform, filepath.Join(dir, mainFile))
		if got := describeTerraform(cfg.Config, err); !strings.Contains(got, tt.want) {
			t.Errorf("%s %s: got %s, want %s", tt.token, tt.variables, got, tt.want)
		}
	}
}
