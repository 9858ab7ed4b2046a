package app

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/wobump/wobump/internal/config"
)

// A commandLine is what the server's flags ask for.
type commandLine struct {
	options                Options
	onlyCheck, showVersion bool
	// importFile is nil without --import.
	importFile *string
}

func (c *commandLine) parse(args []string) error {
	flags := c.flags()
	if err := flags.Parse(args); err != nil {
		return err
	}
	if flags.NArg() > 0 {
		return errors.New("wobump-server takes only flags; name the configuration with --config")
	}
	return nil
}

func (c *commandLine) flags() *flag.FlagSet {
	flags := flag.NewFlagSet("wobump-server", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.StringVar(&c.options.ConfigFile, "config", "wobump.yaml", "Read the configuration from this `file` (default wobump.yaml).")
	flags.StringVar(&c.options.Flags.Listen, "listen", "", "Serve on this `address`, such as :8080. Overrides listen.")
	flags.StringVar(&c.options.Flags.Database, "database", "", "Use this SQLite `file`, or this postgres:// URL. Overrides database.")
	flags.Func("adopt-before", "Use this after losing the database. New bindings rotate the secrets that have changed\n"+
		"since this `time` (RFC 3339). Without the flag, they adopt every existing version.", c.setAdoptBefore)
	flags.BoolVar(&c.options.Frozen, "frozen", false, "Use this after restoring an old backup or losing the database. It freezes every\n"+
		"workspace until an admin ends the freeze. Remove the flag afterwards.")
	flags.Func("import", "Copy this SQLite `file` into the empty PostgreSQL database, and exit.", func(path string) error {
		c.importFile = &path
		return nil
	})
	flags.BoolVar(&c.onlyCheck, "check-config", false, "Print the faults that would stop a start or a reload, and exit, with status 1 if there\n"+
		"are any. This opens no port and no database. A configuration without bindings must\nsay \"bindings: []\".")
	flags.BoolVar(&c.showVersion, "version", false, "Print the version and the commit, and exit.")
	return flags
}

func (c *commandLine) setAdoptBefore(text string) (err error) {
	if c.options.AdoptBefore, err = time.Parse(time.RFC3339, text); err != nil || c.options.AdoptBefore.After(time.Now()) {
		return errors.New("give a time in the past, such as 2026-01-31T18:00:00Z")
	}
	return nil
}

const helpIntroduction = `wobump-server watches secrets in Azure Key Vault. When one changes, it raises the secret's counter in
HCP Terraform, and applies a run that sends the new value.

A flag overrides the environment, and the environment overrides the configuration file. An empty
variable counts as not set. The exit status is 0 after a clean stop, 1 after a failure, and 2 for
wrong usage.

Usage:
  wobump-server [flags]

Examples:
  wobump-server --config wobump.yaml
  wobump-server --config wobump.yaml --check-config
`

// Help returns what wobump-server --help prints.
func Help() string {
	var help strings.Builder
	columns := tabwriter.NewWriter(&help, 0, 0, 2, ' ', 0)
	fmt.Fprint(columns, helpIntroduction, "\nFlags:\n")
	new(commandLine).flags().VisitAll(func(f *flag.Flag) {
		value, usage := flag.UnquoteUsage(f)
		fmt.Fprintf(columns, "  --%s %s\t%s\n", f.Name, value, strings.ReplaceAll(usage, "\n", "\n\t"))
	})
	fmt.Fprint(columns, "\nEnvironment:\n")
	for _, v := range config.Variables() {
		fmt.Fprintf(columns, "  %s\t%s\n", v.Name, v.Usage)
	}
	_ = columns.Flush() // A strings.Builder never fails.
	return help.String()
}
