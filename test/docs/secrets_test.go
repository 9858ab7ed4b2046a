package docs

import (
	"regexp"
	"strings"
	"testing"
)

// exposures are the ways in which a command shows a secret to the machine's other users, or leaves it in the shell's history.
var exposures = []struct {
	pattern         *regexp.Regexp
	example, remedy string
}{
	{
		regexp.MustCompile(`\s--(value|[a-z-]*password|[a-z-]*token|client-secret|from-literal)[ =]`),
		`az keyvault secret set --name db --value hunter2`, "pass a file, or /dev/stdin",
	},
	{
		regexp.MustCompile(`\s-[\w-]+[ =]\S*\$\(openssl rand`),
		`helm install --set key="$(openssl rand -hex 24)"`, "pipe the new secret into the command",
	},
	{
		regexp.MustCompile(`://[^\s/:@]*:[^\s/@]+@`),
		`wobump-server --database postgres://me:hunter2@db/wobump`, "leave the password out of the URL",
	},
	{
		regexp.MustCompile(`(TOKEN|PASSWORD|SECRET)=["']?[\w.<]`),
		`export TFE_TOKEN=...`, "take it with read -rs",
	},
	{
		// A shell's own echo starts no process, so only a variable that follows a flag counts.
		regexp.MustCompile(`(^|\s)-[\w-]+ [^|;]*\$\{?\w*(TOKEN|PASSWORD|SECRET)`),
		`curl -H "Authorization: Bearer $WOBUMP_API_TOKEN"`, "pipe it in with echo, and write @- in its place",
	},
}

func TestNoGuidePutsASecretOnACommandLine(t *testing.T) {
	pages := markdown(t)
	for _, exposure := range exposures {
		if !exposure.pattern.MatchString(exposure.example) {
			t.Errorf("%s does not find its own example", exposure.pattern)
		}
		for name, page := range pages {
			for i, line := range strings.Split(page, "\n") {
				if exposure.pattern.MatchString(line) {
					t.Errorf("%s:%d puts a secret on a command line; %s:\n%s", name, i+1, exposure.remedy, line)
				}
			}
		}
	}
}
