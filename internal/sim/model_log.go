package sim

import (
	"fmt"
	"strings"
)

// Where the log of the model's errored plan or apply says that the error is, whatever its cause.
const (
	ErrorAddress = "postgresql_grant.readers"
	ErrorFile    = "grants.tf"
	ErrorLine    = 42
)

// plantedDiagnostic is in the summary, the detail and the snippet of every diagnostic.
const plantedDiagnostic = "planted-diagnostic"

type diagnostic struct {
	severity, address, file string
	line                    int
}

// The warning comes first and is about another place, so that a reader who takes it for the error shows.
var modelDiagnostics = []diagnostic{
	{"warning", "postgresql_schema.legacy", "schemas.tf", 7},
	{"error", ErrorAddress, ErrorFile, ErrorLine},
}

// modelLog is the log of a plan or an apply that has ended with err.
func (ws *Workspace) modelLog(err error) string {
	// The worker's own lines are plain in both forms.
	log := "Terraform v1.11.4\non linux_amd64\nInitializing plugins and modules...\n"
	render := diagnostic.console
	if !ws.settings.ConsoleLogs {
		render = diagnostic.structured
		log += `{"@level":"info","@message":"Terraform 1.11.4","@module":"terraform.ui","terraform":"1.11.4","type":"version","ui":"1.2"}` + "\n"
	}
	if err == nil {
		return log
	}
	return log + render(modelDiagnostics[0]) + render(modelDiagnostics[1]) + "Operation failed: failed running terraform (exit 1)\n"
}

func (d diagnostic) title() string {
	return strings.ToUpper(d.severity[:1]) + d.severity[1:] + ": "
}

func (d diagnostic) block() string {
	a := parseAddress(d.address)
	return fmt.Sprintf("resource %q %q", a.kind, a.name)
}

const (
	diagnosticSummary = "login failed for " + plantedDiagnostic + "-summary"
	diagnosticDetail  = `The value "` + plantedDiagnostic + `-detail" was refused.`
	diagnosticCode    = `  password = "` + plantedDiagnostic + `-snippet"`
)

func (d diagnostic) structured() string {
	return fmt.Sprintf(`{"@level":%q,"@message":%q,"@module":"terraform.ui","diagnostic":{"severity":%q,"summary":%q,"detail":%q,"address":%q,`+
		`"range":{"filename":%q,"start":{"line":%[8]d,"column":3,"byte":811},"end":{"line":%[8]d,"column":11,"byte":819}},`+
		`"snippet":{"context":%[9]q,"code":%[10]q,"start_line":%[8]d,"highlight_start_offset":2,"highlight_end_offset":10,"values":[]}},"type":"diagnostic"}`+"\n",
		strings.TrimSuffix(d.severity, "ing"), d.title()+diagnosticSummary, d.severity, diagnosticSummary, diagnosticDetail, d.address,
		d.file, d.line, d.block(), diagnosticCode)
}

func (d diagnostic) console() string {
	const bold, reset = "\x1b[1m", "\x1b[0m"
	color := map[string]string{"warning": "\x1b[33m", "error": "\x1b[31m"}[d.severity]
	var box strings.Builder
	box.WriteString(color + "╷" + reset + reset + "\n")
	for _, line := range []string{
		bold + color + d.title() + reset + reset + bold + diagnosticSummary + reset,
		"",
		reset + "  with " + d.address + ",",
		fmt.Sprintf("  on %s line %d, in %s:", d.file, d.line, d.block()),
		fmt.Sprintf("%4d: %s%s", d.line, diagnosticCode, reset),
		"",
		diagnosticDetail,
	} {
		box.WriteString(color + "│" + reset + " " + reset + line + "\n")
	}
	return box.String() + color + "╵" + reset + reset + "\n"
}
