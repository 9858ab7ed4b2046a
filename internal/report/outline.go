package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/wobump/wobump/api"
	"github.com/wobump/wobump/internal/phrase"
)

// Limits says what no report shows.
func (*Report) Limits() string {
	return "A secret's age is the age of the newest version that wobump has seen in Key Vault. wobump never reads a secret's value, so it cannot " +
		"tell whether the value is new, or whether it works. wobump checks only the current Terraform code. Earlier runs may have used different code. The report includes a secret or a " +
		"consumer only if it has a binding, or appears in code that the server has read."
}

// Question is what the report answers.
func (r *Report) Question() string {
	return "Was every secret rotated in the last " + r.MaxAge + ", and did every consumer get it?"
}

// Answer is the verdict. It counts the exemptions too, since a secret passes without them.
func (r *Report) Answer() string {
	passed, uses := 0, slices.Clone(r.OtherUses)
	for _, s := range r.Secrets {
		if uses = append(uses, s.Uses...); s.Passed {
			passed++
		}
	}
	byStatus := map[api.UseStatus]int{}
	for _, u := range uses {
		byStatus[u.Status]++
	}
	answer := "Failed."
	if r.Passed {
		answer = "Passed."
	}
	return answer + fmt.Sprintf(" Secrets that pass: %d of %d.", passed, len(r.Secrets)) +
		counted("Places where the code could not be read, which may hide a consumer", byStatus[api.UseStatusUnread]) +
		counted("Uses that ignore_uses exempts", byStatus[api.UseStatusIgnored])
}

// counted returns a further sentence, unless there is nothing to count.
func counted(what string, n int) string {
	if n == 0 {
		return ""
	}
	return fmt.Sprintf(" %s: %d.", what, n)
}

// String says in words what a report covers.
func (c Coverage) String() string {
	text := "Every secret that is bound or used"
	if len(c.Workspaces) > 0 {
		text += " in " + either(c.Workspaces)
	}
	if len(c.Secrets) > 0 {
		text += " and matches " + either(c.Secrets)
	}
	if len(c.CallerWorkspaces) > 0 {
		text += ", but only within the workspaces that the token can see: " + phrase.List(c.CallerWorkspaces, len(c.CallerWorkspaces)) + "."
	} else {
		text += ", with its consumers in any workspace."
	}
	if c.UnreadElsewhere > 0 {
		text += fmt.Sprintf(" Other workspaces have code that wobump could not read (places: %d). That code might use these secrets, but the report does not count it as a failure.", c.UnreadElsewhere)
	}
	return text
}

func either[S ~string](patterns []S) string {
	return strings.ReplaceAll(phrase.List(patterns, len(patterns)), ", ", " or ")
}

// Reasons returns the shortfalls' reasons with commas between, or "" if there are none.
func (all Shortfalls) Reasons() string {
	return all.join(",", func(s Shortfall) string { return string(s.Reason) })
}

// Messages returns the shortfalls' messages as one text, for a cell of the CSV.
func (all Shortfalls) Messages() string {
	return all.join(" ", func(s Shortfall) string { return s.Message })
}

func (all Shortfalls) join(separator string, text func(Shortfall) string) string {
	texts := make([]string, len(all))
	for i, s := range all {
		texts[i] = text(s)
	}
	return strings.Join(texts, separator)
}

// Dates says in words how old the secret's newest version is, and when it expires.
func (s *Secret) Dates() string {
	if s.AgeDays == nil {
		return "Its age is not known."
	}
	expiry := "no expiry"
	if !s.ExpiresAt.IsZero() {
		expiry = "expires " + phrase.Time(s.ExpiresAt)
	}
	return fmt.Sprintf("%dd old: version %.8s, created %s, %s", *s.AgeDays, s.Version, phrase.Time(s.CreatedAt), expiry)
}
