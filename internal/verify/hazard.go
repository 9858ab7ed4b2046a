package verify

import (
	"fmt"
	"slices"

	"github.com/wobump/wobump/internal/binding"
	"github.com/wobump/wobump/internal/code"
	"github.com/wobump/wobump/internal/reason"
)

// WithWarnings is [Bindings], and also returns for each the first few hazards that do not keep it from rotating.
func WithWarnings(r *code.Reading, bindings []binding.Settings) ([]code.Verdict, [][]reason.Fault) {
	w := newWorkspace(r, bindings)
	warnings := make([][]reason.Fault, len(bindings))
	for i, b := range bindings {
		warnings[i] = w.sentBy(b).warnings
	}
	return w.verdicts(bindings), warnings
}

// hazardsOf returns the first argument that cannot rotate, if any, and warnings about the others. The instances of a block
// share one.
func hazardsOf(arguments []*code.Argument) (stuck *code.Argument, warnings []reason.Fault) {
	var told []code.Hazard
	for _, arg := range arguments {
		switch h := arg.Hazard; {
		case h == nil:
		case h.Reason == reason.CannotRotate:
			if stuck == nil {
				stuck = arg
			}
		case len(told) < few && !slices.Contains(told, *h):
			told, warnings = append(told, *h), append(warnings, reason.Fault{Reason: h.Reason, Message: describeHazard(arg)})
		}
	}
	return stuck, warnings
}

func describeHazard(arg *code.Argument) string {
	return fmt.Sprintf("In %s (%s), %s. To fix this, %s.", arg.Address, arg.Hazard.At, arg.Hazard.Cause, arg.Hazard.Remedy)
}
