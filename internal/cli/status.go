package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/wobump/wobump/api"
	"github.com/wobump/wobump/internal/lists"
)

type statusResult struct {
	// Workspaces are the patterns that the token is limited to, if it is.
	Workspaces []string `json:"workspaces,omitempty"`
	// Bindings leaves out the healthy ones unless --all is given. Counts includes them.
	Bindings []api.Binding    `json:"bindings"`
	Counts   api.StatusCounts `json:"counts"`
	Freezes  []api.Freeze     `json:"freezes"`
	// Code counts all the bindings by what their code shows.
	Code map[api.Code]int `json:"code"`
	// Missed has the first few missed uses of each of the bindings' secrets, and MissedCount counts them all.
	Missed      []api.Use `json:"missed"`
	MissedCount int       `json:"missed_count"`
}

var errNoBinding = errors.New("no binding matches. Check the spelling against this list: wobump status --all")

func (c *console) statusCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "status",
		Short: "Show what is behind or broken, and what to do",
		Long: `Shows the bindings that have a problem, with the cause and what to do. Start
here when an alert fires. The bindings that need a person come first. If more
than 5 have the same cause, the rest are only counted, and --all lists them.

  behind   The secret has changed, and the change has not landed.
  broken   A check fails, so the next rotation would be blocked.
  unknown  wobump has not been able to list the secret in the vault lately.
  current  The last rotation has landed.
  adopted  The secret has not changed since it was bound.

Below the bindings it shows the freezes, the counts, the uses that rotations
miss, and the code that wobump could not read. A missed use or unread code does
not change the exit status.

A new binding is unknown until the server has listed its secret. A script that
has just added a binding should repeat the command for a while.

It needs a server (WOBUMP_SERVER) and a token (WOBUMP_API_TOKEN) with the viewer
role.

Exit status:
  0  No binding is behind, broken or unknown.
  1  A binding is behind, broken or unknown, no binding matches the flags, or
     the command failed.
  2  An argument, a flag or a setting is wrong.`,
		Example: `  wobump status

  # Show every binding of one secret, including the healthy ones.
  wobump status --secret kv-prod/db-password --all

  # List the workspaces that have a problem, for a script.
  wobump status --output json | jq -r '.bindings[].workspace'`,
		Args: noArguments,
	}
	c.secretFlag(cmd, "show only the bindings of this `secret`")
	c.workspaceFlag(cmd, "show only the bindings of this `workspace`")
	all := cmd.Flags().Bool("all", false, "show every binding, including the healthy ones; without it, at most 5 bindings are shown for each cause")
	output := outputFlag(cmd, asTable, asJSON)
	return c.withServer(cmd, func(ctx context.Context, server serverClient, _ []string) error {
		filter := api.ListBindingsParams{Secret: optionalFlag(cmd, "secret"), Workspace: optionalFlag(cmd, "workspace")}
		// The warning comes first, because it may explain why no binding matches.
		caller, err := c.warnOfScope(ctx, server)
		if err != nil {
			return err
		}
		bindings, counts, err := loadStatus(ctx, server, filter, *all)
		if err != nil {
			return err
		}
		result := summarize(bindings, counts, *all)
		result.Workspaces = caller.Workspaces
		if result.Freezes, err = server.freezes(ctx); err != nil {
			return err
		}
		// The list may be newer than the counts.
		c.foundFault = hasFault(counts) || hasFault(countStatuses(bindings))
		if output.format == asJSON {
			return printJSON(c.out, result)
		}
		if filter.Secret != nil || filter.Workspace != nil {
			// A script gets every freeze, but a person would take another workspace's for the cause.
			result.Freezes = freezesOn(bindings, result.Freezes)
		}
		links, err := runLinks(ctx, server, filter, result.Bindings)
		c.printStatus(result, links, *all)
		c.printMissed(missedByBindings(bindings))
		if !*all {
			c.printUnverified(bindings)
		}
		return err
	})
}

// loadStatus counts the bindings that match, and returns at least those that have findings.
func loadStatus(ctx context.Context, server serverClient, filter api.ListBindingsParams, all bool) ([]api.Binding, api.StatusCounts, error) {
	narrowed := filter.Secret != nil || filter.Workspace != nil
	if !all && !narrowed {
		// The summary comes first, so that a binding which is added meanwhile is never counted without being listed.
		summary, err := decodeReply[api.Summary](server.GetSummary(ctx))
		if err != nil {
			return nil, summary.Bindings, err
		}
		bindings, err := server.bindings(ctx, api.ListBindingsParams{Findings: new(true)})
		return bindings, summary.Bindings, err
	}
	bindings, err := server.bindings(ctx, filter)
	if err == nil && narrowed && len(bindings) == 0 {
		err = errNoBinding
	}
	return bindings, countStatuses(bindings), err
}

// freezesOn keeps the freezes that cover one of the bindings.
func freezesOn(bindings []api.Binding, freezes []api.Freeze) []api.Freeze {
	return slices.DeleteFunc(freezes, func(f api.Freeze) bool {
		return !slices.ContainsFunc(bindings, func(b api.Binding) bool { return slices.Contains(b.FreezeIDs, f.ID) })
	})
}

func countStatuses(bindings []api.Binding) api.StatusCounts {
	n := map[api.Status]int{}
	for _, b := range bindings {
		n[b.Status]++
	}
	return api.StatusCounts{
		Behind: n[api.StatusBehind], Broken: n[api.StatusBroken], Unknown: n[api.StatusUnknown], Current: n[api.StatusCurrent], Adopted: n[api.StatusAdopted],
	}
}

// hasFault counts an unknown binding too, since it may have missed a change.
func hasFault(n api.StatusCounts) bool { return n.Behind+n.Broken+n.Unknown > 0 }

func total(n api.StatusCounts) int { return n.Behind + n.Broken + n.Unknown + n.Current + n.Adopted }

// runLinks returns the [runLink] of each rotation that has one, by the rotation's id.
func runLinks(ctx context.Context, server serverClient, filter api.ListBindingsParams, shown []api.Binding) (map[string]string, error) {
	links := map[string]string{}
	if !slices.ContainsFunc(shown, func(b api.Binding) bool { return waitsInTerraform(b.RotationState, b.Reason) }) {
		return links, nil
	}
	params := api.ListRotationsParams{State: []api.State{api.StateHeld, api.StateRunning}, Secret: filter.Secret, Workspace: filter.Workspace, Limit: new(maxPage)}
	for r, err := range server.rotations(ctx, params) {
		if err != nil {
			return links, err
		}
		links[r.ID] = runLink(r)
	}
	return links, nil
}

func summarize(bindings []api.Binding, counts api.StatusCounts, all bool) statusResult {
	missed := missedByBindings(bindings)
	result := statusResult{
		Bindings: []api.Binding{}, Counts: counts, Code: map[api.Code]int{api.CodeDiffers: 0, api.CodeUnread: 0},
		Missed: append([]api.Use{}, missed.first...), MissedCount: missed.count,
	}
	for _, b := range bindings {
		result.Code[b.Code]++
		upToDate := b.Status == api.StatusCurrent || b.Status == api.StatusAdopted
		// A binding that is up to date has a reason only if something else needs attention.
		if all || !upToDate || b.Reason != "" || b.Code == api.CodeDiffers {
			result.Bindings = append(result.Bindings, b)
		}
	}
	// Every binding whose code does not match has findings, and so is listed.
	result.Code[api.CodeMatches] = max(total(counts)-result.Code[api.CodeDiffers]-result.Code[api.CodeUnread], 0)
	slices.SortStableFunc(result.Bindings, func(a, b api.Binding) int {
		return cmp.Or(cmp.Compare(urgency(a), urgency(b)), a.Since.Compare(b.Since))
	})
	return result
}

// urgency is the binding's place in the list: the lower, the sooner a person should see it.
func urgency(b api.Binding) int {
	return slices.Index([]bool{
		b.Status == api.StatusBehind && needsPerson(b),
		b.Status == api.StatusBroken,
		b.Status == api.StatusBehind,
		b.Status == api.StatusUnknown,
		b.Reason != "" || b.Code == api.CodeDiffers,
		true,
	}, true)
}

func (c *console) printStatus(result statusResult, links map[string]string, all bool) {
	if len(result.Bindings) > 0 {
		c.printStatusTable(result.Bindings, links, all)
		c.out.printf("\n")
	}
	if len(result.Freezes) > 0 {
		c.printFreezes(result.Freezes)
		c.out.printf("\n")
	}
	n := result.Counts
	c.out.printf("%s: %d behind, %d broken, %d unknown, %d current, %d adopted.\n",
		plural(total(n), "binding"), n.Behind, n.Broken, n.Unknown, n.Current, n.Adopted)
	if stuck := lists.Keep(result.Bindings, needsPerson); len(stuck) > 0 && len(stuck) < len(result.Bindings) {
		c.out.printf("A person must act on %s, listed first above.\n", plural(len(stuck), "binding"))
	}
	// Most messages of such bindings give this command themselves.
	const catchUp = "wobump rotate --behind"
	rotatable := lists.Keep(result.Bindings, isBehindWithNoRotation)
	if slices.ContainsFunc(rotatable, func(b api.Binding) bool { return !strings.Contains(b.Message, catchUp) }) {
		c.out.paragraph("", fmt.Sprintf(`No rotation is in progress for %d of the bindings that are behind. To start: %s --reason "catching up"`, len(rotatable), catchUp))
	}
}

func (c *console) printStatusTable(bindings []api.Binding, links map[string]string, all bool) {
	t := c.out.table("status", "since", "secret", "workspace", "counter", "why")
	var causes causeCounts
	for _, b := range bindings {
		if !all && !causes.admit(causeOf(b)) {
			continue
		}
		t.row(c.out.status(b.Status), ago(b.Since), b.Secret, workspaceOf(b), counterName(b.Variable, b.Key), c.out.state(b.RotationState, b.Reason))
		t.explain(b.Message)
		// The message of a binding that its code blocks says the same, and without --all the unread ones are summed up.
		if b.Message != b.CodeMessage && (all || b.Code == api.CodeDiffers) {
			t.note(codeNote(b))
		}
		t.note(links[b.RotationID])
		t.note(nextCommand(b.RotationID, b.RotationState, b.Message))
	}
	t.print()
	causes.printLeftOut(c.out, "Add --all to list every binding.")
}
