package discover

import (
	"slices"
	"time"

	"github.com/zclconf/go-cty/cty"

	"github.com/wobump/wobump/internal/check"
	"github.com/wobump/wobump/internal/code"
	"github.com/wobump/wobump/internal/counter"
	"github.com/wobump/wobump/internal/evidence"
	"github.com/wobump/wobump/internal/listing"
	"github.com/wobump/wobump/internal/lists"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/remote"
)

// A Delivery says whether a use has its secret's newest version, by the server's rule for a binding's first day.
type Delivery string

// The deliveries.
const (
	Current   Delivery = "current"   // A run has sent that version, or the secret never changed.
	Behind    Delivery = "behind"    // No run has.
	Unknown   Delivery = "unknown"   // The code or the past runs cannot tell.
	Unchecked Delivery = "unchecked" // The vault or the past runs could not be read.
)

// A question has what the code shows of a use with a counter. The counter's number is the only value that is kept.
type question struct {
	number    int64
	attribute string
	// doubt says why the runs could not tell.
	doubt string
}

// noteCounters prepares the question of each use that has a counter. A producer's write reads no secret, and is exempt.
func (s *survey) noteCounters(uses []*Use) {
	values := map[string]*counter.Value{}
	for _, u := range uses {
		reads := s.readsOf(u)
		if u.Variable == "" || u.Status == code.UseIgnored || len(reads) == 0 {
			continue
		}
		if values[u.Variable] == nil {
			values[u.Variable] = parsed(s.Report.Variables[u.Variable].Value)
		}
		number, err := values[u.Variable].Read(u.Key)
		u.question = &question{number: number, attribute: s.bound[u.key()].Attribute}
		if slices.ContainsFunc(reads, func(read code.Read) bool { return read.Pinned != code.No }) {
			u.question.doubt = "The code may read a fixed version of the secret, so a run may have sent an older version."
		} else if err != nil {
			u.question.doubt = "wobump does not know the counter's number, so it cannot tell from past runs what was sent."
		}
	}
}

func parsed(value cty.Value) *counter.Value {
	if value == cty.NilVal {
		return counter.Parse("")
	}
	return counter.Parse(counter.Spell(value))
}

// Counted returns the uses of which it can be asked whether they are behind. Each must be given its secret's versions.
func (w *Workspace) Counted() []*Use {
	return lists.Keep(w.Uses, func(u *Use) bool { return u.question != nil })
}

// TakeVersions answers what the vault alone can. It leaves Delivery empty if the past runs must be read. began is when
// the first workspace was read.
func (u *Use) TakeVersions(versions []remote.Version, began time.Time) {
	if len(versions) == 0 {
		u.NotChecked(check.Secret(u.Secret, nil).Message)
		return
	}
	u.ChangedAt = listing.New(record.Versions{}, versions, began).FirstDay(&record.Rows{}, &record.Binding{}).RunsSince.UTC()
	switch {
	case u.ChangedAt.IsZero():
		u.Delivery = Current
	case u.ChangedAt.After(began):
		u.Delivery, u.DeliveryMessage = Unknown, "The secret changed while the workspaces were read. Run wobump discover again."
	case u.question.doubt != "":
		u.Delivery, u.DeliveryMessage = Unknown, u.question.doubt
	}
}

// NotChecked notes why the vault or the past runs could not be read.
func (u *Use) NotChecked(why string) { u.Delivery, u.DeliveryMessage = Unchecked, why }

// Open returns the uses whose delivery only the past runs can show.
func (w *Workspace) Open() []*Use {
	return lists.Keep(w.Counted(), func(u *Use) bool { return u.Delivery == "" })
}

// Inquiry returns what the past runs are to be asked about the open uses.
func (w *Workspace) Inquiry() *evidence.Inquiry {
	var adopted []evidence.Adoption
	for _, u := range w.Open() {
		adopted = append(adopted, evidence.Adoption{Address: u.Address, Attribute: u.question.attribute, Number: u.question.number, ChangedAt: u.ChangedAt})
	}
	return evidence.AskOf(adopted)
}

// TakeAnswers takes the inquiry once it has read the runs.
func (w *Workspace) TakeAnswers(inquiry *evidence.Inquiry) {
	days := inquiry.FirstDays()
	for i, u := range w.Open() {
		switch {
		case days[i].Fault != nil:
			u.Delivery = Behind
		case days[i].Inconclusive:
			u.Delivery, u.DeliveryMessage = Unknown, "wobump cannot tell from past runs: there are too many runs, a plan is unreadable, or an apply started just as the secret changed."
		default:
			u.Delivery = Current
		}
	}
}
