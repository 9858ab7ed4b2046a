package discover

import (
	"fmt"
	"slices"
	"strings"

	"github.com/wobump/wobump/internal/lists"
	"github.com/wobump/wobump/internal/phrase"
)

// A Total is one of the counts with which a report starts.
type Total struct {
	Count int
	// Label follows the count, as in "3 secrets are in state".
	Label string
	Kind  Kind
}

// A Kind tells a report's totals and sections apart: it is a [Step], a [Delivery] or [InState].
type Kind string

// InState is the kind of the total of secrets.
const InState Kind = "in_state"

// Headline says how many workspaces the report covers.
func (r *Report) Headline() string {
	headline := counted(r.Counts.Workspaces, "workspace") + " in " + r.Organization
	if narrowed := r.Selection.String(); narrowed != "" {
		headline += " (" + narrowed + ")"
	}
	if r.Counts.WithoutCode > 0 {
		headline += fmt.Sprintf(", %d of them with no code yet", r.Counts.WithoutCode)
	}
	return headline
}

// Totals returns the five counts that every report has, and those of the others that apply.
func (r *Report) Totals() []Total {
	c := r.Counts
	total := func(n int, kind Kind, one, many string) Total {
		if n == 1 {
			return Total{n, one, kind}
		}
		return Total{n, many, kind}
	}
	totals := []Total{
		total(c.SecretsInState, InState, "secret is in Terraform state", "secrets are in Terraform state"),
		total(c.Bind, Kind(Bind), "use is ready to bind", "uses are ready to bind"),
		total(c.Migrate, Kind(Migrate), "use can be fixed by wobump migrate", "uses can be fixed by wobump migrate"),
		total(c.Manual, Kind(Manual), "use can be fixed only by hand", "uses can be fixed only by hand"),
		total(c.Unread, Kind(Unread), "place could not be read", "places could not be read"),
	}
	if c.UnnamedInState > 0 {
		totals[0].Label += fmt.Sprintf(" (%d of unknown name)", c.UnnamedInState)
	}
	if r.CheckedBehind {
		totals = append(totals, total(c.Behind, Kind(Behind), "use may still have an old secret", "uses may still have an old secret"))
	}
	optional := []Total{
		total(c.Unknown+c.Unchecked, Kind(Unknown), "use may or may not be behind", "uses may or may not be behind"),
		total(c.None, Kind(None), "use is bound or ignored", "uses are bound or ignored"),
	}
	return append(totals, lists.Keep(optional, func(t Total) bool { return t.Count > 0 })...)
}

// Caveat says what the totals leave out, if anything.
func (r *Report) Caveat() string {
	if r.CheckedBehind {
		return ""
	}
	return "wobump did not check which uses are behind their secret's newest version. To check, add --azure-credential azure-cli, or set the AZURE_* variables."
}

// A Section has the uses that need the same kind of thing.
type Section struct {
	Kind Kind
	// Advice holds for all of them.
	Title, Advice string
	Groups        []Group
}

// A Group is one workspace's part of a section.
type Group struct {
	*Workspace
	// Before and Run are set in the section of [Migrate]: what to do first, if anything, and the command.
	Before, Run string
	Rows        []Row
	// Notes are those that its rows are the first to refer to, so that a report says each only once.
	Notes []Note
}

// A Row is a use in a section.
type Row struct {
	*Use
	// Detail is the few words that matter in that section. Note is zero if the section's advice says it all.
	Detail string
	Note   Note
}

// A Note is what some rows have to say. Notes are numbered from 1 through the whole report.
type Note struct {
	Number int
	Text   string
}

// A layout says which uses a section has, and what it shows of each.
type layout struct {
	kind          Kind
	title, advice string
	has           func(*Use) bool
	detail, note  func(*Use) string
}

var layouts = []layout{
	{
		Kind(Behind), "May still have an old secret", "No run has sent the secret's newest version to these resources. " +
			"Raise the counter and apply, or bind them and run: wobump rotate --behind --reason \"catching up\"",
		func(u *Use) bool { return u.Delivery == Behind }, func(u *Use) string { return "since " + phrase.Time(u.ChangedAt) }, nothing,
	},
	{Kind(Bind), "Ready to bind", "", hasStep(Bind), counterOrState, nothing},
	{
		Kind(Migrate), "To fix with wobump migrate", "Run each command at the top of its repository, then commit and apply. " +
			"Old versions of the state will still contain these secrets, so later write a new value for each one in Key Vault.",
		hasStep(Migrate), counterOrState, nothing,
	},
	{Kind(Manual), "To fix by hand", "", hasStep(Manual), counterOrState, nextStep},
	{Kind(Unread), "Not read", "These places may have more secrets and uses.", hasStep(Unread), nothing, nextStep},
	{
		Kind(Unknown), "May or may not be behind", "",
		func(u *Use) bool { return u.Delivery == Unknown || u.Delivery == Unchecked }, nothing, func(u *Use) string { return u.DeliveryMessage },
	},
	{Kind(None), "Nothing to do", "", hasStep(None), func(u *Use) string { return string(u.Status) }, nothing},
}

func hasStep(step Step) func(*Use) bool { return func(u *Use) bool { return u.Step == step } }
func nextStep(u *Use) string            { return u.NextStep }
func nothing(*Use) string               { return "" }

func counterOrState(u *Use) string {
	switch {
	case u.Variable != "":
		return "var." + u.Counter().String()
	case u.InState:
		return "in state"
	}
	return strings.ReplaceAll(string(u.Status), "_", " ")
}

// Sections returns those that have a use. A use that is or may be behind is in two.
func (r *Report) Sections() (sections []Section) {
	numbers := map[string]int{}
	for _, l := range layouts {
		section, uses := Section{Kind: l.kind, Advice: l.advice}, 0
		if l.kind == Kind(Bind) {
			section.Advice = r.bindStep()
		}
		for _, w := range r.Workspaces {
			if slices.ContainsFunc(w.Uses, l.has) {
				group := l.group(w, numbers)
				section.Groups, uses = append(section.Groups, group), uses+len(group.Rows)
			}
		}
		if uses > 0 {
			section.Title = fmt.Sprintf("%s: %s in %s", l.title, counted(uses, l.noun()), counted(len(section.Groups), "workspace"))
			sections = append(sections, section)
		}
	}
	return sections
}

// noun calls what is unread a place, since nobody knows how many uses it has.
func (l layout) noun() string {
	if l.kind == Kind(Unread) {
		return "place"
	}
	return "use"
}

// group adds the notes that are new to numbers, which has the number of each note by its text.
func (l layout) group(w *Workspace, numbers map[string]int) Group {
	g := Group{Workspace: w}
	if l.kind == Kind(Migrate) {
		if g.Run = w.Command; w.TooOld {
			g.Before = raiseFirst
		}
	}
	for _, u := range lists.Keep(w.Uses, l.has) {
		text := l.note(u)
		if text != "" && numbers[text] == 0 {
			numbers[text] = len(numbers) + 1
			g.Notes = append(g.Notes, Note{numbers[text], text})
		}
		g.Rows = append(g.Rows, Row{u, l.detail(u), Note{numbers[text], text}})
	}
	return g
}

func counted(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}
