package cli

import (
	"context"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/xhit/go-str2duration/v2"

	"github.com/wobump/wobump/api"
	"github.com/wobump/wobump/internal/code"
	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/report"
)

type reportFlags struct {
	maxAge              string
	secrets, workspaces []string
}

func (c *console) reportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "report --max-age AGE",
		Short: "Prove that each secret was rotated in time and sent",
		Long: `Answers an auditor's question: was every secret rotated in time, and did every
consumer get the new version? It shows each secret's age and expiry, the run
that sent the newest version to each consumer, and the uses that no binding
covers. Times are in UTC.

--secret and --workspace choose the secrets. The report then checks every
consumer of those secrets, including consumers in other workspaces.

It needs a server (WOBUMP_SERVER) and a token (WOBUMP_API_TOKEN) with the viewer
role.

Exit status:
  0  Everything passes.
  1  Something does not pass or cannot be proven, a pattern matches nothing, or
     the command failed.
  2  An argument, a flag or a setting is wrong.`,
		Example: `  wobump report --max-age 90d

  # Write one page that you can hand to the auditor.
  wobump report --max-age 90d --secret 'kv-prod/*' --output html > report.html

  # Export the secrets of the production workspaces for a spreadsheet.
  wobump report --max-age 90d --workspace '*-prod' --output csv > report.csv`,
		Args: noArguments,
	}
	var flags reportFlags
	cmd.Flags().StringVar(&flags.maxAge, "max-age", "", "the maximum `age` that your policy allows for a secret, such as 90d (required)")
	cmd.Flags().StringArrayVar(&flags.secrets, "secret", nil, "report only on this `secret`: vault/name, or a pattern with * (repeatable)")
	cmd.Flags().StringArrayVar(&flags.workspaces, "workspace", nil, "report only on the secrets that are bound or used in this `workspace`: a name, or a pattern with * (repeatable)")
	registerCompletion(cmd, "secret", c.completeFromServer(boundSecrets))
	registerCompletion(cmd, "workspace", c.completeFromServer(boundWorkspaces))
	output := outputFlag(cmd, asTable, asJSON, asCSV, asHTML)
	return c.withServer(cmd, func(ctx context.Context, server serverClient, _ []string) error {
		req, err := flags.request()
		if err != nil {
			return err
		}
		r, err := server.report(ctx, req)
		if err != nil {
			return err
		}
		c.foundFault = !r.Passed
		return c.printReport(output.format, r)
	})
}

// request refuses an empty pattern, as from an unset shell variable.
func (f reportFlags) request() (req report.Request, err error) {
	if req.MaxAge, err = str2duration.ParseDuration(strings.TrimSpace(f.maxAge)); err != nil || req.MaxAge <= 0 {
		return req, usagef("give the maximum age that your policy allows for a secret, such as --max-age 90d")
	}
	for _, text := range f.secrets {
		pattern := strings.ToLower(strings.TrimSpace(text))
		if secret, err := ref.ParseSecret(text, ""); err == nil {
			pattern = string(secret)
		}
		if strings.Count(pattern, "/") != 1 {
			return req, usagef("--secret takes vault/name, such as kv-prod/db-password or 'kv-prod/*'")
		}
		req.Filter.Secrets = append(req.Filter.Secrets, pattern)
	}
	for _, text := range f.workspaces {
		if text = strings.TrimSpace(text); text == "" {
			return req, usagef("--workspace is empty; give a name, such as db-prod or '*-prod'")
		}
		req.Filter.Workspaces = append(req.Filter.Workspaces, ref.Workspace(text))
	}
	return req, nil
}

// report reads every binding, since the consumers of a chosen secret may be in any workspace.
func (r serverClient) report(ctx context.Context, req report.Request) (_ *report.Report, err error) {
	req.Server, req.Now = strings.TrimSuffix(r.Server, "/"), time.Now().UTC().Truncate(time.Second)
	if req.Caller, err = r.caller(ctx); err != nil {
		return nil, err
	}
	var notBound []api.UseStatus
	for _, status := range code.UseStatuses() {
		if status != code.UseBound {
			notBound = append(notBound, api.UseStatus(status))
		}
	}
	uses, err := r.uses(ctx, api.ListUsesParams{Status: notBound})
	if err != nil {
		return nil, err
	}
	bindings, err := r.bindings(ctx, api.ListBindingsParams{})
	if err != nil {
		return nil, err
	}
	return report.New(req, bindings, uses)
}
