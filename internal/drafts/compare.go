package drafts

import (
	"fmt"
	"slices"
	"strings"

	"github.com/wobump/wobump/internal/binding"
	"github.com/wobump/wobump/internal/code"
	"github.com/wobump/wobump/internal/discover"
	"github.com/wobump/wobump/internal/lists"
	"github.com/wobump/wobump/internal/phrase"
	"github.com/wobump/wobump/internal/plan"
	"github.com/wobump/wobump/internal/reason"
	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/scan"
	"github.com/wobump/wobump/internal/verify"
)

// A difference is what is amiss with a binding that is in the files.
type difference struct {
	binding binding.Settings
	kind    Kind
	message string
}

// few is how many addresses a message lists.
const few = 5

// compare returns the drafts that a workspace's bindings lack, and the bindings that differ from its code.
func compare(w *discover.Workspace, bindings []binding.Settings, ignores []code.Ignore) (missing []scan.Binding, differences []difference) {
	missing = lists.Keep(w.Drafts, func(draft scan.Binding) bool {
		return !slices.ContainsFunc(bindings, func(b binding.Settings) bool { return isFor(draft, b) })
	})
	ignored := func(address string) bool {
		return slices.ContainsFunc(ignores, func(i code.Ignore) bool { return i.Covers(ref.ResolvedWorkspace{Key: w.ID, Name: w.Name}, address) })
	}
	verdicts := verify.Bindings(w.Reading, bindings)
	for i, b := range bindings {
		d := difference{binding: b}
		switch drafted := slices.IndexFunc(w.Drafts, func(draft scan.Binding) bool { return isFor(draft, b) }); {
		case drafted >= 0:
			d.kind, d.message = Changed, howChanged(b, w.Drafts[drafted], w.Complete, ignored)
		case w.Complete && !w.NoCode && !b.DisregardsCode:
			d.kind, d.message = Gone, whyGone(b, w.Reading, verdicts[i])
		}
		if d.message == "" && verdicts[i].Result == code.Differs && !b.DisregardsCode {
			d.kind, d.message = Changed, verdicts[i].Message
		}
		if d.message != "" {
			differences = append(differences, d)
		}
	}
	return missing, differences
}

func counterOf(draft scan.Binding) ref.Counter {
	return ref.Counter{Variable: draft.Variable, Key: draft.Key}
}

func isFor(draft scan.Binding, b binding.Settings) bool {
	return b.Secret == draft.Secret && b.Counter.Is(counterOf(draft))
}

// howChanged goes by what a binding means, so that patterns, an order and a missing list are a person's to choose.
func howChanged(b binding.Settings, draft scan.Binding, complete bool, ignored func(string) bool) string {
	var sentences []string
	listed := lists.Set(plan.Covered(draft.Resources, slices.Concat(b.Resources, b.AllowChanges, b.AllowReplace)))
	unlisted := lists.Keep(draft.Resources, func(address string) bool { return !listed[address] && !ignored(address) })
	if len(b.Resources) > 0 && len(unlisted) > 0 {
		sentences = append(sentences, fmt.Sprintf("The counter also reaches %s. Add each address to the binding's resources. Otherwise wobump holds every rotation instead of applying it.", phrase.List(unlisted, few)))
	}
	if missed := b.Missed(draft.Resources); complete && len(missed) > 0 {
		sentences = append(sentences, fmt.Sprintf("The counter does not reach %s. Remove each address from the binding's resources.", phrase.List(missed, few)))
	}
	switch produces := draft.Renew != nil; {
	case produces && !b.Produces():
		sentences = append(sentences, "The workspace writes this secret. Add renew: {} to the binding.")
	case !produces && b.Produces() && complete:
		sentences = append(sentences, "The workspace does not write this secret. Remove renew from the binding.")
	}
	return strings.Join(sentences, " ")
}

// whyGone returns "" unless the code is against a binding, since people also write those that scan cannot draft.
func whyGone(b binding.Settings, r *code.Reading, verdict code.Verdict) string {
	const remedy = " Remove the binding. If you are sure that it is correct, add verify_code: false to it instead."
	var addresses []string
	for _, arg := range r.Arguments {
		addresses = append(addresses, arg.Address)
	}
	switch {
	case len(verify.StillFed(r, b, lists.Union(addresses))) == 0:
		return "No *_wo_version argument uses the counter." + remedy
	case verdict.Reason == reason.WrongSecret || verdict.Reason == reason.ValueNotFromVault:
		return "The counter does not send this secret." + remedy
	}
	return ""
}
