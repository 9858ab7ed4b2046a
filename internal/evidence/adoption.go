package evidence

import (
	"time"

	"github.com/wobump/wobump/internal/binding"
	"github.com/wobump/wobump/internal/code"
	"github.com/wobump/wobump/internal/record"
)

// An Adoption is a resource whose secret has changed, as a new binding of it would find it.
type Adoption struct {
	Address string
	// Attribute is the version attribute, where a provider names it otherwise.
	Attribute string
	// Number is what the counter holds, and ChangedAt is when the secret's newest version was made.
	Number    int64
	ChangedAt time.Time
}

// AskOf returns the inquiry of some resources in one workspace, for a command that has no stored bindings.
func AskOf(adoptions []Adoption) *Inquiry {
	inquiry := &Inquiry{moved: map[string]string{}}
	for _, a := range adoptions {
		b := &record.Binding{
			Settings: binding.Settings{Attribute: a.Attribute},
			Code:     record.Verification{Verdict: code.Verdict{Result: code.Matches, Resources: []string{a.Address}}},
			FirstDay: &record.FirstDay{RunsSince: a.ChangedAt},
		}
		inquiry.questions = append(inquiry.questions, &question{Binding: b, since: a.ChangedAt, number: a.Number})
	}
	return inquiry
}

// FirstDays returns the answer for each adoption of [AskOf], once the runs have been read.
func (in *Inquiry) FirstDays() (days []record.FirstDay) {
	for _, q := range in.questions {
		days = append(days, q.firstDay(in.latest))
	}
	return days
}
