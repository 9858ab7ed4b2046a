package chaos

import (
	"fmt"
	"slices"
	"time"

	"github.com/wobump/wobump/api"
	"github.com/wobump/wobump/internal/sim"
)

// A Verdict compares what the stand-ins saw with what the API said. A change is a new version, a secret that falls due
// or a manual rotation, and counts once for each binding. Each list has a line for each case.
type Verdict struct {
	// Each change that was made has landed, is behind, or is lost.
	Made, Landed int
	Behind, Lost []string

	FalselyGreen []string
	Bumps        int
	BumpedTwice  []string
}

// Judge checks the histories of a round that has settled.
func Judge(histories []History) Verdict {
	var v Verdict
	for _, h := range histories {
		made, missing := len(h.Changes)+len(h.Dues)+len(h.Requests), h.missing()
		v.Made += made
		v.Landed += made - len(missing)
		if isBehind(h.Shown) {
			v.Behind = append(v.Behind, h.label(missing, ": "+h.Shown.Reason)...)
		} else {
			v.Lost = append(v.Lost, h.label(missing, ", and the binding is "+string(h.Shown.Status))...)
		}
		if len(missing) > 0 && isGreen(h.Shown) {
			v.FalselyGreen = append(v.FalselyGreen, h.label(missing[:1], ", yet the binding ends as "+string(h.Shown.Status))...)
		}
		if h.Torn && !isBehind(h.Shown) {
			v.FalselyGreen = append(v.FalselyGreen, h.label([]string{"the vault and the resource have different passwords"}, ", yet the binding ends as "+string(h.Shown.Status))...)
		}
		v.FalselyGreen = append(v.FalselyGreen, h.label(slices.Concat(h.falselyApplied(), h.greenTooEarly()), "")...)
		v.Bumps += len(h.targets())
		v.BumpedTwice = append(v.BumpedTwice, h.label(h.bumpedTwice(), "")...)
	}
	return v
}

func (h History) label(cases []string, suffix string) []string {
	lines := make([]string, len(cases))
	for i, text := range cases {
		lines[i] = fmt.Sprintf("%s in %s: %s%s", h.Binding.Secret(), h.Binding.Workspace, text, suffix)
	}
	return lines
}

// missing describes the changes that have not landed. A version lands with any later one, and a
// manual rotation with a number that is newer than it.
func (h History) missing() (cases []string) {
	last := h.lastSend()
	for _, c := range h.Changes[h.versionIndex(last.SecretVersion)+1:] {
		cases = append(cases, fmt.Sprintf("version %.8s of %s was not sent", c.Version, clock(c.At)))
	}
	for _, due := range h.Dues {
		if last.Time.Before(due) {
			cases = append(cases, "the secret that fell due at "+clock(due)+" was not renewed")
		}
	}
	for _, r := range h.Requests {
		if !h.answered(r, last.Time) {
			cases = append(cases, fmt.Sprintf("the manual rotation of %s was not sent", clock(r.Sent)))
		}
	}
	return cases
}

func (h History) answered(r Request, by time.Time) bool {
	return h.highestSent(by) > h.highestWritten(r.Sent)
}

// falselyApplied describes the applied rotations whose run had not, by then, sent their number
// with their version or, unless they are a producer's, a later one.
func (h History) falselyApplied() (cases []string) {
	for _, r := range h.Rotations {
		proves := func(s sim.Send) bool {
			rightNumber := s.RunID == r.RunID && r.To != nil && s.Version == *r.To
			laterVersion := !h.Binding.Produces() && h.versionIndex(s.SecretVersion) >= h.versionIndex(r.SecretVersion)
			rightVersion := s.SecretVersion == r.SecretVersion || laterVersion
			inTime := r.FinishedAt != nil && !s.Time.Truncate(time.Millisecond).After(*r.FinishedAt)
			return rightNumber && rightVersion && inTime
		}
		if r.State == api.StateApplied && !slices.ContainsFunc(h.Sends, proves) {
			cases = append(cases, fmt.Sprintf("rotation %s was applied without %s having sent it", r.ID, r.RunID))
		}
	}
	return cases
}

// greenTooEarly describes the first time that a server showed the binding as green while it knew of a bump or a
// request that was not sent yet. An accepted event does not count, since it is only a hint until the vault is listed.
func (h History) greenTooEarly() []string {
	for _, g := range h.Greens {
		if written := h.highestWritten(g.Asked); written > h.highestSent(g.Answered) {
			return []string{fmt.Sprintf("green at %s, when %d was written and not sent", clock(g.Asked), written)}
		}
		for _, r := range h.Requests {
			if r.Taken.Before(g.Asked) && !h.answered(r, g.Answered) {
				return []string{fmt.Sprintf("green at %s, when rotation %s was taken and not sent", clock(g.Asked), r.RotationID)}
			}
		}
	}
	return nil
}

// clock writes a time as the servers' logs do, without the day.
func clock(t time.Time) string { return t.UTC().Format("15:04:05.000") }
