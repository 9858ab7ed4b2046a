package cli

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/wobump/wobump/internal/discover"
)

func (c *console) printDiscovery(as format, report *discover.Report) error {
	switch as {
	case asCSV:
		return printCSV(c.out, discoveryColumns(report), report.Uses)
	case asHTML:
		return printPage(c.out, "discover_page.html", report)
	default:
		return c.printResult(as, report, func() { c.out.printDiscoveryTable(report) })
	}
}

var kindColours = map[discover.Kind]colour{
	discover.InState:                bad,
	discover.Kind(discover.Behind):  bad,
	discover.Kind(discover.Bind):    good,
	discover.Kind(discover.Migrate): caution,
	discover.Kind(discover.Manual):  caution,
	discover.Kind(discover.Unread):  caution,
}

func (p *printer) printDiscoveryTable(report *discover.Report) {
	p.printf("%s\n\n", p.styled(strong, report.Headline()))
	totals, width := report.Totals(), 0
	for _, t := range totals {
		width = max(width, len(strconv.Itoa(t.Count)))
	}
	for _, t := range totals {
		colour := kindColours[t.Kind]
		if t.Count == 0 {
			colour = plain
		}
		p.printf("  %s %s\n", p.styled(colour, fmt.Sprintf("%*d", width, t.Count)), t.Label)
	}
	if caveat := report.Caveat(); caveat != "" {
		p.printf("\n")
		p.paragraph("", caveat)
	}
	for _, section := range report.Sections() {
		p.printSection(section)
	}
}

// printSection lines the columns up across the section's workspaces.
func (p *printer) printSection(section discover.Section) {
	p.printf("\n%s\n", p.styled(strong, section.Title))
	if section.Advice != "" {
		p.paragraph("", section.Advice)
	}
	t := p.table()
	for _, group := range section.Groups {
		for _, row := range group.Rows {
			t.row(row.Secret, row.Address, row.Where(), strings.TrimSpace(row.Detail+" "+noteMark(row.Note)))
		}
	}
	lines := t.lines()
	for _, group := range section.Groups {
		p.printf("\n  %s", p.styled(kindColours[section.Kind], group.Name))
		if group.Repository != "" {
			p.printf(" (%s)", group.Checkout())
		}
		p.printf("\n")
		for range group.Rows {
			p.printf("    %s\n", lines[0])
			lines = lines[1:]
		}
		for _, note := range group.Notes {
			p.paragraph("    ", noteMark(note)+" "+note.Text)
		}
		if group.Before != "" {
			p.paragraph("    ", group.Before)
		}
		// A command is never wrapped, so that it can be copied.
		if group.Run != "" {
			p.printf("      %s\n", p.styled(strong, group.Run))
		}
	}
}

func noteMark(note discover.Note) string {
	if note.Number == 0 {
		return ""
	}
	return fmt.Sprintf("[%d]", note.Number)
}

// discoveryColumns start as those of wobump uses do. Scripts count on their order, so a new one goes last.
func discoveryColumns(report *discover.Report) []column[*discover.Use] {
	workspaces := map[string]*discover.Workspace{}
	for _, w := range report.Workspaces {
		workspaces[w.Name] = w
	}
	return []column[*discover.Use]{
		{"secret", func(u *discover.Use) string { return string(u.Secret) }},
		{"workspace", func(u *discover.Use) string { return u.Workspace }},
		{"address", func(u *discover.Use) string { return u.Address }},
		{"file", func(u *discover.Use) string { return u.File }},
		{"line", func(u *discover.Use) string { return strconv.Itoa(u.Line) }},
		{"status", func(u *discover.Use) string { return string(u.Status) }},
		{"counter", func(u *discover.Use) string { return u.Counter().String() }},
		{"in_state", func(u *discover.Use) string { return strconv.FormatBool(u.InState) }},
		{"repository", func(u *discover.Use) string { return workspaces[u.Workspace].Repository }},
		{"step", func(u *discover.Use) string { return string(u.Step) }},
		{"next_step", func(u *discover.Use) string { return u.NextStep }},
		{"delivery", func(u *discover.Use) string { return string(u.Delivery) }},
		{"delivery_message", func(u *discover.Use) string { return u.DeliveryMessage }},
	}
}
