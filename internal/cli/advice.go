package cli

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/wobump/wobump/api"
	"github.com/wobump/wobump/internal/phrase"
	"github.com/wobump/wobump/internal/reason"
)

// nextCommand suggests the command that a person is likely to want next for a rotation. It is empty if the rotation's
// message already gives a command for the rotation.
func nextCommand(id string, state api.State, message string) string {
	switch {
	case id == "", strings.Contains(message, id):
		return ""
	case finalCommand.MatchString(message):
		// A retry would compete with the message's own remedy.
	case state == api.StateFailed, state == api.StateBlocked:
		return "To try again: " + phrase.Retry(id)
	}
	return "For details: wobump show " + id
}

// waitsInTerraform reports whether a rotation's run waits for somebody to act in HCP Terraform.
func waitsInTerraform(state api.State, why string) bool {
	return state == api.StateHeld || reason.Code(why).WaitsForOthers()
}

// runLink returns the URL of a run that waits for somebody, unless the rotation's message already has a link.
func runLink(r api.Rotation) string {
	if !waitsInTerraform(r.State, r.Reason) || strings.Contains(r.Message, "https://") {
		return ""
	}
	return r.RunURL
}

// maxPerCause is how many bindings are explained for one cause.
const maxPerCause = 5

const toSeeEachMessage = "To see each message: wobump status --all"

// causeCounts keep a cause that many bindings share from burying the other causes.
type causeCounts struct {
	inOrder []string
	counts  map[string]int
}

// causeOf does not go by the message, which often names the binding's workspace.
func causeOf(b api.Binding) string {
	return withReason(cmp.Or(b.RotationState, api.State(b.Status)), b.Reason)
}

// admit counts a binding, and reports whether it is among the first few with its cause.
func (c *causeCounts) admit(cause string) bool {
	if c.counts == nil {
		c.counts = map[string]int{}
	}
	if c.counts[cause]++; c.counts[cause] == 1 {
		c.inOrder = append(c.inOrder, cause)
	}
	return c.counts[cause] <= maxPerCause
}

// printLeftOut counts the bindings that were not admitted, and then gives the advice. It prints nothing if there are none.
func (c *causeCounts) printLeftOut(p *printer, advice string) {
	var counts []string
	for _, cause := range c.inOrder {
		if more := c.counts[cause] - maxPerCause; more > 0 {
			counts = append(counts, fmt.Sprintf("%d more with %s", more, cause))
		}
	}
	if len(counts) > 0 {
		p.printf("\n")
		p.paragraph("", fmt.Sprintf("Only the first %d bindings of each cause are explained above. Not explained: %s. %s", maxPerCause, strings.Join(counts, ", "), advice))
	}
}
