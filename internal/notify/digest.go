package notify

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/wobump/wobump/internal/phrase"
	"github.com/wobump/wobump/internal/record"
)

// Teams refuses a card above 28 KB, which these sizes stay below.
const (
	digestCapacity = 2000
	// Up to maxUngrouped notices are each shown in full. More are grouped by kind and reason.
	maxUngrouped = 5
	maxSections  = 6
	maxNames     = 3

	maxNameSize    = 160
	maxMessageSize = 1000
)

// A digest is a notification as people read it. All of it is plain text.
type digest struct {
	// title holds nothing but wobump's own words and the organization's name.
	title    string
	sections []section
	// rest says how many notices were left out, if any were.
	rest string
}

// A section shows notices of one kind and reason. Its message and link are those of the first.
type section struct {
	heading, names, message, runURL string
	tone                            tone
}

type tone int

const (
	neutral tone = iota
	bad
	good
)

type wording struct {
	kind      record.NoticeKind
	one, many string
	tone      tone
}

// wordings are in the order in which they are shown.
var wordings = []wording{
	{record.NoticeFailed, "rotation has failed", "rotations have failed", bad},
	{record.NoticeBlocked, "rotation is blocked", "rotations are blocked", bad},
	{record.NoticeHeld, "rotation is held", "rotations are held", bad},
	{record.NoticeErrored, "rotation's run has errored and will be tried again", "rotations' runs have errored and will be tried again", bad},
	{record.NoticeStuck, "rotation is stuck", "rotations are stuck", bad},
	{record.NoticeFrozen, "rotation is frozen", "rotations are frozen", bad},
	{record.NoticeBroken, "binding is broken", "bindings are broken", bad},
	{record.NoticeBehind, "binding is still behind", "bindings are still behind", bad},
	{record.NoticeNeverDelivered, "binding has not been sent its secret", "bindings have not been sent their secrets", bad},
	{record.NoticeRecreated, "resource has a password that is not in the vault", "resources have a password that is not in the vault", bad},
	{record.NoticeCounterLowered, "counter was lowered", "counters were lowered", bad},
	{record.NoticeChangedOutside, "secret was changed outside its producer", "secrets were changed outside their producers", bad},
	{record.NoticeDue, "secret needs a manual renewal", "secrets need a manual renewal", bad},
	{record.NoticeMissed, "use is missed by rotations", "uses are missed by rotations", bad},
	{record.NoticeTokenExpiring, "token expires soon", "tokens expire soon", bad},
	{record.NoticeCanceled, "rotation was canceled", "rotations were canceled", neutral},
	{record.NoticeRotationRecovered, "rotation has recovered", "rotations have recovered", good},
	{record.NoticeBindingRecovered, "binding has recovered", "bindings have recovered", good},
	{record.NoticeTokenReplaced, "token was replaced", "tokens were replaced", good},
	{record.NoticeSuperseded, "rotation was superseded", "rotations were superseded", neutral},
	{record.NoticeRemoved, "binding was removed", "bindings were removed", neutral},
}

func rank(n *record.Notice) int {
	return slices.IndexFunc(wordings, func(w wording) bool { return w.kind == n.Kind })
}

// describe counts notices of one kind in words. It allows for an unknown kind, which a later release may have stored.
func describe(notices []*record.Notice) (string, tone) {
	w := wording{one: "other notice", many: "other notices"}
	if i := rank(notices[0]); i >= 0 {
		w = wordings[i]
	}
	if len(notices) == 1 {
		return "1 " + w.one, w.tone
	}
	return fmt.Sprintf("%d %s", len(notices), w.many), w.tone
}

func newDigest(organization string, notices []*record.Notice) digest {
	notices = latestOfEach(notices)
	slices.SortStableFunc(notices, func(a, b *record.Notice) int { return cmp.Or(rank(a)-rank(b), cmp.Compare(a.Reason, b.Reason)) })
	var counts []string
	for _, group := range groupAdjacent(notices, func(a, b *record.Notice) bool { return a.Kind == b.Kind }) {
		count, _ := describe(group)
		counts = append(counts, count)
	}
	d := digest{title: "wobump in " + organization + ": " + strings.Join(counts, ", ")}
	left := len(notices)
	for _, group := range groupAdjacent(notices, func(a, b *record.Notice) bool {
		return len(notices) > maxUngrouped && a.Kind == b.Kind && a.Reason == b.Reason
	}) {
		if len(d.sections) == maxSections {
			d.rest = fmt.Sprintf("This message leaves out %d more. To see everything that needs attention: wobump status", left)
			break
		}
		d.sections, left = append(d.sections, newSection(group)), left-len(group)
	}
	return d
}

// latestOfEach keeps only the latest notice of each rotation, binding or token, because a digest does not show their order.
// A use is none of these, and is told of only once.
func latestOfEach(notices []*record.Notice) (latest []*record.Notice) {
	seen := map[string]bool{}
	for _, n := range slices.Backward(notices) {
		if subject := cmp.Or(n.RotationID, n.BindingID, n.Organization, n.ID); !seen[subject] {
			seen[subject], latest = true, append(latest, n)
		}
	}
	slices.Reverse(latest)
	return latest
}

func groupAdjacent(notices []*record.Notice, alike func(a, b *record.Notice) bool) (groups [][]*record.Notice) {
	for i, n := range notices {
		if i == 0 || !alike(notices[i-1], n) {
			groups = append(groups, nil)
		}
		groups[len(groups)-1] = append(groups[len(groups)-1], n)
	}
	return groups
}

func newSection(group []*record.Notice) section {
	first := group[0]
	s := section{message: oneLine(first.Message, maxMessageSize), runURL: first.RunURL}
	if s.heading, s.tone = describe(group); first.Reason != "" {
		s.heading += " (" + string(first.Reason) + ")"
	}
	var names []string
	for _, n := range group[:min(len(group), maxNames)] {
		names = append(names, oneLine(nameOf(n), maxNameSize))
	}
	if len(group) > maxNames {
		names = append(names, fmt.Sprintf("and %d more", len(group)-maxNames))
	}
	if s.names = strings.Join(names, ", "); len(group) > 1 {
		s.message = "For the first of them: " + s.message
	}
	return s
}

// nameOf names what a notice is about. A use may have no counter.
func nameOf(n *record.Notice) string {
	switch {
	case n.Organization != "":
		return "The token for " + n.Organization
	case n.Counter.Variable == "":
		return fmt.Sprintf("%s in %s", n.Secret, n.Workspace)
	}
	return fmt.Sprintf("%s in %s (%s)", n.Secret, n.Workspace, n.Counter)
}

func oneLine(text string, size int) string { return phrase.Shorten(phrase.OneLine(text), size) }
