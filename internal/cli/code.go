package cli

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"github.com/wobump/wobump/api"
	"github.com/wobump/wobump/internal/lists"
	"github.com/wobump/wobump/internal/phrase"
)

// The most missed uses and causes that a command lists beside its result.
const (
	maxMissedShown = 20
	maxCausesShown = 5
)

// missedUses are the uses of some secrets that no rotation reaches.
type missedUses struct {
	// first has those that the server has sent, which are only the first few of each secret.
	first []api.Use
	count int
	// secrets are those that have been counted.
	secrets map[string]bool
}

func missedByRotations(rotations ...api.Rotation) (m missedUses) {
	for _, r := range rotations {
		m.add(r.Secret, r.Missed, r.MissedCount)
	}
	return m
}

func missedByBindings(bindings []api.Binding) (m missedUses) {
	for _, b := range bindings {
		m.add(b.Secret, b.Missed, b.MissedCount)
	}
	return m
}

// add counts a secret once, since each of its bindings and rotations has the same uses.
func (m *missedUses) add(secret string, first []api.Use, count int) {
	if count == 0 || m.secrets[secret] {
		return
	}
	if m.secrets == nil {
		m.secrets = map[string]bool{}
	}
	m.secrets[secret], m.first, m.count = true, append(m.first, first...), m.count+count
}

// printMissed prints a blank line first, and nothing at all if no use is missed.
func (c *console) printMissed(m missedUses) {
	if m.count == 0 {
		return
	}
	c.out.printf("\n")
	c.out.heading(bad, "Missed uses: "+strconv.Itoa(m.count)+". These places keep the old value when wobump rotates their secret, because no binding reaches them.")
	shown := m.first[:min(len(m.first), maxMissedShown)]
	c.printUses(shown)
	if more := m.count - len(shown); more > 0 {
		c.out.printf("And %d more. To list them all: wobump uses --missed\n", more)
	}
}

func (p *printer) code(result api.Code) styledText {
	colours := map[api.Code]colour{api.CodeMatches: good, api.CodeUnread: caution, api.CodeDiffers: bad}
	return p.styled(colours[result], string(result))
}

// codeNote says why the code does not bear a binding out. It is empty if the code matches.
func codeNote(b api.Binding) string {
	switch b.Code {
	case api.CodeDiffers:
		return "The code differs from the binding. " + b.CodeMessage
	case api.CodeUnread:
		return "wobump could not verify in the code which secret the counter sends. " + b.CodeMessage
	default:
		return ""
	}
}

func unreadCodeText(places int) string {
	return "wobump could not read the code in " + plural(places, "place") + ", so there may be more uses."
}

// printUnverified sums up what could not be verified of bindings that may well be up to date.
func (c *console) printUnverified(bindings []api.Binding) {
	unread := lists.Keep(bindings, func(b api.Binding) bool { return b.Code == api.CodeUnread })
	c.printCauses("For "+plural(len(unread), "binding")+", wobump could not verify in the code which secret is sent:",
		unread, func(b api.Binding) string { return b.CodeMessage })
	// One that has a reason has a row of its own.
	unproven := lists.Keep(bindings, func(b api.Binding) bool { return b.Status == api.StatusAdopted && b.Reason == "" && b.Message != "" })
	c.printCauses("For "+plural(len(unproven), "adopted binding")+", wobump knows of no run that sent the secret:",
		unproven, func(b api.Binding) string { return b.Message })
}

// printCauses names the commonest causes with a few of their workspaces, since one cause often holds for hundreds.
// It prints a blank line first, and nothing at all if there is no binding.
func (c *console) printCauses(heading string, bindings []api.Binding, messageOf func(api.Binding) string) {
	if len(bindings) == 0 {
		return
	}
	workspaces := map[string][]string{}
	for _, b := range bindings {
		workspaces[messageOf(b)] = append(workspaces[messageOf(b)], workspaceOf(b))
	}
	causes := slices.SortedFunc(maps.Keys(workspaces), func(a, b string) int {
		return cmp.Or(len(workspaces[b])-len(workspaces[a]), cmp.Compare(a, b))
	})
	c.out.printf("\n")
	c.out.heading(caution, heading)
	for _, cause := range causes[:min(len(causes), maxCausesShown)] {
		names, label := lists.Union(workspaces[cause]), "In the workspace "
		if len(names) > 1 {
			label = "In the workspaces "
		}
		c.out.paragraph("    ", label+phrase.List(names, 3)+": "+cause)
	}
	if more := len(causes) - maxCausesShown; more > 0 {
		c.out.printf("    And %s. To list them all: wobump status --all\n", plural(more, "other cause"))
	}
}
