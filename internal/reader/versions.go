package reader

import (
	"context"
	"sync"
)

// NewForCommand returns a reader that lists each module's versions only once, however many workspaces call the module.
// It would never see a new version, so it does not suit a server.
func NewForCommand(terraform Terraform) *Reader {
	return New(&keptVersions{Terraform: terraform, byModule: map[string][]string{}})
}

type keptVersions struct {
	Terraform

	mu       sync.Mutex
	byModule map[string][]string
}

func (k *keptVersions) ModuleVersions(ctx context.Context, module string) ([]string, error) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if versions, kept := k.byModule[module]; kept {
		return versions, nil
	}
	versions, err := k.Terraform.ModuleVersions(ctx, module)
	if err == nil {
		k.byModule[module] = versions
	}
	return versions, err
}
