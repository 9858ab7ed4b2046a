package migrate

import (
	"fmt"
	"strings"

	"github.com/wobump/wobump/internal/scan"
)

// verify scans the rewritten code, and refuses each move for which scan drafts no binding.
func (p *planner) verify(w *rewrite) error {
	edited := map[string][]byte{}
	for f, text := range w.texts {
		edited[f.realPath] = text
	}
	if len(edited) == 0 {
		return nil
	}
	for _, root := range p.roots {
		var err error
		if root.after, err = evaluate(root.Edited(edited)); err != nil {
			return fmt.Errorf("no file was changed, because wobump cannot read the rewritten code: %w", err)
		}
	}
	p.refuseEach(func(m *move) *refusal { return m.root.after.refusal(m, w.counters[m.counter]) })
	return nil
}

// refusal judges a move by the rewritten code. It takes the name of the move's counter, if it makes one.
func (e *evaluation) refusal(m *move, counter string) *refusal {
	if m.isForProvider() {
		return nil
	}
	f, found := e.obstacles[m.address]
	isBound := e.bound[m.address] && (counter == "" || e.counters[counter])
	switch {
	case found && strings.HasPrefix(string(f.Reason), "unknown_") && !isBound && !m.root.HasRunInputs():
		return refuse(Reason(f.Reason), "it would get no binding, because "+f.Message, "add --organization NAME --workspace NAME to read the workspace's variables; or "+f.Remedy)
	case found && (!isBound || m.twin != nil):
		return refuse(Reason(f.Reason), "it would get no binding after the rewrite, because "+f.Message, f.Remedy)
	case !isBound:
		return refuse(Reason(scan.NoInstances), "it would get no binding, because none of its instances gets a secret with these variable values", "pass the workspace's values with --var or --var-file")
	}
	for _, a := range e.arguments[m.address] {
		if m.twin != nil && a.Counter.Variable == counter && a.Foreign != "" {
			return otherSource(m.name, a.Foreign)
		}
	}
	return nil
}
