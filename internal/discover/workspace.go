package discover

import (
	"cmp"
	"slices"

	"github.com/wobump/wobump/internal/binding"
	"github.com/wobump/wobump/internal/check"
	"github.com/wobump/wobump/internal/code"
	"github.com/wobump/wobump/internal/lists"
	"github.com/wobump/wobump/internal/migrate"
	"github.com/wobump/wobump/internal/remote"
	"github.com/wobump/wobump/internal/scan"
)

// A Workspace is what is kept of one workspace once its code has been read.
type Workspace struct {
	Name string `json:"name"`
	ID   string `json:"id"`
	URL  string `json:"url"`
	// Repository and Branch are empty where HCP Terraform does not name them.
	Repository string `json:"repository"`
	Branch     string `json:"branch"`
	Directory  string `json:"working_directory"`
	// TooOld is set if its Terraform has no write-only arguments.
	TooOld bool `json:"terraform_too_old"`
	// NoCode is set if nobody has given it a configuration yet.
	NoCode bool `json:"no_code"`
	// Complete is set if nothing in it is unread, so that a binding which Drafts lacks is really not in the code.
	Complete bool `json:"complete"`
	// Command mends the uses whose step is [Migrate]. It is run at the top of the repository.
	Command string `json:"command"`

	// Uses are in the order of their files and lines.
	Uses []*Use `json:"-"`
	// Drafts are the bindings that scan drafts, whether or not they are configured, less those whose uses are all ignored.
	Drafts []scan.Binding `json:"-"`
	// Reading shows whether the code bears out a binding that has no draft.
	Reading *code.Reading `json:"-"`

	inState []scan.InState
}

// Evidence is what was read of one workspace. Report and Migration are empty if the reading is unread.
type Evidence struct {
	Reading   *code.Reading
	Report    *scan.Report
	Migration migrate.Findings
}

// NotRead returns the evidence of a workspace whose code could not be had. why is in whole sentences.
func NotRead(why string) Evidence { return Evidence{Reading: &code.Reading{Unread: why}} }

// WithoutDownload returns the evidence of a workspace that has no code to download, and reports whether it is one.
func WithoutDownload(w *remote.Workspace) (Evidence, bool) {
	if w.Local {
		// Whatever was uploaded before is not what runs today.
		return NotRead("The workspace uses local execution, so HCP Terraform has its state but not its code. Check out the code and run: wobump scan DIR"), true
	}
	return Evidence{Reading: &code.Reading{}}, w.NoConfiguration
}

// Configured are the parts of a configuration file that settle uses.
type Configured struct {
	Bindings   []binding.Settings
	IgnoreUses []code.Ignore
}

// NewWorkspace gives each use in a workspace its next step. [NewReport] adds the commands.
func NewWorkspace(w *remote.Workspace, e Evidence, c Configured) *Workspace {
	e.Report = cmp.Or(e.Report, &scan.Report{})
	c.Bindings = lists.Keep(c.Bindings, func(b binding.Settings) bool { return w.Is(b.Workspace) })
	s := newSurvey(w, e, c)
	found := &Workspace{
		Name: w.Name, ID: w.ID, URL: w.URL, Repository: w.Repository, Branch: w.Branch, Directory: w.Directory,
		TooOld: check.TooOld(w.TerraformVersion), NoCode: w.NoConfiguration && !w.Local,
		Uses: s.uses(), Reading: e.Reading, inState: slices.Concat(e.Report.InState, e.Report.PlainWrites),
	}
	found.Complete = !slices.ContainsFunc(found.Uses, func(u *Use) bool { return u.Step == Unread })
	for _, u := range found.Uses {
		if u.Status != code.UseBound && s.ignores(u) {
			u.Status, u.Step, u.NextStep = code.UseIgnored, None, ""
		}
	}
	found.Drafts = wantedDrafts(e.Report.Bindings, found.Uses)
	s.noteCounters(found.Uses)
	return found
}

// wantedDrafts leaves out each draft that has uses, all of which are ignored.
func wantedDrafts(drafts []scan.Binding, uses []*Use) []scan.Binding {
	wanted := map[bindingKey]bool{}
	for _, u := range uses {
		wanted[u.key()] = wanted[u.key()] || u.Status != code.UseIgnored
	}
	return lists.Keep(drafts, func(b scan.Binding) bool {
		isWanted, hasUses := wanted[draftKey(b)]
		return isWanted || !hasUses
	})
}
