package drafts

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/wobump/wobump/internal/binding"
	"github.com/wobump/wobump/internal/config"
	"github.com/wobump/wobump/internal/scan"
)

const (
	header = "# You can edit this file. wobump discover only adds new bindings at the end.\n" +
		"# If you do not want a binding, remove it and list its use under ignore_uses in the main configuration file.\n"
	producerNote = "This workspace writes the secret, so a rotation generates a new value. With renew: {} that happens only on request. Add a schedule to renew automatically."
)

var (
	listKey   = regexp.MustCompile(`(?m)^\x{FEFF}? *["']?bindings["']? *:`)
	emptyList = regexp.MustCompile(`(?m)^(bindings *:) *\[ *\]`)
	listEntry = regexp.MustCompile(`(?m)^( *)-\s`)
)

// entry returns a draft as an entry of a list that has no indent.
func entry(draft scan.Binding) (string, error) {
	text, err := (&scan.Report{Bindings: []scan.Binding{draft}}).YAML()
	list := strings.ReplaceAll(strings.TrimPrefix(string(text), "bindings:"), "\n  ", "\n")
	if draft.Renew != nil {
		return "# " + producerNote + list, err
	}
	return strings.TrimPrefix(list, "\n"), err
}

// extend adds entries to the end of a file, in its indent and its line endings. The result may not be what is meant, as
// after a list in brackets, so it must pass [holdsJust].
func extend(content []byte, entries string) []byte {
	var added strings.Builder
	if len(content) == 0 {
		added.WriteString(header)
	} else if !bytes.HasSuffix(content, []byte("\n")) {
		added.WriteString("\n")
	}
	if !listKey.Match(content) {
		added.WriteString("bindings:\n")
	}
	indent := "  "
	if first := listEntry.FindSubmatch(content); first != nil {
		indent = string(first[1])
	}
	for line := range strings.Lines(entries) {
		added.WriteString(indent + line)
	}
	text := added.String()
	if bytes.Contains(content, []byte("\r\n")) {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	return append(emptyList.ReplaceAll(content, []byte("$1")), text...)
}

// holdsJust reports whether the server would take a file, and find these bindings in it.
func holdsJust(scope config.Scope, content []byte, want []binding.Settings) bool {
	got, err := scope.ParseFile(content)
	return err == nil && slices.EqualFunc(got, want, binding.Settings.Equal)
}

// mainText returns the least main file with which seed, check and the server work.
func mainText(address, organization, include string) []byte {
	const format = `# wobump discover wrote this file, and will not change it. Add the server's other settings here.
terraform:
  address: %q
  organization: %q
include: [%q]
# List the uses that need no binding here, so that wobump discover does not draft one:
# ignore_uses:
#   - {workspace: "sandbox-*", address: "module.demo.*"}
`
	return fmt.Appendf(nil, format, address, organization, include)
}
