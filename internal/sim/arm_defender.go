package sim

import "strings"

// DefendSQLServer turns on a SQL server's express vulnerability assessment, as Defender for SQL does without being asked.
func (w *World) DefendSQLServer(server string) {
	defer w.enter()()
	w.sqlServers[strings.ToLower(server)].settings["sqlVulnerabilityAssessments"] = []byte(`{"properties": {"state": "Enabled"}}`)
}
