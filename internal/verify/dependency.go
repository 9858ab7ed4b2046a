package verify

import (
	"github.com/wobump/wobump/internal/plan"
)

// dependsOn returns what a run that targets some addresses plans besides. It leaves out their own blocks, of which
// Terraform plans only the targeted instances.
func (w *workspace) dependsOn(addresses []string) (found []plan.Pattern) {
	if len(w.Dependencies) == 0 {
		return nil
	}
	var blocks []plan.Pattern
	seen := map[plan.Pattern]bool{}
	for _, address := range addresses {
		if block := plan.BlockOf(address); !seen[block] {
			seen[block], blocks = true, append(blocks, block)
		}
	}
	for _, block := range blocks {
		for _, p := range w.Dependencies[block] {
			if !seen[p] {
				seen[p], found = true, append(found, p)
			}
		}
	}
	return found
}
