package cli

import (
	"strconv"
	"strings"

	"github.com/wobump/wobump/api"
	"github.com/wobump/wobump/internal/phrase"
	"github.com/wobump/wobump/internal/report"
)

func (c *console) printReport(as format, r *report.Report) error {
	switch as {
	case asCSV:
		return printCSV(c.out, reportColumns(r), r.Rows())
	case asHTML:
		return printPage(c.out, "report_page.html", r)
	default:
		return c.printResult(as, r, func() { c.out.printReportTable(r) })
	}
}

// printReportTable ends with the answer, where a long table leaves it in sight.
func (p *printer) printReportTable(r *report.Report) {
	p.printf("%s\n", p.styled(strong, r.Question()))
	p.paragraph("", "Covers: "+r.Covers.String())
	p.printf("Created at %s by %s, from %s.\n\n", phrase.Time(r.CreatedAt), r.CreatedBy, r.Server)

	t := p.table("result", "secret", "age", "expires", "workspace", "status", "sent", "run", "code")
	var explained *report.Secret
	for _, row := range r.Rows() {
		s, delivery := row.Secret, row.DeliveryOfNewest()
		t.row(p.result(row.Result()), s.Name, ifSet(s.AgeDays, formatDays), formatTime(s.ExpiresAt), row.Workspace, row.Status,
			formatTime(delivery.At), delivery.RunID, row.Code)
		if s != explained {
			noteEach(t, s.Shortfalls)
			explained = s
		}
		t.note(strings.TrimSpace(row.Address + " " + row.Where))
		noteEach(t, row.Own)
	}
	t.print()

	p.printf("\n")
	p.paragraph("", r.Limits())
	p.printf("\n")
	p.heading(map[bool]colour{true: good, false: bad}[r.Passed], r.Answer())
}

// noteEach keeps the messages apart, because each may end with a command.
func noteEach(t *table, shortfalls report.Shortfalls) {
	for _, s := range shortfalls {
		t.note(s.Message)
	}
}

func (p *printer) result(result string) styledText {
	switch result {
	case "ok":
		return p.styled(good, result)
	case string(api.UseStatusIgnored):
		return p.styled(plain, result)
	}
	return p.styled(bad, result)
}

func formatDays(days int) string { return strconv.Itoa(days) + "d" }

// reportColumns end with what the report says of itself, which a CSV has no other place for. Scripts count on their order, so a
// new one goes last.
func reportColumns(r *report.Report) []column[report.Row] {
	each := func(text string) func(report.Row) string { return func(report.Row) string { return text } }
	return []column[report.Row]{
		{"result", report.Row.Result},
		{"secret", func(row report.Row) string { return row.Secret.Name }},
		{"version", func(row report.Row) string { return row.Secret.Version }},
		{"version_created_at", func(row report.Row) string { return formatTime(row.Secret.CreatedAt) }},
		{"age_days", func(row report.Row) string { return ifSet(row.Secret.AgeDays, strconv.Itoa) }},
		{"version_expires_at", func(row report.Row) string { return formatTime(row.Secret.ExpiresAt) }},
		{"listed_at", func(row report.Row) string { return formatTime(row.Secret.ListedAt) }},
		{"kind", func(row report.Row) string { return row.Kind }},
		{"workspace", func(row report.Row) string { return row.Workspace }},
		{"counter", func(row report.Row) string { return row.Counter }},
		{"status", func(row report.Row) string { return row.Status }},
		{"delivered_at", func(row report.Row) string { return formatTime(row.Delivery.At) }},
		{"delivered_version", func(row report.Row) string { return row.Delivery.SecretVersion }},
		{"run_id", func(row report.Row) string { return row.Delivery.RunID }},
		{"run_url", func(row report.Row) string { return row.Delivery.RunURL }},
		{"code", func(row report.Row) string { return string(row.Code) }},
		{"address", func(row report.Row) string { return row.Address }},
		{"where", func(row report.Row) string { return row.Where }},
		{"message", func(row report.Row) string { return row.Shortfalls().Messages() }},
		{"report_passed", each(strconv.FormatBool(r.Passed))},
		{"report_max_age", each(r.MaxAge)},
		{"report_covers", each(r.Covers.String())},
		{"report_created_at", each(phrase.Time(r.CreatedAt))},
		{"report_created_by", each(r.CreatedBy)},
		{"report_server", each(r.Server)},
	}
}
