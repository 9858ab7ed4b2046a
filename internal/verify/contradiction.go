package verify

import (
	"cmp"
	"slices"

	"github.com/wobump/wobump/internal/binding"
	"github.com/wobump/wobump/internal/code"
	"github.com/wobump/wobump/internal/phrase"
	"github.com/wobump/wobump/internal/reason"
)

// withoutSecret judges a binding whose counter is not seen to send its secret. It differs only if nothing that the counter
// reaches might send that secret after all.
func (w *workspace) withoutSecret(b binding.Settings, s *sent) code.Verdict {
	if verdict, found := w.otherWay(b, s); found {
		return verdict
	}
	if len(s.arguments) == 0 {
		return unread("%s does not seem to go directly into any *_wo_version argument. Only a plan can show what it sends. Check that the binding names the variable that the code uses.", subject(b))
	}
	first := s.likelyMistake
	switch {
	case b.Attribute != "" && !slices.ContainsFunc(s.arguments, func(arg *code.Argument) bool { return len(arg.Attributes) > 0 }):
		return unread("%s does not seem to feed %s in a resource that takes a secret, so only a plan can show what it sends there. Check the binding's attribute.", subject(b), b.Attribute)
	case b.Produces() && len(s.writes) == 0:
		return unread("%s does not seem to write %s: it goes to %s. "+writeOrNotRenew, subject(b), b.Secret, where(first))
	case b.Produces() || len(s.reads) > 0:
		return differs(reason.WrongSecret, "%s sends %s, and not %s: see %s. Correct the binding's secret, the code, or the variable that names the secret.",
			subject(b), phrase.List(s.secrets, few), b.Secret, where(first))
	}
	what := "a constant or an input variable"
	if len(first.Origins) > 0 {
		what = phrase.List(first.Origins, few)
	}
	return differs(reason.ValueNotFromVault, `%s sends nothing from Key Vault: %s gets only %s. Read %s there, with ephemeral "azurerm_key_vault_secret".`,
		subject(b), where(first), what, b.Secret)
}

const writeOrNotRenew = "Use this counter as the secret's value_wo_version, or remove renew from the binding."

// otherWay looks for a way by which a bump might send or write the secret, though the code does not show it for certain.
func (w *workspace) otherWay(b binding.Settings, s *sent) (_ code.Verdict, found bool) {
	if written := exactly(s.writes, b.Secret); len(written) > 0 {
		return writesOwnSecret(b, written[0].Argument), true
	}
	if read := exactly(s.reads, b.Secret); len(read) > 0 {
		return unread("%s sends %s to %s, but does not seem to write the secret. "+writeOrNotRenew, subject(b), b.Secret, where(read[0].Argument)), true
	}
	if m, found := s.suspect(b); found {
		return notCertain(b, m), true
	}
	for _, key := range keysOf(b.Counter) {
		if gaps := w.gaps[key]; len(gaps) > 0 {
			return unread("%s may go into %s (%s), which wobump could not read. %s", subject(b), gaps[0].Address, gaps[0].At, gaps[0].Why), true
		}
		if w.suspects[key] == nil {
			w.suspects[key] = newSecretIndex(w.triggered[key])
		}
		if m, found := w.suspects[key].suspect(b); found {
			why := cmp.Or(m.UnknownVersion, m.Doubt, m.NoCounter, "the counter does not feed its *_wo_version argument")
			return unread("%s may send %s to %s, but that is not certain: %s.", subject(b), b.Secret, where(m.Argument), why), true
		}
	}
	return code.Verdict{}, false
}

// suspect returns an argument that might read or write a binding's secret.
func (index *secretIndex) suspect(b binding.Settings) (mention, bool) {
	for _, mentions := range []map[[2]string][]mention{index.reads, index.writes} {
		if found := exactly(mentions, b.Secret); len(found) > 0 {
			return found[0], true
		}
		if m, found := perhaps(mentions, b.Secret); found {
			return m, true
		}
	}
	return mention{Argument: index.open}, index.open != nil
}

// writesOwnSecret leaves the binding to the guard, which has a reason of its own for it.
func writesOwnSecret(b binding.Settings, writer *code.Argument) code.Verdict {
	return unread("%s writes %s itself, with %s. If this workspace makes the secret, add renew to the binding.", subject(b), b.Secret, where(writer))
}

// notCertain says why it is not certain what an argument gets.
func notCertain(b binding.Settings, m mention) code.Verdict {
	var why string
	switch {
	case m.Doubt != "":
		why = m.Doubt
	case m.Unread != "":
		why = m.Unread
	case m.Pinned != code.No:
		why = "the version at " + m.Read.At.String() + " may not be the newest"
	case m.Early != code.No:
		why = "the read at " + m.Read.At.String() + " might not wait until the secret has been written"
	default:
		why = "its value comes from " + m.Foreign + ", which may hold anything"
	}
	return unread("%s goes to %s, but it is not certain that this argument gets %s: %s.", subject(b), where(m.Argument), b.Secret, why)
}
