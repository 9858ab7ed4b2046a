package cli

import (
	"cmp"
	"context"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/wobump/wobump/internal/discover"
	"github.com/wobump/wobump/internal/drafts"
	"github.com/wobump/wobump/internal/phrase"
	"github.com/wobump/wobump/internal/preflight"
	"github.com/wobump/wobump/internal/ref"
)

type bindingsResult struct {
	Passed  bool            `json:"passed"`
	Changes []bindingChange `json:"changes"`
	// Faults are those of the files that were left alone.
	Faults []fileFinding `json:"faults"`
	// NotRead names the workspaces whose code was not read at all, unless ignore_uses does.
	NotRead []string `json:"not_read"`
}

type bindingChange struct {
	Change    drafts.Kind `json:"change"`
	Secret    ref.Secret  `json:"secret"`
	Workspace string      `json:"workspace"`
	ref.Counter
	File    string `json:"file"`
	Line    int    `json:"line"`
	Message string `json:"message"`
}

func addBindingsFlag(cmd *cobra.Command, dir *string) {
	cmd.Flags().StringVar(dir, "bindings", "", "add the missing bindings to this `folder`, and show what is new, changed or gone")
	registerCompletion(cmd, "bindings", cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs))
}

func (c *console) discoverBindings(ctx context.Context, flags discoverFlags, as format) error {
	if strings.TrimSpace(flags.bindings) == "" {
		return usagef("--bindings is empty; name a folder, such as bindings.d")
	}
	// The bindings are those of the main file's address and organization, which seed and check will use too.
	if _, err := os.Stat(defaultConfig); err == nil {
		flags.config = cmp.Or(flags.config, defaultConfig)
	}
	cfg, org, err := flags.load(flags.LoadSettings)
	if err != nil {
		return err
	}
	first := cfg.Terraform.First()
	folder := drafts.Folder{Dir: flags.bindings, Main: cmp.Or(flags.config, defaultConfig), Address: first.Address, Organization: first.Name}
	configured, err := folder.Configured()
	if err != nil {
		return err
	}
	cfg.Bindings, cfg.IgnoreUses = configured.Bindings, configured.IgnoreUses
	report, err := c.runDiscover(ctx, flags, cfg, org)
	// After an interrupt no file is written.
	if err = cmp.Or(err, ctx.Err()); err != nil {
		return err
	}
	updated, err := folder.Update(report)
	if err != nil {
		return err
	}
	result := newBindingsResult(report, updated)
	c.foundFault = !result.Passed
	if err := c.printWithBindings(as, report, result); err != nil {
		return err
	}
	if updated.WroteMain {
		c.err.printf("Wrote %s, which includes %s. Next:\n  1. Create the counters: wobump seed --all\n  2. Check the bindings: wobump check\n", folder.Main, folder.Dir)
	}
	return nil
}

// newBindingsResult passes over what a pipeline could never get rid of: uses that need a fix, and modules that are not read.
func newBindingsResult(report *discover.Report, updated *drafts.Result) bindingsResult {
	result := bindingsResult{Changes: []bindingChange{}, Faults: fileFindings(preflight.Fault, updated.Faults), NotRead: []string{}}
	for _, c := range updated.Changes {
		result.Changes = append(result.Changes, bindingChange{c.Kind, c.Secret, c.Workspace, c.Counter, c.File, c.Line, c.Message})
	}
	for _, w := range report.Workspaces {
		if w.Reading.Unread != "" && slices.ContainsFunc(w.Uses, func(u *discover.Use) bool { return u.Step == discover.Unread }) {
			result.NotRead = append(result.NotRead, w.Name)
		}
	}
	result.Passed = len(result.Changes)+len(result.Faults)+len(result.NotRead)+report.Counts.Behind+report.Counts.Unchecked == 0
	return result
}

func (c *console) printWithBindings(as format, report *discover.Report, result bindingsResult) error {
	if as == asJSON {
		return printJSON(c.out, struct {
			*discover.Report
			Bindings bindingsResult `json:"bindings"`
		}{report, result})
	}
	err := c.printDiscovery(as, report)
	if as == asTable {
		c.out.printf("\n")
		c.out.bindingChanges(result)
	} else {
		// A table and a page of uses have no place for them.
		c.err.bindingChanges(result)
	}
	return err
}

func (p *printer) bindingChanges(result bindingsResult) {
	t := p.table("binding", "secret", "workspace", "counter", "file")
	counts := map[drafts.Kind]int{}
	for _, c := range result.Changes {
		counts[c.Change]++
		colour, place := caution, c.File
		if c.Change == drafts.New {
			colour = good
		} else if c.Line > 0 {
			place += ":" + strconv.Itoa(c.Line)
		}
		t.row(p.styled(colour, string(c.Change)), c.Secret, c.Workspace, c.Counter, place)
		t.note(c.Message)
	}
	if len(result.Changes) > 0 {
		t.print()
		p.printf("\n")
	}
	for _, f := range result.Faults {
		p.printf("%s: %s\n", p.severity(f.Severity), f.text)
	}
	if len(result.Faults) > 0 {
		p.printf("A file with a fault was not changed. Fix it, and run the command again.\n")
	}
	if len(result.NotRead) > 0 {
		p.paragraph("", "The code of "+phrase.List(result.NotRead, 10)+" could not be read, so the bindings there were not compared. "+
			"If a workspace can never be read, list it under ignore_uses.")
	}
	var words []string
	for _, kind := range []drafts.Kind{drafts.New, drafts.Changed, drafts.Gone, drafts.Withheld, drafts.Unlisted} {
		if counts[kind] > 0 {
			words = append(words, strconv.Itoa(counts[kind])+" "+string(kind))
		}
	}
	p.printf("Bindings: %s.\n", cmp.Or(strings.Join(words, ", "), "no differences"))
}
