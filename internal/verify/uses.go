package verify

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/wobump/wobump/internal/binding"
	"github.com/wobump/wobump/internal/code"
	"github.com/wobump/wobump/internal/ref"
)

// Uses returns a workspace's uses in a fixed order, each with its status under the workspace's bindings.
func Uses(r *code.Reading, w ref.ResolvedWorkspace, bindings []binding.Settings, ignores []code.Ignore) []code.Use {
	uses := allUses(r, bindings)
	// Of a resource's uses of one secret, the one that most needs a person stands for all.
	urgency := []code.UseStatus{code.UseInState, code.UseNoCounter, code.UseUnbound, code.UseUnread, code.UseBound}
	slices.SortStableFunc(uses, func(a, b code.Use) int {
		return cmp.Or(cmp.Compare(a.Secret, b.Secret), cmp.Compare(a.Address, b.Address), cmp.Compare(slices.Index(urgency, a.Status), slices.Index(urgency, b.Status)))
	})
	uses = slices.CompactFunc(uses, func(a, b code.Use) bool { return a.Secret == b.Secret && a.Address == b.Address })

	for i, use := range uses {
		names := func(ignore code.Ignore) bool { return ignore.Covers(w, use.Address) }
		if use.Status != code.UseBound && slices.ContainsFunc(ignores, names) {
			uses[i].Status, uses[i].Message = code.UseIgnored, ""
		}
	}
	return uses
}

func allUses(r *code.Reading, bindings []binding.Settings) (uses []code.Use) {
	if r.Unread != "" {
		return []code.Use{{Status: code.UseUnread, Message: r.Unread}}
	}
	for _, gap := range r.Gaps {
		if gap.Module {
			message := "wobump could not read this code, and it may use a secret. " + gap.Why
			uses = append(uses, code.Use{Address: gap.Address, File: gap.At.File, Line: gap.At.Line, Status: code.UseUnread, Message: message})
		}
	}
	bound, writers := boundSecrets{}, map[string][]*code.Argument{}
	for _, b := range bindings {
		key := boundSecret{b.Secret, b.Counter.String()}
		bound[key] = append(bound[key], b)
	}
	for i, arg := range r.Arguments {
		if arg.Writes != nil && arg.Writes.Secret() != "" && arg.Doubt == "" {
			for _, origin := range arg.Origins {
				writers[origin] = append(writers[origin], &r.Arguments[i])
			}
		}
	}
	for i := range r.Arguments {
		arg := &r.Arguments[i]
		for _, read := range arg.Reads {
			uses = append(uses, bound.useOf(arg, read))
		}
		uses = append(uses, missedByRenewal(arg, writers)...)
	}
	return uses
}

type boundSecret struct {
	secret  ref.Secret
	counter string
}

type boundSecrets map[boundSecret][]binding.Settings

// covering returns the counter of a binding of a read's secret that feeds the argument, if there is one. That binding covers
// the argument only among its resources, since a rotation counts as applied whatever the others got.
func (bound boundSecrets) covering(arg *code.Argument, read code.Read) (fed ref.Counter, covered bool) {
	counters := []ref.Counter{arg.Counter}
	for _, a := range arg.Attributes {
		counters = append(counters, a.Counter)
	}
	for _, counter := range counters {
		for _, b := range bound[boundSecret{read.Secret(), counter.String()}] {
			if !feeds(b, arg) {
				continue
			}
			if fed = counter; landsOn(b, arg.Address) {
				return fed, true
			}
		}
	}
	return fed, false
}

func (bound boundSecrets) useOf(arg *code.Argument, read code.Read) code.Use {
	use := code.Use{Secret: read.Secret(), Address: arg.Address, File: arg.At.File, Line: arg.At.Line}
	counter, covered := bound.covering(arg, read)
	switch why := cmp.Or(read.Unread, arg.Doubt, arg.UnknownVersion); {
	case covered:
		use.Status, use.Counter = code.UseBound, counter
	case why != "":
		use.Secret, use.Status = "", code.UseUnread
		use.Message = fmt.Sprintf("The resource may use %s, but %s.", describe(read.SecretName), why)
	case arg.InState:
		use.Status = code.UseInState
		use.Message = fmt.Sprintf("A data source passes the secret to the argument %s, so the secret is stored in state, and no counter sends it. "+
			"Read the secret with an ephemeral resource, pass it to a write-only argument, and add a binding.", arg.Name)
	case arg.NoCounter != "":
		use.Status, use.Message = code.UseNoCounter, "No counter can send the secret: "+arg.NoCounter+"."
	case read.Pinned == code.Yes:
		use.Status, use.Counter = code.UseUnbound, arg.Counter
		use.Message = fmt.Sprintf("The secret is read at a fixed version (%s). Remove the version argument there, and bind the secret to %s, or list this use under ignore_uses.", read.At, arg.Counter)
	case counter.Variable != "":
		use.Status, use.Counter = code.UseUnbound, counter
		use.Message = fmt.Sprintf("The binding of %s does not have this resource in its resources, so a rotation can land without updating it. "+
			"Add the resource to that list, or list this use under ignore_uses.", counter)
	default:
		use.Status, use.Counter = code.UseUnbound, arg.Counter
		use.Message = fmt.Sprintf("No binding raises %s when the secret changes. Add a binding, or list this use under ignore_uses.", arg.Counter)
	}
	if arg.Hazard != nil && !covered {
		use.Message += " " + describeHazard(arg)
	}
	return use
}

// missedByRenewal returns a use for each secret whose new value an argument takes straight from its generator, and under
// another counter than the secret does. The two get the same value only when they are created.
func missedByRenewal(arg *code.Argument, writers map[string][]*code.Argument) (uses []code.Use) {
	if arg.Writes != nil || arg.Doubt+arg.UnknownVersion != "" {
		return nil
	}
	for _, origin := range arg.Origins {
		shares := func(writer *code.Argument) bool {
			return writer.Counter.Is(arg.Counter) || slices.ContainsFunc(arg.Attributes, func(a code.Attribute) bool { return a.Counter.Is(writer.Counter) })
		}
		if all := writers[origin]; len(all) > 0 && all[0].Counter.Variable != "" && !slices.ContainsFunc(all, shares) {
			uses = append(uses, code.Use{
				Secret: all[0].Writes.Secret(), Address: arg.Address, File: arg.At.File, Line: arg.At.Line, Status: code.UseNoCounter,
				Message: fmt.Sprintf("The resource takes the secret's value from %s, but a renewal does not send it here. Give %s the counter %s.", origin, arg.Name, all[0].Counter),
			})
		}
	}
	return uses
}
