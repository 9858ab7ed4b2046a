package scan

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
)

// ambiguousValue returns an unknown value that may come from any of the others, because cause is not known.
func ambiguousValue(why string, cause cty.Value, others ...cty.Value) cty.Value {
	return cty.DynamicVal.WithMarks(derivedMarks(others...), markAmbiguous(why, derivedMarks(cause)))
}

// markAmbiguous adds a reason to the marks of a value that could not be evaluated.
func markAmbiguous(why string, cause cty.ValueMarks) cty.ValueMarks {
	if hasMark[ambiguous](cause) {
		return cause // Keep the first reason, which is the one to fix.
	}
	return cty.NewValueMarks(cause, ambiguous{why, unknownCauseOf(cause)})
}

func errorValue(at hcl.Range, summary string, values ...cty.Value) cty.Value {
	return cty.DynamicVal.WithMarks(derivedMarks(values...)).Mark(evalError{placeOf(at), summary})
}

// An unknownCause says why a value is unknown, and how to supply it. Both are empty if scan cannot tell.
type unknownCause struct{ what, remedy string }

func unknownCauseOf(marks cty.ValueMarks) unknownCause {
	if errors := marksOf[evalError](marks); len(errors) > 0 {
		first := slices.MinFunc(errors, func(a, b evalError) int {
			return cmp.Or(cmp.Compare(a.at.file, b.at.file), cmp.Compare(a.at.line, b.at.line), cmp.Compare(a.summary, b.summary))
		})
		return unknownCause{fmt.Sprintf("%s gives the error %q", first.at, first.summary), "correct that error, or pass the workspace's values with --var or --var-file"}
	}
	for _, from := range sourcesOf(marks) {
		switch {
		case from.of == nil || from.of.Type == "ephemeral":
		case from.of.Type == "module" && from.of.module == nil:
			return unknownCause{"the code of " + from.of.name + " is missing", `run "terraform get"`}
		default:
			return unknownCause{what: from.String() + " is known only during a run"}
		}
	}
	if causes := distinct(marksOf[hiddenVariable](marks)); len(causes) > 0 {
		return unknownCause{what: string(causes[0])}
	}
	if names := distinct(marksOf[unsetVariable](marks)); len(names) > 0 {
		var variables, flags []string
		for _, name := range names {
			variables, flags = append(variables, "var."+string(name)), append(flags, "--var "+string(name)+"=VALUE")
		}
		return unknownCause{"the code has no value for " + strings.Join(variables, ", "), "add " + strings.Join(flags, " ") + ", or use --var-file"}
	}
	if names := distinct(marksOf[notEvaluated](marks)); len(names) > 0 {
		return unknownCause{what: "scan does not evaluate " + string(names[0])}
	}
	return unknownCause{}
}

// unknownFault returns the fault for a value that could not be evaluated. remedy is used only if the marks suggest
// none.
func unknownFault(at place, reason Reason, subject string, marks cty.ValueMarks, remedy string) *fault {
	f := whyUnknown(subject, marks)
	return &fault{at, reason, f.message, cmp.Or(f.remedy, remedy)}
}

// whyUnknown returns the message for a value that could not be evaluated, and the remedy if the marks suggest one.
func whyUnknown(subject string, marks cty.ValueMarks) fault {
	cause := ambiguous{unknownCause: unknownCauseOf(marks)}
	if causes := marksOf[ambiguous](marks); len(causes) > 0 {
		cause = slices.MinFunc(causes, func(a, b ambiguous) int {
			return cmp.Or(cmp.Compare(b.remedy, a.remedy), cmp.Compare(a.why, b.why), cmp.Compare(a.what, b.what))
		})
	}
	parts := slices.DeleteFunc([]string{"wobump cannot work out " + subject, cause.why, cause.what}, func(part string) bool { return part == "" })
	return fault{message: strings.Join(parts, ": "), remedy: cause.remedy}
}

// hasUnknownOrigin reports whether scan cannot tell what went into a value.
func hasUnknownOrigin(marks cty.ValueMarks) bool {
	return isAmbiguous(marks) ||
		slices.ContainsFunc(marksOf[derivedFrom](marks), func(d derivedFrom) bool { return d.of != nil && d.of.Type == "module" })
}

// isAmbiguous reports whether a value may lack a source that its marks name, or have one that they do not.
func isAmbiguous(marks cty.ValueMarks) bool {
	return hasMark[ambiguous](marks) || hasMark[evalError](marks)
}
