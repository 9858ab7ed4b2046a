package cli

import (
	"net/http"
	"time"

	"github.com/spf13/cobra"

	"github.com/wobump/wobump/internal/clients"
	"github.com/wobump/wobump/internal/config"
	"github.com/wobump/wobump/internal/preflight"
	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/tfe"
)

const defaultConfig = "wobump.yaml"

// preflightFlags are those that check and seed share.
type preflightFlags struct {
	config  string
	timeout time.Duration
}

func addPreflightFlags(cmd *cobra.Command) *preflightFlags {
	f := &preflightFlags{}
	cmd.Flags().StringVar(&f.config, "config", defaultConfig, "the server's configuration `file`")
	cmd.Flags().DurationVar(&f.timeout, "timeout", 20*time.Minute, "how long each plan-only run may take")
	registerCompletion(cmd, "config", cobra.FixedCompletions([]string{"yaml", "yml"}, cobra.ShellCompDirectiveFilterFileExt))
	return f
}

func (f *preflightFlags) validate() error {
	if f.timeout <= 0 {
		return usagef("--timeout must be greater than zero")
	}
	return nil
}

func (f *preflightFlags) limits(cfg config.Terraform, org config.Organization) preflight.Limits {
	return preflight.Limits{PollInterval: cfg.PollInterval, MaxRuns: org.MaxRuns, RunTimeout: f.timeout}
}

func workspacePatterns(flags []string, organizations ref.Organizations) (patterns []ref.Workspace, _ error) {
	for _, text := range flags {
		pattern, err := organizations.ParsePattern(text)
		if err != nil {
			return nil, usagef("--workspace: %w", err)
		}
		patterns = append(patterns, pattern)
	}
	return patterns, nil
}

// loadConfiguration says which token it has found, if the file leaves that open, since the server's may be allowed less.
func (c *console) loadConfiguration(purpose config.Purpose, path string) (config.Located, error) {
	cfg, err := shell().Load(purpose, path)
	if err == nil && cfg.Terraform.TokenFound {
		c.err.warn("TFE_TOKEN is not set, so this command uses the token in the " + cfg.Terraform.First().Token.String() + ". The server uses its own token, which may have other permissions.")
	}
	return cfg, err
}

// terraform returns a client that uses half of the configured rate limit, because a running server may share the
// token.
func (c *console) terraform(org config.Organization, transport http.RoundTripper) (*tfe.Client, error) {
	org.RateLimit /= 2
	return clients.Terraform(org, transport, "wobump-cli/"+c.build.Version)
}

type findingResult struct {
	Severity preflight.Severity `json:"severity"`
	Reason   string             `json:"reason"`
	Message  string             `json:"message"`
	RunURL   string             `json:"run_url"`
}

func findingResults(findings preflight.Findings) []findingResult {
	results := []findingResult{}
	for _, f := range findings {
		results = append(results, findingResult{f.Severity, string(f.Reason), f.Message, f.RunURL})
	}
	return results
}

func (p *printer) severity(severity preflight.Severity) styledText {
	if severity == preflight.Warning {
		return p.styled(caution, string(severity))
	}
	return p.styled(bad, string(severity))
}
