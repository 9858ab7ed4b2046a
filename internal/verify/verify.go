// Package verify answers what a workspace's code means for its bindings, and which uses of a secret they cover.
package verify

import (
	"fmt"
	"slices"

	"github.com/wobump/wobump/internal/binding"
	"github.com/wobump/wobump/internal/code"
	"github.com/wobump/wobump/internal/lists"
	"github.com/wobump/wobump/internal/phrase"
	"github.com/wobump/wobump/internal/reason"
)

// Bindings returns a verdict for each of a workspace's bindings, in their order.
func Bindings(r *code.Reading, bindings []binding.Settings) []code.Verdict {
	return newWorkspace(r, bindings).verdicts(bindings)
}

func (w *workspace) verdicts(bindings []binding.Settings) []code.Verdict {
	verdicts := make([]code.Verdict, len(bindings))
	for i, b := range bindings {
		verdicts[i] = w.verdict(b)
		verdicts[i].DependsOn = code.FewDependencies(slices.Values(w.dependsOn(verdicts[i].Resources)), len(bindings))
	}
	return verdicts
}

// StillFed returns those of some sorted addresses that a binding's counter feeds, or all of them if the code is unread.
func StillFed(r *code.Reading, b binding.Settings, addresses []string) (fed []string) {
	if len(addresses) == 0 || r.Unread != "" {
		return addresses
	}
	for i := range r.Arguments {
		arg := &r.Arguments[i]
		if _, listed := slices.BinarySearch(addresses, arg.Address); listed && feeds(b, arg) {
			fed = append(fed, arg.Address)
		}
	}
	return lists.Union(fed)
}

func (w *workspace) verdict(b binding.Settings) code.Verdict {
	if w.Unread != "" {
		return code.Verdict{Result: code.Unread, Message: w.Unread}
	}
	if len(w.Missing) > 0 {
		return inputMissing(w.Missing)
	}
	if at, decides := w.choices[b.Counter.String()]; decides {
		return unread("The number in %s also decides what is sent (%s), so the next rotation may send something else. Use the counter only in *_wo_version arguments.", b.Counter, at)
	}
	sent := w.sentBy(b)
	judge := sent.consumer
	if b.Produces() {
		judge = sent.producer
	}
	verdict, named := judge(b)
	if !named {
		verdict = w.withoutSecret(b, sent)
	}
	// A bump reaches every argument on the counter, whichever secret it is for.
	if verdict.Result != code.Differs && sent.stuck != nil {
		return differs(reason.CannotRotate, "%s cannot be raised. %s", subject(b), describeHazard(sent.stuck))
	}
	verdict.Incomplete = verdict.Result == code.Matches && w.mayReachMore(b, sent)
	return verdict
}

// mayReachMore reports whether a binding's counter goes into code that is not read, or sends what is not known.
func (w *workspace) mayReachMore(b binding.Settings, s *sent) bool {
	return s.uncertain || slices.ContainsFunc(keysOf(b.Counter), func(key string) bool { return len(w.gaps[key])+len(w.triggered[key]) > 0 })
}

// few is how many names a message lists.
const few = 5

func inputMissing(missing []code.MissingInput) code.Verdict {
	var names, passed []string
	for _, m := range missing {
		names = append(names, fmt.Sprintf("%s (%s)", m.Name, m.At))
		if m.PassedToRuns {
			passed = append(passed, m.Name)
		}
	}
	var habit string
	if len(passed) > 0 {
		habit = " People pass " + phrase.List(passed, few) + " with each of their runs, but wobump's runs do not get those values."
	}
	return differs(reason.InputMissing, "The plan would fail, because a required variable has no value: %s.%s Set the variable in the workspace, or give it a default.", phrase.List(names, few), habit)
}

func differs(why reason.Code, format string, args ...any) code.Verdict {
	return code.Verdict{Result: code.Differs, Reason: why, Message: fmt.Sprintf(format, args...)}
}

func unread(format string, args ...any) code.Verdict {
	return code.Verdict{Result: code.Unread, Message: fmt.Sprintf(format, args...)}
}

// where names an argument in a message.
func where(arg *code.Argument) string {
	return fmt.Sprintf("%s of %s (%s)", arg.Name, arg.Address, arg.At)
}
